// How the fighters stand at one moment of a fight.

import { h } from "../../core/dom.js";
import { SIDE_TONES } from "../figure.js";
import { tracks } from "../tracks.js";

/** @import {FighterState, FightLog} from "../types.js" */

/** A larger side is drawn as a dot for each fighter. */
const MOST_LISTED = 6;
const BADGES = { out: "danger", fled: "warning", waiting: "" };

/** @type {(log: FightLog, now: FighterState[], before: FighterState[]) => HTMLElement} */
export function roster(log, now, before) {
  const sides = log.sides.map((name, side) => {
    const states = now.filter(({ fighter }) => log.fighters[fighter].side === side);
    const isAlone = states.length === 1 && log.fighters[states[0].fighter].name === name;
    const heading = h("p", { class: "row spread" }, h("b", { class: SIDE_TONES[side] }, name), h("span", { class: "hint" }, tally(states)));
    const members =
      states.length > MOST_LISTED
        ? h("div", { class: `log-crowd ${SIDE_TONES[side]}`, "aria-hidden": true }, states.map((state) => dot(log, state)))
        : states.map((state) => fighterState(log, state, before[state.fighter]));
    return h("div", { class: "log-side" }, !isAlone && heading, members);
  });
  return h("div", { class: "log-roster" }, sides);
}

/** @type {(log: FightLog, state: FighterState, before?: FighterState) => HTMLElement} */
export function fighterState(log, state, before) {
  const { name, side } = log.fighters[state.fighter];
  const facts = [...(state.position === null ? [] : [`position ${state.position}`]), ...state.notes];
  return h(
    "div",
    { class: "log-state" },
    h("b", { class: SIDE_TONES[side] }, name),
    state.status !== "standing" && h("span", { class: `badge ${BADGES[state.status]}` }, inWords(state.status)),
    tracks(state.tracks, before?.tracks),
    facts.length > 0 && h("span", { class: "hint" }, facts.join(" · ")),
  );
}

/** @param {FighterState[]} states */
function tally(states) {
  const counts = ["standing", "out", "fled", "waiting"].map((status) => ({ status, count: states.filter((it) => it.status === status).length }));
  const shown = counts.filter(({ status, count }) => count > 0 || status === "standing");
  return shown.map(({ status, count }) => `${count} ${inWords(status)}`).join(" · ");
}

/** @type {(log: FightLog, state: FighterState) => HTMLElement} */
function dot(log, { fighter, status, tracks: marks }) {
  const condition = status === "standing" && marks.some((track) => track.marked > 0) ? "hurt" : status;
  return h("i", { class: condition, title: `${log.fighters[fighter].name}: ${inWords(condition)}` });
}

/** @param {string} status */
function inWords(status) {
  return status === "waiting" ? "yet to arrive" : status;
}
