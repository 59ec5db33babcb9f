#!/usr/bin/env bash
# Runs the real agent clients where loopback is the only network. Needs Linux and npm.
# Usage: run.sh BIN_DIR [CLIENT...]
# With AGENT_TEST_LOG=FILE, each request to the mock model is added to that file.
set -euo pipefail

bin=$(cd "$1" && pwd)
shift
here=$(cd "$(dirname "$0")" && pwd)
cache=${AGENT_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ultragit-agent-test}
packages=(
    @anthropic-ai/claude-code@2.1.358
    opencode-ai@1.19.5
    @openai/codex@0.177.3
    @google/gemini-cli@0.72.0
    @github/copilot@1.0.102
)

if [[ ! -f $cache/installed || $(<"$cache/installed") != "${packages[*]}" ]]; then
    npm install --prefix "$cache" --ignore-scripts "${packages[@]}"
    echo "${packages[*]}" >"$cache/installed"
fi

path=$bin:$(dirname "$(command -v git)"):$(dirname "$(command -v node)"):/usr/bin:/bin
unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh \
    env -i PATH="$path" AGENT_TEST_LOG="${AGENT_TEST_LOG:-}" \
    "$(command -v python3)" -B "$here/check.py" "$cache/node_modules" "$@"
