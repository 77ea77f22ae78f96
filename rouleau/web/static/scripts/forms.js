// A command's form is drawn again by the server as it is filled in, with its odds or its plan.
"use strict";

const PAUSE = 180;
const REAL_DICE = "rouleau.realDice";
let rehearsal;

// An answer to what the form held a moment ago would wipe what has been typed since.
function stopRehearsing() {
  clearTimeout(rehearsal);
  if (byId("rehearse")) htmx.trigger(byId("rehearse"), "htmx:abort");
}

function rehearse() {
  stopRehearsing();
  byId("command")?.setAttribute("aria-busy", true);
  rehearsal = setTimeout(() => byId("rehearse") && htmx.trigger(byId("rehearse"), "rehearse"), PAUSE);
}

on("input", "#command", (form, { target, isComposing }) => {
  // A difficulty is a word or a number, never both.
  for (const other of target.closest(".chips")?.querySelectorAll("input") ?? []) {
    if (target.type === "radio" && other.type === "number") other.value = "";
    if (target.type === "number" && other.type === "radio") other.checked = false;
  }
  if (isComposing) stopRehearsing();
  else rehearse();
});
on("compositionend", "#command", rehearse);

on("click", "[data-remove]", (button) => {
  const row = byId(button.dataset.remove);
  row.nextElementSibling?.querySelector("input").focus();
  row.remove();
  rehearse();
});

document.addEventListener("submit", stopRehearsing, true);
dialog.addEventListener("close", stopRehearsing);

on("keydown", "#command textarea", (area, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) area.form.requestSubmit(byId("send"));
});

// Odds and turns follow the game. A plan does not: what is confirmed must have been read.
document.addEventListener("moved", () => {
  if (document.querySelector("#command:not([data-planned], .htmx-request)")) rehearse();
});

document.addEventListener("opened", () => {
  const typed = "input:is([type=text], [type=number]), textarea";
  const first = dialog.querySelector(".fields :is(input:not([type=hidden]), select, textarea)");
  const wanted = dialog.querySelector("[data-needed]");
  const isSimple = first?.matches(typed) && first.checkVisibility() && !first.placeholder.match(/^\d/) && !byId("plan");
  (wanted ?? (isSimple ? first : byId("dialog-title"))).focus();
});

document.addEventListener("htmx:afterSettle", () => {
  const dice = byId("real-dice");
  if (dice && localStorage.getItem(REAL_DICE) && !dice.wasShown) dice.open = true;
  if (dice) dice.wasShown = true;
  const faulty = dialog.querySelector("[aria-invalid]");
  if (!faulty) return;
  faulty.closest("details")?.setAttribute("open", "");
  faulty.focus();
});

// A table that rolls real dice rolls them every time.
on("click", "#real-dice > summary", (summary) => {
  if (summary.parentElement.open) localStorage.removeItem(REAL_DICE);
  else localStorage.setItem(REAL_DICE, "yes");
});
