// A search form narrows the entries that lie beside it, and its fields are the address's query.
/* global Batch, finderOf, hasLoaded */
/* exported elementWith, searches */
"use strict";

// A list of up to so many is unpacked at once, so that the browser's own search sees its lines.
const mostUnpacked = 5000;

class Search {
  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    this.scope = form.parentElement ?? form;
    this.input = /** @type {HTMLInputElement} */ (form.querySelector("input"));
    this.selects = [...form.querySelectorAll("select")];
    this.fields = [this.input, ...this.selects];
    this.isByName = form.matches(".by-name");
    const all = (/** @type {string} */ selector) =>
      /** @type {HTMLElement[]} */ ([...this.scope.querySelectorAll(selector)]);
    this.batches = all(".batch, .matrix tbody").map((element) => new Batch(element));
    this.entries = this.batches.flatMap(({ entries }) => entries);
    this.groups = all("section, table, .evidence").filter((group) => group.querySelector(".batch, .entry"));
    for (const batch of this.batches) {
      if (this.entries.length <= mostUnpacked) batch.unpack();
      else onceNearScreen(batch.element, () => batch.unpack());
    }
    form.hidden = false;
  }

  /**
   * @param {URLSearchParams} query
   * @returns {void}
   */
  read(query) {
    for (const field of this.fields) field.value = query.get(field.name) ?? "";
    for (const select of this.selects) select.selectedIndex = Math.max(select.selectedIndex, 0);
    this.apply();
  }

  /**
   * @param {URLSearchParams} query
   * @returns {void}
   */
  write(query) {
    for (const { name, value } of this.fields) {
      if (value === "") query.delete(name);
      else query.set(name, value);
    }
  }

  /** @returns {(entry: Entry) => boolean} */
  matcher() {
    const typed = this.input.value.trim();
    if (this.isByName) {
      return ({ id }) => typed !== "" && this.nameIn(id).toLowerCase().includes(typed.toLowerCase());
    }
    const chosen = this.selects.filter(({ value }) => value !== "");
    const choices = chosen.map(({ name, value }) => [`data-${name}`, value]);
    const finders = typed.split(/\s+/).filter(Boolean).map(finderOf);
    return (entry) =>
      choices.every(([facet, value]) => entry.attribute(facet).split("\n").includes(value)) &&
      finders.every((isIn) => isIn(entry));
  }

  /** @returns {void} */
  apply() {
    const fits = this.matcher();
    for (const batch of this.batches) batch.narrow(fits);
    const shown = this.batches.filter(({ shownCount }) => shownCount > 0);
    shown.at(0)?.unpack();
    const isNarrowed = this.fields.some(({ value }) => value !== "");
    for (const group of this.groups) {
      group.hidden = !shown.some(({ element }) => group.contains(element));
      if (isNarrowed && !group.hidden && group instanceof HTMLDetailsElement) group.open = true;
    }
    if (this.isByName) this.find(`${this.input.name}-${this.input.value.trim()}`)?.setAttribute("open", "");
    const count = shown.reduce((sum, { shownCount }) => sum + shownCount, 0);
    const isPartial = !hasLoaded() && !this.isByName && this.input.value !== "";
    const tally = `${count} of ${this.entries.length}${isPartial ? ", so far" : ""}`;
    this.form.querySelector("output")?.replaceChildren(tally);
  }

  /**
   * @param {string} id
   * @returns {HTMLElement | null} that entry's element, unpacked
   */
  find(id) {
    const batch = this.batches.find(({ entries }) => entries.some((entry) => entry.id === id));
    batch?.unpack();
    return batch ? document.getElementById(id) : null;
  }

  /**
   * @param {string} id of an entry that is looked up by name, such as "function-cudaMalloc"
   * @returns {string}
   */
  nameIn(id) {
    return id.slice(this.input.name.length + 1);
  }

  /**
   * Changes the fields, if they hide this element.
   * @param {Element} element
   * @returns {void}
   */
  uncover(element) {
    if (!this.scope.contains(element) || !element.closest("[hidden]")) return;
    this.form.reset();
    if (this.isByName) this.input.value = this.nameIn(element.id);
    this.apply();
  }
}

/**
 * @param {Element} element
 * @param {() => void} act
 * @returns {void}
 */
function onceNearScreen(element, act) {
  const observer = new IntersectionObserver(
    (changes) => {
      if (!changes.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      act();
    },
    { rootMargin: "100%" },
  );
  observer.observe(element);
}

const searches = [...document.forms].map((form) => new Search(form));

/**
 * @param {string} id
 * @returns {HTMLElement | null} also if it is an entry that was still packed
 */
function elementWith(id) {
  return document.getElementById(id) ?? searches.map((search) => search.find(id)).find(Boolean) ?? null;
}
