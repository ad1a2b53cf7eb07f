// The page reads well without this script, which adds search, filters and links that open a claim.
"use strict";

const form = document.querySelector("form");
const search = document.querySelector("input");
const tally = document.querySelector("output");
const selects = [...document.querySelectorAll("select")];
const claims = [...document.querySelectorAll("details")].filter((each) => each.matches(".claim"));

const batches = [...document.querySelectorAll("div")].filter((each) => each.matches(".batch"));

/**
 * The markup of each claim's body. Making elements of it all would take seconds.
 * @type {Map<Element, string>}
 */
const bodies = new Map(claims.map((claim) => [claim, claim.lastElementChild?.textContent ?? ""]));

/** @type {Record<string, string>} */
const escapes = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/**
 * @param {string} word
 * @returns {(claim: HTMLElement) => boolean} whether a claim's text has the word, in any case
 */
function finderOf(word) {
  // By UTF-16 unit: with the flag "u", Chromium searches six times slower.
  const literally = (/** @type {string} */ text) =>
    text.replace(/\W/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const inText = new RegExp(literally(word), "i");
  const escaped = literally(word.replace(/[&<>]/g, (sign) => escapes[sign]));
  // Where it begins neither inside a tag nor inside an entity.
  const inMarkup = new RegExp(`${escaped}(?<!&[a-z]*${escaped})(?=[^<>]*<)`, "i");
  return (claim) =>
    inText.test(claim.firstElementChild?.textContent ?? "") ||
    inMarkup.test(bodies.get(claim) ?? "");
}

/**
 * @param {EventTarget | null} claim
 * @returns {void}
 */
function unfold(claim) {
  const folded = claim instanceof Element ? claim.querySelector(":scope > noscript") : null;
  if (folded) folded.outerHTML = folded.textContent ?? "";
}

/**
 * @param {HTMLElement} claim
 * @returns {boolean}
 */
function fitsSelects(claim) {
  return selects.every(
    ({ name, value }) => value === "" || (claim.dataset[name] ?? "").split("\n").includes(value),
  );
}

/** @returns {void} */
function applyFilters() {
  const finders = (search?.value ?? "").split(/\s+/).filter(Boolean).map(finderOf);
  for (const claim of claims) {
    const isHidden = !(fitsSelects(claim) && finders.every((isIn) => isIn(claim)));
    if (claim.hidden !== isHidden) claim.hidden = isHidden;
  }
  for (const batch of batches) {
    const count = batch.querySelectorAll(":scope > :not([hidden])").length;
    batch.hidden = count === 0;
    batch.style.setProperty("--shown", String(count));
  }
  const shown = claims.filter((claim) => !claim.hidden).length;
  if (tally) tally.textContent = `${shown} of ${claims.length}`;
}

/**
 * Opens the claim that a link names, even if a filter has hidden it.
 * @param {string} hash
 * @returns {void}
 */
function reveal(hash) {
  const claim = claims.find((each) => `#${each.id}` === hash);
  if (!claim) return;
  if (claim.hidden) {
    form?.reset();
    applyFilters();
  }
  unfold(claim);
  claim.open = true;
  claim.scrollIntoView();
  claim.querySelector("summary")?.focus({ preventScroll: true });
}

if (form) {
  form.hidden = false;
  form.addEventListener("input", applyFilters);
  form.addEventListener("submit", (event) => event.preventDefault());
  applyFilters();
}
document.addEventListener("toggle", (event) => unfold(event.target), { capture: true });
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && search && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
// A link to the claim that the address already names fires no hashchange.
document.addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (link?.hash === location.hash) reveal(location.hash);
});
window.addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
