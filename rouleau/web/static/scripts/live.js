// Keeps a page in step with the game, across dropped connections.
"use strict";

const liveAddress = document.querySelector("[data-live]")?.dataset.live;
const RETRY = 1500;
// The server speaks every 15 s.
const SILENCE = 40000;
let stream, streamTimer;

function hangUp() {
  stream?.close();
  clearTimeout(streamTimer);
}

function listen() {
  hangUp();
  // A browser allows a server six connections, which tabs in the background must not use up.
  if (document.hidden) return;
  let isFirst = true;
  const hear = ({ type, data }) => {
    byId("offline").hidden = true;
    clearTimeout(streamTimer);
    streamTimer = setTimeout(listen, SILENCE);
    const isBehind = data !== document.querySelector("[data-seq]").dataset.seq;
    if (isBehind || (type === "news" && !isFirst)) htmx.trigger(document.body, "moved");
    isFirst = false;
  };
  stream = new EventSource(liveAddress);
  stream.addEventListener("news", hear);
  stream.addEventListener("beat", hear);
  stream.addEventListener("error", () => {
    // The server answered with a refusal: asking for the page will say which.
    if (stream.readyState === EventSource.CLOSED) htmx.trigger(document.body, "moved");
    lose();
  });
  streamTimer = setTimeout(listen, SILENCE);
}

function lose() {
  hangUp();
  byId("offline").hidden = false;
  streamTimer = setTimeout(listen, RETRY);
}

// Whoever is waited for must see it, wherever they had scrolled to.
function showNewPrompts() {
  const fresh = [...document.querySelectorAll(".prompt.urgent")].filter((prompt) => !prompt.wasShown);
  for (const prompt of fresh) prompt.wasShown = true;
  if (!fresh.length) return;
  unfoldDrawer(false);
  fresh[0].scrollIntoView({ block: "nearest" });
}

if (liveAddress) {
  document.addEventListener("htmx:afterSettle", showNewPrompts);
  document.addEventListener("DOMContentLoaded", listen);
  // Those that the page came with are no news, and must not fold the log at the next entry.
  document.addEventListener("DOMContentLoaded", showNewPrompts);
  document.addEventListener("visibilitychange", listen);
  document.addEventListener("htmx:sendError", lose);
  window.addEventListener("online", listen);
  window.addEventListener("offline", lose);
  window.addEventListener("pagehide", hangUp);
}
