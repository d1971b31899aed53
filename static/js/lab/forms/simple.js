// The forms that are a few controls each.

import { fill, h } from "../../core/dom.js";
import { MEASURES, checkControl, fighterControl, numberControl, placeOf, segmentedControl, settingControl } from "../controls.js";

/** @import { Form, Offer } from "../types.js" */

/** @type {[string, string][]} */
const GOALS = [
  ["even", "An even fight"],
  ["win_rate", "A win rate"],
  ["rounds", "A length"],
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
  const target = h("div");
  const showTarget = () => {
    fill(target, { win_rate: winRate, rounds }[goal.value()]?.element);
    target.hidden = !target.hasChildNodes();
  };
  const goal = segmentedControl("Aim at", GOALS, GOALS.find(([key]) => earlier[key])?.[0], showTarget);
  showTarget();
  const wanted = () => {
    const percent = winRate.value() ?? "";
    const share = typeof percent === "number" ? percent / 100 : percent;
    return { win_rate: { win_rate: share }, rounds: { rounds: rounds.value() ?? "" } }[goal.value()];
  };
  return {
    element: h("div", { class: "stack" }, setting.element, h("div", { class: "lab-line" }, from.element, to.element), goal.element, target),
    value: () => ({ path: setting.value()?.path, from: from.value(), to: to.value(), ...wanted() }),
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
