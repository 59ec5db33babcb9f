#!/usr/bin/env bash
# Makes a small project with an assumption in each state, and with markup wherever text can stand.
set -euo pipefail

git init -q -b main "${1:?usage: project.sh FOLDER}"
cd "$1"
git config user.name "Test Author"
git config user.email author@example.com
git remote add origin https://github.com/example/jobs.git
mkdir config jobs

# Usage: commit MONTH SUBJECT [PARAGRAPH...]
commit() {
    local date="2025-$1-10T12:00:00Z"
    shift
    git add -A
    printf '%s\n\n' "$@" | GIT_AUTHOR_DATE=$date GIT_COMMITTER_DATE=$date git commit -qF -
}

printf 'request_timeout: 25\npool_size: 4\nmax_retries: 3\n' >config/app.yaml
commit 01 "Add the settings"
cat >jobs/lease.py <<'END'
"""A lease gives one worker a job for a while."""

LEASE_SECONDS = 30


def is_expired(lease, now):
    # A worker renews its lease between requests.
    return now - lease.renewed_at > LEASE_SECONDS
END
commit 02 "Expire leases" "A crashed worker held its job for ever." \
    "Rejected: a heartbeat thread | it stays alive while the worker hangs" \
    "Assumes: request_timeout is under 30"
cat >>jobs/lease.py <<'END'


def is_ahead(lease, now):
    return lease.renewed_at > now + 1
END
commit 03 "Notice leases from the future" "Assumes: the clocks agree to a second"
printf 'def batches(jobs):\n    return [jobs[start::4] for start in range(4)]\n' >jobs/batch.py
commit 05 "Send jobs in batches" "One batch for each connection keeps them all busy." \
    "Assumes: pool_size is 4" "Assumes: max_retries is at least 1"

markup='</title></script><img src=missing.png onerror="window.ran=1"><script>window.ran=1</script>'
printf '// %s\nconst MARKUP_LIMIT = 1;\n' "$markup" >'<img src=x onerror=ran=1> #?.js'
GIT_AUTHOR_NAME='" onmouseover="ran=1' commit 06 "Markup $markup" "It is $markup" "Assumes: MARKUP_LIMIT is $markup"
git ultragit annotate --commit HEAD --reasoning "A note with $markup" >/dev/null

printf 'request_timeout: 60\npool_size: 4\nmax_retries: 3\n' >config/app.yaml
commit 08 "Allow slow reports" "The yearly report takes 40 seconds."
