import { isLeavingSince } from "./leaving.js";
import { toastError } from "./toast.js";

/**
 * Runs a button's action once at a time, with a spinner, and shows what it throws as a toast. An action that leads to
 * another page keeps its button busy until that page has come.
 * @param {HTMLElement} button
 * @param {() => Promise<unknown>} action
 */
export async function whileBusy(button, action) {
  if (button.ariaBusy === "true") return;
  // Disabling the button would take the keyboard's focus from it.
  button.ariaBusy = "true";
  button.toggleAttribute("data-once", true);
  const start = performance.now();
  const release = () => (button.ariaBusy = null);
  try {
    await action();
  } catch (error) {
    toastError(error);
  } finally {
    if (isLeavingSince(start)) addEventListener("pageshow", release, { once: true });
    else release();
  }
}

/** Makes a double click one click on a primary or `data-once` button, whose action may be over before the second. */
export function ignoreSecondClicks() {
  /** @param {MouseEvent} event */
  function ignore(event) {
    if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest("button.primary, [data-once]")) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("click", ignore, { capture: true });
}
