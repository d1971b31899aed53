// The form for one library entry, with a fighter's sheet beside it as it is typed.

import { ApiError, api, spellOut } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { confirmDialog } from "../core/dialog.js";
import { fill, find, h, readData } from "../core/dom.js";
import { latestOnly } from "../core/latest.js";
import { followWorkspace } from "../core/workspace.js";
import { describe, differs, edits, recordEditor } from "../fields/index.js";
import { tracks } from "../report/tracks.js";
import { abilityEditor } from "./ability.js";
import { previewRules } from "./live.js";
import { SaveBar } from "./save-bar.js";
import { workingTable } from "./working.js";

/** @import { Field, Library, Values } from "../fields/values.js" */
/** @typedef {{key: string, item: string, revision: string, values: Values, built_in: Values | null, users: {name: string}[]}} Entry */

const MOST_USERS_NAMED = 10;

/** @type {{system: string, kind: {key: string, singular: string, fields: Field[]}, library: Library, entry?: Entry, copy?: Values}} */
const { system, kind, library, entry, copy } = readData("page-data");
const list = `/library/${system}/${kind.key}`;
const start = entry?.values ?? (copy ? { ...copy, name: `${copy.name} (copy)` } : {});
const sheet = document.querySelector("#sheet");

/** @type {typeof abilityEditor} */
const makeEditor = kind.fields.some((field) => field.type === "source") ? abilityEditor : recordEditor;
/** @type {import("../fields/editor.js").Options} */
const options = {
  value: start,
  inherited: entry?.built_in ?? undefined,
  library,
  folded: (_, fields) => fields.every((field) => field.era && !differs(field, start[field.key])),
  onChange() {
    bar.showUnsaved(changedFields(start).map((field) => field.label));
    if (sheet) updateSheet();
  },
};
const editor = makeEditor(kind.fields, options, { system, key: entry?.key ?? "" });
const bar = new SaveBar(find("#entry", HTMLFormElement), save);
const updateSheet = latestOnly(showSheet, (error) => {
  bar.showFaults(error);
  if (sheet) fill(sheet, h("p", { class: "muted" }, "The sheet will show once the faults are mended."));
});

find("#fields", HTMLElement).append(editor.element);
if (sheet) {
  updateSheet();
  followWorkspace(async () => updateSheet());
}
if (entry) {
  for (const [id, action] of Object.entries({ reset, delete: remove })) {
    const button = find(`#${id}`, HTMLElement);
    button.addEventListener("click", () => whileBusy(button, () => action(entry).catch(spellOut)));
  }
} else {
  find("[name=name]", HTMLInputElement).focus();
}

/** @param {Values} base */
function changedFields(base, values = editor.value()) {
  return kind.fields.filter((field) => differs(field, values[field.key], base[field.key]));
}

/** @param {Entry} existing */
function addressOf(existing) {
  return `${list}/${encodeURIComponent(existing.key)}`;
}

/** @param {AbortSignal} signal */
async function showSheet(signal) {
  const { sheet: worked } = await previewRules(system, { values: editor.value() }, signal);
  bar.showFaults(null);
  if (!sheet || !worked) return;
  fill(sheet, workingTable(worked), tracks(worked.tracks), worked.notes.map((note) => h("p", { class: "hint" }, note)));
}

/** @param {boolean} overwrite */
async function save(overwrite) {
  const saved = await (entry ? update(entry, overwrite) : create());
  bar.leave(`Saved ${saved.values.name}.`, saved.key === entry?.key ? undefined : addressOf(saved));
}

/** @returns {Promise<Entry>} */
function create() {
  return api.post(`/api/v1${list}`, { values: editor.value() });
}

/**
 * Sends only the fields that were edited here, so that saving over a conflict keeps the other tab's other edits.
 * @type {(existing: Entry, overwrite: boolean) => Promise<Entry>}
 */
function update(existing, overwrite) {
  const body = { values: edits(kind.fields, editor.value(), start), revision: overwrite ? null : existing.revision };
  return api.patch(`/api/v1${addressOf(existing)}`, body).catch((error) => {
    if (overwrite && error instanceof ApiError && error.status === 404) return create();
    throw error;
  });
}

/** @param {Entry} existing */
async function reset({ item, revision, values, built_in }) {
  const original = built_in ?? {};
  const lines = changedFields(original, values).map((field) => {
    const [now, then] = [values, original].map((record) => describe(field, record[field.key], library));
    return h("li", null, `${field.label}: ${now} → ${then}`);
  });
  if (!(await confirmDialog({ title: `Reset ${values.name}?`, message: h("ul", null, lines), confirm: "Reset" }))) return;
  await api.post("/api/v1/workspace/reset", { parts: [item], revisions: { [item]: revision } });
  bar.leave(`${original.name} is as it was built in.`);
}

/** @param {Entry} existing */
async function remove(existing) {
  const { name } = existing.values;
  /** @type {Entry} */
  const { users } = await api.get(`/api/v1${addressOf(existing)}`);
  if (users.length > 0) {
    const more = users.length > MOST_USERS_NAMED ? ` and ${users.length - MOST_USERS_NAMED} more` : "";
    const names = users.slice(0, MOST_USERS_NAMED).map((user) => user.name);
    throw new Error(`${name} is used by ${names.join(", ")}${more}. Change or delete those first.`);
  }
  const message = "You can bring it back from the journal.";
  if (!(await confirmDialog({ title: `Delete ${name}?`, message, confirm: "Delete", danger: true }))) return;
  await api.delete(`/api/v1${addressOf(existing)}?revision=${existing.revision}`);
  bar.leave(`Deleted ${name}.`, list);
}
