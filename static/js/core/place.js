import { findAll } from "./dom.js";

const PRESS_POLL_MS = 50;

/** Await it before a redraw that the user did not ask for: a control that is replaced under a press loses the click. */
export async function pressEnded() {
  while (document.body.matches(":active")) await new Promise((resolve) => setTimeout(resolve, PRESS_POLL_MS));
}

/**
 * Draws a form again, and leaves the user where they were: the same folds open, the same control in focus, the same text selected.
 * @param {HTMLElement} root
 * @param {() => void} redraw
 */
export function keepingPlace(root, redraw) {
  const focused = document.activeElement;
  const name = root.contains(focused) && focused?.getAttribute("name");
  const selection = selectionOf(focused);
  const before = foldsOf(root);
  redraw();
  for (const [title, folds] of foldsOf(root)) folds.forEach((fold, place) => (fold.open ||= before.get(title)?.[place]?.open ?? false));
  const control = name && !focused?.isConnected && root.querySelector(`[name="${CSS.escape(name)}"]`);
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  if (!selection || !isBox(control)) return;
  if (selection.isWhole) control.select();
  else control.setSelectionRange(selection.start, selection.end);
}

/** @type {(element: unknown) => element is HTMLInputElement | HTMLTextAreaElement} */
const isBox = (element) => element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

/** @param {Element | null} box */
function selectionOf(box) {
  if (!isBox(box) || box.selectionStart === null) return null;
  // The new text may be longer.
  return { start: box.selectionStart, end: box.selectionEnd, isWhole: box.selectionStart === 0 && box.selectionEnd === box.value.length };
}

/** @param {HTMLElement} root */
function foldsOf(root) {
  return Map.groupBy(findAll("details", HTMLDetailsElement, root), (fold) => fold.firstElementChild?.firstChild?.textContent);
}
