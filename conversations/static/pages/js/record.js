// The record: a side panel on a wide screen, a sheet on a narrow one.
import { isOpen } from "./disclosure.js";
import { all, byId, on } from "./dom.js";
import { keepDraft } from "./drafts.js";
import { setText } from "./writing.js";

const wide = matchMedia("(min-width: 56em)");
const toggle = byId("record-toggle");
let undoTimer;

function setRecordOpen(open) {
  document.body.classList.toggle("record-open", open);
  toggle.setAttribute("aria-expanded", open);
}

function expireUndo() {
  clearTimeout(undoTimer);
  const offer = document.querySelector(".undo");
  if (offer) undoTimer = setTimeout(() => offer.remove(), offer.dataset.seconds * 1000);
}

function afterChange({ detail: submitter }) {
  const emptied = submitter?.dataset.empties;
  if (emptied) keepDraft(emptied, "");
  if (byId(emptied)) setText(byId(emptied), "");
  if (byId("body-map").open) {
    byId("body-map").close();
    byId("body-toggle")?.focus();
  }
  if (document.activeElement !== document.body) return;
  // The pressed button has gone, so the keyboard is given the nearest thing to do next.
  const choices = [byId(submitter?.dataset.thenFocus), byId("undo"), byId("text"), toggle];
  choices.find((choice) => choice?.offsetParent)?.focus({ preventScroll: true });
}

if (toggle) {
  setRecordOpen(wide.matches);
  wide.addEventListener("change", () => setRecordOpen(wide.matches));
  on("click", "#record-toggle", () => setRecordOpen(!isOpen(toggle)));
  on("click", "[data-open-record]", () => {
    setRecordOpen(true);
    document.querySelector(".line-text")?.focus();
  });
  on("submit", "form[data-turn]", () => wide.matches || setRecordOpen(false));
  on("keydown", "#record", (_, event) => {
    if (event.key !== "Escape" || event.isComposing || wide.matches) return;
    setRecordOpen(false);
    toggle.focus();
  });
  on("click", "[data-presses]", (spot) => byId(spot.dataset.presses).click());
  on("click", "[data-group=part]", () => {
    for (const spot of all(".spot")) spot.classList.toggle("chosen", isOpen(byId(spot.dataset.presses)));
  });
  document.addEventListener("regions", expireUndo);
  document.addEventListener("changed", afterChange);
  expireUndo();
}
