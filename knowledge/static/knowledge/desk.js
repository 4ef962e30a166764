// A letter presses or focuses the control that carries it as data-key. Holding it down approves nothing more.
addEventListener("keydown", (event) => {
  if (event.target.matches("textarea") && event.key === "Escape") return event.target.blur();
  const typing = event.target.closest("input, textarea, select");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = document.querySelector(`[data-key="${event.code.replace("Key", "")}"]`);
  if (!control) return;
  event.preventDefault();
  control.matches("textarea") ? control.focus() : control.click();
});

addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (!form.matches("[data-once]")) return;
  if (form.ariaBusy || (button?.dataset.confirm && !confirm(button.dataset.confirm))) return event.preventDefault();
  form.ariaBusy = "true";
  if (button?.dataset.busy) button.textContent = button.dataset.busy;
});

// A page restored by the back button would show an old status and a form that is still busy.
addEventListener("pageshow", (event) => event.persisted && location.reload());
