// A page reads well without its scripts. This one keeps the page and its address in step: the query
// holds the filters, and the history holds the reader's place.
/* global currentPlace, elementWith, fillIn, hasLoaded, returnTo, reveal, searches */
"use strict";

let hasReaderActed = false;
let scrollTimer = 0;

/** @returns {void} */
function rememberPlace() {
  clearTimeout(scrollTimer);
  if (hasLoaded()) history.replaceState(currentPlace(), "");
}

/**
 * @param {string} hash
 * @returns {void}
 */
function writeAddress(hash) {
  const address = new URL(location.href);
  for (const search of searches) search.write(address.searchParams);
  address.hash = hash;
  history.replaceState(null, "", address);
}

/** @returns {HTMLElement | null} */
function targetOfAddress() {
  try {
    return elementWith(decodeURIComponent(location.hash.slice(1)));
  } catch {
    return null; // a stray percent sign
  }
}

/** @returns {void} */
function followAddress() {
  for (const search of searches) search.read(new URLSearchParams(location.search));
  const target = targetOfAddress();
  if (history.state) {
    returnTo(history.state);
  } else if (target) {
    for (const search of searches) search.uncover(target);
    writeAddress(location.hash);
    reveal(target);
  }
}

/**
 * A link within the page may change the query, for which a browser would load it all again.
 * @param {MouseEvent} event
 * @returns {void}
 */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  rememberPlace();
  if (/^[#?]/.test(link.getAttribute("href") ?? "")) {
    event.preventDefault();
    history.pushState(null, "", link.href);
    followAddress();
  }
}

/** @returns {void} */
function takeInBodies() {
  if (hasReaderActed) {
    for (const search of searches) search.apply();
  } else {
    followAddress();
  }
  document.querySelectorAll("details[open]").forEach(fillIn);
}

for (const search of searches) {
  search.form.addEventListener("submit", (event) => event.preventDefault());
  search.form.addEventListener("input", () => {
    search.apply();
    writeAddress(search.scope.id);
    // The first results may lie far above a form that sticks to the screen, or just below its edge.
    const { top } = search.scope.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) search.scope.scrollIntoView();
  });
}
for (const type of ["input", "keydown", "pointerdown", "wheel"]) {
  addEventListener(type, () => (hasReaderActed = true), { passive: true });
}
addEventListener("keydown", (event) => {
  if (event.key === "/" && searches.length > 0 && !(event.target instanceof HTMLInputElement)) {
    event.preventDefault();
    searches.at(-1)?.input.focus();
  }
});
addEventListener("scroll", () => {
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(rememberPlace, 300); // browsers ration writes to the history
});
addEventListener("toggle", (event) => fillIn(event.target), { capture: true });
addEventListener("click", followLink);
addEventListener("beforeunload", rememberPlace);
addEventListener("popstate", followAddress);
addEventListener("DOMContentLoaded", takeInBodies);
history.scrollRestoration = "manual";
followAddress();
