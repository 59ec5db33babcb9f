#!/usr/bin/env bash
# compat-test.sh FOLDER: builds the first release from this repository's history in FOLDER, and runs
# the tests of a team that mixes it with this version. ULTRAGIT_RELEASE_BIN names a build to use.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo=${CARGO:-cargo} release=f4f6512

if [[ -z ${ULTRAGIT_RELEASE_BIN:-} ]]; then
    if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
        echo "error: this clone lacks the release, $release; run: git fetch --unshallow" >&2
        exit 1
    fi
    mkdir -p "$1/source"
    folder=$(cd "$1" && pwd)
    git archive "$release" | tar -x -C "$folder/source"
    "$cargo" build --locked --bins --manifest-path "$folder/source/Cargo.toml" --target-dir "$folder"
    export ULTRAGIT_RELEASE_BIN=$folder/debug
fi
"$cargo" test --locked --test e2e -- --ignored workflow::reasons::release
