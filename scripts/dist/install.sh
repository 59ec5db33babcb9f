#!/bin/sh
# Copies the programs, man pages and completions of an unpacked archive into PREFIX, or removes
# them again. It touches no file but those that the archive holds.
set -eu

usage="usage: $0 [--uninstall] [PREFIX], where PREFIX is ~/.local by default"
action=install
case ${1-} in
-h | --help)
    echo "$usage"
    exit
    ;;
--uninstall)
    action=uninstall
    shift
    ;;
esac
prefix=${1-$HOME/.local}
case $#:$prefix in
[01]:/*) ;;
[01]:[!-]*) prefix=$PWD/$prefix ;;
*)
    echo "$usage" >&2
    exit 2
    ;;
esac
prefix=${prefix%/}

fail() {
    echo "error: $*" >&2
    exit 1
}

CDPATH='' cd -- "$(dirname -- "$0")"
[ -f bin/git-ultragit ] || fail "this script belongs in an unpacked archive; in the sources, run: make $action"
[ "$(cd "$prefix/" 2>/dev/null && pwd -P)" != "$(pwd -P)" ] || fail "$prefix is the archive itself; name another folder"
# None of these names holds a space.
files=$(find bin share ! -type d)

if [ "$action" = uninstall ]; then
    [ -e "$prefix/bin/git-ultragit" ] || fail "Ultragit is not in $prefix; name the PREFIX that it was installed in"
    for file in $files; do
        rm -f "$prefix/$file"
    done
    echo "Removed Ultragit from $prefix"
    exit
fi

bin/git-ultragit --version >/dev/null || fail "these programs do not run on this system; see docs/installing.md"
umask 022
for file in $files; do
    # A rename replaces a program in one step, also while a hook or an editor runs it.
    new=$prefix/$file.new.$$
    if ! { mkdir -p "$prefix/${file%/*}" && cp -RP "$file" "$new" && mv -f "$new" "$prefix/$file"; }; then
        rm -f "$new"
        fail "cannot write to $prefix; name another PREFIX, or run this with sudo"
    fi
done
echo "Installed Ultragit in $prefix"
case :$PATH: in
*:"$prefix/bin":* | *:"$prefix/bin/":*) ;;
*) echo "Add $prefix/bin to your PATH, or git will not find it." ;;
esac
