#!/usr/bin/env bash
# test.sh DIR: installs the archive in DIR as a user would, runs the demo on it, and uninstalls it.
#
# On Linux it runs the demo again on a real glibc 2.17, that of CentOS 7, which micromamba fetches.
# Git and the shell need this machine's glibc, so only our programs are pointed at the old one.
set -euo pipefail

old_glibc=2.17 patchelf=0.17.2

dist=${1:?usage: test.sh DIR}
demo=$(dirname "$0")/../demo.sh
cache=${XDG_CACHE_HOME:-$HOME/.cache}/ultragit-ci/glibc-$old_glibc
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix="$work/a prefix"

fail() {
    echo "error: $*" >&2
    exit 1
}

step() {
    printf '\n== %s\n' "$*"
}

use_old_glibc() {
    local package=sysroot_linux-aarch64 libraries program loaded
    [[ $(uname -m) != x86_64 ]] || package=sysroot_linux-64
    if [[ ! -x $cache/bin/patchelf ]]; then
        command -v micromamba >/dev/null || fail "the old glibc comes from conda-forge; install micromamba"
        micromamba create -q -y -p "$cache" -c conda-forge "$package=$old_glibc" "patchelf=$patchelf"
    fi
    libraries=$cache/$(uname -m)-conda-linux-gnu/sysroot/lib64
    for program in "$prefix"/bin/git-*; do
        "$cache/bin/patchelf" --set-interpreter "$libraries/ld-$old_glibc.so" "$program"
        "$cache/bin/patchelf" --force-rpath --set-rpath "$libraries" "$program"
        # The loader would fall back on this machine's copy of a library that it does not find.
        loaded=$(LD_TRACE_LOADED_OBJECTS=1 "$program" | grep '=> [/n]')
        if grep -vF "$libraries" <<<"$loaded"; then
            fail "$program loads a library that is not the old glibc's"
        fi
    done
}

step "Check the checksum, unpack and install"
if command -v sha256sum >/dev/null; then checksum=(sha256sum); else checksum=(shasum -a 256); fi
(cd "$dist" && "${checksum[@]}" -c ultragit-*.tar.gz.sha256)
tar -xzf "$dist"/ultragit-*.tar.gz -C "$work"
installer=$(echo "$work"/ultragit-*/install.sh)
"$installer" "$prefix"
for file in bin/ultragit share/man/man1/git-ultragit-read.1 share/bash-completion/completions/git-ultragit; do
    [[ -s $prefix/$file ]] || fail "$file was not installed"
done

step "Run the demo"
"$demo" "$prefix/bin" | tail -n 12

if [[ $(uname) == Linux ]]; then
    step "Run the demo on glibc $old_glibc"
    use_old_glibc
    "$demo" "$prefix/bin" | tail -n 12
fi

step "Uninstall"
touch "$prefix/bin/git-ultragit-third-party"
"$installer" --uninstall "$prefix"
left=$(cd "$prefix" && find . ! -type d)
[[ $left == ./bin/git-ultragit-third-party ]] || fail "only the third party's verb should be left, but found: $left"
