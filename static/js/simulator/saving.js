// Saves the scenario, or one of its sides, in the workspace under a name.

import { api, spellOut } from "../core/api.js";
import { confirmDialog, promptDialog } from "../core/dialog.js";
import { toast } from "../core/toast.js";

/** @import { Scenario, Side, Source } from "./types.js" */
/** @typedef {{key: string, name: string, notes: string, revision: string}} Saved */

/** @type {(system: string, side: Side, name: string) => Promise<Saved | null>} */
export function saveParty(system, side, name) {
  return save("/api/v1/parties", "party", name, { system, side });
}

/** @type {(scenario: Scenario, name: string, opened: Source | null) => Promise<Saved | null>} */
export function saveScenario(scenario, name, opened) {
  return save("/api/v1/scenarios", "scenario", name, { scenario }, opened);
}

/** @type {(saved: Saved) => Source} */
export function sourceOf({ key, name, notes, revision }) {
  return { kind: "saved", key, title: name, note: notes, edited: false, revision };
}

/** @type {(url: string, noun: string, suggested: string, contents: object, opened?: Source | null) => Promise<Saved | null>} */
async function save(url, noun, suggested, contents, opened) {
  const name = await promptDialog({ title: `Save the ${noun}`, label: "Name", value: suggested, confirm: "Save" });
  if (!name) return null;
  /** @type {Saved[]} */
  const existing = await api.get(url);
  const old = existing.find((it) => it.name.toLowerCase() === name.toLowerCase());
  if (old && !(await mayReplace(noun, old, opened))) return null;
  const saving = old
    ? api.put(`${url}/${encodeURIComponent(old.key)}`, { name, notes: old.notes, revision: old.revision, ...contents })
    : api.post(url, { name, ...contents });
  const saved = await saving.catch(spellOut);
  toast(`Saved the ${noun} “${name}”.`);
  return saved;
}

/** @type {(noun: string, old: Saved, opened?: Source | null) => Promise<boolean>} */
function mayReplace(noun, { key, name, revision }, opened) {
  if (opened?.key === key && opened.revision !== revision) {
    const message =
      `“${name}” changed somewhere else after you opened it, perhaps in another tab. Replacing it drops that change. ` +
      "To keep both, cancel and save yours under another name.";
    return confirmDialog({ title: `Replace the newer ${noun}?`, message, confirm: "Replace anyway", danger: true });
  }
  const message = `There is already a saved ${noun} named “${name}”. The journal keeps the old one.`;
  return confirmDialog({ title: `Replace the ${noun}?`, message, confirm: "Replace" });
}
