// The settings that a search may change, with their costs and a budget.

import { fill, h } from "../../core/dom.js";
import { checkControl, numberControl, settingControl } from "../controls.js";
import { rowsControl } from "./rows.js";
import { SWEEPABLE, valuesControl } from "./sweep.js";

/** @import { Control, Offer, Request } from "../types.js" */

/** @type {(offer: Offer, earlier: Request, withNone?: string) => Control<Request>} */
export function knobsControl(offer, earlier, withNone) {
  const rows = rowsControl("knobs", "knob", earlier.knobs ?? [], (knob) => knobControl(offer, knob));
  const budget = numberControl("Budget", "budget", earlier.budget, "none");
  const spendAll = checkControl("Spend all of it", "spend_all", earlier.spend_all ?? false);
  const knobs = h("div", { class: "field", role: "group", "aria-label": "Knobs" }, h("span", null, "Knobs"), rows.element, withNone && h("p", { class: "hint" }, withNone));
  return {
    element: h("div", { class: "stack" }, knobs, h("div", { class: "lab-line lab-budget" }, budget.element, spendAll.element)),
    value: () => ({ knobs: rows.value(), budget: budget.value(), spend_all: spendAll.value() }),
  };
}

/** @type {(offer: Offer, earlier: Request) => Control<Request>} */
function knobControl(offer, earlier) {
  const holder = h("div", { class: "stack tight" });
  /** @type {(given: Request) => Control<Request> | undefined} */
  const offerValues = (given) => {
    const chosen = setting.value();
    if (!chosen) return undefined;
    const values = valuesControl(offer, chosen, "knob", given);
    const isNumber = chosen.usual.length > 0;
    const label = isNumber ? "Cost of each step up" : "Costs, in the order of the ticked";
    const cost = numberControl(label, isNumber ? "knob.cost" : "knob.costs", given.costs?.join(", ") ?? given.cost, isNumber ? "1, under a budget" : "such as 0, 2, 3");
    const priced = () => {
      const parts = String(cost.value() ?? "").split(/[ ,]+/).filter(Boolean).map((part) => (/^\d+$/.test(part) ? Number(part) : part));
      return parts.length > 1 ? { costs: parts } : { cost: parts[0] };
    };
    fill(holder, values.element, cost.element);
    return { element: holder, value: () => ({ ...values.value(), ...priced() }) };
  };
  const settings = offer.settings.filter(({ field }) => SWEEPABLE.includes(field.type));
  const chosen = earlier.path ?? settings.find(({ is_stat }) => is_stat)?.path;
  const setting = settingControl("Setting", settings, { name: "knob.path", chosen, onChange: () => (values = offerValues({})) });
  let values = offerValues(earlier);
  return { element: h("div", { class: "stack tight" }, setting.element, holder), value: () => ({ path: setting.value()?.path, ...values?.value() }) };
}
