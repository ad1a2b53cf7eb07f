// Searching, filtering and moving about, on the report's page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { claims, desktop, idsWhere, isInSight, open, phone, program, readJson } from "./browser.mjs";
import { scratch, settled, shownIds, stored, topOf } from "./browser.mjs";

const notes = "CUDA编程小记 (Notes on CUDA programming)";
const isWrongInNotes = ({ verdict, sources }) =>
  verdict === "refuted" && sources.some(({ title }) => title === notes);

/** The page of the committed run, with these claims instead of its own. */
function pageWith(name, others) {
  const input = join(scratch, `${name}.json`);
  writeFileSync(input, JSON.stringify({ ...readJson(stored), claims: others }));
  return JSON.parse(execFileSync(program, ["report", input, "--out", join(scratch, name), "--json"]))[0];
}

test("filters and search narrow the list together", async (t) => {
  const page = await open(t);
  await page.selectOption("[name=verdict]", "refuted");
  await page.selectOption("[name=area]", "streams");
  const refutedStreams = ({ id, verdict }) => verdict === "refuted" && id.startsWith("streams.");
  assert.deepEqual(await shownIds(page), idsWhere(refutedStreams));
  await page.fill("[name=q]", "KEPLER  max_connections");
  assert.deepEqual(await shownIds(page), ["streams.32-hardware-queues"]);
  assert.equal(await page.textContent("#claims output"), `1 of ${claims.length}`);
});

test("search finds the text of an unopened claim, and none of its markup", async (t) => {
  const page = await open(t);
  await page.fill("[name=q]", "greet<<<1,");
  assert.deepEqual(await shownIds(page), idsWhere(({ code }) => code.includes("greet<<<1,")));
  for (const word of ["tabindex", "&amp;"]) {
    await page.fill("[name=q]", word);
    const mentions = (claim) => claim.code.includes(word);
    assert.deepEqual(await shownIds(page), idsWhere(mentions), word);
  }
});

test("search finds words of any script, in any case", async (t) => {
  const words = { Über: "üBER", Поток: "пОТОК", 错误检验: "错误检验", "𠮷a.b": "𠮷A.B", "([*": "([*" };
  const others = Object.keys(words).flatMap((word, at) => [
    { ...claims[0], id: `words.statement-${at}`, statement: word },
    { ...claims[0], id: `words.code-${at}`, code: word },
  ]);
  const page = await open(t, { file: pageWith("words", others) });
  for (const [at, typed] of Object.values(words).entries()) {
    await page.fill("[name=q]", typed);
    assert.deepEqual(await shownIds(page), [`words.statement-${at}`, `words.code-${at}`], typed);
  }
});

test("a part of a large area can be chosen by itself", async (t) => {
  const ids = ["launch.a", "driver.virtual.b", ...Array.from({ length: 100 }, (_, at) => `driver.copy.c${at}`)];
  const page = await open(t, { file: pageWith("parts", ids.map((id) => ({ ...claims[0], id }))) });
  await page.click("#areas summary");
  await page.click('#areas a:text-is("driver.virtual")');
  assert.deepEqual(await shownIds(page), ["driver.virtual.b"]);
  await page.selectOption("[name=area]", "driver");
  assert.deepEqual(await shownIds(page), ids.slice(1));
});

test("a list too long to unpack at once is searched, linked to and scrolled through", async (t) => {
  const ids = Array.from({ length: 6000 }, (_, at) => `long.n${at}x`);
  const others = ids.map((id) => ({ ...claims[0], id, code: `code-of-${id}`, variants: [] }));
  const page = await open(t, { file: pageWith("long", others), at: "#long.n4321x" });
  assert.ok(await isInSight(page, '[id="long.n4321x"][open]'));
  assert.ok((await page.locator("#claims .entry").count()) < ids.length / 2);
  await page.fill("[name=q]", "code-of-long.n2500x");
  assert.deepEqual(await shownIds(page), ["long.n2500x"]);
  await page.fill("[name=q]", "");
  await page.evaluate(() => scrollTo(0, document.documentElement.scrollHeight));
  await page.locator('[id="long.n5999x"]').waitFor();
});

test("a filter outlives a reload, and goes with the address", async (t) => {
  const page = await open(t);
  await page.selectOption("[name=source]", notes);
  await page.selectOption("[name=verdict]", "refuted");
  await page.reload();
  const { search, hash } = new URL(page.url());
  const shared = await open(t, { at: search + hash });
  for (const each of [page, shared]) {
    assert.equal(await each.inputValue("[name=source]"), notes);
    assert.deepEqual(await shownIds(each), idsWhere(isWrongInNotes));
  }
  assert.ok(await isInSight(shared, "#claims .entry:not([hidden])"));
});

test("an address may search the evidence, or make no sense", async (t) => {
  const page = await open(t, { at: "?q=greet%3C%3C%3C1,&verdict=nonsense#%" });
  assert.deepEqual(await shownIds(page), idsWhere(({ code }) => code.includes("greet<<<1,")));
});

test("Back returns to the filter, the open claim and the place", async (t) => {
  const page = await open(t);
  await page.selectOption("[name=verdict]", "holds");
  const holding = idsWhere(({ verdict }) => verdict === "holds");
  const claim = `[id="${holding[holding.length >> 1]}"]`;
  await page.click(`${claim} > summary`);
  await page.evaluate(() => scrollBy(0, 123));
  const top = await topOf(page, claim);
  for (const leave of [() => page.click('nav [href="#fault"]'), () => page.goto("about:blank")]) {
    await leave();
    await settled(page);
    await page.goBack();
    assert.ok(Math.abs((await topOf(page, `${claim}[open]:has(.body)`)) - top) < 2);
    assert.equal(await page.inputValue("[name=verdict]"), "holds");
    assert.deepEqual(await shownIds(page), holding);
  }
});

test("a search from a linked claim shows its first result", async (t) => {
  for (const viewport of [desktop, phone]) {
    const page = await open(t, { at: "#streams.independent", viewport });
    assert.ok(await isInSight(page, ".claim[open]"));
    await page.keyboard.type("/memset");
    assert.ok(await isInSight(page, "#claims .entry:not([hidden])"));
  }
});

test("a link to the last claim brings it onto the screen", async (t) => {
  const page = await open(t, { at: `#${claims.at(-1).id}` });
  assert.ok(await isInSight(page, ".claim[open]"));
});

test("a link opens a claim that a filter had hidden", async (t) => {
  const page = await open(t);
  await page.selectOption("[name=verdict]", "holds");
  await page.locator("#fault a").first().click();
  await page.locator(".claim[open] .correction").waitFor();
  assert.equal(await page.inputValue("[name=verdict]"), "");
});

test("the keyboard alone finds and opens a claim", async (t) => {
  const page = await open(t);
  await page.keyboard.press("/");
  await page.keyboard.type("spaces.is-local");
  for (const key of ["Enter", "Tab", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  assert.equal(await page.getAttribute(".claim[open]", "id"), "spaces.is-local");
});
