// Draws what an import would do: its columns, and its faults or its changes.

import { fill, h } from "../core/dom.js";

/** @typedef {{name: string, kind: string, samples: string[], field: string | null, undecided: boolean}} Column */
/** @typedef {{key: string, title: string, fields: {path: string, label: string}[], defaults: string[]}} Kind */
/** @typedef {{kind: string, name: string, place: string, added: boolean, details: string[]}} Entry */
/** @typedef {(names: string[], field: string | null) => void} OnMap */

/**
 * @typedef {object} Report
 * @property {string} read_as
 * @property {string[]} sheets
 * @property {string | null} sheet
 * @property {boolean | null} header
 * @property {Kind[]} kinds
 * @property {Column[]} columns
 * @property {string[]} notes
 * @property {{path: string, message: string}[]} problems
 * @property {number} added
 * @property {number} changed
 * @property {number} unchanged
 * @property {Entry[]} entries
 * @property {string} fingerprint
 * @property {number | null} journal_entry
 */

const MOST_ENTRIES_SHOWN = 200;
/** No field's path has a space. */
const [UNDECIDED, LEFT_OUT] = ["not decided", "left out"];

/** @param {Report} report */
export function summary({ added, changed, unchanged }) {
  const counts = Object.entries({ new: added, changed, unchanged }).filter(([, count]) => count > 0);
  return counts.map(([word, count]) => `${count.toLocaleString("en")} ${word}`).join(", ");
}

/**
 * The choices of how to read the file, where there are any.
 * @type {(report: Report, onSheet: (sheet: string) => void, onHeader: (header: boolean) => void) => HTMLElement | false}
 */
export function readingPanel({ sheets, sheet, header }, onSheet, onHeader) {
  const menu = h("select", { id: "sheet", name: "sheet", value: sheet }, sheets.map((name) => h("option", { value: name }, name)));
  menu.addEventListener("change", () => onSheet(menu.value));
  const box = h("input", { type: "checkbox", name: "header", checked: header });
  box.addEventListener("change", () => onHeader(box.checked));
  const controls = [
    sheets.length > 1 && h("div", { class: "row" }, h("label", { for: menu.id }, "Sheet"), menu),
    header !== null && h("label", { class: "check" }, box, "The first row is a header"),
  ];
  return controls.some(Boolean) && h("div", { class: "panel row" }, controls);
}

/** @type {(report: Report, open: boolean, onMap: OnMap) => HTMLElement} */
export function columnsPanel({ columns, kinds }, open, onMap) {
  const undecided = columns.filter((column) => column.undecided).map((column) => column.name);
  const leftOut = columns.filter((column) => !column.undecided && column.field === null).length;
  const counts = { matched: columns.length - undecided.length - leftOut, "left out": leftOut, "to decide": undecided.length };
  const tally = Object.entries(counts).flatMap(([word, count]) => (count > 0 ? `${count} ${word}` : []));
  const rows = columns.map((column) => columnRow(column, kinds.find((kind) => kind.key === column.kind), onMap));
  const leaveOut = h("button", { type: "button", class: "button small", onclick: () => onMap(undecided, null) }, "Leave out the unknown columns");
  return h(
    "details",
    { class: "panel", open: open || undecided.length > 0 },
    h("summary", null, `Columns: ${tally.join(", ")}`),
    table("Columns", ["In the file", "First values", "Field"], rows),
    undecided.length > 0 && leaveOut,
  );
}

/** @type {(report: Report, button: HTMLElement) => HTMLElement} */
export function outcomePanel(report, button) {
  const { problems, entries } = report;
  const kinds = report.kinds.map((kind) => kind.title).join(", ");
  const finding = problems.length > 0 ? "Nothing can be imported until this is mended" : summary(report);
  const heading = h("div", { role: "status" }, h("h2", null, finding), kinds && h("p", { class: "hint" }, `${kinds}, read as ${report.read_as}.`));
  const faults = problems.map(({ path, message }) => h("li", null, path && h("b", null, `${path}: `), message));
  const withNewEntries = report.kinds.filter(({ key, defaults }) => defaults.length > 0 && entries.some((it) => it.added && it.kind === key));
  return h(
    "section",
    { class: "panel stack", "aria-label": "Preview" },
    h("div", { class: "panel-header" }, heading, button),
    faults.length > 0 && h("ul", { class: "notice danger plain-list stack tight" }, faults),
    report.notes.length > 0 && h("ul", { class: "notice info plain-list stack tight" }, report.notes.map((note) => h("li", null, note))),
    entries.length > 0 && changes(entries),
    withNewEntries.map(({ title, defaults }) => h("p", { class: "hint" }, `Where the file has no column, new ${title.toLowerCase()} will have: ${defaults.join("; ")}.`)),
  );
}

/** @param {Entry[]} entries */
function changes(entries) {
  const element = h("div", { class: "stack" });
  /** @param {number} most */
  const show = (most) => {
    const shown = table("Changes", ["Name", "In the file", "Values"], entries.slice(0, most).map(entryRow));
    const label = `Show all ${entries.length.toLocaleString("en")}`;
    const showAll = h("button", { type: "button", class: "button small", onclick: () => show(Infinity).focus({ preventScroll: true }) }, label);
    fill(element, shown, entries.length > most && h("div", null, showAll));
    return shown;
  };
  show(MOST_ENTRIES_SHOWN);
  return element;
}

/** @type {(column: Column, kind: Kind | undefined, onMap: OnMap) => HTMLElement} */
function columnRow({ name, samples, field, undecided }, kind, onMap) {
  const select = h(
    "select",
    { name, "aria-label": `Field for ${name}`, "aria-invalid": undecided, value: field ?? (undecided ? UNDECIDED : LEFT_OUT) },
    undecided && h("option", { value: UNDECIDED, disabled: true }, "Choose…"),
    h("option", { value: LEFT_OUT }, "Leave it out"),
    kind?.fields.map(({ path, label }) => h("option", { value: path }, label)),
  );
  select.addEventListener("change", () => onMap([name], select.value === LEFT_OUT ? null : select.value));
  return h("tr", null, h("th", { scope: "row" }, name), h("td", { class: "muted" }, samples.join(" · ")), h("td", null, select));
}

/** @param {Entry} entry */
function entryRow({ name, place, added, details }) {
  const badge = h("span", { class: added ? "badge good" : "badge changed" }, added ? "New" : "Changed");
  const cells = [h("td", { class: "muted nowrap" }, place), h("td", null, details.join("; ") || "The defaults")];
  return h("tr", null, h("th", { scope: "row" }, name, " ", badge), cells);
}

/** @type {(label: string, headings: string[], rows: HTMLElement[]) => HTMLElement} */
function table(label, headings, rows) {
  const head = h("thead", null, h("tr", null, headings.map((heading) => h("th", { scope: "col" }, heading))));
  const attributes = { class: "table-wrap", role: "group", "aria-label": label, tabindex: 0 };
  return h("div", attributes, h("table", null, head, h("tbody", null, rows)));
}
