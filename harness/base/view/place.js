// The reader's place on a page. A browser keeps only a distance from the top, which means nothing
// once filters, opened entries and batches that are not laid out have changed the page's length.
/* global elementWith, fillIn */
/* exported currentPlace, returnTo, reveal */
"use strict";

/** @typedef {{folds: boolean[], entries: string[], id: string, top: number}} Place */

const folds = [...document.querySelectorAll("details")].filter((each) => !each.matches(".entry"));

/** @returns {Place} */
function currentPlace() {
  const middle = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  const mark = middle?.closest("[id]") ?? document.body;
  return {
    folds: folds.map(({ open }) => open),
    entries: [...document.querySelectorAll(".entry[open]")].map(({ id }) => id),
    id: mark.id,
    top: mark.getBoundingClientRect().top,
  };
}

/**
 * Scrolls in the next frames too: batches take their real height as they come near the screen.
 * @param {() => void} scroll
 * @returns {void}
 */
function settle(scroll, frames = 2) {
  scroll();
  if (frames > 0) requestAnimationFrame(() => settle(scroll, frames - 1));
}

/**
 * @param {Place} place
 * @returns {void}
 */
function returnTo(place) {
  for (const [at, fold] of folds.entries()) fold.open = place.folds[at];
  for (const line of document.querySelectorAll(".entry[open]")) line.removeAttribute("open");
  for (const line of place.entries.map(elementWith)) {
    fillIn(line);
    line?.setAttribute("open", "");
  }
  const mark = elementWith(place.id) ?? document.body;
  settle(() => scrollBy(0, mark.getBoundingClientRect().top - place.top));
}

/**
 * Opens what a link names, and brings the screen and the keyboard there.
 * @param {HTMLElement} target
 * @returns {void}
 */
function reveal(target) {
  fillIn(target);
  for (let fold = target.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) {
    fold.open = true;
  }
  const handle = target.querySelector(":scope > summary") ?? target;
  if (handle === target) target.tabIndex = -1;
  if (handle instanceof HTMLElement) handle.focus({ preventScroll: true });
  settle(() => target.scrollIntoView());
}
