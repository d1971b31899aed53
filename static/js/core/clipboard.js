import { h } from "./dom.js";

/**
 * Copies text, also on a plain HTTP page, where browsers have no `navigator.clipboard`. Rejects if it could not.
 * @param {string} text
 */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    copyBySelection(text);
  }
}

/** @param {string} text */
function copyBySelection(text) {
  const focused = document.activeElement;
  const area = h("textarea", { class: "visually-hidden", readonly: true, value: text, style: { position: "fixed", top: 0 } });
  // Nothing outside a modal dialog can be selected.
  (document.querySelector("dialog:modal") ?? document.body).append(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  if (focused instanceof HTMLElement) focused.focus();
  if (!copied) throw new Error("The browser did not allow copying. Select the text and copy it by hand.");
}
