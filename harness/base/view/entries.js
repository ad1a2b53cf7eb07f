// The entries of a list. They arrive as text, in which they are searched, and become elements only
// when they are needed: making elements of them all could take seconds.
/* exported Batch, fillIn, finderOf, hasLoaded */
"use strict";

/** @type {Record<string, string>} */
const escapes = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;" };
const unescapes = Object.fromEntries(Object.entries(escapes).map(([sign, escape]) => [escape, sign]));

/** @returns {boolean} whether the bodies, which come last in the file, have arrived */
function hasLoaded() {
  return document.readyState !== "loading";
}

/**
 * @param {string} id
 * @returns {string} the markup of that entry's body
 */
function bodyOf(id) {
  return (hasLoaded() && document.getElementById(`more-${id}`)?.textContent) || "";
}

class Entry {
  /** @param {string} markup of its line */
  constructor(markup) {
    this.markup = markup;
    this.id = this.attribute("id");
    this.body = "";
    this.isShown = true;
  }

  /**
   * @param {string} name
   * @returns {string}
   */
  attribute(name) {
    const start = this.markup.indexOf(` ${name}="`) + name.length + 3;
    const value = this.markup.slice(start, this.markup.indexOf('"', start));
    return value.replace(/&[#\w]+;/g, (escape) => unescapes[escape] ?? escape);
  }
}

class Batch {
  /** @param {HTMLElement} element holds entries, or their markup in a noscript */
  constructor(element) {
    const packed = element.querySelector(":scope > noscript")?.textContent;
    const lines = packed?.split(/(?=<\w+ class="claim entry)/) ?? [...element.children].map((row) => row.outerHTML);
    this.element = element;
    this.entries = lines.map((markup) => new Entry(markup));
    this.shownCount = lines.length;
    element.classList.toggle("packed", packed !== undefined);
  }

  /** @returns {void} */
  unpack() {
    if (!this.element.classList.contains("packed")) return;
    this.element.classList.remove("packed");
    this.element.innerHTML = this.entries.map(({ markup }) => markup).join("");
    this.narrow(({ isShown }) => isShown);
  }

  /**
   * @param {(entry: Entry) => boolean} fits
   * @returns {void}
   */
  narrow(fits) {
    for (const entry of this.entries) entry.isShown = fits(entry);
    this.shownCount = this.entries.filter(({ isShown }) => isShown).length;
    this.element.hidden = this.shownCount === 0;
    this.element.style.setProperty("--shown", String(this.shownCount));
    if (this.element.classList.contains("packed")) return;
    for (const [at, line] of [...this.element.children].entries()) {
      line.toggleAttribute("hidden", !this.entries[at].isShown);
    }
  }
}

/**
 * Gives an entry's element its body.
 * @param {EventTarget | null} line
 * @returns {void}
 */
function fillIn(line) {
  if (!(line instanceof Element) || !hasLoaded()) return;
  const placeholder = line.querySelector(":scope > .to-body");
  if (placeholder) placeholder.outerHTML = bodyOf(line.id);
}

/**
 * @param {string} word
 * @returns {(entry: Entry) => boolean} whether an entry's text has the word, in any case
 */
function finderOf(word) {
  // By UTF-16 unit: with the flag "u", Chromium searches six times slower.
  const escaped = word
    .replace(/[&<>]/g, (sign) => escapes[sign])
    .replace(/\W/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  // Where it begins neither inside a tag nor inside an entity.
  const inMarkup = new RegExp(`${escaped}(?<!&[a-z]*${escaped})(?=[^<>]*<)`, "i");
  return (entry) => inMarkup.test(entry.markup) || inMarkup.test((entry.body ||= bodyOf(entry.id)));
}
