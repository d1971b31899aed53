// The control for a list of records: a row each, with buttons to add and remove rows.

import { fill, h } from "../core/dom.js";
import { controlFor } from "./controls.js";
import { resolve } from "./values.js";

/** @typedef {import("./controls.js").Control} Control */
/** @typedef {import("./values.js").Values} Values */

/**
 * @param {import("./values.js").Field} field
 * @param {string} path
 * @param {import("./values.js").Library} [library]
 * @returns {Control}
 */
export function tableControl({ label, columns = [], min_rows = 0, max_rows = Infinity }, path, library) {
  /** @type {[string, Control][][]} */
  let rows = [];
  const body = h("tbody");
  const add = h("button", { type: "button", class: "button quiet small", onclick: addRow }, "Add a row");
  const headings = columns.map((column) => h("th", { scope: "col", title: column.help || null }, column.label));
  const head = h("thead", null, h("tr", null, headings, h("td")));
  const element = h("div", { class: "editor-table" }, h("table", null, head, body), add);

  const read = () => rows.map((row) => Object.fromEntries(row.map(([key, control]) => [key, control.read()])));

  /** @param {any} value */
  function write(value) {
    rows = [];
    fill(body, (Array.isArray(value) ? value : []).map(row));
    add.disabled = rows.length >= max_rows;
  }

  /** @type {(record: Values, index: number, all: Values[]) => HTMLElement} */
  function row(record, index, all) {
    const values = resolve(columns, record);
    const controls = columns.map((column) => {
      const control = controlFor(column, library);
      control.write(values[column.key]);
      control.element.setAttribute("name", `${path}[${index}].${column.key}`);
      control.element.setAttribute("aria-label", `${column.label}, row ${index + 1}`);
      return /** @type {[string, Control]} */ ([column.key, control]);
    });
    rows.push(controls);
    const remove = h("button", { type: "button", class: "button quiet small", onclick: () => removeRow(index) }, "×");
    remove.setAttribute("aria-label", `Remove row ${index + 1} of ${label}`);
    remove.disabled = all.length <= min_rows;
    const cells = controls.map(([, control]) => h("td", null, h("div", { class: "field" }, control.element)));
    return h("tr", null, cells, h("td", null, remove));
  }

  /** @param {Values[]} records */
  function change(records) {
    write(records);
    element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function addRow() {
    change([...read(), {}]);
    rows.at(-1)?.[0]?.[1].element.focus();
  }

  /** @param {number} index */
  function removeRow(index) {
    change(read().filter((_, place) => place !== index));
    add.focus();
  }

  return { element, read, write };
}
