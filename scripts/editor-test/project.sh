#!/bin/sh
# Makes a project in which one file relies on a setting in another.
# Usage: project.sh DIR
set -eu

git init -q -b main "$1"
cd "$1"
git config user.name "Test Author"
git config user.email author@example.com
mkdir config jobs

cat >config/app.py <<'END'
"""Settings of the order service."""

WORKERS = 4
RETRIES = 3
QUEUE = "orders"

REQUEST_TIMEOUT = 10
END
git add .
git commit -qm "Add the settings"
git ultragit init >/dev/null

sed -i 's/= 10$/= 25/' config/app.py
git ultragit commit -qam "Wait longer for payments" \
    --reasoning "Card checks take up to 20 seconds at peak, and timed-out orders were charged twice."

cat >jobs/lease.py <<'END'
def is_expired(lease, now):
    return now - lease.start > 30
END
git add .
git ultragit commit -qm "Expire leases" \
    --reasoning "A lease must outlive its request, or two workers take one order." \
    --dependencies "Assumes REQUEST_TIMEOUT is under 30"
git ultragit annotate --drain --local >/dev/null
