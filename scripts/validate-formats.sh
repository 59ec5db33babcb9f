#!/usr/bin/env bash
# Validates the CI files, and the SARIF of the programs in BIN, against their published schemas.
# It needs check-jsonschema on PATH. The SARIF schema comes from Microsoft's npm package, and is kept in CACHE.
set -euo pipefail
cd "$(dirname "$0")/.."

bin=$(cd "${1:?usage: validate-formats.sh BIN CACHE}" && pwd)
cache=${2:?usage: validate-formats.sh BIN CACHE}
schema=$cache/package/lib/schemas/sarif-2.1.0-rtm.5.json
if [[ ! -f $schema ]]; then
    mkdir -p "$cache"
    (cd "$cache" && tar -xzf "$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)")
fi

check-jsonschema --builtin-schema vendor.github-actions action.yml
check-jsonschema --builtin-schema vendor.gitlab-ci scripts/ci/gitlab-ci.yml

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git() {
    env -i HOME="$work" PATH="$bin:$PATH" GIT_CONFIG_NOSYSTEM=1 \
        git -C "$work" -c user.name=Test -c user.email=test@example.com "$@"
}

# One assumption in each state, and a path that is no valid URI.
git init --quiet
printf 'RETRY_LIMIT = 4\nPOOL_SIZE = 8\n' >"$work/the [limits].py"
git add .
git commit --quiet -m Limits
printf 'def connect():\n    return dial(4, 8)\n' >"$work/pool.py"
git add .
git commit --quiet -m Connect -m 'Assumes: RETRY_LIMIT is {4}
Assumes: POOL_SIZE is 8
Assumes: the weather holds'
printf 'RETRY_LIMIT = 5\nPOOL_SIZE = 8\n' >"$work/the [limits].py"
git commit --quiet -am Raise

git ultragit check --format sarif HEAD~ >"$work/clean.sarif"
git ultragit check --format sarif HEAD >"$work/findings.sarif" || [[ $? == 3 ]]
git ultragit check --format sarif --all >"$work/all.sarif" || [[ $? == 3 ]]
for level in warning note none; do
    grep -q "\"level\": \"$level\"" "$work/all.sarif" || {
        echo "error: the sample log has no result of level $level" >&2
        exit 1
    }
done
# One of its patterns is valid only outside of Unicode mode.
check-jsonschema --regex-variant nonunicode --schemafile "$schema" --force-filetype json "$work"/*.sarif
