// Drives the pages made from the committed H100 runs, in a real browser with no network.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const program = "build/bin/cuconform";
const scratch = mkdtempSync(join(tmpdir(), "cuconform-pages-"));
const setups = readdirSync("reports/sm_90");
const folderOf = (pattern) => join("reports/sm_90", setups.find((name) => pattern.test(name)));
const stored = join(folderOf(/driver-580.*cuda-13\.0/), "report.json");
const storedProof = "reports/sm_90/proof.json";
const { claims } = JSON.parse(readFileSync(stored, "utf8"));
const [reportPage] = JSON.parse(
  execFileSync(program, ["report", stored, storedProof, "--out", scratch, "--json"]),
);
// A report from before errata had kinds lists its causes under "refuted".
const gravest = ":is(#fault, #refuted)";
const phone = { width: 360, height: 740 };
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

/** Opens a page, and fails the test if it logs an error or asks for anything but itself. */
async function open(t, { file = reportPage, hash = "", ...options } = {}) {
  const page = await browser.newPage({ offline: true, ...options });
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
  await page.goto(pathToFileURL(file).href + hash);
  return page;
}

const shownIds = (page) =>
  page.locator(".claim:visible").evaluateAll((all) => all.map((each) => each.id));
const idsWhere = (keep) => claims.filter(keep).map(({ id }) => id);
const spillsSideways = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth > window.innerWidth);

test("the first screen has the answer and the first fault", async (t) => {
  const page = await open(t, { viewport: { width: 1280, height: 900 } });
  assert.equal(await page.textContent(".headline"), "Nothing unexpected.");
  assert.equal(await page.locator(".scores > div", { hasText: /编程|内存模型/ }).count(), 3);
  assert.ok((await page.locator(`${gravest} tbody tr`).first().boundingBox()).y < 900);
  const causes = (await page.locator(`${gravest}, #documentation, #implied`).allTextContents()).join();
  for (const id of idsWhere(({ erratum }) => erratum === "matches")) assert.ok(causes.includes(id), id);
  await page.screenshot({ path: "build/screenshots/desktop.png" });
});

test("filters and search narrow the list together", async (t) => {
  const page = await open(t);
  await page.selectOption("[name=verdict]", "refuted");
  await page.selectOption("[name=area]", "streams");
  const refutedStreams = ({ id, verdict }) => verdict === "refuted" && id.startsWith("streams.");
  assert.deepEqual(await shownIds(page), idsWhere(refutedStreams));
  await page.fill("input", "KEPLER  max_connections");
  assert.deepEqual(await shownIds(page), ["streams.32-hardware-queues"]);
  assert.equal(await page.textContent("output"), `1 of ${claims.length}`);

  await page.reload();
  const notes = "CUDA编程小记 (Notes on CUDA programming)";
  await page.selectOption("[name=source]", notes);
  assert.deepEqual(
    await shownIds(page),
    idsWhere(({ sources }) => sources.some(({ title }) => title === notes)),
  );
});

test("search finds the text of an unopened claim, and none of its markup", async (t) => {
  const page = await open(t);
  await page.fill("input", "greet<<<1,");
  assert.deepEqual(await shownIds(page), idsWhere(({ code }) => code.includes("greet<<<1,")));
  for (const word of ["tabindex", "amp;", "(["]) {
    await page.fill("input", word);
    const mentions = (claim) => claim.code.includes(word);
    assert.deepEqual(await shownIds(page), idsWhere(mentions), word);
  }
});

test("search finds words of any script, in any case", async (t) => {
  const report = JSON.parse(readFileSync(stored, "utf8"));
  const words = { Über: "üBER", Поток: "пОТОК", 错误检验: "错误检验", "𠮷a.b": "𠮷A.B" };
  report.claims = Object.keys(words).flatMap((word, at) => [
    { ...claims[0], id: `words.statement-${at}`, statement: word },
    { ...claims[0], id: `words.code-${at}`, code: word },
  ]);
  const input = join(scratch, "words.json");
  writeFileSync(input, JSON.stringify(report));
  const flags = ["--out", join(scratch, "words"), "--json"];
  const [file] = JSON.parse(execFileSync(program, ["report", input, ...flags]));
  const page = await open(t, { file });
  for (const [at, typed] of Object.values(words).entries()) {
    await page.fill("input", typed);
    assert.deepEqual(await shownIds(page), [`words.statement-${at}`, `words.code-${at}`], typed);
  }
});

