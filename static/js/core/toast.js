// Short messages in the corner of the page.

import { isAbort } from "./api.js";
import { h } from "./dom.js";
import { noteLeaving } from "./leaving.js";

const SHOWN_MS = 6000;
const MOST_SHOWN = 3;
const CARRIED = "combat-analyzer.toast";

/**
 * A `danger` toast stays until it is closed.
 * @param {string} text
 * @param {"good" | "info" | "warning" | "danger"} [tone]
 */
export function toast(text, tone = "good") {
  const close = h("button", { type: "button", class: "button quiet small icon", "aria-label": "Dismiss" }, "×");
  const element = h("div", { class: `toast ${tone}`, role: tone === "danger" ? "alert" : null }, h("span", null, text), close);
  close.addEventListener("click", () => element.remove());
  const region = toastRegion();
  region.append(element);
  if (region.childElementCount > MOST_SHOWN) region.firstElementChild?.remove();
  if (tone !== "danger") setTimeout(() => element.remove(), SHOWN_MS);
}

/**
 * Shows whatever was thrown, unless the user cancelled.
 * @param {unknown} error
 */
export function toastError(error) {
  if (!isAbort(error)) toast(error instanceof Error ? error.message : String(error), "danger");
}

/**
 * Shows `text` on the next page, for an action that ends in a reload or a redirect.
 * @param {string} text
 */
export function toastAfterLoad(text) {
  sessionStorage.setItem(CARRIED, text);
  noteLeaving();
}

export function showCarriedToast() {
  const text = sessionStorage.getItem(CARRIED);
  sessionStorage.removeItem(CARRIED);
  if (text) toast(text);
}

/** A modal dialog covers the page's own region, so it gets one for itself. */
function toastRegion() {
  const host = document.querySelector("dialog:modal") ?? document.body;
  return host.querySelector(":scope > .toasts") ?? host.appendChild(h("div", { class: "toasts", "aria-live": "polite" }));
}
