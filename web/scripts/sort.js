// Sorts a table by a column. The address holds sort=TABLE.COLUMN.ORDER for each sorted table.
/* global address, keepAddress, wordsOf */
"use strict";

const collator = new Intl.Collator("en", { numeric: true });

/**
 * The figure that a cell starts with, or NaN.
 * @param {HTMLTableCellElement} cell
 */
function figureIn(cell) {
  const text = (cell.querySelector("b") ?? cell).textContent ?? "";
  const figure = parseFloat(text.replace(/[,<>]/g, "").replace("\u2212", "-"));
  // "<0.001" lies just below 0.001, and ">0.999" just above 0.999.
  return figure + (text.startsWith("<") ? -1e-6 : text.startsWith(">") ? 1e-6 : 0);
}

/**
 * Sorts within each group of rows, as groups cannot be compared. The unmeasured always go last.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 * @param {string} order
 */
function sortRows(table, heading, order) {
  const sign = order === "ascending" ? 1 : -1;
  /** @type {(a: HTMLTableRowElement, b: HTMLTableRowElement) => number} */
  const compare = (a, b) => {
    const [p, q] = [a, b].map((row) => row.cells[heading.cellIndex]);
    if (heading.matches(".name")) return sign * collator.compare(p.textContent, q.textContent);
    const [x, y] = [p, q].map(figureIn);
    return Number(isNaN(x)) - Number(isNaN(y)) || sign * (x - y) || 0;
  };
  for (const body of table.tBodies) {
    body.append(...[...body.rows].filter((row) => !row.matches(".group")).sort(compare));
  }
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);
}

/**
 * The button stands beside the heading's text, which may be a link to a definition.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 */
function addSortButton(table, heading) {
  const tableKey = `${wordsOf(table.parentElement?.ariaLabel ?? "").join("-")}.`;
  const key = `${tableKey}${heading.dataset.metric ?? heading.cellIndex}.`;
  const button = document.createElement("button");
  button.type = "button";
  button.ariaLabel = `Sort by ${heading.firstChild?.textContent}`;
  heading.firstChild?.after(button);
  button.addEventListener("click", () => {
    const now = heading.getAttribute("aria-sort");
    const flipped = now === "ascending" ? "descending" : "ascending";
    const order = now ? flipped : (heading.dataset.first ?? "descending");
    const others = address.searchParams.getAll("sort").filter((sort) => !sort.startsWith(tableKey));
    sortRows(table, heading, order);
    address.searchParams.delete("sort");
    [...others, key + order].forEach((sort) => address.searchParams.append("sort", sort));
    keepAddress();
  });
  for (const order of ["ascending", "descending"]) {
    if (address.searchParams.getAll("sort").includes(key + order)) sortRows(table, heading, order);
  }
}

for (const heading of document.querySelectorAll("th")) {
  const table = heading.closest("table");
  if (heading.scope === "col" && table?.matches(".sortable")) addSortButton(table, heading);
}
