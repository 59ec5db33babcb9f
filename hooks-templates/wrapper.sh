#!/bin/sh
# The hook that was here has moved, and runs from its new place.
if [ -x "${0%/*}/@CHAINED@/@HOOK@" ]; then exec "${0%/*}/@CHAINED@/@HOOK@" "$@"; fi
