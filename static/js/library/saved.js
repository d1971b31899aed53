// Renames and deletes saved parties and scenarios.

import { api, spellOut } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { confirmDialog } from "../core/dialog.js";
import { findAll, h } from "../core/dom.js";
import { toastAfterLoad } from "../core/toast.js";

/** @typedef {{address: string, noun: string, name: string, revision: string}} Saved */

for (const row of findAll(".library-saved", HTMLElement)) {
  const { shelf, key = "", noun = "", name = "", revision = "" } = row.dataset;
  const saved = { address: `/api/v1/${shelf}/${encodeURIComponent(key)}`, noun, name, revision };
  for (const button of findAll("[data-action]", HTMLElement, row)) {
    const action = button.dataset.action === "rename" ? rename : remove;
    button.addEventListener("click", () => whileBusy(button, () => action(saved).catch(spellOut)));
  }
}

/**
 * Asks again after a refusal, with what was typed.
 * @param {Saved} saved
 */
async function rename({ address, noun }) {
  const current = await api.get(address);
  const name = h("input", { value: current.name, required: true, autofocus: true, autocomplete: "off" });
  const notes = h("textarea", { rows: 3, value: current.notes });
  const refusal = h("p", { class: "notice danger", role: "alert" });
  const fields = Object.entries({ Name: name, Notes: notes }).map(([label, control]) =>
    h("label", { class: "field" }, h("span", null, label), control),
  );
  while (await confirmDialog({ title: `Rename the ${noun}`, message: [refusal, fields], confirm: "Save" })) {
    try {
      await api.put(address, { ...current, name: name.value, notes: notes.value }).catch(spellOut);
      return reloadWith(`Saved ${name.value}.`);
    } catch (error) {
      refusal.textContent = error instanceof Error ? error.message : String(error);
    }
  }
}

/** @param {Saved} saved */
async function remove({ address, name, revision }) {
  const message = "You can bring it back from the journal.";
  if (!(await confirmDialog({ title: `Delete ${name}?`, message, confirm: "Delete", danger: true }))) return;
  await api.delete(`${address}?revision=${revision}`);
  reloadWith(`Deleted ${name}.`);
}

/** @param {string} message */
function reloadWith(message) {
  toastAfterLoad(message);
  location.reload();
}
