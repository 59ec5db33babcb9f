// The rules for scripts/js-check.sh. Patterns start at the top of the project.
"use strict";

const { configs } = require("@eslint/js");
const globals = require("globals");

/** The site shows other people's text, so its scripts may not turn text into markup. */
const MARKUP_SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML", "write"];

module.exports = [
  configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-var": "error", "prefer-const": "error" } },
  {
    ignores: ["src/cli/web/assets/*"],
    languageOptions: { sourceType: "commonjs", globals: globals.node },
  },
  {
    files: ["src/cli/web/assets/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: { "no-restricted-properties": ["error", ...MARKUP_SINKS.map((property) => ({ property }))] },
  },
  { files: ["hooks-templates/*.js"], languageOptions: { sourceType: "module" } },
  // It hands functions to the browser.
  { files: ["scripts/site-test/*.js"], languageOptions: { globals: globals.browser } },
];
