// Shows only the rows, panels and marks whose names match the search. The address holds it as q.
/* global address, keepAddress, wordsOf */
"use strict";

const NAMED = ":is(.sortable, .matrix) > tbody > tr:not(.group), .named > *";

/**
 * A search matches when each of its terms starts at a word of the name. Punctuation counts on
 * neither side, so "gpt5.5" finds "GPT-5-5". Commas separate searches, of which any may match.
 * @param {string} query
 * @returns {(name: string) => boolean}
 */
function matcherOf(query) {
  const searches = query.split(",")
    .map((search) => search.split(/\s+/).map((term) => wordsOf(term).join("")).filter(Boolean))
    .filter((terms) => terms.length > 0);
  return (name) => {
    const tails = wordsOf(name).map((_, start, words) => words.slice(start).join(""));
    return searches.length === 0 ||
      searches.some((terms) => terms.every((term) => tails.some((tail) => tail.startsWith(term))));
  };
}

/**
 * Returns the names that match. A row of a benchmark's summary also goes by the benchmark's name.
 * @param {(name: string) => boolean} matches
 */
function filterNamed(matches) {
  const found = new Set();
  for (const item of document.querySelectorAll(NAMED)) {
    const label = item.querySelector("th, figcaption") ?? item;
    const name = (label.querySelector("a") ?? label).firstChild?.textContent ?? "";
    const benchmark = item.closest(".contest")?.querySelector("h3 a")?.textContent ?? "";
    if (!item.toggleAttribute("hidden", !matches(`${name} ${benchmark}`)) && matches(name)) {
      found.add(name);
    }
  }
  for (const part of document.querySelectorAll("tbody, section, .contest")) {
    const items = [...part.querySelectorAll(NAMED)];
    part.toggleAttribute("hidden", items.length > 0 && items.every((item) => item.matches("[hidden]")));
  }
  return found;
}

/**
 * A mark's title is the agent's name, a colon and a figure.
 * @param {(name: string) => boolean} matches
 */
function dimMarks(matches) {
  for (const title of document.querySelectorAll(".marks title")) {
    title.parentElement?.classList.toggle("dimmed", !matches(title.textContent.replace(/: [^:]*$/, "")));
  }
}

/** @param {HTMLInputElement} input */
function applyFilter(input) {
  const query = input.value.trim(), matches = matcherOf(query), found = filterNamed(matches);
  const shown = document.querySelector(`:is(${NAMED}):not([hidden])`);
  const status = input.closest(".control")?.querySelector("output");
  dimMarks(matches);
  document.body.classList.toggle("searching", query !== "");
  if (status) status.value = !query ? "" : shown ? `${found.size} found` : `Nothing matches “${query}”.`;
  document.querySelectorAll("a").forEach((link) => {
    if (link.matches(".search-on")) link.search = address.search;
  });
}

/** @param {HTMLInputElement} input */
function makeFilter(input) {
  input.value = address.searchParams.get("q") ?? "";
  if (input.value) applyFilter(input);
  input.addEventListener("input", () => {
    if (input.value) address.searchParams.set("q", input.value);
    else address.searchParams.delete("q");
    applyFilter(input);
    keepAddress();
  });
}

for (const input of document.querySelectorAll("input")) {
  if (input.matches(".filter")) makeFilter(input);
}
