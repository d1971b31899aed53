// The import page. The file goes to the server as it is, once for each preview and once to import it.

import { ApiError, api, spellOut } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { fill, find, h } from "../core/dom.js";
import { latestOnly } from "../core/latest.js";
import { toast } from "../core/toast.js";
import { columnsPanel, outcomePanel, readingPanel, summary } from "./import-preview.js";

/** @import { Report } from "./import-preview.js" */

const source = find("#source", HTMLFormElement);
const [chooser, pasted, kind] = [find("#file", HTMLInputElement), find("#pasted", HTMLTextAreaElement), find("#kind", HTMLSelectElement)];
const output = find("#preview", HTMLElement);
const { system } = source.dataset;

/** @type {Blob | null} */
let file = null;
/** @type {Map<string, string | null>} */
const mapping = new Map();
/** What has been chosen for this file. @type {{sheet?: string, header?: string}} */
let reading = {};

const showPreview = latestOnly(preview, (error) => {
  output.ariaBusy = null;
  fill(output, h("p", { class: "notice danger", role: "alert" }, error instanceof Error ? error.message : String(error)));
});

chooser.addEventListener("change", async () => {
  const [chosen] = chooser.files ?? [];
  pasted.value = "";
  mapping.clear();
  reading = {};
  // A copy, so that what is imported is what was previewed even if the file is saved again meanwhile.
  file = chosen ? new Blob([await chosen.arrayBuffer()]) : null;
  refresh();
});
// Otherwise choosing the same file again, after mending it, would not count as a change.
chooser.addEventListener("click", () => (chooser.value = ""));
pasted.addEventListener("input", () => {
  chooser.value = "";
  reading = {};
  file = pasted.value.trim() === "" ? null : new Blob([pasted.value]);
  refresh();
});
kind.addEventListener("change", () => {
  mapping.clear();
  refresh();
});

function refresh() {
  output.ariaBusy = "true";
  if (!output.hasChildNodes()) fill(output, h("p", { class: "muted" }, h("span", { class: "spinner" }), " Reading…"));
  showPreview();
}

/** @param {Record<string, string>} [more] */
function query(more) {
  return new URLSearchParams({ kind: kind.value, mapping: JSON.stringify(Object.fromEntries(mapping)), ...reading, ...more });
}

/** @param {AbortSignal} signal */
async function preview(signal) {
  /** @type {Report | null} */
  const report = file && (await api.post(`/api/v1/library/${system}/import/preview?${query()}`, file, { signal }));
  output.ariaBusy = null;
  if (!report) return fill(output);
  const focused = output.contains(document.activeElement) && document.activeElement?.getAttribute("name");
  const wasOpen = output.querySelector("details[open]") !== null;
  const button = h("button", { type: "button", class: "button primary" }, "Import");
  button.disabled = report.added + report.changed === 0;
  button.addEventListener("click", () => whileBusy(button, () => apply(report)));
  const choices = readingPanel(report, (sheet) => readAs({ sheet }), (header) => readAs({ ...reading, header: String(header) }));
  fill(output, choices, report.columns.length > 0 && columnsPanel(report, wasOpen, mapColumns), outcomePanel(report, button));
  const again = focused && output.querySelector(`[name="${CSS.escape(focused)}"]`);
  if (again instanceof HTMLElement) again.focus();
}

/** @param {typeof reading} chosen */
function readAs(chosen) {
  reading = chosen;
  mapping.clear();
  refresh();
}

/** @type {(names: string[], field: string | null) => void} */
function mapColumns(names, field) {
  for (const name of names) mapping.set(name, field);
  refresh();
}

/** @param {Report} previewed */
async function apply(previewed) {
  const address = `/api/v1/library/${system}/import?${query({ expected: previewed.fingerprint })}`;
  /** @type {Report} */
  const report = await api.post(address, file).catch((error) => {
    if (error instanceof ApiError && [409, 422].includes(error.status)) refresh();
    return spellOut(error);
  });
  file = null;
  source.reset();
  const undo = h("button", { type: "button", class: "button small" }, "Undo the import");
  undo.addEventListener("click", () => whileBusy(undo, () => revert(report)));
  const links = report.kinds.map(({ key, title }) => h("a", { class: "button small", href: `/library/${system}/${key}` }, title));
  const done = h("p", { class: "grow", tabindex: -1 }, `Imported: ${summary(report)}.`);
  fill(output, h("div", { class: "notice good row" }, done, links, undo));
  done.focus();
}

/** @param {Report} report */
async function revert(report) {
  await api.post(`/api/v1/journal/${report.journal_entry}/revert`, {}).catch(spellOut);
  fill(output);
  toast("The import was undone.");
}
