// History and Review keep their moment, view and filters in their address, and are drawn from it.
"use strict";

// A blank value leaves the address. `event` tells the regions that depend on it.
function setQuery(values, event) {
  const address = new URL(location);
  for (const [name, value] of Object.entries(values)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(history.state, "", address);
  htmx.trigger(document.body, event);
}

// htmx would scroll to the address's anchor at each redraw.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.path === location.href) detail.path = location.pathname + location.search;
});

function filter(values) {
  setQuery(values, "filtered");
  byId("results")?.scrollTo(0, 0);
}
on("input", "[data-filters]", (form, { target }) => filter({ [target.name]: target.value, before: "" }));
on("submit", "[data-filters]", (form, event) => event.preventDefault());
on("click", "[data-before]", (button) => filter({ before: button.dataset.before }));

// At the end of the timeline, the page follows the game.
on("input", "#position", ({ value, max }) => setQuery({ at: "", position: value === max ? "" : value }, "travelled"));
on("click", "[data-view]", (button) => setQuery({ view: button.dataset.view }, "travelled"));
on("click", "[data-travel]", (button) => {
  setQuery({ at: button.dataset.travel, position: "" }, "travelled");
  document.querySelector("[data-drawer]").setAttribute("aria-expanded", false);
});

on("click", "[data-history]", (chart, { clientX }) => {
  const { left, width } = chart.getBoundingClientRect();
  const [first, last] = [Number(chart.dataset.first), Number(chart.dataset.last)];
  const position = Math.floor(first + ((clientX - left) / width) * (last - first + 1));
  location.assign(`${chart.dataset.history}?position=${Math.min(last, Math.max(first, position))}`);
});
