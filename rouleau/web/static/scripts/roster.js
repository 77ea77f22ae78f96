// The Roster page: a file is sent once for a preview, and again to be recorded.
"use strict";

// A copy, so that what is recorded is what was previewed, even if the file is saved again.
let previewedRoster;

async function sendRoster(query) {
  const input = byId("roster-file");
  input.disabled = true;
  byId("roster-reading").hidden = false;
  try {
    const answer = await fetch(input.dataset.roster + query, {
      method: "POST",
      body: previewedRoster,
      headers: { "X-CSRF-Token": csrf.content, "HX-Request": "true" },
    });
    if (answer.headers.has("HX-Redirect")) return location.assign(answer.headers.get("HX-Redirect"));
    if (!answer.headers.has("Content-Security-Policy")) return showToast(toast.dataset.failed);
    const { body } = new DOMParser().parseFromString(await answer.text(), "text/html");
    if (answer.headers.has("HX-Retarget")) showToast(body.textContent);
    else byId("roster-preview").replaceChildren(...body.childNodes);
  } catch {
    showToast(toast.dataset.unreachable);
  } finally {
    input.disabled = false;
    byId("roster-reading").hidden = true;
  }
}

// Choosing the same file again, once mended, must count as a change.
on("click", "[data-roster]", (input) => (input.value = ""));

on("change", "[data-roster]", async (input) => {
  byId("roster-preview").replaceChildren();
  if (!input.files.length) return;
  previewedRoster = await input.files[0].arrayBuffer();
  await sendRoster("");
});

on("click", "[data-roster-confirm]", async (button) => {
  button.disabled = true;
  await sendRoster("?confirm=1");
  button.disabled = false;
});
