#!/bin/sh
# The GitLab template's check. It writes the two artifacts that gitlab-ci.yml names.
set -eu

# Exit code 3 means findings, and any other failure ends the job.
report() {
    git ultragit check --format "$1" "$range" || [ $? -eq 3 ]
}

# The first is set where the pipeline runs on a test merge.
base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-${CI_COMMIT_BEFORE_SHA:-}}}
range=$(sh "$(dirname "$0")/fetch.sh" "$base") || exit 1

# A fork's pipeline has the fork for its origin, and a fork has none of the project's notes.
if [ "${CI_MERGE_REQUEST_PROJECT_ID:-$CI_PROJECT_ID}" != "$CI_PROJECT_ID" ]; then
    git ultragit sync --fetch-only --remote "$CI_MERGE_REQUEST_PROJECT_URL.git"
fi

report gitlab >ultragit-code-quality.json
report markdown >ultragit-summary.md
git ultragit check "$range"
