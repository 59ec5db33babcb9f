#!/bin/sh
# Prints a name for the programs that this source gives on this system, for use as a cache's key.
set -eu
cd "$(dirname "$0")/../.."

# The action's checkout is no git repository, so the files themselves are hashed.
{
    uname -sm
    getconf GNU_LIBC_VERSION 2>/dev/null || true
    find Cargo.toml Cargo.lock src hooks-templates -type f | LC_ALL=C sort | tr '\n' '\0' | xargs -0 cksum
} | git hash-object --stdin
