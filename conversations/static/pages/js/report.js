// “报告这条回复” opens its form in a dialog, so the conversation stays where it was.
import { byId, on, toast } from "./dom.js";
import { OFFLINE } from "./regions.js";

on("click", "[data-report]", async (link, event) => {
  event.preventDefault();
  const dialog = byId("report");
  dialog.replaceChildren();
  try {
    await htmx.ajax("GET", link.href, { source: link, target: dialog });
    if (dialog.childElementCount) dialog.showModal();
  } catch {
    toast(OFFLINE);
  }
});

on("htmx:sendError", "#report", (dialog) => (dialog.querySelector(".problem").textContent = OFFLINE));
