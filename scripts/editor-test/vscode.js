// Uses the packaged extension as a person does in VS Code: hover, edit without saving, take the
// quick fix. VS Code is code-server, shown in Chromium.
// Usage: node vscode.js PROJECT EXTENSION.vsix SCREENSHOT.png
"use strict";

const assert = require("node:assert");
const { execFileSync, spawn } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { chromium } = require("playwright-core");

const ADDRESS = "127.0.0.1:8080";
const TIMEOUT_MS = 120_000;
const FOLDERS = ["--user-data-dir", path.resolve("data"), "--extensions-dir", path.resolve("extensions")];
const SHOW_HOVER = ["Control+k", "Control+i"];
const SETTINGS = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.hover.above": false,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "telemetry.telemetryLevel": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/**
 * Installs the extension, and resolves once code-server listens.
 * @param {string} extension
 */
function startCodeServer(extension) {
  fs.mkdirSync("data/User", { recursive: true });
  fs.writeFileSync("data/User/settings.json", JSON.stringify(SETTINGS));
  // VS Code takes its PATH from a login shell, which may reset it.
  fs.writeFileSync(".profile", `export PATH='${process.env.PATH}'\n`);
  execFileSync("code-server", [...FOLDERS, "--install-extension", extension], { stdio: "inherit" });
  const flags = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  const server = spawn("code-server", [...FOLDERS, ...flags, "--auth", "none", "--bind-addr", ADDRESS]);
  return new Promise((resolve, reject) => {
    server.on("exit", () => reject(new Error("code-server has ended")));
    server.stdout.on("data", (line) => String(line).includes("listening on") && resolve(undefined));
  });
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string[]} keys
 */
async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
  }
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} screenshot
 */
async function editHoverAndAcknowledge(page, screenshot) {
  await page.locator(".codelens-decoration", { hasText: "Relied on by is_expired" }).waitFor();
  await page.locator(".view-line", { hasText: "REQUEST_TIMEOUT" }).click();
  await press(page, "Control+b", "Home", ...SHOW_HOVER);
  const hover = page.locator(".monaco-hover");
  await hover.getByText("Card checks take up to 20 seconds").waitFor();

  // One insertion replaces the value, so that no warning is about a value in between.
  await press(page, "Escape", "End", "Shift+ArrowLeft", "Shift+ArrowLeft");
  await page.keyboard.insertText("60");
  const squiggle = page.locator(".squiggly-warning");
  await squiggle.waitFor();
  await press(page, "Escape", "Home", ...SHOW_HOVER);
  await hover.getByText("25 → 60").waitFor();
  await hover.getByText("Relied on by").waitFor();
  await hover.getByText("Quick Fix").waitFor();
  await page.locator(".part.editor").screenshot({ path: screenshot });

  await press(page, "Escape", "Control+.");
  await page.locator(".action-widget", { hasText: "Acknowledge assumption" }).waitFor();
  await page.keyboard.press("Enter");
  await squiggle.waitFor({ state: "detached" });
}

/**
 * The first line's reason is full of markup, and must show as it was typed.
 * @param {import("playwright-core").Page} page
 * @param {string} project
 */
async function checkThatMarkupStaysText(page, project) {
  const markup = "[a](command:noop) ![b](c.png) <b>d</b> https://example.com www.example.com e@example.com";
  const reason = ["reason", "add", "config/app.py", "-L", "1,1", "--reasoning", markup];
  execFileSync("git-ultragit", reason, { cwd: project });
  await press(page, "Control+Home", ...SHOW_HOVER);
  const quote = page.locator(".monaco-hover blockquote", { hasText: "example.com" });
  assert.strictEqual((await quote.innerText()).trim(), markup);
  assert.strictEqual(await quote.locator("a, img, b").count(), 0);
}

async function main() {
  const [project = "", extension = "", screenshot = ""] = process.argv.slice(2);
  await startCodeServer(extension);
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  const page = await browser.newPage({ viewport: { width: 860, height: 470 } });
  page.setDefaultTimeout(TIMEOUT_MS);
  const file = path.join(project, "config/app.py");
  const payload = JSON.stringify([["openFile", `vscode-remote://${ADDRESS}${file}`]]);
  try {
    await page.goto(`http://${ADDRESS}/?${new URLSearchParams({ folder: project, payload })}`);
    await editHoverAndAcknowledge(page, screenshot);
    await checkThatMarkupStaysText(page, project);
  } catch (error) {
    await page.screenshot({ path: `${screenshot}.failed.png` });
    throw error;
  }
  assert.match(fs.readFileSync(file, "utf8"), /= 25/, "the file was saved");
  await browser.close();
}

// Leaving ends code-server too, since run.sh gives this script its own process namespace.
main().then(
  () => process.exit(0),
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
