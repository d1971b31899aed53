// A library table. The server draws it; this searches as the user types, exports, and brings back built-ins.

import { api, request, spellOut } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { find, findAll } from "../core/dom.js";
import { downloadResponse } from "../core/download.js";
import { latestOnly } from "../core/latest.js";
import { menu } from "../core/menu.js";
import { toastAfterLoad, toastError } from "../core/toast.js";

const { system, kind } = find("#toolbar", HTMLElement).dataset;
const search = find("form[role=search]", HTMLFormElement);

const searchSoon = latestOnly(showMatches, toastError);
search.addEventListener("input", searchSoon);
// The user may have begun to type before this script arrived.
if (findAll("input", HTMLInputElement, search).some((input) => input.value !== input.defaultValue)) searchSoon();

find("#actions", HTMLElement).prepend(
  menu("Export", [
    { label: "CSV", hint: "This kind, for a spreadsheet", action: () => exportAs(`kind=${kind}&format=csv`) },
    { label: "JSON", hint: "This kind, for scripts", action: () => exportAs(`kind=${kind}&format=json`) },
    { label: "Whole library", hint: "Every kind in one JSON file", action: () => exportAs("format=json") },
  ]),
);

for (const button of findAll("[data-restore]", HTMLElement)) {
  button.addEventListener("click", () => whileBusy(button, () => bringBack(button.dataset.restore ?? "")));
}

/** @param {AbortSignal} signal */
async function showMatches(signal) {
  const given = findAll("input", HTMLInputElement, search).filter((input) => input.value !== "");
  const address = new URL(search.action);
  for (const { name, value } of given) address.searchParams.set(name, value);
  const response = await request("GET", address.href, undefined, { signal });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // A login that has run out leads to the login page.
  if (response.redirected) return location.assign(address);
  find("#listing", HTMLElement).replaceWith(find("#listing", HTMLElement, page));
  find("#count", HTMLElement).textContent = find("#count", HTMLElement, page).textContent;
  history.replaceState(null, "", address);
}

/** @param {string} query */
async function exportAs(query) {
  await downloadResponse(await request("GET", `/api/v1/library/${system}/export?${query}`));
}

/** @param {string} item */
async function bringBack(item) {
  const edited = await api.post("/api/v1/workspace/reset", { parts: [item], revisions: { [item]: "new" } }).catch(spellOut);
  toastAfterLoad(edited.summary);
  location.reload();
}
