// What every page needs: the dialog, messages, and the small controls.
"use strict";

const byId = (id) => document.getElementById(id);
const csrf = document.querySelector("meta[name=csrf-token]");
const dialog = byId("dialog");
const toast = byId("toast");
let toastTimer;

function on(type, selector, handler) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handler(element, event);
  });
}

function showToast(text) {
  if (text) toast.replaceChildren(Object.assign(document.createElement("p"), { textContent: text }));
  // Outside an open dialog it would be behind it, and unheard.
  (dialog.open ? dialog : document.body).append(toast);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), 9000);
}

// For a campaign that has no time zone.
function showLocalTimes() {
  for (const time of document.querySelectorAll("time[data-local]")) {
    const style = { dateStyle: "long", timeStyle: "day" in time.dataset ? undefined : "short" };
    time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, style);
  }
}

// A list of time zones that has none chosen takes the browser's. Otherwise a button offers it.
function proposeZone() {
  const zones = byId("timezone");
  const own = [...(zones?.options ?? [])].find(({ value }) => value === Intl.DateTimeFormat().resolvedOptions().timeZone);
  if (!own) return;
  zones.value ||= own.value;
  const offer = byId("own-zone");
  offer.hidden = own.selected;
  offer.lastElementChild.textContent = own.text;
  offer.onclick = () => (own.selected = offer.hidden = true);
}
document.addEventListener("opened", proposeZone);

// A finger drags a slider without giving it the focus.
const isInUse = (field) => field.matches("input, textarea") && (field === document.activeElement || field.matches(":active"));

// A redrawn page keeps what its reader has opened, and what they are typing.
Idiomorph.defaults.callbacks.beforeAttributeUpdated = (name, element) =>
  name !== "open" && !(name === "value" && isInUse(element));
Idiomorph.defaults.callbacks.beforeNodeMorphed = (node) => !node.matches?.("[data-not-redrawn]");

// By the second click of a double click, another button may be under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("[hx-get], [hx-post], [data-close]") && event.target.closest("button")) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRF-Token"] = csrf.content;
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { xhr } = detail;
  csrf.content = xhr.getResponseHeader("X-CSRF-Token") ?? csrf.content;
  if (xhr.status < 400) return;
  detail.isError = false;
  detail.shouldSwap = Boolean(xhr.getResponseHeader("Content-Type")?.startsWith("text/html") && xhr.getResponseHeader("Content-Security-Policy"));
  // Anything else comes from a proxy, or from a fault.
  if (!detail.shouldSwap) showToast(xhr.status === 500 ? toast.dataset.failed : toast.dataset.unreachable);
});

document.addEventListener("htmx:sendError", ({ target }) => {
  if (!("quiet" in target.dataset)) showToast(toast.dataset.unreachable);
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  showLocalTimes();
  if (target === toast) showToast();
  if (target.id !== "dialog-body") return;
  toast.replaceChildren();
  if (!dialog.open) dialog.showModal();
  target.dispatchEvent(new Event("opened", { bubbles: true }));
});

document.addEventListener("done", () => {
  closeDialog();
  toast.replaceChildren();
  byId("log")?.parentElement.scrollTo(0, 0);
  htmx.trigger(document.body, "moved");
});

on("click", "#toast", () => toast.replaceChildren());

on("click", "[data-copy]", async (button) => {
  const input = byId(button.dataset.copy);
  input.select();
  // The clipboard's own interface is missing over plain HTTP, as on a home network.
  await (navigator.clipboard?.writeText(input.value) ?? document.execCommand("copy"));
  button.textContent = button.dataset.copied;
});

function unfoldDrawer(open) {
  document.querySelector("[data-drawer]").setAttribute("aria-expanded", open);
  document.querySelector(".drawer .scroller").scrollTop = 0;
}
on("click", ".drawer > header", (header, { target }) => {
  if (target.closest("[hx-get]")) return;
  unfoldDrawer(header.querySelector("[data-drawer]").getAttribute("aria-expanded") === "false");
});
on("focusin", ".drawer input", () => unfoldDrawer(true));

showLocalTimes();
proposeZone();
