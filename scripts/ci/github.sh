#!/bin/sh
# The GitHub Action's check. Its inputs come through the environment; see action.yml.
set -eu

fail() {
    echo "::error title=Ultragit could not check this change::$1"
    printf '## Assumptions\n\nThe check could not look. %s\n' "$1" >>"$GITHUB_STEP_SUMMARY"
    exit 1
}

# Exit code 3 means findings, and is kept in $status.
check() {
    status=0
    git ultragit check --format "$1" "$range" || status=$?
    [ "$status" -eq 0 ] || [ "$status" -eq 3 ]
}

case $FAIL_ON_FINDINGS in
true | false) ;;
*) fail "The input fail-on-findings must be true or false." ;;
esac
git rev-parse --quiet --verify HEAD >/dev/null || fail "Run actions/checkout before this action."

base=${BASE-}
if [ -z "$base" ]; then
    if [ "$GITHUB_REF_NAME" = "$DEFAULT_BRANCH" ]; then base=$BEFORE; else base=$DEFAULT_BRANCH; fi
fi
range=$(sh "$(dirname "$0")/fetch.sh" "$base") ||
    fail "The history or the notes could not be fetched. The log says why."

# On pull_request_target the usual checkout is the base itself, against which anything would pass.
if [ -n "$PULL_REQUEST_HEAD" ] && ! git merge-base --is-ancestor "$PULL_REQUEST_HEAD" HEAD 2>/dev/null; then
    fail "The checkout lacks the pull request's commits. Run this on the pull_request event."
fi

check github || fail "The log says why."
check markdown >>"$GITHUB_STEP_SUMMARY" || fail "The log says why."
if [ -n "$SARIF_FILE" ]; then
    mkdir -p -- "$(dirname -- "$SARIF_FILE")"
    check sarif >"$SARIF_FILE" || fail "The log says why."
fi

if [ "$status" -eq 0 ]; then
    echo "findings=false" >>"$GITHUB_OUTPUT"
else
    echo "findings=true" >>"$GITHUB_OUTPUT"
    [ "$FAIL_ON_FINDINGS" = false ] || exit 3
fi
