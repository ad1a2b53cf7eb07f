// The pages that are no part of the site, and text that must stay text.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { claims, environment, open, phone, program, scratch, screenshot, spillsSideways } from "./browser.mjs";

test("markup in a case stays text", async (t) => {
  const out = join(scratch, "hostile");
  const flags = ["--suite", "build/tests/suite", "--no-gpu", "--out", out];
  assert.equal(spawnSync(program, ["run", "kit.hostile-text", ...flags]).status, 1);
  const file = join(out, "none", readdirSync(join(out, "none"))[0], "report.html");
  const page = await open(t, { file, at: "#kit.hostile-text" });
  assert.match(await page.innerText("#unexpected"), /<script>alert\(1\)<\/script>/);
  assert.equal(await page.locator("main :is(script, img, b, i)").count(), 0);
});

test("a fleet of 10,000 GPUs leads with its outliers, and stays short", async (t) => {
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
  const page = await open(t, { file: join(scratch, "fleet.html") });
  assert.equal(await page.textContent(".headline"), "829 outliers.");
  assert.match(await page.locator(".outliers").first().innerText(), /gpu0972 GPU-7777/);
  const usual = [...(await page.textContent("#setups")).matchAll(/(\d+) as usual/g)];
  assert.equal(usual.reduce((sum, [, count]) => sum + Number(count), 0), 10_000 - 829);
  assert.ok(await page.evaluate(() => document.documentElement.scrollHeight < 2 * 900));
  await screenshot(page, "fleet");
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
