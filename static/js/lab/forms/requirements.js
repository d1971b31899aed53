// What must hold of a search's answer.

import { h } from "../../core/dom.js";
import { labelled, numberControl } from "../controls.js";
import { rowsControl } from "./rows.js";

/** @import { Control, Request } from "../types.js" */

/** The first three are rates, which the form has in percent. */
export const FIGURES = [
  ["win_rate", "The first side wins"],
  ["anyone_falls", "Anyone of the first side falls"],
  ["second_win_rate", "The second side wins"],
  ["rounds", "Rounds"],
  ["rolls", "All rolls"],
  ["total_rolls", "Main rolls"],
];
const RATES = FIGURES.slice(0, 3).map(([key]) => key);
const ENDS = [
  ["about", "About"],
  ["at_least", "Or at least"],
  ["at_most", "At most"],
];

/** @type {(earlier: Request[]) => Control<Request[]>} */
export function requirementsControl(earlier) {
  return rowsControl("require", "requirement", earlier, requirementControl);
}

/** @type {(earlier: Request) => Control<Request>} */
function requirementControl(earlier) {
  const options = FIGURES.map(([value, label]) => h("option", { value }, RATES.includes(value) ? `${label}, in %` : label));
  const figure = h("select", { name: "requirement.figure" }, options);
  figure.value = earlier.figure ?? "anyone_falls";
  /** @type {(value: unknown, factor: number) => unknown} */
  const scaled = (value, factor) => (typeof value === "number" && RATES.includes(figure.value) ? Number((value * factor).toPrecision(12)) : value);
  const ends = ENDS.map(([key, label]) => numberControl(label, `requirement.${key}`, scaled(earlier[key], 100)));
  return {
    element: h("div", { class: "stack tight" }, labelled("Require", figure), h("div", { class: "lab-line" }, ends.map((end) => end.element))),
    value: () => ({ figure: figure.value, ...Object.fromEntries(ENDS.map(([key], place) => [key, scaled(ends[place].value(), 0.01)])) }),
  };
}
