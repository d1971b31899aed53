// A fight as prose, round by round, with each die and each modifier.

import { h } from "../../core/dom.js";
import { same } from "../../fields/values.js";
import { SIDE_TONES } from "../figure.js";
import { fighterState } from "./roster.js";

/** @import {FighterState, FightLog, Line, Roll} from "../types.js" */
/** @import {Step} from "./fight.js" */

/** A battle has thousands of lines, so they are drawn this many at a time. */
const PAGE = 250;

/**
 * @param {FightLog} log
 * @param {Step[]} steps
 * @param {number | null} followed The one fighter to tell of, if not all.
 */
export function story(log, steps, followed) {
  const parts = partsOf(log, steps, followed);
  const more = h("button", { type: "button", class: "button log-more" }, "Read on");
  const element = h("div", null, more);
  let next = parts.next();

  function readOn() {
    for (let count = 0; count < PAGE && !next.done; count += 1, next = parts.next()) more.before(next.value);
    more.hidden = Boolean(next.done);
  }

  more.addEventListener("click", readOn);
  readOn();
  return element.childElementCount > 1 ? element : h("p", { class: "muted" }, "Nothing happens here.");
}

/**
 * @param {FightLog} log
 * @param {Step[]} steps
 * @param {number | null} followed
 * @returns {Generator<HTMLElement, void>}
 */
function* partsOf(log, steps, followed) {
  for (const { round, before } of steps) {
    const lines = followed === null ? round.lines : linesAbout(round.lines, followed);
    const isFollowed = (/** @type {FighterState} */ state) => followed === null || state.fighter === followed;
    const changes = round.changes.filter((state) => isFollowed(state) && !(round.opens && same(state, before[state.fighter])));
    if (round.opens?.states.some(isFollowed)) yield h("h4", { class: "log-encounter" }, round.opens.title);
    if (followed !== null && lines.length + changes.length === 0) continue;
    yield h("h4", null, `Round ${round.number}`);
    for (const line of lines) yield lineView(log, line);
    for (const state of changes) yield fighterState(log, state, before[state.fighter]);
  }
}

/**
 * The lines in which the fighter has a part, with what caused them and what follows from them.
 * @type {(lines: Line[], fighter: number) => Line[]}
 */
function linesAbout(lines, fighter) {
  /** @type {Set<Line>} */
  const kept = new Set();
  /** @type {{line: Line, isAbout: boolean}[]} */
  const chain = [];
  for (const line of lines) {
    chain.splice(line.depth);
    // A line that names no other fighter belongs to the story of its cause.
    const isAbout = line.fighter === fighter || (line.others?.includes(fighter) ?? chain.at(-1)?.isAbout ?? false);
    chain.push({ line, isAbout });
    if (isAbout) chain.forEach((it) => kept.add(it.line));
  }
  return [...kept];
}

/** @type {(log: Pick<FightLog, "fighters">, line: Line) => HTMLElement} */
export function lineView(log, { fighter, text, tone, depth, roll }) {
  const { name, side } = log.fighters[fighter ?? -1] ?? {};
  const at = name ? text.indexOf(name) : -1;
  const named = at < 0 ? text : [text.slice(0, at), h("b", { class: SIDE_TONES[side] }, name), text.slice(at + name.length)];
  const element = h("div", { class: `log-line ${tone}${depth > 0 ? " follows" : ""}` }, h("p", null, named), roll && rollView(roll));
  element.style.setProperty("--depth", String(depth));
  return element;
}

/** @param {Roll} roll */
function rollView({ dice, modifiers, total, against, target = [], notes }) {
  /** @param {number} number */
  const digits = (number) => String(number).replace("-", "−");
  /** @type {(part: Roll["modifiers"][number], isBase: boolean) => HTMLElement} */
  const chip = ({ name, value }, isBase) =>
    h("span", { class: "modifier" }, h("b", null, `${value < 0 || isBase ? "" : "+"}${digits(value)}`), ` ${name}`);
  return h(
    "p",
    { class: "log-roll" },
    h("span", { class: "dice" }, dice.map(die)),
    modifiers.map((part) => chip(part, false)),
    h("span", null, "= ", h("b", { class: "total" }, digits(total)), against && ` ${against}`),
    target.map((part, index) => chip(part, index === 0)),
    notes.map((note) => h("i", null, note)),
  );
}

/** @param {Roll["dice"][number]} it */
function die({ sides, face, dropped }) {
  const label = `d${sides}: ${face}${dropped ? ", dropped" : ""}`;
  const pips = sides === 6 && face;
  // The tens die of a percentile roll reads 00 to 90.
  const shown = sides === 100 ? String(face).padStart(2, "0") : face;
  return h("span", { class: dropped ? "die dropped" : "die", "data-pips": pips, role: "img", "aria-label": label, title: label }, shown);
}
