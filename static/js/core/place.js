import { findAll } from "./dom.js";

/**
 * Draws a form again, and leaves the user where they were: the same folds open, the same control under the cursor.
 * @param {HTMLElement} root
 * @param {() => void} redraw
 */
export function keepingPlace(root, redraw) {
  const focused = document.activeElement;
  const name = root.contains(focused) && focused?.getAttribute("name");
  const cursor = focused instanceof HTMLInputElement ? focused.selectionStart : null;
  const before = foldsOf(root);
  redraw();
  for (const [title, folds] of foldsOf(root)) folds.forEach((fold, place) => (fold.open ||= before.get(title)?.[place]?.open ?? false));
  const control = name && !focused?.isConnected && root.querySelector(`[name="${CSS.escape(name)}"]`);
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  if (control instanceof HTMLInputElement && cursor !== null) control.setSelectionRange(cursor, cursor);
}

/** @param {HTMLElement} root */
function foldsOf(root) {
  return Map.groupBy(findAll("details", HTMLDetailsElement, root), (fold) => fold.firstElementChild?.firstChild?.textContent);
}
