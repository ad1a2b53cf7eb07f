// What the tests of the pages share: the site of the committed runs, and a browser with no network.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const program = "build/bin/cuconform";
export const scratch = mkdtempSync(join(tmpdir(), "cuconform-pages-"));
export const site = join(scratch, "site");
execFileSync("ci/site", [site]);

export const setups = readdirSync("reports/sm_90").filter((name) => name.includes("_cuda-"));
const fileOf = (pattern, name) => join(site, "sm_90", setups.find((setup) => pattern.test(setup)), name);
export const stored = fileOf(/driver-580.*cuda-13\.0/, "report.json");
export const pages = {
  index: join(site, "index.html"),
  report: fileOf(/driver-580.*cuda-13\.0/, "report.html"),
  matrix: join(site, "matrix.html"),
  proof: join(site, "sm_90/proof.html"),
  diff: fileOf(/cuda-12\.4/, "diff.html"),
};

export const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
export const { claims, environment } = readJson(stored);
export const idsWhere = (keep) => claims.filter(keep).map(({ id }) => id);

export const desktop = { width: 1280, height: 900 };
export const phone = { width: 360, height: 740 };
// Only a hang should reach this. Playwright's own 30 s would time the tests on a busy machine.
const hangAfterMs = 300_000;
let browser;

before(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, timeout: hangAfterMs });
});

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** Opens a page, and fails the test if it logs an error or asks for anything but a page. */
export async function open(t, { file = pages.report, at = "", ...options } = {}) {
  const page = await browser.newPage({ offline: true, viewport: desktop, ...options });
  page.setDefaultTimeout(hangAfterMs);
  const trouble = [];
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => trouble.push(message.text()));
  page.on("dialog", (dialog) => trouble.push(dialog.message()));
  page.on("request", (request) => request.isNavigationRequest() || trouble.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(trouble, []);
  });
  await page.goto(pathToFileURL(file).href + at);
  return page;
}

/** Waits out the frames in which a page may still scroll itself. */
export async function settled(page) {
  for (let frame = 0; frame < 4; ++frame) await page.evaluate(() => new Promise(requestAnimationFrame));
}

export async function topOf(page, selector) {
  await settled(page);
  return page.evaluate((wanted) => document.querySelector(wanted).getBoundingClientRect().top, selector);
}

/** Whether its top is on the screen, and under nothing that sticks there. */
export async function isInSight(page, selector) {
  await settled(page);
  return page.evaluate((wanted) => {
    const element = document.querySelector(wanted);
    const { left, width, top } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + width / 2, top + 6));
  }, selector);
}

export const shownIds = (page, scope = "#claims") =>
  page.evaluate(
    (within) => [...document.querySelectorAll(`${within} .entry:not([hidden])`)].map(({ id }) => id),
    scope,
  );

export const spillsSideways = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth > window.innerWidth);

export const screenshot = (subject, name) => subject.screenshot({ path: `build/screenshots/${name}.png` });
