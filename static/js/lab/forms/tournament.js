// The tournament's form: one fighter with each choice of gear, tactic, ability or split of actions, or fighters from the library.

import { fill, h } from "../../core/dom.js";
import { entryOptions } from "../../fields/index.js";
import { chipOptions, chipsControl, fighterControl, labelled, placeOf, segmentedControl } from "../controls.js";
import { atLeastOne, choicesOf, labelsOf } from "./sweep.js";

/** @import { Control, Form, Offer, Request } from "../types.js" */

const FIRST_TICKED = 4;
const LISTED = ["ref", "refs", "choice", "choices"];

/** @type {Form} */
export function tournamentForm(offer, earlier) {
  /** @type {Record<string, Control<Request>>} */
  const ways = { choices: choicesControl(offer, earlier), fighters: fightersControl(offer, earlier) };
  const holder = h("div");
  const show = () => fill(holder, ways[way.value()].element);
  const chosen = earlier.fighters?.length > 0 ? "fighters" : "choices";
  const way = segmentedControl("Entrants", [["choices", "One fighter's choices"], ["fighters", "Fighters"]], chosen, show);
  show();
  return { element: h("div", { class: "stack" }, way.element, holder), value: () => ways[way.value()].value() };
}

/** @type {(offer: Offer, earlier: Request) => Control<Request>} */
function fightersControl({ library }, earlier) {
  const labels = new Map(entryOptions(library.fighters).map(({ key, label }) => [key, label]));
  const keys = [...labels.keys()];
  /** @type {(entrant: any) => string} */
  const nameOf = (entrant) => (typeof entrant === "string" ? (labels.get(entrant) ?? entrant) : entrant.name || nameOf(entrant.base ?? "Fighter"));
  const ticked = earlier.fighters?.length > 0 ? earlier.fighters : keys.slice(0, FIRST_TICKED);
  const chips = chipsControl("Who takes part", "fighters", chipOptions(keys, ticked, nameOf));
  return { element: chips.element, value: () => ({ fighters: atLeastOne(chips.value(), keys[0]) }) };
}

/** @type {(offer: Offer, earlier: Request) => Control<Request>} */
function choicesControl({ fighters, settings, splits, library }, earlier) {
  const fighter = fighterControl("Fighter", "fighter", fighters, earlier.fighter);
  const isListed = (/** @type {Offer["settings"][0]} */ { path, field }) =>
    [fighters[0].path, "sides[0]"].some((owner) => path === `${owner}.${field.key}`) && LISTED.includes(field.type);
  // A fighter's own field comes before its side's of the same key.
  const fields = settings.filter(isListed).map(({ field }) => field).filter((field, place, all) => all.findIndex(({ key }) => key === field.key) === place);
  const holder = h("div");
  /** @type {(ticked: unknown[]) => Control<unknown[]>} */
  const offerValues = (ticked) => {
    const field = fields.find(({ key }) => key === vary.value);
    if (!field) {
      fill(holder, h("p", { class: "hint" }, "Every way to share out what the scenario's mode gives takes part."));
      return { element: holder, value: () => ticked };
    }
    const options = chipOptions(choicesOf(field, library), ticked, labelsOf(field, library));
    const chips = chipsControl("Only these", "values", options);
    fill(holder, chips.element, h("p", { class: "hint" }, "With none ticked, all from the eras of this fight take part."));
    return chips;
  };
  const named = [...fields.map(({ key, label }) => [key, label]), ...Object.entries(splits).map(([key, label]) => [key, `Split of ${label.toLowerCase()}`])];
  const options = named.map(([key, label]) => h("option", { value: key, selected: key === earlier.vary }, label));
  const vary = h("select", { name: "vary", onchange: () => (values = offerValues([])) }, options);
  let values = offerValues(earlier.values ?? []);
  return {
    element: h("div", { class: "stack" }, h("div", { class: "lab-line" }, fighter.element, labelled("With each", vary)), holder),
    value: () => ({ fighter: placeOf(fighter.value()), vary: vary.value, values: values.value() }),
  };
}
