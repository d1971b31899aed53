// Pinning and deleting a run, from the history or from its own page.

import { api } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { confirmDialog } from "../core/dialog.js";
import { toastAfterLoad } from "../core/toast.js";

/**
 * @param {HTMLElement} button Pressed while the run is pinned.
 * @param {string} id
 */
export function pinWith(button, id) {
  const toggle = async () => {
    const run = await api.patch(`/api/v1/runs/${id}`, { pinned: button.ariaPressed !== "true" });
    button.ariaPressed = String(run.pinned);
  };
  button.addEventListener("click", () => whileBusy(button, toggle));
}

/**
 * @param {HTMLElement} button
 * @param {{id: string, title: string}} run
 * @param {() => void} leave Loads a page that no longer shows the run.
 */
export function deleteWith(button, { id, title }, leave) {
  const remove = async () => {
    await api.delete(`/api/v1/runs/${id}`);
    toastAfterLoad(`Deleted “${title}”.`);
    leave();
  };
  button.addEventListener("click", async () => {
    const message = `“${title}” and any link to it will be gone for good. Analyses of it are kept.`;
    if (await confirmDialog({ title: "Delete this run?", message, confirm: "Delete", danger: true })) {
      await whileBusy(button, remove);
    }
  });
}
