// The two ways in that a form cannot send: a link's token, and an archive.
"use strict";

/** Goes to the page that the server names, or else returns the `text` and `status` of why not. */
async function enter(address, body, headers = {}) {
  try {
    const answer = await fetch(address, {
      method: "POST",
      body,
      headers: { "X-CSRF-Token": csrf.content, "HX-Request": "true", ...headers },
    });
    if (answer.ok) return location.replace(answer.headers.get("HX-Redirect"));
    if (!answer.headers.has("HX-Retarget")) return { text: toast.dataset.failed };
    const { body: told } = new DOMParser().parseFromString(await answer.text(), "text/html");
    return { text: told.textContent, status: answer.status };
  } catch {
    return { text: toast.dataset.unreachable };
  }
}

async function join() {
  const status = byId("join-status");
  const token = location.hash.slice(1);
  byId("join-again").hidden = true;
  const refusal = token ? await enter(location.pathname, new URLSearchParams({ token })) : { text: status.dataset.noToken };
  if (!refusal) return;
  status.textContent = refusal.text;
  // The token stays in the address for as long as another try, or a reload, could work.
  if (refusal.status === 401) history.replaceState(null, "", location.pathname);
  byId("join-again").hidden = !location.hash;
}

if (document.querySelector("[data-join]")) {
  join();
  window.addEventListener("hashchange", join);
  on("click", "#join-again", join);
}

on("change", "[data-import]", async (input) => {
  if (!input.files.length) return;
  const hostToken = encodeURIComponent(byId("host-token")?.value ?? "");
  input.disabled = true;
  const refusal = await enter(input.dataset.import, input.files[0], { "X-Host-Token": hostToken });
  if (refusal) showToast(refusal.text);
  input.disabled = false;
  input.value = "";
});
