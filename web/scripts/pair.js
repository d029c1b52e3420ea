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

/** Each element of class a trades its content with the next of class b. */
function swapAgents() {
  const others = document.querySelectorAll(".b");
  document.querySelectorAll(".a").forEach((one, place) => {
    const content = [...one.childNodes];
    one.replaceChildren(...others[place].childNodes);
    others[place].replaceChildren(...content);
  });
  for (const row of document.querySelectorAll(".differences :is(.better, .worse)")) {
    row.classList.toggle("worse");
    const verdict = row.classList.toggle("better") ? "better" : "worse";
    row.querySelector("td")?.replaceChildren(`B is ${verdict}`);
  }
  document.querySelectorAll(".change :is(b, small)").forEach(negate);
  document.body.classList.add("swapped");
}

document.querySelectorAll(".picker").forEach(makePicker);
document.querySelectorAll("h1.pair").forEach((heading) => {
  if (heading.getAttribute("data-b") === address.searchParams.get("a")) swapAgents();
});
