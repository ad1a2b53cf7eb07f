// Prints the seconds that a report's page takes to load and to answer: page.mjs BROWSER PAGE
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, file] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ offline: true });

/**
 * Until the frame that shows the outcome has been drawn.
 * @param {() => Promise<unknown>} act
 * @returns {Promise<number>}
 */
async function secondsFor(act) {
  const began = performance.now();
  await act();
  await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
  return (performance.now() - began) / 1000;
}

/**
 * Playwright's own actions search the whole page, and would be timed with it.
 * @param {string} selector
 * @param {string} value
 * @returns {() => Promise<unknown>}
 */
const entering = (selector, value) => () =>
  page.evaluate(`{
    const field = document.querySelector(${JSON.stringify(selector)});
    field.value = ${JSON.stringify(value)};
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }`);

const seconds = {
  loading: await secondsFor(() => page.goto(pathToFileURL(file).href, { timeout: 0 })),
  "the first screen": await page.evaluate(
    `performance.getEntriesByName("first-contentful-paint")[0].startTime / 1000`,
  ),
  "opening a claim": await secondsFor(() =>
    page.evaluate(`location.hash = document.querySelector(".batch:last-child > :last-child").id`),
  ),
  searching: await secondsFor(entering("input", "cudaStreamQuery")),
  "clearing the search": await secondsFor(entering("input", "")),
  filtering: await secondsFor(entering("select", "refuted")),
};
await browser.close();
console.log(JSON.stringify(seconds));
