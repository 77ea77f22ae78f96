// Closing the dialog. A sheet or a note takes long to type, and Escape or Back is quick to hit.
"use strict";

const isUnsaved = () => Boolean(dialog.querySelector("form")?.wasTypedIn);

function closeDialog() {
  byId("dialog-body").replaceChildren();
  dialog.close();
}

/** Returns whether it closed. */
function askToClose() {
  if (isUnsaved() && !confirm(dialog.dataset.unsaved)) return false;
  closeDialog();
  return true;
}

on("input", "dialog form", (form, { target }) => {
  if (!target.matches("textarea, [data-confirm-close] *")) return;
  form.wasTypedIn = true;
  catchBack();
});

on("click", "[data-close]", askToClose);

// A click beside the dialog closes it, unless that would lose a form or a link.
dialog.addEventListener("click", ({ target, detail }) => {
  if (target === dialog && detail === 1 && !dialog.querySelector("form, [data-shown-once]")) closeDialog();
});

// A browser lets "cancel" be refused only once in a row, so the key itself is caught.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.isComposing || !isUnsaved()) return;
  event.preventDefault();
  askToClose();
});

// A phone's Back gesture closes the dialog with no key.
dialog.addEventListener("close", () => {
  if (dialog.open) return;
  if (isUnsaved()) {
    dialog.showModal();
    askToClose();
    return;
  }
  document.body.append(toast);
  byId("dialog-body").replaceChildren();
});

// Safari on a phone ignores "beforeunload". A spare entry in the history keeps Back on this page.
function catchBack() {
  if (history.state === "spare") return;
  history.replaceState("before spare", "");
  history.pushState("spare", "");
}

window.addEventListener("popstate", ({ state }) => {
  if (state !== "before spare") return;
  // With no dialog to close, Back goes where it would have without the spare entry.
  if (!dialog.open) history.back();
  else if (!askToClose()) catchBack();
});

window.addEventListener("beforeunload", (event) => {
  if (isUnsaved()) event.preventDefault();
});
