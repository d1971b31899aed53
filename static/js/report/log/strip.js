// Who stands where: the ground as a row of positions, with the first side above the line and the second below it.

import { h } from "../../core/dom.js";
import { SIDE_TONES } from "../figure.js";

/** @import {FighterState, FightLog} from "../types.js" */

/** More fighters of one side in one position are drawn as their number. */
const MOST_TOKENS = 3;
/** Longer ground is cut down to the part that the fight uses. */
const MOST_POSITIONS = 24;

/** @type {(log: FightLog, states: FighterState[]) => HTMLElement} */
export function strip(log, states) {
  const byPosition = Map.groupBy(states.filter((state) => state.status === "standing"), (state) => state.position);
  const columns = positionsOf(log).map((position) => {
    const here = (byPosition.get(position) ?? []).map(({ fighter }) => log.fighters[fighter]);
    const [above, below] = [0, 1].map((side) => tokens(here.filter((it) => it.side === side).map((it) => it.name), side));
    const edgeOf = log.edges?.indexOf(position) ?? -1;
    const mark = h(
      "span",
      { class: `strip-mark ${SIDE_TONES[edgeOf] ?? ""}`, title: edgeOf >= 0 && `The edge of ${log.sides[edgeOf]}` },
      String(position).replace("-", "−"),
    );
    return h("div", { class: "strip-position", "data-position": position }, above, mark, below);
  });
  return h("div", { class: "log-strip", role: "group", "aria-label": "Who stands where", tabindex: 0 }, columns);
}

/**
 * The same for every round, so that the ground stays still while the fighters move.
 * @param {FightLog} log
 */
function positionsOf({ edges, start, rounds }) {
  const used = new Set([...start, ...rounds.flatMap((round) => round.changes)].flatMap((state) => state.position ?? []));
  const whole = [...used, ...(edges ?? [])];
  const shown = used.size > 0 && Math.max(...whole) - Math.min(...whole) >= MOST_POSITIONS ? [...used] : whole;
  const first = Math.min(...shown);
  return Array.from({ length: Math.max(...shown) - first + 1 }, (_, index) => first + index);
}

/** @type {(names: string[], side: number) => HTMLElement} */
function tokens(names, side) {
  /** @type {(text: string, label: string) => HTMLElement} */
  const token = (text, label) => h("span", { class: "strip-token", role: "img", "aria-label": label, title: label }, text);
  const drawn = names.length > MOST_TOKENS ? token(`×${names.length}`, names.join(", ")) : names.map((name) => token(initials(name), name));
  return h("div", { class: `strip-tokens ${SIDE_TONES[side]}` }, drawn);
}

/**
 * "Bandit 12" as "B12", and "Kaveh" as "Ka".
 * @param {string} name
 */
function initials(name) {
  const [first = "", second = ""] = name;
  return first + (/ (\d{1,3})$/.exec(name)?.[1] ?? second);
}
