// Keeps what the server drew from going out of date unseen. After an edit of the workspace the page is fetched again.
// If it differs, it reloads as the user comes back to it, or else says so: nothing is taken from under their hands.

import { ApiError, request } from "./api.js";
import { find, findAll, h } from "./dom.js";
import { pressEnded } from "./place.js";
import { followWorkspace, workspaceRevision } from "./workspace.js";

/** @type {Map<string, (value: any) => boolean | Promise<boolean>>} */
const takers = new Map();

/**
 * Hands a script the new value of some embedded data when an edit changes it. It says whether it could show that.
 * @type {(id: string, take: (value: any) => boolean | Promise<boolean>) => void}
 */
export function followData(id, take) {
  takers.set(id, take);
}

/** Call it before any script has changed the page. */
export function followDrawnPage() {
  const shown = partsOf(document);
  const notice = outdatedNotice();
  let hasInput = false;
  let isUntouchedSinceReturn = false;
  addEventListener("input", () => (hasInput = true), { capture: true, once: true });
  document.addEventListener("visibilitychange", () => (isUntouchedSinceReturn = true));
  for (const type of ["pointerdown", "keydown", "wheel"]) addEventListener(type, () => (isUntouchedSinceReturn = false), { capture: true, passive: true });

  followWorkspace(async () => {
    const revision = workspaceRevision();
    const fresh = await fetchParts();
    await pressEnded();
    // It may be older than what was saved here meanwhile, and that edit has the page fetched again.
    if (revision !== workspaceRevision()) return;
    for (const [id, text] of fresh) {
      if (text !== shown.get(id) && (await takers.get(id)?.(JSON.parse(text)))) shown.set(id, text);
    }
    const isIdle = !hasInput && !document.querySelector("dialog[open]") && isUntouchedSinceReturn;
    if ([...shown].every(([id, text]) => fresh.get(id) === text)) notice.remove();
    else if (isIdle) location.reload();
    else find("main", HTMLElement).prepend(notice);
  });
}

/**
 * The page's contents, and each piece of embedded data by its id.
 * @param {Document} page
 */
function partsOf(page) {
  const parts = new Map(findAll('script[type="application/json"]', HTMLScriptElement, page).map(({ id, text }) => [id, text]));
  const contents = findAll("main > :not(script, noscript)", Element, page).map((element) => new XMLSerializer().serializeToString(element));
  return parts.set("", contents.join(""));
}

/** @returns {Promise<Map<string, string>>} None if what the page shows has been deleted. */
async function fetchParts() {
  try {
    const response = await request("GET", location.pathname + location.search);
    return partsOf(new DOMParser().parseFromString(await response.text(), "text/html"));
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return new Map();
    throw error;
  }
}

function outdatedNotice() {
  const reload = h("button", { type: "button", class: "button small", onclick: () => location.reload() }, "Reload");
  const text = h("p", { class: "grow" }, "This page is out of date: the workspace has changed since it was loaded.");
  return h("div", { id: "page-outdated", class: "notice warning row no-print", role: "status" }, text, reload);
}
