// What the page's address holds. These files become assets/site.js, in the order of their names.
// Every page is complete without them.
/* exported address, keepAddress, wordsOf */
"use strict";

const address = new URL(location.href);

/** Shows the changes made to `address`, so that a link or a reload gives the same page. */
function keepAddress() {
  address.hash = location.hash;
  history.replaceState(null, "", address);
}

/**
 * In lower case and without accents. "GPT-4oMini" is gpt, 4, o and mini. Scripts without letter
 * case may have no spaces either, so each of their letters is a word.
 * @param {string} text
 */
function wordsOf(text) {
  const words = text.normalize("NFKD").replace(/\p{M}/gu, "")
    .match(/\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{N}+|\p{L}/gu);
  return (words ?? []).map((word) => word.toLowerCase());
}

function openLinkedSection() {
  document.querySelector("section:target > details")?.setAttribute("open", "");
}

openLinkedSection();
addEventListener("hashchange", openLinkedSection);
document.querySelectorAll(".control").forEach((control) => control.removeAttribute("hidden"));
