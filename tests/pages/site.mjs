// What must hold of every page of the site.
import assert from "node:assert/strict";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { claims, desktop, isInSight, open, pages, phone, readJson, screenshot } from "./browser.mjs";
import { setups, site, spillsSideways } from "./browser.mjs";

/** Opens every fold, and a sample of the entries: each layout of them all takes seconds. */
async function openMost(page) {
  const unfold = (selector) =>
    page.evaluate((wanted) => {
      for (const [at, fold] of document.querySelectorAll(wanted).entries()) {
        if (!fold.matches(".entry") || at % 20 === 0 || fold.querySelector("summary .refuted, summary .worse")) {
          fold.open = true;
        }
      }
    }, selector);
  await unfold("details");
  await page.waitForFunction(() => !document.querySelector("details[open] > .to-body"));
  await unfold("details.evidence");
  await page.addStyleTag({ content: ".batch { content-visibility: visible; }" }); // a batch clips
}

/** In the page: the names that are split over lines although a line has room for them. */
function brokenNames() {
  const roomFor = (text) => {
    let block = text.parentElement;
    while (getComputedStyle(block).display === "inline") block = block.parentElement;
    const { paddingLeft, paddingRight } = getComputedStyle(block);
    return block.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
  };
  const broken = [];
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (text.parentElement.closest("noscript, pre, thead")) continue;
    for (const { 0: name, index } of text.data.matchAll(/\b(cu|CU)\w{8,30}\b/g)) {
      range.setStart(text, index);
      range.setEnd(text, index + name.length);
      const widths = [...range.getClientRects()].map(({ width }) => width).filter((width) => width > 0);
      if (widths.length > 1 && widths.reduce((sum, width) => sum + width) < roomFor(text) - 1) broken.push(name);
    }
  }
  return broken;
}

/** In the page: how far the text's colour is from the ground's, as WCAG measures it. */
function contrastOf(element) {
  const luminance = (colour) =>
    colour
      .match(/[\d.]+/g)
      .slice(0, 3)
      .map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4)
      .reduce((sum, part, at) => sum + part * [0.2126, 0.7152, 0.0722][at], 0.05);
  const ratio = luminance(getComputedStyle(element).color) / luminance(getComputedStyle(document.body).backgroundColor);
  return Math.max(ratio, 1 / ratio);
}

for (const [name, file] of Object.entries(pages)) {
  test(`${name}: fits a desktop and a phone, in light and in dark`, async (t) => {
    for (const [viewport, colorScheme] of [[desktop, "light"], [phone, "dark"]]) {
      const page = await open(t, { file, viewport, colorScheme });
      await screenshot(page, `${name}-${colorScheme}`);
      for (const selector of [".headline", "a", "h2"]) {
        assert.ok((await page.locator(selector).first().evaluate(contrastOf)) >= 4.5, selector);
      }
      await openMost(page);
      assert.equal(await spillsSideways(page), false);
      assert.deepEqual(await page.evaluate(brokenNames), []);
    }
  });

  test(`${name}: the keyboard reaches the other pages and each section`, async (t) => {
    const page = await open(t, { file });
    const anchor = await page.getAttribute(".sections a:last-child", "href");
    const reached = [];
    while (reached.at(-1) !== anchor) {
      await page.keyboard.press("Tab");
      reached.push(await page.evaluate(() => document.activeElement.getAttribute("href")));
      assert.ok(reached.length < 50);
    }
    const headings = await page.locator("h2").allTextContents();
    assert.deepEqual(await page.locator(".sections a").allTextContents(), headings);
    const others = name === "diff" ? 4 : 3;
    assert.equal(reached.filter((link) => link.endsWith(".html")).length, others);
    await page.keyboard.press("Enter");
    assert.ok(await isInSight(page, `${anchor} h2`));
    assert.equal(await page.evaluate(() => `#${document.activeElement.id}`), anchor);
  });
}

test("every link leads somewhere, and every claim's id is a link", async (t) => {
  const page = await open(t, { file: pages.index, javaScriptEnabled: false }); // so bodies are parsed
  const anchors = new Map();
  const links = new Set([page.url()]);
  for (const link of links) {
    const { protocol, pathname, hash } = new URL(link);
    if (protocol !== "file:") continue;
    const file = fileURLToPath(link);
    assert.ok(file.startsWith(site) && existsSync(file), link);
    if (file.endsWith(".html") && !anchors.has(file)) {
      await page.goto(`file://${pathname}`);
      const found = await page.evaluate(() => {
        const all = (selector) => [...document.querySelectorAll(selector)];
        const [ids, targets] = [all("[id]").map(({ id }) => id), all("a").map(({ href }) => href)];
        for (const element of all("a, summary, pre, form, svg, .bodies")) element.replaceWith(" ");
        for (const element of all("td, p, span")) element.append(" ");
        return { ids, targets, words: document.querySelector("main").textContent.match(/[\w-]+(\.[\w-]+)+/g) };
      });
      anchors.set(file, new Set(found.ids));
      assert.equal(anchors.get(file).size, found.ids.length, `${file} has an anchor twice`);
      const words = new Set(found.words);
      assert.deepEqual(claims.map(({ id }) => id).filter((id) => words.has(id)), [], file);
      for (const target of found.targets) links.add(target);
    }
    assert.ok(hash === "" || anchors.get(file).has(decodeURIComponent(hash.slice(1))), link);
  }
  for (const file of Object.values(pages)) assert.ok(anchors.has(file), file);
  assert.equal([...anchors.keys()].filter((file) => file.endsWith("diff.html")).length, setups.length - 1);
});

test("the proof lists what is unproven, and each function of both APIs", async (t) => {
  const page = await open(t, { file: pages.proof });
  const proof = readJson(join(site, "sm_90/proof.json"));
  const listed = new Set(await page.locator("#unproven code, #proof-in-full code").allTextContents());
  for (const { id, verdict } of proof.claims) assert.ok(verdict !== "holds" || listed.has(id), id);
  for (const { name } of [...proof.functions, ...(proof.driver_functions ?? [])]) assert.ok(listed.has(name), name);
});

test("the architecture's README is short enough to read", () => {
  assert.ok(statSync(join(site, "sm_90/README.md")).size < 60_000);
});
