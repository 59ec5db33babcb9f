// Drives two generated sites in Chromium, from file://. See run.sh.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

/** @typedef {import("playwright-core").Page} Page */

const [executablePath, real, madeUp, screenshots] = process.argv.slice(2);
const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 390, height: 780 };
const TIMEOUT_MILLISECONDS = 90_000;
const FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
  "--disable-component-update", "--disable-sync"];

/**
 * @param {Page} page
 * @param {string} site
 * @param {string} address
 */
const open = (page, site, address) => page.goto(pathToFileURL(path.join(site, address)).href);

/**
 * @param {Page} page
 * @param {import("playwright-core").Locator} link
 * @param {RegExp} address
 */
async function follow(page, link, address) {
  await link.first().click();
  await page.waitForURL(address);
}

/**
 * Saves the page in light, in dark and on a phone, where it must not scroll sideways.
 * @param {Page} page
 * @param {string} name
 */
async function photograph(page, name) {
  /** @param {string} kind */
  const save = (kind) => page.screenshot({ path: path.join(screenshots, `${name}-${kind}.png`) });
  await save("light");
  await page.emulateMedia({ colorScheme: "dark" });
  await save("dark");
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize(PHONE);
  await save("phone");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width, name);
  await page.setViewportSize(DESKTOP);
}

/**
 * Searches by keyboard alone.
 * @param {Page} page
 * @param {string} words
 */
async function search(page, words) {
  await page.keyboard.press("/");
  await page.keyboard.insertText(words);
  await page.keyboard.press("Enter");
  await page.waitForURL(/search\.html/);
  await page.locator("#results mark").first().waitFor();
}

/** @param {Page} page */
async function browseRealProject(page) {
  await open(page, real, "index.html");
  assert.ok(await page.locator(".timeline rect.known").count());
  await photograph(page, "overview");
  const subject = await page.locator(".item h3").first().innerText();
  await follow(page, page.locator("td a"), /folders\//);
  await follow(page, page.locator("nav a", { hasText: "Overview" }), /index\.html/);

  await search(page, subject);
  await photograph(page, "search");
  await follow(page, page.locator("#results a", { hasText: subject }), /commits\//);
  assert.equal(await page.locator("h1").innerText(), subject);
  await photograph(page, "commit");
  await follow(page, page.locator(".places a"), /files\/.*#L\d+$/);
  assert.ok(await page.locator(".card:visible", { hasText: subject }).count());
  await photograph(page, "file");
}

/** @param {Page} page */
async function followAnAssumption(page) {
  await open(page, madeUp, "index.html");
  await page.getByText("25 → 60").waitFor();
  await photograph(page, "attention");
  await follow(page, page.locator(".figures a.changed"), /assumptions\.html/);
  await photograph(page, "assumptions");
  for (const state of ["changed", "unwatched", "unchanged"]) {
    assert.ok(await page.locator(`.edge.${state}`).count(), state);
  }
  const target = page.locator(".node", { hasText: "request_timeout" });
  await target.hover();
  assert.equal(await page.locator(".edge:not(.faded)").count(), 1);
  await follow(page, target, /config-app-yaml.*#L1$/);
  assert.match(await page.locator(".chosen").innerText(), /request_timeout: 60/);

  const cards = page.locator("aside .card:visible");
  assert.match((await cards.allInnerTexts()).join(), /is under 30.*yearly report/s);
  await page.keyboard.press("j");
  assert.match((await cards.allInnerTexts()).join(), /pool_size is 4/);
  assert.equal(await cards.count(), 1);
  assert.match((await page.locator("#forge").getAttribute("href")) ?? "", /config\/app\.yaml#L2$/);
  await page.keyboard.press("Escape");
  assert.equal(await cards.count(), await page.locator("aside .card").count());
  await page.locator("#L3 code").click();
  assert.match((await cards.allInnerTexts()).join(), /^[^,]*max_retries is at least 1[^,]*$/);
}

/** @param {Page} page */
async function markupStaysText(page) {
  const isInert = async () => {
    const found = await page.evaluate(() => [
      document.querySelectorAll("img, script:not([src]), [onerror], [onmouseover]").length,
      "ran" in window,
    ]);
    assert.deepEqual(found, [0, false], page.url());
  };
  const files = fs.readdirSync(madeUp, { recursive: true, encoding: "utf8" });
  let showing = 0;
  for (const address of files.filter((name) => name.endsWith(".html"))) {
    await open(page, madeUp, address);
    await isInert();
    showing += Number((await page.locator("main").innerText()).includes("<img src="));
  }
  assert.ok(showing >= 5, "the overview, the assumptions, a folder, a file and a commit show it");
  await open(page, madeUp, "index.html");
  await search(page, "<img src=missing.png onerror=ran=1>");
  assert.match(await page.locator("#results").innerText(), /<script>window\.ran=1<\/script>/);
  await isInert();
  await follow(page, page.locator("#results a", { hasText: "#?.js" }), /files\//);
}

async function main() {
  const browser = await chromium.launch({ executablePath, args: FLAGS });
  try {
    const page = await browser.newPage({ viewport: DESKTOP });
    page.setDefaultTimeout(TIMEOUT_MILLISECONDS);
    const sites = [real, madeUp].map((site) => `${pathToFileURL(site).href}/`);
    /** @type {string[]} */
    const faults = [];
    let requests = 0;
    page.on("request", (request) => {
      requests += 1;
      if (!sites.some((site) => request.url().startsWith(site))) faults.push(`asked for ${request.url()}`);
    });
    // A missing file, and anything that the policy blocks, is an error on the console.
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    for (const step of [browseRealProject, followAnAssumption, markupStaysText]) {
      await step(page);
      assert.deepEqual(faults, []);
      console.log(`ok: ${step.name}`);
    }
    assert.ok(requests > 0);
    console.log(`All ${requests} requests stayed in the site. The screenshots are in ${screenshots}.`);
  } finally {
    await browser.close();
  }
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
