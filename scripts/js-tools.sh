#!/usr/bin/env bash
# Installs the tools that check and drive our JavaScript, once, and prints their node_modules.
# They stay outside the checkout, so the project has no package file or lock file of its own.
set -euo pipefail

folder=${XDG_CACHE_HOME:-$HOME/.cache}/ultragit-ci/node
packages=(
    @eslint/js@9.39.5
    @types/node@20.19.43
    @types/vscode@1.85.0
    eslint@9.39.5
    globals@17.15.1
    playwright-core@1.66.1
    typescript@5.9.3
    vscode-languageclient@9.0.1
)

if [[ $(cat "$folder/installed" 2>/dev/null) != "${packages[*]}" ]]; then
    mkdir -p "$folder"
    npm install --prefix "$folder" --no-audit --no-fund --no-package-lock --ignore-scripts \
        --save-exact "${packages[@]}" >&2
    echo "${packages[*]}" >"$folder/installed"
fi
echo "$folder/node_modules"
