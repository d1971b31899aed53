// The sweep's form: one or two settings, each with the values to try.

import { fill, h } from "../../core/dom.js";
import { controlFor } from "../../fields/controls.js";
import { describe, optionsOf } from "../../fields/index.js";
import { MEASURES, chipOptions, chipsControl, findSetting, labelled, measureControl, numberControl, segmentedControl, settingControl } from "../controls.js";
import { secondHeadCount } from "./simple.js";

/** @import { Control, Form, Offer, Request, Setting } from "../types.js" */

export const SWEEPABLE = ["int", "decimal", "bool", "choice", "choices", "ref", "refs"];
/** A longer list starts with only these ticked. */
const MOST_TICKED = 12;

/** @type {Form} */
export function sweepForm(offer, earlier) {
  const [first, second] = (earlier.axes ?? []).filter((/** @type {Request} */ axis) => findSetting(offer.settings, axis.path));
  const axes = [
    axisControl(offer, "Setting", "axes[0]", first ?? { path: secondHeadCount(offer) }),
    axisControl(offer, "Second setting", "axes[1]", second ?? {}, "None: draw a line"),
  ];
  const measure = measureControl("Show", MEASURES, offer.measures, earlier.measure);
  return {
    element: h("div", { class: "stack" }, axes.map((axis) => axis.element), measure.element),
    value: () => ({ axes: axes.flatMap((axis) => axis.value() ?? []), measure: measure.value() }),
  };
}

/** @type {(offer: Offer, label: string, name: string, earlier: Request, blank?: string) => Control<Request | undefined>} */
function axisControl(offer, label, name, earlier, blank) {
  const holder = h("div");
  /** @param {Request} given */
  const offerValues = (given) => {
    const chosen = setting.value();
    const control = chosen && valuesControl(offer, chosen, name, given);
    fill(holder, control?.element);
    holder.hidden = !control;
    return control;
  };
  const sweepable = offer.settings.filter(({ field }) => SWEEPABLE.includes(field.type));
  const onChange = () => (values = offerValues({}));
  const setting = settingControl(label, sweepable, { name: `${name}.path`, chosen: earlier.path, blank, onChange });
  let values = offerValues(earlier);
  return {
    element: h("div", { class: "card stack tight" }, setting.element, holder),
    value: () => values && { path: setting.value()?.path, ...values.value() },
  };
}

/** @type {(offer: Offer, setting: Setting, name: string, given: Request) => Control<Request>} */
export function valuesControl(offer, setting, name, given) {
  return setting.usual.length > 0 ? numbersControl(setting, name, given) : listControl(offer, setting, name, given);
}

/** @type {(setting: Setting, name: string, given: Request) => Control<Request>} */
function numbersControl(setting, name, given) {
  const list = controlFor({ key: "values", label: "Values", type: "ints", default: [] });
  list.write(given.values ?? setting.usual);
  Object.assign(list.element, { name: `${name}.values`, placeholder: "Such as 2, 20, 40" });
  /** @type {Record<string, Control<Request>>} */
  const ways = {
    range: rangeControl(setting, name, given),
    list: { element: labelled("Values", list.element), value: () => ({ values: atLeastOne(list.read(), setting.usual[0]) }) },
  };
  const holder = h("div");
  const show = () => fill(holder, ways[way.value()].element);
  const way = segmentedControl("Try", [["range", "A range"], ["list", "A list"]], given.values?.length > 0 ? "list" : "range", show);
  show();
  return { element: h("div", { class: "stack tight" }, way.element, holder), value: () => ways[way.value()].value() };
}

/** @type {(setting: Setting, name: string, given: Request) => Control<Request>} */
function rangeControl({ usual }, name, given) {
  const usualStep = usual.length > 1 ? Number((usual[1] - usual[0]).toPrecision(9)) : 1;
  const from = numberControl("From", `${name}.from`, given.from ?? usual[0]);
  const to = numberControl("To", `${name}.to`, given.to ?? usual.at(-1));
  const step = numberControl("Step", `${name}.step`, given.step ?? (given.from === undefined ? usualStep : 1));
  return {
    element: h("div", { class: "lab-line", name: `${name}.values` }, from.element, to.element, step.element),
    value: () => ({ from: from.value(), to: to.value(), step: step.value() }),
  };
}

/** @type {(offer: Offer, setting: Setting, name: string, given: Request) => Control<Request>} */
function listControl({ library }, { field }, name, given) {
  const choices = choicesOf(field, library);
  const ticked = given.values ?? (given.path ? choices : choices.slice(0, MOST_TICKED));
  const chips = chipsControl("Values", `${name}.values`, chipOptions(choices, ticked, labelsOf(field, library)));
  return { element: chips.element, value: () => ({ values: atLeastOne(chips.value(), choices[0]) }) };
}

/**
 * The server takes no values to mean the usual ones, so none goes as one, which it refuses with advice.
 * @type {(values: unknown[], standIn: unknown) => unknown[]}
 */
export function atLeastOne(values, standIn) {
  return values.length > 0 ? values : [standIn];
}

/** @type {(field: Setting["field"], library: Offer["library"]) => unknown[]} */
export function choicesOf(field, library) {
  const keys = optionsOf(field, library).map(({ key }) => key);
  if (field.type === "bool") return [false, true];
  if (["choices", "refs"].includes(field.type)) return [[], ...keys.map((key) => [key])];
  return field.optional ? [null, ...keys] : keys;
}

/** @type {(field: Setting["field"], library: Offer["library"]) => (value: unknown) => string} */
export function labelsOf(field, library) {
  const labels = new Map(optionsOf(field, library).map(({ key, label }) => [key, label]));
  return (value) => (typeof value === "string" && labels.get(value)) || describe(field, value, library);
}
