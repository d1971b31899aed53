// The forms that are a few controls each.

import { fill, find, h } from "../../core/dom.js";
import { MEASURES, checkControl, fighterControl, measureControl, numberControl, placeOf, segmentedControl, settingControl } from "../controls.js";

/** @import { Control, Form, Offer, Request } from "../types.js" */

/** @type {[string, string][]} */
const GOALS = [
  ["even", "An even fight"],
  ["win_rate", "A win rate"],
  ["rounds", "A length"],
  ["measure", "Other"],
];

/** @type {Form} */
export function impactForm(_, earlier) {
  const rankBy = segmentedControl("Rank by", MEASURES, earlier.rank_by);
  const allSaved = checkControl("Also in every saved scenario", "all_saved", earlier.all_saved ?? false);
  return {
    element: h("div", { class: "stack" }, rankBy.element, allSaved.element),
    value: () => ({ rank_by: rankBy.value(), all_saved: allSaved.value() }),
  };
}

/** @type {Form} */
export function weightsForm(offer, earlier) {
  const fighter = fighterControl("Fighter", "fighter", offer.fighters, earlier.fighter);
  const step = numberControl("Add to each stat", "step", earlier.step, "1, or 10 for a percentage");
  const allEras = checkControl("Also gear from other eras", "all_eras", earlier.all_eras ?? false);
  return {
    element: h("div", { class: "stack" }, fighter.element, step.element, allEras.element),
    value: () => ({ fighter: placeOf(fighter.value()), step: step.value(), all_eras: allEras.value() }),
  };
}

/** @type {Form} */
export function balanceForm(offer, earlier) {
  const numbers = offer.settings.filter(({ field }) => field.type === "int");
  const setting = settingControl("Search", numbers, { name: "path", chosen: earlier.path ?? secondHeadCount(offer) });
  const from = numberControl("From", "from", earlier.from, "lowest");
  const to = numberControl("To", "to", earlier.to, "highest");
  const winRate = numberControl("The first side wins, in %", "win_rate", Number((100 * (earlier.win_rate ?? 0.75)).toPrecision(12)));
  const rounds = numberControl("Rounds on average", "rounds", earlier.rounds ?? 5);
  const other = otherGoal(offer, earlier);
  const target = h("div");
  const showTarget = () => {
    fill(target, { win_rate: winRate, rounds, measure: other }[goal.value()]?.element);
    target.hidden = !target.hasChildNodes();
  };
  const goal = segmentedControl("Aim at", GOALS, GOALS.find(([key]) => earlier[key])?.[0], showTarget);
  showTarget();
  const wanted = () => {
    const percent = winRate.value() ?? "";
    const share = typeof percent === "number" ? percent / 100 : percent;
    return { win_rate: { win_rate: share }, rounds: { rounds: rounds.value() ?? "" }, measure: other.value() }[goal.value()];
  };
  return {
    element: h("div", { class: "stack" }, setting.element, h("div", { class: "lab-line" }, from.element, to.element), goal.element, target),
    value: () => ({ path: setting.value()?.path, from: from.value(), to: to.value(), ...wanted() }),
  };
}

/**
 * A party's risk or one of the game's metrics, and what it should come to. A rate is typed as a percentage.
 * @type {(offer: Offer, earlier: Request) => Control<Request>}
 */
function otherGoal({ measures }, earlier) {
  const scaleOf = (/** @type {string} */ key) => (measures.find((it) => it.key === key)?.unit === "rate" ? 100 : 1);
  const wanted = numberControl("Should come to", "value", earlier.measure ? Number((earlier.value * scaleOf(earlier.measure)).toPrecision(12)) : 25);
  const showUnit = () => fill(find("label", HTMLElement, wanted.element), scaleOf(measure.value()) === 1 ? "Should come to" : "Should come to, in %");
  const measure = measureControl("Figure", [], measures, earlier.measure, showUnit);
  showUnit();
  return {
    element: h("div", { class: "stack tight" }, measure.element, wanted.element),
    value() {
      const typed = wanted.value() ?? "";
      return { measure: measure.value(), value: typeof typed === "number" ? typed / scaleOf(measure.value()) : typed };
    },
  };
}

/** @type {Form} */
export function oddsForm(offer, earlier) {
  const foes = h("div");
  const offerFoes = (index = 0) => {
    const side = 1 - attacker.value().side;
    const control = fighterControl("Defender", "defender", offer.fighters.filter((line) => line.side === side), { side, index });
    fill(foes, control.element);
    return control;
  };
  const attacker = fighterControl("Attacker", "attacker", offer.fighters, earlier.attacker, () => (defender = offerFoes()));
  let defender = offerFoes(earlier.defender);
  return {
    element: h("div", { class: "stack" }, attacker.element, foes),
    value: () => ({ attacker: placeOf(attacker.value()), defender: defender.value().index }),
  };
}

/** @param {Offer} offer */
export function secondHeadCount(offer) {
  return `${offer.fighters.find((line) => line.side === 1)?.path}.count`;
}
