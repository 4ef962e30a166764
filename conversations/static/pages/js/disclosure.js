// A button with aria-controls shows and hides its panel. In a data-group, one is open at a time.
import { all, byId, on } from "./dom.js";

export const isOpen = (button) => button.getAttribute("aria-expanded") === "true";

export function setOpen(button, open, root = document) {
  button.setAttribute("aria-expanded", open);
  root.getElementById(button.getAttribute("aria-controls")).hidden = !open;
}

on("click", "button[aria-controls]:not(#record-toggle)", (button) => {
  const open = !isOpen(button);
  for (const other of all(`[data-group="${button.dataset.group}"][aria-expanded="true"]`)) setOpen(other, false);
  setOpen(button, open);
  if (!open) return;
  const panel = byId(button.getAttribute("aria-controls"));
  const field = panel.matches(".editor") && panel.querySelector("textarea, input[type=text]");
  if (field) {
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
  }
  panel.scrollIntoView({ block: "nearest" });
  (field || button).scrollIntoView({ block: "nearest" }); // if both do not fit
});

on("click", "[data-dialog]", (button) => byId(button.dataset.dialog).showModal());
on("click", "[data-dismiss]", (button) => button.closest("dialog").close());

const menu = document.querySelector(".menu");
for (const type of ["click", "focusin"]) {
  document.addEventListener(type, (event) => (menu.open &&= menu.contains(event.target)));
}
on("keydown", ".menu[open]", (_, event) => {
  if (event.key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
