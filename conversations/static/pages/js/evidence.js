// Pressing a line or a sentence marks the user's own words that it rests on.
import "./disclosure.js"; // first, so that a line has opened by the time its press is handled here
import { all, byId, element, on } from "./dom.js";
import { centre } from "./scrolling.js";

let shown = [];

function mark() {
  for (const old of all("#thread mark")) old.replaceWith(...old.childNodes);
  const pieces = all("[data-cited]").filter((piece) => piece.dataset.cited.split(" ").some((id) => shown.includes(id)));
  for (const piece of pieces) piece.append(element("mark", "", ...piece.childNodes));
  return pieces;
}

/** Neighbouring pieces of one message read as one quotation. */
function quotation(pieces) {
  const joined = pieces.map((piece, at) => (at && piece.previousSibling !== pieces[at - 1] ? "”“" : "") + piece.textContent);
  return `你的原话：“${joined.join("")}”`;
}

on("click", "[data-evidence]", (source, event) => {
  event.preventDefault();
  shown = source.getAttribute("aria-expanded") === "false" ? [] : source.dataset.evidence.split(" ");
  const pieces = mark();
  for (const sentence of all("#summary [aria-current]")) sentence.removeAttribute("aria-current");
  if (source.closest("#summary")) {
    // The summary shares the conversation's scroller, so the words come to the reader instead.
    source.setAttribute("aria-current", "true");
    byId("summary-source").textContent = quotation(pieces);
  } else if (pieces.length) centre(pieces[0]);
});

document.addEventListener("regions", mark);
