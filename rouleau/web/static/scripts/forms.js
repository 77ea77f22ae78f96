// A command's form is drawn again by the server as it is filled in, with its odds or its plan.
"use strict";

const PAUSE = 180;
const REAL_DICE = "rouleau.realDice";
let redrawTimer;

// An answer to what the form held a moment ago would wipe what has been typed since.
function cancelRedraw() {
  clearTimeout(redrawTimer);
  if (byId("redraw")) htmx.trigger(byId("redraw"), "htmx:abort");
}

function redraw() {
  cancelRedraw();
  byId("command")?.setAttribute("aria-busy", true);
  redrawTimer = setTimeout(() => byId("redraw") && htmx.trigger(byId("redraw"), "redraw"), PAUSE);
}

on("input", "#command", (form, { target, isComposing }) => {
  // A difficulty is a word or a number, never both.
  for (const other of target.closest(".chips")?.querySelectorAll("input") ?? []) {
    if (target.type === "radio" && other.type === "number") other.value = "";
    if (target.type === "number" && other.type === "radio") other.checked = false;
  }
  if (isComposing) cancelRedraw();
  else redraw();
});
on("compositionend", "#command", redraw);

on("click", "[data-remove]", (button) => {
  const row = byId(button.dataset.remove);
  row.nextElementSibling?.querySelector("input, select").focus();
  row.remove();
  redraw();
});

on("click", "#see-plan", () => {
  byId("plan").scrollIntoView({ block: "start" });
  byId("plan-title").focus({ preventScroll: true });
});

document.addEventListener("submit", (event) => {
  cancelRedraw();
  // A browser sends a mistyped number as a blank, which would be taken for "nothing".
  const mistyped = [...event.target.elements].find((field) => field.validity?.badInput);
  if (!mistyped) return;
  event.preventDefault();
  event.stopPropagation();
  mistyped.reportValidity();
}, true);
dialog.addEventListener("close", cancelRedraw);

on("keydown", "#command", (form, event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit(byId("send"));
});

// Odds and turns follow the game. A plan does not: what is confirmed must have been read.
document.addEventListener("moved", () => {
  if (document.querySelector("#command:not([data-planned], .htmx-request)")) redraw();
});

document.addEventListener("opened", () => {
  const needed = [...dialog.querySelectorAll("[required], [hx-post$=contest] textarea")].find((field) => !field.value);
  (needed ?? byId("dialog-title")).focus({ preventScroll: true });
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (!dialog.contains(target)) return;
  const dice = byId("real-dice");
  if (dice && localStorage.getItem(REAL_DICE) && !dice.wasShown) dice.open = true;
  if (dice && !dice.wasShown && dice.open && !dice.closest("[data-planned]")) showDice();
  if (dice) dice.wasShown = true;
  const faulty = dialog.querySelector("[aria-invalid]");
  if (!faulty) return;
  faulty.closest("details")?.setAttribute("open", "");
  faulty.focus();
});

// A table that rolls real dice rolls them every time.
on("click", "#real-dice > summary", (summary) => {
  const dice = summary.parentElement;
  if (dice.open) return localStorage.removeItem(REAL_DICE);
  localStorage.setItem(REAL_DICE, "yes");
  showDice();
});

// On a phone, the boxes would lie behind the dialog's footer.
function showDice() {
  requestAnimationFrame(() => dialog.querySelector("#real-dice:has(input)")?.scrollIntoView({ block: "nearest" }));
}

// A band's own box ticks all its members.
on("input", "[data-whole-band]", (box) => {
  for (const member of box.closest(".band-chips").querySelectorAll("[name]")) member.checked = box.checked;
});

on("click", "[data-move]", (button) => {
  const row = button.closest("li");
  const { move } = button.dataset;
  if (move === "top") row.parentElement.prepend(row);
  if (move === "up") row.previousElementSibling?.before(row);
  if (move === "down") row.nextElementSibling?.after(row);
  button.focus();
  redraw();
});
