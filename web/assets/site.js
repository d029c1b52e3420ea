// Sorting, filtering and picking agents. Every page is complete without it.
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

/** @param {Element} row */
function nameIn(row) {
  return row.querySelector("th[scope=row] a")?.textContent ?? "";
}

/**
 * Sorts within each group of rows, as groups cannot be compared. The unmeasured always go last.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 * @param {number} sign
 */
function sortRows(table, heading, sign) {
  /** @type {(a: HTMLTableRowElement, b: HTMLTableRowElement) => number} */
  const compare = (a, b) => {
    if (heading.classList.contains("name")) return sign * collator.compare(nameIn(a), nameIn(b));
    const [x, y] = [a, b].map((row) => figureIn(row.cells[heading.cellIndex]));
    return Number(isNaN(x)) - Number(isNaN(y)) || sign * (x - y) || 0;
  };
  for (const body of table.tBodies) {
    body.append(...[...body.rows].filter((row) => !row.classList.contains("group")).sort(compare));
  }
}

/** @param {HTMLTableElement} table */
function makeSortable(table) {
  const headings = [...table.querySelectorAll("th")].filter((th) => th.scope === "col");
  for (const heading of headings) {
    const button = document.createElement("button");
    button.type = "button";
    button.append(heading.firstChild ?? "");
    heading.prepend(button);
    button.addEventListener("click", () => {
      const now = heading.getAttribute("aria-sort");
      const flipped = now === "ascending" ? "descending" : "ascending";
      const order = now ? flipped : (heading.dataset.first ?? "descending");
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", order);
      sortRows(table, heading, order === "ascending" ? 1 : -1);
    });
  }
}

/**
 * Shows the agents whose name holds any of the comma-separated terms.
 * @param {HTMLInputElement} input
 */
function applyFilter(input) {
  const terms = input.value.toLowerCase().split(",").map((term) => term.trim()).filter(Boolean);
  const found = new Set();
  for (const body of document.querySelectorAll("tbody")) {
    if (!body.closest(".sortable")) continue;
    const rows = [...body.rows].filter((row) => !row.classList.contains("group"));
    for (const row of rows) {
      const name = nameIn(row);
      row.hidden = terms.length > 0 && !terms.some((term) => name.toLowerCase().includes(term));
      if (!row.hidden) found.add(name);
    }
    body.hidden = rows.every((row) => row.hidden);
  }
  const status = input.closest(".control")?.querySelector("output");
  if (status) status.value = terms.length > 0 ? `${found.size} found` : "";
}

/**
 * The two lists are in the order of the matrix, whose cells link to the comparisons.
 * @param {Element} picker
 */
function makePicker(picker) {
  const [first, second] = picker.querySelectorAll("select");
  const status = picker.querySelector("output");
  second.selectedIndex = 1;
  picker.querySelector("button")?.addEventListener("click", () => {
    const row = document.querySelectorAll(".matrix tbody tr")[first.selectedIndex];
    const link = row.querySelectorAll("td")[second.selectedIndex].querySelector("a");
    if (link) link.click();
    else if (status) status.value = "Pick two different agents.";
  });
}

for (const table of document.querySelectorAll("table")) {
  if (table.classList.contains("sortable")) makeSortable(table);
}
for (const input of document.querySelectorAll("input")) {
  if (input.classList.contains("filter")) input.addEventListener("input", () => applyFilter(input));
}
document.querySelectorAll(".picker").forEach(makePicker);
document.querySelectorAll(".control").forEach((control) => control.removeAttribute("hidden"));
