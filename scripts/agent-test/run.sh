#!/usr/bin/env bash
# Runs the real Claude Code and OpenCode where loopback is the only network. Needs Linux and npm.
# Usage: run.sh BIN_DIR
set -euo pipefail

bin=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
cache=${AGENT_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ultragit-agent-test}
case $(uname -m) in
x86_64) platform=linux-x64 ;;
*) platform=linux-arm64 ;;
esac
claude=$cache/node_modules/@anthropic-ai/claude-code-$platform/claude
opencode=$cache/node_modules/opencode-$platform/bin/opencode

if [[ ! -x $claude || ! -x $opencode ]]; then
    npm install --prefix "$cache" --ignore-scripts @anthropic-ai/claude-code@2.1.358 opencode-ai@1.19.5
fi

unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh \
    env -i PATH="$bin:$(dirname "$(command -v git)"):/usr/bin:/bin" \
    "$(command -v python3)" -B "$here/check.py" "$claude" "$opencode"
