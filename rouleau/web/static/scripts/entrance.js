// The two ways in that a form cannot send: a link's token, and an archive.
"use strict";

/** Goes to the page that the server names, or else returns why not. */
async function enter(address, body, headers = {}) {
  try {
    const answer = await fetch(address, {
      method: "POST",
      body,
      headers: { "X-CSRF-Token": csrf.content, "HX-Request": "true", ...headers },
    });
    if (answer.ok) return location.replace(answer.headers.get("HX-Redirect"));
    if (!answer.headers.has("HX-Retarget")) return toast.dataset.failed;
    return new DOMParser().parseFromString(await answer.text(), "text/html").body.textContent;
  } catch {
    return toast.dataset.unreachable;
  }
}

async function join() {
  const status = byId("join-status");
  const token = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  const refusal = token ? await enter(location.pathname, new URLSearchParams({ token })) : status.dataset.noToken;
  if (refusal) status.textContent = refusal;
}

if (document.querySelector("[data-join]")) {
  join();
  window.addEventListener("hashchange", join);
}

on("change", "[data-import]", async (input) => {
  if (!input.files.length) return;
  const hostToken = encodeURIComponent(byId("host-token")?.value ?? "");
  input.disabled = true;
  const refusal = await enter(input.dataset.import, input.files[0], { "X-Host-Token": hostToken });
  if (refusal) showToast(refusal);
  input.disabled = false;
  input.value = "";
});
