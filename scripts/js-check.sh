#!/usr/bin/env bash
# Runs eslint and TypeScript's strict check on our JavaScript.
set -euo pipefail
cd "$(dirname "$0")/.."

files=(
    src/cli/web/assets/*.js scripts/site-test/*.js editors/vscode/*.js scripts/editor-test/*.js
    hooks-templates/*.js
)

modules=$(scripts/js-tools.sh)
NODE_PATH=$modules "$modules/.bin/eslint" --config scripts/eslint.config.js --max-warnings 0 "${files[@]}"

# TypeScript looks for packages only in the folders above a file, so it checks a copy beside them.
copy=$(mktemp -d "$modules/../check.XXXXXX")
trap 'rm -rf "$copy"' EXIT
tar -cf - "${files[@]}" | tar -xf - -C "$copy"
cd "$copy"
# OpenCode loads its plugin as an ES module.
echo '{"type": "module"}' >hooks-templates/package.json
"$modules/.bin/tsc" --allowJs --checkJs --noEmit --strict --skipLibCheck \
    --target es2022 --module node16 --types node "${files[@]}"
