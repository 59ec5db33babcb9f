#!/bin/sh
# build.sh DIR: builds the release archive for this kind of machine, and its checksum, in DIR.
#
# A program needs the glibc that it was linked against, or a later one. So on Linux, Zig compiles
# the C libraries and links against an old glibc. On macOS the system's compiler can do the same.
set -eu

OLDEST_GLIBC=2.17
OLDEST_MACOS=11.0
ZIG_TOOLS='cargo-zigbuild==0.24.1 ziglang==0.15.2'

mkdir -p "${1:?usage: build.sh DIR}"
out=$(CDPATH='' cd -- "$1" && pwd)
cd "$(dirname "$0")/../.."
cargo=${CARGO:-cargo}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/ultragit-ci/zig
target=$(rustc -vV | sed -n 's/^host: //p')
export CARGO_TARGET_DIR="$out/build"

fail() {
    echo "error: $*" >&2
    exit 1
}

install_zig() {
    [ "$(cat "$cache/installed" 2>/dev/null)" != "$ZIG_TOOLS" ] || return 0
    python3 -m venv --clear "$cache" || fail "Zig comes from PyPI; install python3 with its venv module"
    # shellcheck disable=SC2086 # Each word is a package.
    "$cache/bin/pip" install -q --disable-pip-version-check $ZIG_TOOLS
    echo "$ZIG_TOOLS" >"$cache/installed"
}

# Fails unless the program needs no library but glibc's, and no symbol that the oldest glibc lacks.
check_libraries() {
    dynamic=$(LC_ALL=C readelf --dynamic --version-info "$1")
    newest=$(echo "$dynamic" | grep -o 'GLIBC_[0-9A-Z_.]*' | cut -d_ -f2- | sort -V | tail -n 1)
    [ -n "$newest" ] || fail "cannot tell which glibc $1 needs"
    [ "$(printf '%s\n' "$newest" "$OLDEST_GLIBC" | sort -V | tail -n 1)" = "$OLDEST_GLIBC" ] ||
        fail "$1 needs glibc $newest, and must run on $OLDEST_GLIBC"
    for library in $(echo "$dynamic" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'); do
        case $library in
        ld-linux-* | libc.so.* | libdl.so.* | libm.so.* | libpthread.so.* | librt.so.* | libutil.so.*) ;;
        *) fail "$1 needs $library, which is no part of glibc; link it statically" ;;
        esac
    done
}

case $target in
*-linux-gnu)
    command -v readelf >/dev/null || fail "readelf checks the programs; install binutils"
    install_zig
    PATH="$cache/bin:$PATH" ZIG_GLOBAL_CACHE_DIR="$cache/cache" CARGO_ZIGBUILD_CACHE_DIR="$cache/cache" \
        "$cargo" zigbuild --locked --release --bins --target "$target.$OLDEST_GLIBC"
    ;;
*-apple-darwin)
    MACOSX_DEPLOYMENT_TARGET=$OLDEST_MACOS "$cargo" build --locked --release --bins --target "$target"
    ;;
*) fail "there is no archive for $target; run: make install" ;;
esac

version=$("$CARGO_TARGET_DIR/$target/release/git-ultragit" --version)
name=ultragit-${version#ultragit }-$target
stage=$out/$name
# No earlier archive stays, so that a failure leaves nothing to publish.
rm -rf "$out"/ultragit-*
trap 'rm -rf "$stage"' EXIT
umask 022
make -s --old-file=build install DESTDIR= PREFIX="$stage" CARGO_TARGET_DIR="$CARGO_TARGET_DIR/$target" >/dev/null
cp -R README.md docs scripts/dist/install.sh "$stage"
"$cargo" metadata --locked --format-version 1 --filter-platform "$target" |
    python3 scripts/dist/licenses.py >"$stage/THIRD-PARTY-LICENSES.txt"
chmod -R u=rwX,go=rX "$stage"

cd "$out"
# The files belong to root, or root would unpack them for whoever has the builder's user id.
case $target in
*-linux-gnu)
    for program in "$name"/bin/*; do
        check_libraries "$program"
    done
    echo "No program needs a glibc after $OLDEST_GLIBC."
    tar --owner=0 --group=0 --numeric-owner -czf "$name.tar.gz" "$name"
    sha256sum "$name.tar.gz" >"$name.tar.gz.sha256"
    ;;
*)
    COPYFILE_DISABLE=1 tar --uid 0 --gid 0 --numeric-owner -czf "$name.tar.gz" "$name"
    shasum -a 256 "$name.tar.gz" >"$name.tar.gz.sha256"
    ;;
esac
echo "Built $out/$name.tar.gz"
