#!/usr/bin/env bash
# package-test.sh: installs the committed tree from cargo's archive and from a git URL,
# both outside the checkout, and runs the demo on each installation.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD cargo=${CARGO:-cargo}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The two builds share their dependencies.
export CARGO_TARGET_DIR=$work/target

git clone -q . "$work/clone"
cd "$work/clone"
"$cargo" package -q --locked --no-verify
cd "$work"
tar -xzf target/package/ultragit-*.crate
"$cargo" install -q --locked --root from-archive --path ultragit-*/
"$cargo" install -q --locked --root from-git --git "file://$work/clone" ultragit
rm -rf target clone ultragit-*/

for root in from-archive from-git; do
    printf '\n== %s\n' "$root"
    "$checkout/scripts/demo.sh" "$work/$root/bin"
done
