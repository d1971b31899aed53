// The controls that the experiments' forms are made of. Each one's name is the path that its problems have.

import { h, uniqueId } from "../core/dom.js";
import { numberOrText, same } from "../fields/values.js";

/** @import { Control, Line, Measurable, Setting } from "./types.js" */

/** @type {[string, string][]} */
export const MEASURES = [
  ["win_rate", "Win rate"],
  ["rounds", "Rounds"],
  ["rolls", "Rolls"],
];

/** @param {Measurable[]} measures */
export function measureOptions(measures) {
  const option = (/** @type {Measurable} */ { key, label }) => h("option", { value: key }, label);
  return [...Map.groupBy(measures, ({ group }) => group)].map(([label, members]) => h("optgroup", { label }, members.map(option)));
}

/**
 * One of the `usual` figures, or of those that the scenario offers.
 * @type {(label: string, usual: [string, string][], measures: Measurable[], chosen?: string, onChange?: () => void) => Control<string>}
 */
export function measureControl(label, usual, measures, chosen, onChange) {
  const options = usual.map(([value, text]) => h("option", { value }, text));
  const select = h("select", { name: "measure", onchange: onChange }, options, measureOptions(measures));
  select.selectedIndex = Math.max(0, [...select.options].findIndex(({ value }) => value === chosen));
  return { element: labelled(label, select), value: () => select.value };
}

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export function labelled(label, control) {
  control.id ||= uniqueId("control");
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control);
}

/**
 * Empty, it gives undefined, which leaves it out of the request.
 * @type {(label: string, name: string, value: unknown, placeholder?: string) => Control<number | string | undefined>}
 */
export function numberControl(label, name, value, placeholder) {
  const input = h("input", { name, value: value ?? "", placeholder, autocomplete: "off" });
  return { element: labelled(label, input), value: () => (input.value.trim() === "" ? undefined : numberOrText(input.value)) };
}

/** @type {(label: string, name: string, checked: boolean) => Control<boolean>} */
export function checkControl(label, name, checked) {
  const input = h("input", { type: "checkbox", name, checked });
  return { element: h("label", { class: "check" }, input, label), value: () => input.checked };
}

/**
 * One of a few, as pairs of a key and a label. The first is the default.
 * @type {(label: string, options: [string, string][], chosen?: string, onChange?: () => void) => Control<string>}
 */
export function segmentedControl(label, options, chosen, onChange) {
  const name = uniqueId("choice");
  const inputs = options.map(([value]) => h("input", { type: "radio", name, value, onchange: onChange }));
  (inputs.find((input) => input.value === chosen) ?? inputs[0]).checked = true;
  const buttons = inputs.map((input, place) => h("label", null, input, options[place][1]));
  const group = h("div", { class: "segmented", role: "radiogroup", "aria-label": label }, buttons);
  return {
    element: h("div", { class: "field" }, h("span", null, label), group),
    value: () => inputs.find((input) => input.checked)?.value ?? options[0][0],
  };
}

/**
 * Any number of some values.
 * @type {(label: string, name: string, options: {value: unknown, label: string, checked: boolean}[]) => Control<unknown[]>}
 */
export function chipsControl(label, name, options) {
  const boxes = options.map(({ checked }) => h("input", { type: "checkbox", name, checked }));
  const chips = boxes.map((box, place) => h("label", { class: "editor-chip" }, box, options[place].label));
  const clear = () => boxes.forEach((box) => (box.checked = false));
  const head = h("span", { class: "row spread" }, label, h("button", { type: "button", class: "button quiet small", onclick: clear }, "Untick all"));
  return {
    element: h("div", { class: "field", role: "group", "aria-label": label }, head, h("div", { class: "editor-choices lab-chips" }, chips)),
    value: () => options.filter((_, place) => boxes[place].checked).map((option) => option.value),
  };
}

/**
 * The options of a `chipsControl`. The `given` values come first and are ticked, also those that are no choice today.
 * A script may have spelled them otherwise.
 * @type {(choices: unknown[], given: unknown[], labelOf: (value: any) => string) => Parameters<typeof chipsControl>[2]}
 */
export function chipOptions(choices, given, labelOf) {
  const isNamed = (/** @type {unknown} */ choice, /** @type {unknown} */ value) =>
    typeof value === "string" && [String(choice), labelOf(choice)].some((name) => name.toLowerCase() === value.toLowerCase());
  const ticked = given.map((value) => choices.filter((choice) => same(choice, value) || isNamed(choice, value)).concat([value])[0]);
  const all = [...ticked, ...choices.filter((choice) => !ticked.includes(choice))];
  return all.map((value, place) => ({ value, label: labelOf(value), checked: place < ticked.length }));
}

/**
 * One of the scenario's fighters.
 * @param {string} label
 * @param {string} name
 * @param {Line[]} lines
 * @param {{side: number, index: number} | null | undefined} chosen
 * @param {() => void} [onChange]
 * @returns {Control<Line>}
 */
export function fighterControl(label, name, lines, chosen, onChange) {
  const options = lines.map((line) => h("option", null, `${line.label} (side ${line.side + 1})`));
  const select = h("select", { name, onchange: onChange }, options);
  select.selectedIndex = Math.max(0, lines.findIndex((line) => line.side === chosen?.side && line.index === chosen.index));
  return { element: labelled(label, select), value: () => lines[select.selectedIndex] };
}

/** @param {Line} line */
export function placeOf({ side, index }) {
  return { side, index };
}

/**
 * One of the scenario's settings, listed by what they belong to. With a `blank` label it may be none.
 * @param {string} label
 * @param {Setting[]} settings
 * @param {{name: string, chosen?: string, blank?: string, onChange?: () => void}} options
 * @returns {Control<Setting | undefined>}
 */
export function settingControl(label, settings, { name, chosen, blank, onChange }) {
  /** @param {Setting} setting */
  const option = ({ path, subject, field }) =>
    h("option", { value: path }, field.key === "enabled" ? subject : `${subject}: ${field.label}`);
  const groups = [...Map.groupBy(settings, headingOf)].map(([heading, members]) => h("optgroup", { label: heading }, members.map(option)));
  const select = h("select", { name, onchange: onChange }, blank !== undefined && h("option", { value: "" }, blank), groups);
  select.value = findSetting(settings, chosen)?.path ?? select.options[0].value;
  return { element: labelled(label, select), value: () => findSetting(settings, select.value) };
}

/**
 * The path of a rule stands for its switch, and `sides.0` for `sides[0]`.
 * @type {(settings: Setting[], path: string | undefined) => Setting | undefined}
 */
export function findSetting(settings, path) {
  const wanted = path?.replace(/\.(\d+)(?=\.|$)/g, "[$1]");
  return settings.find((setting) => [path, wanted, `${path}.enabled`].includes(setting.path));
}

/** @param {Setting} setting */
function headingOf({ path, subject }) {
  /** @type {Record<string, string>} */
  const sections = { rules: "Rules", house_rules: "House rules", library: "Gear", modes: "Mode" };
  return sections[path.split(".")[0]] ?? subject.split(", ")[0];
}
