// The bare control for each kind of single value. None of them judges its input: the server does.

import { fill, h } from "../core/dom.js";
import { numberOrText, optionsOf } from "./values.js";

/** @typedef {import("./values.js").Field} Field */
/** @typedef {import("./values.js").Choice} Choice */
/** @typedef {{element: HTMLElement, read: () => any, write: (value: any) => void}} Control */

/** Longer text is a note, which may have several lines. */
const LONGEST_SINGLE_LINE = 200;

/**
 * A control reports a change by an `input` event, which bubbles.
 * @param {Field} field Neither a group nor a table.
 * @param {import("./values.js").Library} [library]
 * @returns {Control}
 */
export function controlFor(field, library) {
  switch (field.type) {
    case "int":
    case "decimal":
      return numberControl(field);
    case "dice":
      return diceControl();
    case "bool":
      return field.optional ? maybeControl() : checkboxControl();
    case "choice":
    case "ref":
      return selectControl(field, optionsOf(field, library));
    case "choices":
    case "refs":
      return checkboxesControl(optionsOf(field, library));
    case "tags":
      return listControl("Separated by commas", /[,;|]/, (item) => item);
    case "ints":
      return listControl("None", /[,;|\s]/, numberOrText);
    default:
      return textControl(field);
  }
}

/**
 * A menu's options, with library entries under their era.
 * @param {Choice[]} options
 */
export function optionElements(options) {
  return [...Map.groupBy(options, (option) => option.era)].flatMap(([era, inEra]) => {
    /** @type {HTMLElement[]} */
    const elements = inEra.map(({ key, label, help }) => h("option", { value: key, title: help || null }, label));
    return era ? h("optgroup", { label: era[0].toUpperCase() + era.slice(1) }, elements) : elements;
  });
}

/** @param {Field} field */
export function isNote(field) {
  return field.type === "text" && (field.max_length ?? 0) > LONGEST_SINGLE_LINE;
}

/**
 * A text box, since a number box drops what it cannot read. The arrow keys still step it.
 * @type {(field: Field) => Control}
 */
function numberControl({ type, optional, min = -Infinity, max = Infinity }) {
  // A phone's number pad has no minus sign.
  const inputmode = min < 0 ? null : type === "int" ? "numeric" : "decimal";
  const element = h("input", { type: "text", class: "number", inputmode, autocomplete: "off" });
  if (optional) element.placeholder = "–";
  const read = () => (optional && element.value.trim() === "" ? null : numberOrText(element.value));
  element.addEventListener("keydown", (event) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const now = read() ?? 0;
    if (!step || typeof now !== "number") return;
    event.preventDefault();
    const next = Number((now + (type === "int" ? step : step / 10)).toFixed(6));
    element.value = String(Math.min(max, Math.max(min, next)));
    element.dispatchEvent(new Event("input", { bubbles: true }));
  });
  return { element, read, write: (value) => (element.value = String(value ?? "")) };
}

/** @returns {Control} */
function diceControl() {
  const element = h("input", { type: "text", autocomplete: "off", autocapitalize: "none", spellcheck: false, placeholder: "2d6+1" });
  return { element, read: () => numberOrText(element.value), write: (value) => (element.value = String(value ?? "")) };
}

/** @type {(field: Field) => Control} */
function textControl(field) {
  const element = isNote(field) ? h("textarea", { rows: 2 }) : h("input", { type: "text", autocomplete: "off" });
  if (field.type === "formula") Object.assign(element, { className: "formula", spellcheck: false, autocapitalize: "none" });
  return {
    element,
    read: () => (field.optional && element.value.trim() === "" ? null : element.value),
    write: (value) => (element.value = String(value ?? "")),
  };
}

/** @type {(placeholder: string, separator: RegExp, parse: (item: string) => unknown) => Control} */
function listControl(placeholder, separator, parse) {
  const element = h("input", { type: "text", autocomplete: "off", placeholder });
  const items = () => element.value.split(separator).map((item) => item.trim());
  return {
    element,
    read: () => items().filter(Boolean).map(parse),
    write: (value) => (element.value = [value ?? []].flat().join(", ")),
  };
}

/** @returns {Control} */
function checkboxControl() {
  const element = h("input", { type: "checkbox" });
  return { element, read: () => element.checked, write: (value) => (element.checked = value === true) };
}

/** @returns {Control} */
function maybeControl() {
  const answers = Object.entries({ null: "Either", true: "Yes", false: "No" });
  const element = h("select", null, answers.map(([value, label]) => h("option", { value }, label)));
  return {
    element,
    read: () => JSON.parse(element.value),
    write: (value) => (element.value = typeof value === "boolean" ? String(value) : "null"),
  };
}

/** @type {(field: Field, options: Choice[]) => Control} */
function selectControl(field, options) {
  const all = field.optional ? [{ key: "", label: "None" }, ...options] : options;
  const element = h("select", null, optionElements(all));
  /** @param {any} value */
  function write(value) {
    const key = String(value ?? "");
    // An unknown name stays, so that its error has something to point at.
    if (![...element.options].some((option) => option.value === key)) element.append(h("option", { value: key }, key));
    element.value = key;
  }
  return { element, read: () => element.value || null, write };
}

/** @type {(options: Choice[]) => Control} */
function checkboxesControl(options) {
  const element = h("div", { class: "editor-choices" });
  /** @type {string[]} In the order in which they were given or ticked, which may matter. */
  let ticked = [];
  /** @param {Choice} option */
  function checkbox({ key, label, help }) {
    const box = h("input", { type: "checkbox", value: key, checked: ticked.includes(key) });
    box.addEventListener("input", () => (ticked = box.checked ? [...ticked, key] : ticked.filter((it) => it !== key)));
    return h("label", { class: "editor-chip", title: help || null }, box, label);
  }
  /** @param {any} value */
  function write(value) {
    ticked = [value ?? []].flat().map(String);
    const unknown = ticked.filter((key) => !options.some((option) => option.key === key));
    const all = [...options, ...unknown.map((key) => ({ key, label: key }))];
    fill(element, all.length > 0 ? all.map(checkbox) : h("span", { class: "editor-help" }, "The library has none."));
  }
  return { element, read: () => [...ticked], write };
}
