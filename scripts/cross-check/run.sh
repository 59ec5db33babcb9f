#!/usr/bin/env bash
# run.sh [TARGET...]: runs Clippy on the code for other systems, by default macOS and Windows.
#
# That takes each system's standard library, from rustup if it is installed there and else from
# conda-forge. It takes no C compiler for them, since nothing is linked.
set -euo pipefail
cd "$(dirname "$0")/../.."

(($#)) || set -- aarch64-apple-darwin x86_64-pc-windows-msvc
version=$(rustc -vV | sed -n 's/^release: //p')
cache=${XDG_CACHE_HOME:-$HOME/.cache}/ultragit-ci/rust-std-$version
skip_c=$PWD/scripts/cross-check/skip-c.sh

for target in "$@"; do
    printf '\n== %s\n' "$target"
    sysroot=$(rustc --print sysroot)
    if [[ ! -d $sysroot/lib/rustlib/$target ]]; then
        sysroot=$cache/$target
    fi
    if [[ ! -d $sysroot/lib/rustlib/$target ]]; then
        command -v micromamba >/dev/null || {
            echo "error: there is no standard library for $target; run: rustup target add $target" >&2
            exit 1
        }
        micromamba create -q -y -p "$sysroot" -c conda-forge "rust-std-$target=$version" || {
            echo "error: cannot get Rust $version's library for $target from conda-forge; run: rustup target add $target" >&2
            exit 1
        }
    fi
    # The tests and benchmarks need a Unix.
    code=(--all-targets)
    [[ $target != *-windows-* ]] || code=(--lib --bins)
    env "CC_${target//-/_}=$skip_c" "AR_${target//-/_}=$skip_c" CARGO_ENCODED_RUSTFLAGS="--sysroot=$sysroot" \
        "${CARGO:-cargo}" clippy --locked --target "$target" "${code[@]}" -- -D warnings
done
