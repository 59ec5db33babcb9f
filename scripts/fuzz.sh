#!/usr/bin/env bash
# fuzz.sh FOLDER SECONDS [TARGET...]: libFuzzer on each target of src/fuzz/, or on those named.
# FOLDER keeps the build, the corpus, the logs and any input that failed.
set -euo pipefail

mkdir -p "$1"
work=$(cd "$1" && pwd) seconds=$2
shift 2
cd "$(dirname "$0")/../fuzz"

# The product's own versions of every crate.
cp ../Cargo.lock .
# Naming the target keeps the instrumentation out of build scripts. No C library is fuzzed.
host=$(rustc --print host-tuple)
coverage=(level=4 inline-8bit-counters pc-table trace-compares)
RUSTFLAGS="--cfg fuzzing -Cpasses=sancov-module ${coverage[*]/#/-Cllvm-args=-sanitizer-coverage-}" \
    CFLAGS=-O0 "${CARGO:-cargo}" build --target "$host" --target-dir "$work"

cd "$work"
fuzzer=$work/$host/debug/ultragit-fuzz
all=$(env -i "$fuzzer" 2>sow.log)
targets=("$@") status=0
(($#)) || mapfile -t targets <<<"$all"
for target in "${targets[@]}"; do
    mkdir -p "corpus/$target"
    if ! env -i FUZZ_TARGET="$target" "$fuzzer" "corpus/$target" -max_total_time="$seconds" -max_len=4096 \
        -timeout=10 -rss_limit_mb=512 -artifact_prefix="$work/$target-" 2>"$target.log"; then
        grep -av '^#' "$target.log" | tail -n 20
        echo "$target failed. Correct the fault, and add the input to the target's seeds." >&2
        status=1
    else
        echo "$target: $(tail -n 1 "$target.log")"
    fi
done
exit "$status"
