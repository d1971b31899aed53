// The sweep's form: one or two settings, each with the values to try.

import { fill, h } from "../../core/dom.js";
import { describe, optionsOf, same } from "../../fields/index.js";
import { MEASURES, chipsControl, findSetting, numberControl, segmentedControl, settingControl } from "../controls.js";
import { secondHeadCount } from "./simple.js";

/** @import { Control, Form, Offer, Request, Setting } from "../types.js" */

const SWEEPABLE = ["int", "decimal", "bool", "choice", "choices", "ref"];
/** A longer list starts with only these ticked. */
const MOST_TICKED = 12;

/** @type {Form} */
export function sweepForm(offer, earlier) {
  const [first, second] = (earlier.axes ?? []).filter((/** @type {Request} */ axis) => findSetting(offer.settings, axis.path));
  const axes = [
    axisControl(offer, "Setting", "axes[0]", first ?? { path: secondHeadCount(offer) }),
    axisControl(offer, "Second setting", "axes[1]", second ?? {}, "None: draw a line"),
  ];
  const measure = segmentedControl("Show", MEASURES, earlier.measure);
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
    const control = chosen && (chosen.usual.length > 0 ? rangeControl(chosen, name, given) : listControl(offer, chosen, name, given));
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

/** @type {(setting: Setting, name: string, given: Request) => Control<Request>} */
function rangeControl({ usual }, name, given) {
  const usualStep = usual.length > 1 ? Number((usual[1] - usual[0]).toPrecision(9)) : 1;
  const from = numberControl("From", `${name}.from`, given.from ?? usual[0]);
  const to = numberControl("To", `${name}.to`, given.to ?? usual.at(-1));
  const step = numberControl("Step", `${name}.step`, given.step ?? usualStep);
  return {
    element: h("div", { class: "lab-line", name: `${name}.values` }, from.element, to.element, step.element),
    value: () => ({ from: from.value(), to: to.value(), step: step.value() }),
  };
}

/** @type {(offer: Offer, setting: Setting, name: string, given: Request) => Control<Request>} */
function listControl({ library }, { field }, name, given) {
  const options = choicesOf(field, library).map((value, place) => ({
    value,
    label: describe(field, value, library),
    checked: given.values?.some((/** @type {unknown} */ it) => same(it, value)) ?? place < MOST_TICKED,
  }));
  const chips = chipsControl("Values", `${name}.values`, options);
  // The server takes no values to mean all of them, so none ticked goes as one, which it refuses with advice.
  return { element: chips.element, value: () => ({ values: chips.value().length > 0 ? chips.value() : [options[0].value] }) };
}

/** @type {(field: Setting["field"], library: Offer["library"]) => unknown[]} */
export function choicesOf(field, library) {
  const keys = optionsOf(field, library).map(({ key }) => key);
  if (field.type === "bool") return [false, true];
  if (field.type === "choices") return [[], ...keys.map((key) => [key])];
  return field.optional ? [null, ...keys] : keys;
}
