#!/usr/bin/env bash
# Writes the site of a real clone and of a made-up project, and drives both in Chromium.
# Usage: run.sh PROGRAMS CLONE SCREENSHOTS. CHROMIUM names the browser, if it is not on PATH.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
programs=$(cd "${1:?usage: run.sh PROGRAMS CLONE SCREENSHOTS}" && pwd)
mkdir -p "${3:?name a folder for the screenshots}"
browser=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome)} || {
    echo "error: found no Chromium; install it, or set CHROMIUM" >&2
    exit 1
}
modules=$("$here/../js-tools.sh")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
isolated() {
    env -i HOME="$work" PATH="$programs:$PATH" GIT_CONFIG_NOSYSTEM=1 "$@"
}
git clone -q --shared --no-checkout "$2" "$work/clone/$(basename "$(cd "$2" && pwd)")"
isolated git -C "$work"/clone/* ultragit web --out "$work/real"
isolated "$here/project.sh" "$work/jobs"
isolated git -C "$work/jobs" ultragit web --out "$work/made-up"

# Where the system allows it, the browser gets no network at all.
offline=(env)
if unshare -n true 2>/dev/null; then
    offline=(unshare -n)
fi
NODE_PATH=$modules "${offline[@]}" node "$here/check.js" "$browser" "$work/real" "$work/made-up" "$3"
