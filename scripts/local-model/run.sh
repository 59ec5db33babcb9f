#!/usr/bin/env bash
# Annotates small commits of a real history with a real model, served on loopback.
# Usage: run.sh BIN_DIR REPOSITORY
set -euo pipefail

bin=$(cd "$1" && pwd)
source_repository=$2
here=$(cd "$(dirname "$0")" && pwd)
cache=${LOCAL_MODEL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ultragit-local-model}
wanted=${COMMITS:-20}
model=${MODEL:-SmolLM2-135M-Instruct}
# The estimate is generous, and counts the schema, which this server keeps out of the prompt.
most_estimated_tokens=1250
# A request's own cap beats --n-predict, so only the context stops a model that rambles.
context_tokens=1024

install() {
    mkdir -p "$cache"
    if [[ ! -x $cache/llama/bin/llama-server ]]; then
        command -v micromamba >/dev/null || { echo "error: this needs micromamba on PATH" >&2 && exit 1; }
        micromamba create -q -y -p "$cache/llama" -c conda-forge 'llama.cpp=*=cpu*'
    fi
    if [[ ! -f $cache/$model.gguf ]]; then
        python3 -m venv "$cache/venv"
        "$cache/venv/bin/pip" install -q -r "$here/requirements.txt"
        "$cache/venv/bin/python" "$here/fetch_model.py" "HuggingFaceTB/$model" "$cache/$model.gguf"
    fi
}

# Sets $server and $port.
serve() {
    port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    env -i HOME="$work" nice "$cache/llama/bin/llama-server" --host 127.0.0.1 --port "$port" --offline \
        --model "$cache/$model.gguf" --alias "$model" --threads "${THREADS:-1}" --parallel 1 \
        --ctx-size "$context_tokens" --repeat-penalty 1.1 --temp 0.3 --seed 1 >"$cache/server.log" 2>&1 &
    server=$!
    until grep -q 'server is listening' "$cache/server.log"; do
        kill -0 "$server" 2>/dev/null || { echo "error: the server stopped; see $cache/server.log" >&2 && exit 1; }
        sleep 0.2
    done
}

# Git in the clone, with none of the user's settings or keys.
in_clone() {
    env -i HOME="$work" PATH="$bin:$PATH" git -C "$work/clone" "$@"
}

# A number from the JSON on stdin.
field() {
    sed -n "s/^ *\"$1\": \([0-9]*\).*/\1/p"
}

install
work=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; rm -rf "$work"' EXIT
git clone -q --no-checkout "$source_repository" "$work/clone"
serve
in_clone config ultragit.provider openai
in_clone config ultragit.baseUrl "http://127.0.0.1:$port/v1"
in_clone config ultragit.model "$model"
in_clone config ultragit.timeout 600
in_clone ultragit auth check

asked=0 valid=0 grounded=0
for commit in $(in_clone rev-list --no-merges HEAD); do
    plan=$(in_clone ultragit annotate "$commit^!" --dry-run --json)
    (($(field requests <<<"$plan") == 1 && $(field estimated_tokens <<<"$plan") <= most_estimated_tokens)) || continue
    started=$SECONDS
    tally=$(in_clone ultragit annotate "$commit^!" --json) || true
    is_valid=$(field enriched <<<"$tally") is_grounded=$(field grounded <<<"$tally")
    asked=$((asked + 1)) valid=$((valid + is_valid)) grounded=$((grounded + is_grounded))
    echo "${commit:0:7} valid=$is_valid grounded=$is_grounded $((SECONDS - started)) s"
    ((asked < wanted)) || break
done

in_clone ultragit log --json >"$cache/notes.json"
echo "$model: $asked commits, $valid valid replies, $grounded fully grounded. The notes are in $cache/notes.json."
((valid > 0))
