import { toastError } from "./toast.js";

/**
 * Runs a button's action once at a time, with a spinner, and shows what it throws as a toast.
 * @param {HTMLElement} button
 * @param {() => Promise<unknown>} action
 */
export async function whileBusy(button, action) {
  if (button.ariaBusy === "true") return;
  // Disabling the button would take the keyboard's focus from it.
  button.ariaBusy = "true";
  try {
    await action();
  } catch (error) {
    toastError(error);
  } finally {
    button.ariaBusy = null;
  }
}
