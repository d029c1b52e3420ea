// Gives each table a button that saves it as CSV. The browser makes the file, so that a publish
// writes no file for each table.
/* global wordsOf */
"use strict";

const NUMBER = /^[<>]?[-+\u2212]?(\d[\d,]*(\.\d+)?%?|\u221e)$/;
const CELL_PARTS = ["", " low", " high", " note"];

/**
 * The text of a node, without that of the descendants that match.
 * @param {Node} node
 * @param {string} without
 * @returns {string}
 */
function textOf(node, without) {
  if (!(node instanceof Element)) return node.textContent ?? "";
  if (node.matches(without)) return "";
  return node.ariaLabel ?? [...node.childNodes].map((child) => textOf(child, without)).join("");
}

/**
 * A cell's value, the ends of its interval and its notes, as in CELL_PARTS.
 * @param {HTMLTableCellElement} cell
 */
function partsOf(cell) {
  const notes = [...cell.querySelectorAll("small, .tag, .unit")].map((note) => note.textContent);
  const ends = notes.map((note) => note.split(/\u2013| to /));
  const at = ends.findIndex((both) => both.length === 2 && both.every((end) => NUMBER.test(end)));
  const value = textOf(cell, "small, .tag, .unit").trim();
  const [low, high] = at < 0 ? ["", ""] : ends[at];
  /** @type {(text: string) => string} */
  const plain = (text) => NUMBER.test(text) ? text.replaceAll(",", "").replace("\u2212", "-") : text;
  const first = cell.matches(".name") ? value : value === "n/a" ? "" : plain(value);
  return [first, plain(low), plain(high), notes.filter((_, place) => place !== at).join("; ")];
}

/**
 * Each column's heading, after that of its group of columns.
 * @param {HTMLTableElement} table
 */
function headingsOf(table) {
  const rows = [...table.tHead?.rows ?? []].map((row) => [...row.cells].flatMap(
    (cell) => Array(cell.colSpan).fill(textOf(cell, "small, .scale, button").trim())));
  return rows[0].map((_, column) => rows.map((row) => row[column]).filter(Boolean).join(": "));
}

/**
 * All rows, whatever the filter hides. They carry the page's caveats, as the file travels alone.
 * @param {HTMLTableElement} table
 */
function rowsOf(table) {
  const tags = document.querySelectorAll("h1 .tag, .notice .tag:not(.simulated)");
  const caveats = [...new Set([...tags].map((tag) => tag.textContent))].join("; ");
  const headings = headingsOf(table).flatMap((heading) => CELL_PARTS.map((part) => heading + part));
  const rows = [...table.tBodies].flatMap((body) => {
    const group = body.querySelector(".group")?.textContent.trim().replace(/\s+/g, " ") ?? "";
    return [...body.rows].filter((row) => !row.matches(".group"))
      .map((row) => [group, caveats, ...[...row.cells].flatMap(partsOf)]);
  });
  const all = [["Group", "Caveats", ...headings], ...rows];
  const filled = all[0].map((_, column) => column).filter((column) => rows.some((row) => row[column]));
  const order = [...filled.filter((column) => column > 1), ...filled.filter((column) => column <= 1)];
  return all.map((row) => order.map((column) => row[column] ?? ""));
}

/**
 * A spreadsheet runs a cell that starts like a formula, even if quoted; an apostrophe stops it.
 * @param {string} text
 */
function csvCell(text) {
  const guard = /^\s*[=+@-]/.test(text) && !NUMBER.test(text) ? "'" : "";
  return `"${guard}${text.replaceAll('"', '""')}"`;
}

/** @param {HTMLTableElement} table */
function addDownload(table) {
  const label = table.parentElement?.ariaLabel ?? "";
  const button = document.createElement("button");
  button.type = "button";
  button.className = "download";
  button.textContent = "CSV";
  button.ariaLabel = `${label} as CSV`;
  const both = document.createElement("div"), frame = table.parentElement ?? table;
  frame.before(both);
  both.append(frame, button);
  button.addEventListener("click", () => {
    const lines = rowsOf(table).map((row) => `${row.map(csvCell).join(",")}\n`);
    const page = document.querySelector("h1");
    const link = document.createElement("a");
    // Without the byte order mark, Excel does not read UTF-8.
    link.href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
    link.download = `${wordsOf(`${page && textOf(page, ".tag")} ${label}`).join("-").slice(0, 100)}.csv`;
    link.click();
  });
}

document.querySelectorAll("table").forEach(addDownload);
