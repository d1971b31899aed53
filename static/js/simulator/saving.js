// Saves the scenario, or one of its sides, in the workspace under a name.

import { api, spellOut } from "../core/api.js";
import { confirmDialog, promptDialog } from "../core/dialog.js";
import { toast } from "../core/toast.js";

/** @import { Scenario, Side } from "./types.js" */
/** @typedef {{key: string, name: string, notes: string, revision: string}} Saved */

/** @type {(system: string, side: Side, name: string) => Promise<Saved | null>} */
export function saveParty(system, side, name) {
  return save("/api/v1/parties", "party", name, { system, side });
}

/** @type {(scenario: Scenario, name: string) => Promise<Saved | null>} */
export function saveScenario(scenario, name) {
  return save("/api/v1/scenarios", "scenario", name, { scenario });
}

/** @type {(url: string, noun: string, suggested: string, contents: object) => Promise<Saved | null>} */
async function save(url, noun, suggested, contents) {
  const name = await promptDialog({ title: `Save the ${noun}`, label: "Name", value: suggested, confirm: "Save" });
  if (!name) return null;
  /** @type {Saved[]} */
  const existing = await api.get(url);
  const old = existing.find((it) => it.name.toLowerCase() === name.toLowerCase());
  const message = `There is already a saved ${noun} named “${name}”. The journal keeps the old one.`;
  if (old && !(await confirmDialog({ title: `Replace the ${noun}?`, message, confirm: "Replace" }))) return null;
  const saving = old
    ? api.put(`${url}/${encodeURIComponent(old.key)}`, { name, notes: old.notes, revision: old.revision, ...contents })
    : api.post(url, { name, ...contents });
  const saved = await saving.catch(spellOut);
  toast(`Saved the ${noun} “${name}”.`);
  return saved;
}
