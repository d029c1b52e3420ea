// Picks two agents to compare. A pair has one page, and a=SLUG in its address says who comes first.
/* global address */
"use strict";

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

/**
 * Turns "+0.1" into "−0.1", and "+0.1 to +0.3" into "−0.3 to −0.1".
 * @param {Element} figure
 */
function negate(figure) {
  figure.textContent = figure.textContent.split(" to ").reverse().join(" to ")
    .replace(/[+\u2212]/g, (sign) => sign === "+" ? "\u2212" : "+");
}

/** @type {(one: Element, other: Element) => void} */
function tradeContent(one, other) {
  const content = [...one.childNodes];
  one.replaceChildren(...other.childNodes);
  other.replaceChildren(...content);
}

/** Elements of the classes a and b come in pairs. */
function swapAgents() {
  const others = document.querySelectorAll(".b");
  const [worse, better] = document.querySelectorAll(".sure ul");
  document.querySelectorAll(".a").forEach((one, place) => tradeContent(one, others[place]));
  tradeContent(worse, better);
  for (const row of document.querySelectorAll(".differences :is(.better, .worse)")) {
    row.classList.toggle("worse");
    const verdict = row.classList.toggle("better") ? "better" : "worse";
    row.querySelector("td")?.replaceChildren(`B is ${verdict}`);
  }
  document.querySelectorAll(".drawn :is(b, small)").forEach(negate);
  document.body.classList.add("swapped");
}

document.querySelectorAll(".picker").forEach(makePicker);
document.querySelectorAll("h1.pair").forEach((heading) => {
  if (heading.getAttribute("data-b") === address.searchParams.get("a")) swapAgents();
});
