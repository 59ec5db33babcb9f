#!/usr/bin/env bash
# Runs the official Python client SDK against `git ultragit mcp`.
# Usage: run.sh BIN_DIR SCHEMAS, where SCHEMAS holds VERSION/schema.json for both versions.
set -euo pipefail

bin=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
cache=${MCP_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ultragit-mcp-test}
if [[ ! -f ${2:-}/2026-07-28/schema.json ]]; then
    echo "Set MCP_SCHEMAS to the folder schema/ in a clone of modelcontextprotocol/modelcontextprotocol." >&2
    exit 2
fi

[[ -x $cache/bin/pip ]] || python3 -m venv "$cache"
"$cache/bin/pip" install -q --disable-pip-version-check -r "$here/requirements.txt"

env -i PATH="$bin:$(dirname "$(command -v git)"):/usr/bin:/bin" "$cache/bin/python" -B "$here/client.py" "$2"
