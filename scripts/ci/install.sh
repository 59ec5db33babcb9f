#!/bin/sh
# Builds this source into PREFIX/bin, unless a cache has put the same build there.
set -eu

mkdir -p "${1:?usage: install.sh PREFIX}"
prefix=$(cd "$1" && pwd)
# From here, the toolchain file and cargo settings of the project under check do not apply.
cd "$(dirname "$0")/../.."

key=$(sh scripts/ci/source-key.sh)
if [ -x "$prefix/bin/git-ultragit" ] && [ "$(cat "$prefix/source-key" 2>/dev/null)" = "$key" ]; then
    echo "Ultragit comes from the cache."
    exit 0
fi
command -v cargo >/dev/null || {
    echo "error: building Ultragit needs cargo; install Rust in an earlier step" >&2
    exit 1
}
cargo install --locked --force --path . --root "$prefix"
echo "$key" >"$prefix/source-key"
