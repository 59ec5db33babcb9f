#!/usr/bin/env bash
# Installs four formatters and real projects for them to format, then runs sweep.py.
# Needs python3, npm, micromamba and rustfmt.
# Usage: run.sh BIN_DIR [FORMATTER...]
set -euo pipefail

bin=$(cd "$1" && pwd)
shift
here=$(cd "$(dirname "$0")" && pwd)
cache=${FORMATTER_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ultragit-formatter-test}
mkdir -p "$cache"

if [[ ! -d $cache/flask/flask ]]; then
    python3 -m venv "$cache/python"
    "$cache/python/bin/pip" install -q ruff==0.17.8
    "$cache/python/bin/pip" install -q --no-deps --no-compile --target "$cache/flask" flask==3.1.2
fi
if [[ ! -d $cache/npm/node_modules/rxjs ]]; then
    npm install --silent --prefix "$cache/npm" --ignore-scripts prettier@3.10.3 rxjs@7.8.2 express@5.3.0
fi
if [[ ! -x $cache/go/bin/gofmt ]]; then
    micromamba create -q -y -p "$cache/go" -c conda-forge go-nocgo=1.26.3
fi
# Most of ripgrep's code is in its library crates, which cargo fetches as this package's dependencies.
if [[ ! -d $cache/rust/vendor ]]; then
    mkdir -p "$cache/rust/src"
    touch "$cache/rust/src/lib.rs"
    cat >"$cache/rust/Cargo.toml" <<'MANIFEST'
[package]
name = "sources"
edition = "2024"

[workspace]

[dependencies]
globset = "=0.4.18"
grep-printer = "=0.3.1"
grep-searcher = "=0.1.16"
ignore = "=0.4.25"
MANIFEST
    (cd "$cache/rust" && cargo vendor -q --respect-source-config >/dev/null)
fi

python3 -B "$here/sweep.py" "$bin" "$cache" "$(rustup which rustfmt 2>/dev/null || command -v rustfmt)" "$@"