test("a link to the last claim brings it onto the screen", async (t) => {
  const page = await open(t, { hash: `#${claims.at(-1).id}` });
  await page.waitForFunction(() => {
    const { top } = document.querySelector(".claim[open]").getBoundingClientRect();
    return top >= 0 && top < window.innerHeight;
  });
});

test("a link opens its claim, with all its evidence", async (t) => {
  const page = await open(t, { hash: "#printf.host-line-first" });
  const text = await page.locator(".claim[open]").innerText();
  for (const part of ["Hello world", "Correction.", "the host is", "Expected", "Seen", "CLAIM("]) {
    assert.ok(text.includes(part), part);
  }
  await page.screenshot({ path: "build/screenshots/claim.png" });
});

test("a link opens a claim that a filter had hidden", async (t) => {
  const page = await open(t);
  await page.selectOption("[name=verdict]", "holds");
  await page.locator(`${gravest} a`).first().click();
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

test("every plot is drawn, in colours that follow dark mode", async (t) => {
  const fills = [];
  for (const colorScheme of ["light", "dark"]) {
    const page = await open(t, { colorScheme });
    const plots = page.locator("#measurements svg");
    assert.equal(await plots.count(), claims.flatMap(({ plots }) => plots).length);
    assert.equal(await plots.filter({ hasNot: page.locator("rect, circle") }).count(), 0);
    fills.push(await page.locator("svg text").first().evaluate((text) => getComputedStyle(text).fill));
    await page.locator("#measurements").screenshot({ path: `build/screenshots/${colorScheme}.png` });
  }
  assert.notEqual(fills[0], fills[1]);
});

test("the proof lists what is unproven, and a claim says what proved it", async (t) => {
  const page = await open(t, { hash: "#symbols.offset-copy" });
  assert.match(await page.innerText(".claim[open]"), /Proven: .*ignores-the-offset/);
  const unproven = JSON.parse(readFileSync(storedProof, "utf8")).claims.filter(
    ({ verdict, proof }) => verdict === "holds" && proof === "none",
  );
  const shown = await page.innerText("#proof");
  for (const { id } of unproven) assert.ok(shown.includes(id), id);
  await page.locator("#proof summary", { hasText: "proven or called" }).click();
  await page.locator("#proof").screenshot({ path: "build/screenshots/proof.png" });
});

test("nothing spills off a phone's screen, even with every claim open", async (t) => {
  const page = await open(t, { viewport: phone, colorScheme: "dark" });
  await page.screenshot({ path: "build/screenshots/phone.png" });
  const openAll = () => page.locator("details").evaluateAll((all) => all.forEach((each) => (each.open = true)));
  await openAll();
  await page.waitForFunction(() => !document.querySelector("noscript"));
  await openAll();
  // A batch clips what spills. This comes last, since each layout of all the claims takes seconds.
  await page.addStyleTag({ content: ".batch { content-visibility: visible; }" });
  assert.equal(await spillsSideways(page), false);
});

test("without scripts every claim can still be read", async (t) => {
  const page = await open(t, { javaScriptEnabled: false });
  assert.equal(await page.locator(".claim:visible").count(), claims.length);
  assert.equal(await page.locator("form").isVisible(), false);
  await page.locator(".claim summary").first().click();
  assert.match(await page.innerText(".claim[open]"), /CLAIM\(/);
});

test("markup in a case stays text", async (t) => {
  const out = join(scratch, "hostile");
  const flags = ["--suite", "build/tests/suite", "--no-gpu", "--out", out];
  assert.equal(spawnSync(program, ["run", "kit.hostile-text", ...flags]).status, 1);
  const file = join(out, "none", readdirSync(join(out, "none"))[0], "report.html");
  const page = await open(t, { file, hash: "#kit.hostile-text" });
  assert.match(await page.innerText("#unexpected"), /<script>alert\(1\)<\/script>/);
  assert.equal(await page.locator("main script, main img, main b, main i").count(), 0);
});

test("the matrix leads with what differs, and a report's cell opens its claim", async (t) => {
  const out = join(scratch, "matrix");
  execFileSync(program, ["report", "reports/sm_90", "--out", out]);
  const page = await open(t, { file: join(out, "matrix.html") });
  assert.equal(await page.locator("section").first().getAttribute("id"), "different");
  const cells = page.locator('#different [id="launch.too-many-threads"] .badge');
  const verdictsOf = (toolkit, verdict) => setups.filter((name) => toolkit.test(name)).map(() => verdict);
  assert.deepEqual(await cells.allInnerTexts(), [
    ...verdictsOf(/cuda-12/, "holds"),
    ...verdictsOf(/cuda-13/, "refuted"),
  ]);
  await page.screenshot({ path: "build/screenshots/matrix.png" });
  await page.setViewportSize(phone);
  assert.equal(await spillsSideways(page), false);
  await page.click('[id="launch.too-many-threads"] a');
  await page.locator('.claim[open][id="launch.too-many-threads"]').waitFor();
});

test("the diff from toolkit 12.4 to 13.0 shows the error code that changed", async (t) => {
  const out = join(scratch, "diff");
  const old = folderOf(/cuda-12\.4/);
  assert.equal(spawnSync(program, ["diff", old, stored, "--out", out]).status, 1);
  const page = await open(t, { file: join(out, "diff.html") });
  const change = page.locator("#regression-1 .change", { hasText: "launch.too-many-threads" });
  assert.match(await change.innerText(), /cudaErrorInvalidConfiguration\s+cudaErrorInvalidValue/);
  await page.screenshot({ path: "build/screenshots/diff.png", fullPage: true });
  await page.setViewportSize(phone);
  assert.equal(await spillsSideways(page), false);
});

test("a fleet of 10,000 GPUs leads with its outliers, and stays short", async (t) => {
  const { environment } = JSON.parse(readFileSync(stored, "utf8"));
  const { id, statement, basis, functions, verdict, expected, reason } = claims[0];
  for (let gpu = 0; gpu < 10_000; ++gpu) {
    const host = `gpu${String(gpu >> 3).padStart(4, "0")}`;
    const driver = gpu < 800 ? "570.86.15" : environment.driver;
    const { architecture, toolkit } = environment;
    const value = gpu % 333 === 332 ? 20 + (gpu % 7) : 52;
    const report = {
      format: 1,
      complete: true,
      seconds: 1,
      environment: { host, architecture, gpu: environment.gpu, gpu_uuid: `GPU-${gpu}`, driver, toolkit },
      claims: [
        {
          ...{ id, statement, basis, functions, verdict, expected, reason, seconds: 0 },
          observations: { levels: gpu === 7777 ? "2" : "6" },
          measurements: [{ name: "to pinned", unit: "GB/s", value, low: value, high: value, samples: 9 }],
        },
      ],
    };
    mkdirSync(join(scratch, `fleet/${gpu}`), { recursive: true });
    writeFileSync(join(scratch, `fleet/${gpu}/report.json`), JSON.stringify(report));
  }
  const merge = spawnSync(program, ["fleet", "merge", join(scratch, "fleet"), "--out", scratch]);
  assert.equal(merge.status, 1);
  const page = await open(t, { file: join(scratch, "fleet.html"), viewport: { width: 1280, height: 900 } });
  assert.equal(await page.textContent(".headline"), "829 outliers.");
  assert.match(await page.locator(".outliers").first().innerText(), /gpu0972 GPU-7777/);
  assert.ok(await page.evaluate(() => document.documentElement.scrollHeight < 2 * 900));
  await page.screenshot({ path: "build/screenshots/fleet.png", fullPage: true });
  await page.setViewportSize(phone);
  assert.equal(await spillsSideways(page), false);
});

test("an audit's finding links to its listing, whose text stays text", async (t) => {
  const lesson = join(scratch, "lesson.md");
  writeFileSync(lesson, "```cuda\nint main() {\n  </pre><script>alert(1)</script>\n}\n```\n");
  const flags = ["--no-cache", "--no-sandbox", "--out", scratch];
  assert.equal(spawnSync(program, ["audit", lesson, ...flags]).status, 1);
  const page = await open(t, { file: join(scratch, "audit.html"), viewport: phone });
  await page.click("#findings a");
  await page.locator("mark").waitFor();
  assert.match(await page.innerText("mark"), /<script>alert/);
  assert.equal(await spillsSideways(page), false);
});
