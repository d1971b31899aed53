// The form of a house rule. Of its many possible conditions, it shows those that have been added.

import { fill, h } from "../core/dom.js";
import { fieldEditor, recordEditor } from "../fields/index.js";

/** @import { Field, Values } from "../fields/values.js" */
/** @import { Editor, Options } from "../fields/editor.js" */

const OUTCOME = ["roll", "effect", "amount"];
/** @type {Partial<Field>} */
const YES_OR_NO = { type: "choice", optional: false, options: [{ key: "true", label: "Yes" }, { key: "false", label: "No" }] };

/** @type {(fields: Field[], options: Options) => Editor} */
export function houseRuleEditor(fields, { path, value: start, onChange }) {
  const when = fields.find((field) => field.key === "when");
  /** @type {Options["onChange"]} */
  const changed = (_, field) => {
    showAmount();
    onChange?.(value(), field);
  };
  const options = { path, value: start, onChange: changed };
  const about = recordEditor(fields.filter((field) => field !== when && ![...OUTCOME, "source", "parameters"].includes(field.key)), options);
  const conditions = conditionsEditor(when?.fields ?? [], { path: `${path}.when`, value: start.when, onChange: changed });
  const outcome = recordEditor(fields.filter((field) => OUTCOME.includes(field.key)), options);
  const usualAmount = fields.find((field) => field.key === "amount")?.default;

  /** @returns {Values} What is typed for an amount that is hidden counts for nothing, so that it cannot be a fault. */
  function value() {
    const then = outcome.value();
    const amount = then.effect === "modifier" ? then.amount : (start.amount ?? usualAmount);
    return { ...about.value(), when: conditions.value(), ...then, amount };
  }

  function showAmount() {
    outcome.element.querySelector('[name$=".amount"]')?.closest(".field")?.toggleAttribute("hidden", value().effect !== "modifier");
  }

  /** @param {Values} rule */
  function set(rule) {
    about.set(rule);
    conditions.set(rule.when);
    outcome.set(rule);
    showAmount();
  }

  /** @type {(legend: string, editor: Editor) => HTMLElement} */
  const part = (legend, editor) => h("fieldset", null, h("legend", { class: "eyebrow" }, legend), editor.element);
  showAmount();
  return { element: h("div", { class: "stack" }, part("When", conditions), part("Then", outcome), about.element), value, set };
}

/** @type {(fields: Field[], options: Options) => Editor} */
function conditionsEditor(fields, { path, value: start, onChange }) {
  /** @type {Map<Field, Editor>} */
  const added = new Map();
  const rows = h("div", { class: "stack tight" });
  const picker = h("select", { "aria-label": "Condition to add" });
  const add = h("button", { type: "button", class: "button", onclick: addPicked }, "Add the condition");
  const value = () => Object.fromEntries(fields.map((field) => [field.key, added.get(field)?.value() ?? null]));

  function offerTheRest() {
    const rest = fields.filter((field) => !added.has(field));
    fill(picker, rest.map((field) => h("option", { value: field.key }, field.label)));
  }

  /** @type {(field: Field, given: unknown) => HTMLElement} */
  function addRow(field, given) {
    // Removing the row stands for "either" or "none", so a menu does not offer them.
    const shown = field.type === "bool" ? { ...field, ...YES_OR_NO } : { ...field, optional: field.type !== "choice" };
    const editor = fieldEditor(shown, { path: `${path}.${field.key}`, value: given, onChange });
    const remove = h("button", { type: "button", class: "button quiet icon", "aria-label": `Remove the condition: ${field.label}` }, "×");
    const row = h("div", { class: "rules-condition" }, editor.element, remove);
    remove.addEventListener("click", () => {
      added.delete(field);
      row.remove();
      offerTheRest();
      picker.focus();
      onChange?.(value(), field);
    });
    // A tag that is left blank goes as typed, to be refused: without it the rule would apply to everyone.
    const read = () => (field.type === "bool" ? editor.value() === "true" : (editor.value() ?? (field.type === "tag" ? "" : null)));
    added.set(field, { ...editor, value: read });
    rows.append(row);
    return row;
  }

  function addPicked() {
    const field = fields.find((it) => it.key === picker.value);
    if (!field) return;
    const row = addRow(field, field.type === "bool" ? true : (field.options?.[0]?.key ?? field.min ?? ""));
    offerTheRest();
    row.querySelector("select")?.focus();
    row.querySelector("input")?.select();
    onChange?.(value(), field);
  }

  /** @param {Values} when */
  function set(when) {
    added.clear();
    fill(rows);
    for (const field of fields) if (when[field.key] !== null) addRow(field, when[field.key]);
    offerTheRest();
  }

  set(start);
  return { element: h("div", { class: "stack tight" }, rows, h("div", { class: "row" }, picker, add)), value, set };
}
