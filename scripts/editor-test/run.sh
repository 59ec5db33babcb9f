#!/usr/bin/env bash
# Runs a real editor on a small project, where loopback is the only network.
# Needs Linux and micromamba; VS Code also needs npm and Chromium.
# Usage: run.sh BIN_DIR neovim
#        run.sh BIN_DIR vscode EXTENSION.vsix SCREENSHOT.png
set -euo pipefail

bin=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
cache=${EDITOR_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ultragit-editors}
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT

# Usage: install PACKAGE VERSION
install() {
    [[ -x $cache/$1/bin/$1 ]] || micromamba create -q -y -p "$cache/$1" -c conda-forge "$1=$2"
}

# When the command ends, so does every process that it has started.
isolated() {
    unshare --map-root-user --net --pid --fork --mount-proc --kill-child \
        sh -c 'ip link set lo up && "$@"' sh \
        env -i -C "$home" HOME="$home" LANG=C.UTF-8 GIT_CONFIG_NOSYSTEM=1 \
        PATH="$bin:$cache/code-server/bin:$(dirname "$(command -v git)"):/usr/bin:/bin" "$@"
}

isolated "$here/project.sh" "$home/shop"
case $2 in
neovim)
    install nvim 0.12
    # The set-up is the manual's own block of Lua.
    awk '/^```/ { inside = ($0 == "```lua"); next } inside' "$here/../../docs/editors.md" >"$home/init.lua"
    isolated "$cache/nvim/bin/nvim" --headless -u init.lua -l "$here/neovim.lua" "$home/shop"
    ;;
vscode)
    install code-server 4.114
    [[ -d $cache/playwright/node_modules/playwright-core ]] ||
        npm install --ignore-scripts --no-audit --no-fund --prefix "$cache/playwright" playwright-core@1.66.1
    isolated env NODE_PATH="$cache/playwright/node_modules" CHROMIUM="${CHROMIUM:-$(command -v chromium)}" \
        node "$here/vscode.js" "$home/shop" "$(realpath "$3")" "$(realpath "$4")"
    ;;
*)
    echo "error: no test for the editor '$2'" >&2
    exit 2
    ;;
esac
isolated git -C shop ultragit context show | grep -i 'acknowledge'
echo "$2: the hover, the lens, the diagnostic and its acknowledgement work"
