#!/bin/sh
# Fetches what the check needs into a CI job's checkout, and prints the range to check.
# BASE is a branch or commit of origin. If it is empty or all zeros, HEAD is checked alone.
set -eu

base=${1?usage: fetch.sh BASE}
case $base in
*[!0]*) ;;
*) base= ;;
esac

# An assumption can be of any age, so the check refuses a shallow history.
if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
    git fetch --quiet --no-tags --no-recurse-submodules --unshallow origin "$(git rev-parse HEAD)"
fi
range=HEAD
if [ -n "$base" ]; then
    git fetch --quiet --no-tags --no-recurse-submodules origin -- "$base" || {
        echo "error: cannot fetch the base; name a branch or a full commit id of origin" >&2
        exit 1
    }
    range=$(git rev-parse --verify 'FETCH_HEAD^{commit}')..HEAD
fi
git ultragit sync --fetch-only >&2
echo "$range"
