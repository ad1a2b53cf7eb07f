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

const search = "[name=q]";

// Timed in the page: while that loads, each message from here would wait its turn.
await page.addInitScript((selector) => {
  window.firstSearch = new Promise(function search(done) {
    const field = document.querySelector(selector);
    if (field?.form.hidden !== false) {
      requestAnimationFrame(() => search(done));
      return;
    }
    field.value = "cudaStreamQuery";
    field.dispatchEvent(new Event("input", { bubbles: true }));
    requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now() / 1000)));
  });
}, search);

const seconds = {
  loading: await secondsFor(() => page.goto(pathToFileURL(file).href, { timeout: 0 })),
  "the first search": await page.evaluate("window.firstSearch"),
  "the first screen": await page.evaluate(
    `performance.getEntriesByName("first-contentful-paint")[0].startTime / 1000`,
  ),
  searching: await secondsFor(entering(search, "cudaEventQuery")),
  "clearing the search": await secondsFor(entering(search, "")),
  "opening a claim": await secondsFor(() =>
    page.evaluate(`location.hash = document.querySelector(".bodies").lastChild.id.replace("more-", "")`),
  ),
  filtering: await secondsFor(entering("select", "refuted")),
};
await browser.close();
console.log(JSON.stringify(seconds));
