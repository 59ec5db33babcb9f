#!/usr/bin/env bash
# Packages the VS Code extension, with its one dependency. Needs npm.
# Usage: package-vscode.sh OUTPUT.vsix
set -euo pipefail

mkdir -p "$(dirname "$1")"
output=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
source=$(cd "$(dirname "$0")/../editors/vscode" && pwd)
cache=${EDITOR_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ultragit-editors}
install=(npm install --ignore-scripts --no-audit --no-fund --no-package-lock --loglevel error)

vsce=$cache/vsce/node_modules/.bin/vsce
[[ -x $vsce ]] || "${install[@]}" --prefix "$cache/vsce" @vscode/vsce@3.6.0

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cp "$source"/{package.json,extension.js,README.md} "$stage"
cd "$stage"
printf '%s\n' '**/*.d.ts' '**/*.map' >.vscodeignore
"${install[@]}"
"$vsce" package --allow-missing-repository --skip-license --out "$output"
