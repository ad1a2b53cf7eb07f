// What the report's page shows.
import assert from "node:assert/strict";
import { test } from "node:test";
import { claims, idsWhere, isInSight, open, phone, screenshot, shownIds } from "./browser.mjs";

test("a report opens with the verdict, the faults by cause and then the areas", async (t) => {
  const page = await open(t);
  assert.equal(await page.textContent(".headline"), "Nothing unexpected.");
  assert.ok(await isInSight(page, "#fault tbody tr"));
  assert.equal(await page.getAttribute("#fault + section", "id"), "areas");
  const linked = await page.locator(":is(#fault, #documentation, #implied) a").allTextContents();
  for (const id of idsWhere(({ erratum }) => erratum === "matches")) assert.ok(linked.includes(id), id);
});

test("the menu's counts are those of the answer", async (t) => {
  const page = await open(t);
  const answer = await page.locator(".answer").first().innerText();
  const nouns = { fault: "fault", documentation: "wrong document", implied: "implied promise" };
  for (const [anchor, noun] of Object.entries(nouns)) {
    const [, count] = (await page.textContent(`nav [href="#${anchor}"]`)).match(/\((\d+)\)/);
    assert.ok(answer.includes(` ${count} ${noun}`), noun);
  }
});

test("an area leads to its claims", async (t) => {
  const page = await open(t);
  await page.click('#areas a:text-is("streams")');
  assert.deepEqual(await shownIds(page), idsWhere(({ id }) => id.startsWith("streams.")));
  assert.ok(await isInSight(page, "#claims .entry:not([hidden])"));
});

test("each tutorial has its wrong statements beside their corrections", async (t) => {
  const page = await open(t, { at: "#tutorials" });
  const cited = claims.flatMap(({ sources }) => sources.filter(({ kind }) => kind === "tutorial"));
  for (const tutorial of new Set(cited.map(({ title }) => title))) {
    const rows = page.locator("#tutorials section", { hasText: tutorial }).locator("tbody tr");
    const wrong = claims.filter(
      ({ verdict, sources }) => verdict === "refuted" && sources.some(({ title }) => title === tutorial),
    );
    const texts = await rows.allTextContents();
    assert.equal(texts.length, wrong.length);
    for (const [at, { statement, correction }] of wrong.entries()) {
      assert.ok(texts[at].startsWith(statement) && texts[at].endsWith(correction), statement);
    }
  }
  await screenshot(page, "tutorials");
});

test("a function has its entry, its errata, its changes and only its own claims", async (t) => {
  const page = await open(t);
  assert.deepEqual(await shownIds(page, "#functions"), []);
  const { id, functions, correction } = claims.find((claim) => claim.id === "launch.too-many-threads");
  await page.fill("[name=function]", functions[0]);
  const body = page.locator(`#function-${functions[0]} .body`);
  assert.match(await body.getByText("NVIDIA's entry").getAttribute("href"), /^https:..docs.nvidia.com/);
  assert.ok((await body.innerText()).includes(correction));
  assert.match(await body.locator(".change", { hasText: id }).innerText(), /toolkit 12\.4.*: holds/);
  const listed = await body.locator(".badge + a").allTextContents();
  assert.deepEqual(listed.sort(), idsWhere((claim) => claim.functions.includes(functions[0])).sort());
  assert.ok(await isInSight(page, "#functions .body"));
  await screenshot(page, "function");
});

test("a claim links to the functions that it is about", async (t) => {
  const { id } = claims.find(({ functions }) => functions.includes("cudaMalloc"));
  const page = await open(t, { at: `#${id}` });
  await page.click('#claims dd a:text-is("cudaMalloc")');
  assert.ok(await isInSight(page, "#function-cudaMalloc[open]"));
  assert.equal(await page.inputValue("[name=function]"), "cudaMalloc");
});

test("a link opens its claim, with all its evidence", async (t) => {
  const page = await open(t, { at: "#printf.host-line-first" });
  const text = await page.locator(".claim[open]").innerText();
  for (const part of ["Hello world", "Correction.", "the host is", "Expected", "Seen", "CLAIM("]) {
    assert.ok(text.includes(part), part);
  }
  await screenshot(page, "claim");
});

test("a failed check is on the screen with its claim's head", async (t) => {
  const passedFirst = ({ variants }) => variants.findIndex(({ verdict }) => verdict === "refuted");
  const { id } = claims.reduce((one, other) => (passedFirst(other) > passedFirst(one) ? other : one));
  const page = await open(t, { at: `#${id}`, viewport: phone });
  assert.ok(await isInSight(page, ".claim[open] summary"));
  assert.ok(await isInSight(page, ".claim[open] tbody tr:has(.finding)"));
  await screenshot(page, "failed-check");
});

test("a claim says what proved it", async (t) => {
  const page = await open(t, { at: "#symbols.offset-copy" });
  assert.match(await page.innerText(".claim[open]"), /Proven: .*ignores-the-offset/);
});

test("every plot is drawn, in colours that follow dark mode", async (t) => {
  const fills = [];
  for (const colorScheme of ["light", "dark"]) {
    const page = await open(t, { colorScheme });
    const plots = page.locator("#measurements svg");
    // The errors of a math function are plotted with its claim.
    const measured = claims.flatMap(({ plots }) => plots).filter(({ kind }) => kind !== "profile");
    assert.equal(await plots.count(), measured.length);
    assert.equal(await plots.filter({ hasNot: page.locator("rect, circle") }).count(), 0);
    fills.push(await page.locator("svg text").first().evaluate((text) => getComputedStyle(text).fill));
    await screenshot(page.locator("#measurements"), `plots-${colorScheme}`);
  }
  assert.notEqual(fills[0], fills[1]);
});

test("without scripts every claim can still be read", async (t) => {
  const page = await open(t, { javaScriptEnabled: false });
  assert.equal(await page.locator("#claims .claim:visible").count(), claims.length);
  assert.equal(await page.locator("form:visible").count(), 0);
  await page.locator("#claims summary").first().click();
  await page.click(".claim[open] a");
  assert.match(await page.innerText(".body:visible"), /CLAIM\(/);
});
