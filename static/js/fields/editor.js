// Labelled editors for one field and for a whole record. Each input's name is the path that its problems have.

import { h, uniqueId } from "../core/dom.js";
import { controlFor, isNote } from "./controls.js";
import { tableControl } from "./table.js";
import { describe, differs, edits, joinPath, resolve, resolveOne } from "./values.js";

/** @typedef {import("./values.js").Field} Field */
/** @typedef {import("./values.js").Values} Values */

/**
 * @typedef {object} Options
 * @property {string} [path] The field's own path, or for a record the path that its fields are under.
 * @property {any} [value] Whatever it leaves out is inherited.
 * @property {any} [inherited] If given, a value that differs from it is marked and can be reset. `{}` is the defaults.
 * @property {import("./values.js").Library} [library] What references can name.
 * @property {boolean} [compact] Keep help behind a button, except for a section's list of choices.
 * @property {(section: string, fields: Field[]) => boolean} [folded] Whether a section is a disclosure, closed unless changed.
 * @property {(value: any, field: Field) => void} [onChange] Gets the whole new value, and the field that changed.
 */

/** @typedef {{element: HTMLElement, value: () => any, set: (value: any) => void}} Editor */

const SEVERAL_CONTROLS = ["choices", "refs", "table"];
/** A number whose label has no more characters than this fits a narrow column. */
const LONGEST_SHORT_LABEL = 10;
/** The help button is as wide as this many characters. */
const HELP_BUTTON_LENGTH = 2;

/**
 * @param {Field} field
 * @param {Options} [options]
 * @returns {Editor}
 */
export function fieldEditor(field, options = {}) {
  const editor = field.type === "group" ? groupEditor(field, options) : valueEditor(field, options);
  editor.element.dataset.type = isNote(field) ? "note" : field.type;
  const length = field.label.length + (options.compact && field.help ? HELP_BUTTON_LENGTH : 0);
  editor.element.classList.toggle("short", field.type === "int" && length <= LONGEST_SHORT_LABEL);
  if (field.era) editor.element.dataset.era = field.era;
  return editor;
}

/**
 * Editors for all of a record's fields, under their sections' headings.
 * @param {Field[]} fields
 * @param {Options} [options]
 * @returns {Editor & {edits: () => Values}} `edits` gives only what differs from the inherited values or the defaults.
 */
export function recordEditor(fields, options = {}) {
  const { path = "", inherited, folded, onChange } = options;
  const start = resolve(fields, options.value, inherited);
  const baseline = inherited && resolve(fields, inherited);
  const members = fields.map((field) => {
    const editor = fieldEditor(field, {
      ...options,
      path: joinPath(path, field.key),
      value: start[field.key],
      inherited: baseline?.[field.key],
      onChange: (_, changed) => onChange?.(value(), changed),
    });
    return { field, editor };
  });
  const value = () => Object.fromEntries(members.map(({ field, editor }) => [field.key, editor.value()]));

  const shown = members.filter(({ field }) => field.fields?.length !== 0);
  const sections = [...Map.groupBy(shown, ({ field }) => field.section ?? "")].map(([title, inSection]) => {
    const grid = h("div", { class: "editor-grid" }, inSection.map(({ editor }) => editor.element));
    if (!title) return grid;
    return folded?.(title, inSection.map(({ field }) => field))
      ? h("details", { class: "editor-section", open: grid.querySelector(".changed") !== null }, h("summary", null, title), grid)
      : h("fieldset", { class: "editor-section" }, h("legend", null, title), grid);
  });
  return {
    element: h("div", { class: options.compact ? "editor-record compact" : "editor-record" }, sections),
    value,
    edits: () => edits(fields, value(), inherited),
    set(values) {
      const next = resolve(fields, values, inherited);
      for (const { field, editor } of members) editor.set(next[field.key]);
    },
  };
}

/**
 * Hides whatever under `root` belongs to an era that is not in `eras`, unless it is changed or faulty.
 * @param {ParentNode} root
 * @param {string[]} eras
 */
export function showEras(root, eras) {
  for (const element of root.querySelectorAll("[data-era]")) {
    const isUsed = eras.includes(element.getAttribute("data-era") ?? "");
    element.toggleAttribute("hidden", !isUsed && !element.matches(".changed, :has(.changed, [aria-invalid]), :focus-within"));
  }
}

