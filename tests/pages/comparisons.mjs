// The diff's page and the matrix.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { claims, desktop, isInSight, open, pages, phone, program, readJson } from "./browser.mjs";
import { scratch, screenshot, setups, shownIds, stored } from "./browser.mjs";

const changed = '[id="launch.too-many-threads"]';
const old = join(dirname(pages.diff), "baseline.json");

test("a diff's first screen counts what is worse, better and only new", async (t) => {
  const page = await open(t, { file: pages.diff });
  assert.ok(await isInSight(page, ".tiles"));
  for (const effect of ["worse", "better", "new"]) {
    const tile = `.tiles .${effect}`;
    await page.click(tile);
    const shown = await shownIds(page, "#changes");
    assert.deepEqual(shown, await shownIds(page, `#${effect}`));
    assert.equal(shown.length, parseInt(await page.textContent(tile)));
    assert.ok(await isInSight(page, `#${effect} .entry`));
  }
});

test("what only became supported is no fix, and is folded away", async (t) => {
  const page = await open(t, { file: pages.diff });
  const verdicts = new Map(readJson(old).claims.map(({ id, verdict }) => [id, verdict]));
  for (const id of await shownIds(page, "#better")) assert.notEqual(verdicts.get(id), "unsupported", id);
  const { id } = claims.find((each) => each.verdict === "holds" && verdicts.get(each.id) === "unsupported");
  assert.ok((await shownIds(page, "#new")).includes(id));
  assert.equal(await page.locator("#new .entry").first().isVisible(), false);
});

test("a change leads to its old and new value, and on to its evidence", async (t) => {
  const page = await open(t, { file: pages.diff });
  await page.locator(".harm a").first().click();
  assert.ok(await isInSight(page, "#worse .entry[open]"));
  await page.fill("[name=q]", "launch.too-many-threads");
  await page.locator(changed).evaluate((entry) => (entry.open = true));
  assert.match(await page.innerText(`${changed} .body`), /cudaErrorInvalidConfiguration\s+cudaErrorInvalidValue/);
  await screenshot(page, "change");
  await page.click(`${changed} :text("Its evidence")`);
  await page.locator(`#claims ${changed}[open] .correction`).waitFor();
});

test("a diff by itself links only to itself", async (t) => {
  const out = join(scratch, "diff");
  assert.equal(spawnSync(program, ["diff", old, stored, "--out", out]).status, 1);
  const page = await open(t, { file: join(out, "diff.html"), javaScriptEnabled: false });
  assert.equal(await page.locator(`#worse ${changed}`).count(), 1);
  assert.equal(await page.locator('a:not([href^="#"], [href^="?"])').count(), 0);
});

test("the matrix leads with what differs, marks it, and links to the evidence", async (t) => {
  const page = await open(t, { file: pages.matrix });
  assert.equal(await page.locator("section").first().getAttribute("id"), "different");
  const verdicts = setups.map((name) => (/cuda-12/.test(name) ? "holds" : "refuted"));
  assert.deepEqual(await page.locator(`${changed} .badge`).allInnerTexts(), verdicts);
  assert.equal(new Set(await page.locator(`${changed} .odd .badge`).allInnerTexts()).size, 1);
  assert.equal(await page.locator("#different tbody tr:not(:has(.odd))").count(), 0);
  await page.click(`${changed} td a`);
  await page.locator(`.claim[open]${changed}`).waitFor();
});

test("the matrix keeps its headings and all its cells on the screen", async (t) => {
  for (const viewport of [desktop, phone]) {
    const page = await open(t, { file: pages.matrix, at: "#launch.too-many-threads", viewport });
    assert.ok(await isInSight(page, `${changed} th`));
    for (const column of setups.keys()) {
      assert.ok(await isInSight(page, `#different thead th:nth-child(${column + 2})`));
      assert.ok(await isInSight(page, `${changed} td:nth-of-type(${column + 1})`));
    }
    await screenshot(page, `matrix-row-${viewport.width}`);
  }
});

test("the matrix is searched, also where setups are alike", async (t) => {
  const page = await open(t, { file: pages.matrix });
  await page.keyboard.type("/spaces.is-local");
  assert.deepEqual(await shownIds(page), ["spaces.is-local"]);
  assert.ok(await isInSight(page, '[id="spaces.is-local"]'));
});
