// Reverting an entry of the journal.

import { api, ApiError } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { confirmDialog } from "../core/dialog.js";
import { find, findAll } from "../core/dom.js";
import { toast, toastAfterLoad } from "../core/toast.js";

for (const row of findAll("li[data-id]", HTMLElement)) {
  const button = find("[data-revert]", HTMLButtonElement, row);
  button.addEventListener("click", () => whileBusy(button, () => revert(`/api/v1/journal/${row.dataset.id}/revert`)));
}

/** @param {string} url */
async function revert(url) {
  const edited = await api.post(url).catch(async (error) => {
    if (!(error instanceof ApiError && error.status === 409)) throw error;
    const question = { title: "Revert later edits too?", message: error.message, confirm: "Revert anyway", danger: true };
    return (await confirmDialog(question)) ? api.post(url, { overwrite: true }) : null;
  });
  if (edited === null) return;
  if (edited.journal_entry === null) {
    toast("There is nothing left to revert: that change is already undone, or what it changed is gone.", "info");
  } else {
    toastAfterLoad(edited.summary);
    location.reload();
  }
}