/** @type {(field: Field, options: Options) => Editor} */
function groupEditor(field, options) {
  const { element, value, set } = recordEditor(field.fields ?? [], options);
  const help = field.help && h("p", { class: "editor-help" }, field.help);
  const legend = h("legend", null, field.label);
  return { element: h("fieldset", { class: "editor-group", name: options.path }, legend, help, element), value, set };
}

/** @type {(field: Field, options: Options) => Editor} */
function valueEditor(field, { path = field.key, value, inherited, library, compact, onChange }) {
  const control = field.type === "table" ? tableControl(field, path, library) : controlFor(field, library);
  const isPopover = compact && !(field.type === "choices" && field.section);
  const help = h("span", { class: "editor-help", id: uniqueId("help"), popover: isPopover ? "auto" : null });
  const reset = resetButton(field, describe(field, inherited, library));
  const element = labelled(field, path, control.element, help, reset);
  if (isPopover) offerHelp(element, field, help);

  function refresh() {
    const now = control.read();
    const isChanged = inherited !== undefined && differs(field, now, inherited);
    element.classList.toggle("changed", isChanged);
    reset.hidden = !isChanged;
    if (isPopover) return;
    const chosen = (field.options ?? []).filter((option) => [now].flat().includes(option.key));
    help.textContent = [...chosen.map((option) => option.help), field.help, ...partsHelp(field.columns)].filter(Boolean).join(" ");
  }

  /** @param {any} next */
  function set(next) {
    control.write(resolveOne(field, next, inherited));
    refresh();
  }

  element.addEventListener("input", () => {
    refresh();
    onChange?.(control.read(), field);
  });
  reset.addEventListener("click", () => {
    set(inherited);
    (control.element.querySelector("input") ?? control.element).focus();
    element.dispatchEvent(new Event("input", { bubbles: true }));
  });
  set(value);
  return { element, value: control.read, set };
}

/** @type {(field: Field, path: string, control: HTMLElement, help: HTMLElement, reset: HTMLElement) => HTMLElement} */
function labelled(field, path, control, help, reset) {
  if (SEVERAL_CONTROLS.includes(field.type)) {
    const attributes = { class: "field editor", name: path, "aria-describedby": help.id };
    return h("fieldset", attributes, h("legend", null, field.label), reset, control, help);
  }
  control.id = uniqueId("field");
  control.setAttribute("name", path);
  control.setAttribute("aria-describedby", help.id);
  const label = h("label", { for: control.id }, field.label);
  const isCheckbox = control.getAttribute("type") === "checkbox";
  const pair = isCheckbox ? h("span", { class: "editor-check" }, control, label) : [label, control];
  return h("div", { class: "field editor" }, pair, reset, help);
}

/**
 * Puts a button after the label that opens the help. A finger cannot reach a tooltip.
 * @type {(editor: HTMLElement, field: Field, help: HTMLElement) => void}
 */
function offerHelp(editor, field, help) {
  help.textContent = [...partsHelp(field.options ?? field.columns), field.help].filter(Boolean).join("\n");
  if (!help.textContent) return;
  editor.title = help.textContent;
  const name = h("span", { class: "visually-hidden" }, `About ${field.label}`);
  const button = h("button", { type: "button", class: "editor-about", popovertarget: help.id }, h("span", { "aria-hidden": true }, "?"), name);
  if (editor instanceof HTMLFieldSetElement) {
    // The legend would name the group after its button too.
    editor.ariaLabel = field.label;
    editor.firstElementChild?.append(button);
  } else {
    editor.firstElementChild?.after(button);
  }
}

/** @param {{label: string, help?: string}[]} [parts] A field's options or columns. */
function partsHelp(parts = []) {
  return parts.filter((part) => part.help).map((part) => `${part.label}: ${part.help}`);
}

/** @type {(field: Field, inherited: string) => HTMLButtonElement} */
function resetButton(field, inherited) {
  const text = field.type === "table" ? `Reset ${field.label}` : `Reset ${field.label} to ${inherited}`;
  const name = h("span", { class: "visually-hidden" }, text);
  return h("button", { type: "button", class: "editor-reset", title: text }, h("span", { "aria-hidden": true }, "↺"), name);
}
