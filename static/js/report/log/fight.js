// One fight: how it ended, a board that steps through it, and its story.

import { fill, h } from "../../core/dom.js";
import { ENDING_TONES } from "../figure.js";
import { roster } from "./roster.js";
import { story } from "./story.js";
import { strip } from "./strip.js";

/** @import {FighterState, FightLog, Opening, Round} from "../types.js" */

/**
 * A round, with every fighter's state before and after it, and in a day the encounter that it is of.
 * @typedef {{round: Round, before: FighterState[], after: FighterState[], encounter?: Opening}} Step
 */

/**
 * @param {FightLog} log
 * @param {() => void} [replayWhole] Offered if the log leaves lines out.
 */
export function fightView(log, replayWhole) {
  const steps = stepsOf(log);
  const board = h("div", { class: "stack" });
  const prose = h("div", { class: "log-story", role: "group", "aria-label": "What happened", tabindex: 0 });
  const options = log.fighters.map(({ name }, index) => h("option", { value: index }, name));
  const follow = h("select", { onchange: () => draw() }, h("option", { value: "" }, "Everyone"), options);
  const control = stepper(log, steps, () => draw());

  function draw() {
    const step = steps[control.position() - 1];
    const [before, after] = step ? [step.before, step.after] : [log.start, log.start];
    const encounter = step?.encounter ?? log.rounds[0]?.opens;
    /** @type {FightLog} */
    const field = encounter ? { ...log, sides: [log.sides[0], encounter.foes], edges: encounter.edges } : log;
    const present = after.filter(({ fighter }) => [undefined, encounter?.encounter].includes(log.fighters[fighter].encounter));
    fill(board, field.edges && strip(field, present), roster(field, present, before));
    fill(prose, story(log, step ? [step] : steps, follow.value === "" ? null : Number(follow.value)));
    prose.scrollTop = 0;
  }

  draw();
  const followLabel = log.fighters.length > 2 && h("label", { class: "row muted no-print" }, "Follow", follow);
  const verdict = h(
    "div",
    { class: `log-verdict ${ENDING_TONES[log.ending]}` },
    h("h3", null, log.verdict),
    h("p", { class: "hint" }, `${log.rounds[0]?.opens ? "Day" : "Fight"} ${log.trial} · ${counted(log.rolls.all ?? 0, "roll")}`),
  );
  return [
    h("div", { class: "row spread" }, verdict, followLabel),
    log.lines_left_out > 0 && cutNotice(log.lines_left_out, replayWhole),
    h("div", { class: log.edges ? "log-fight moving" : "log-fight" }, h("div", { class: "log-board stack" }, control.element, board), prose),
  ];
}

/**
 * The rounds that the log knows something of.
 * @param {FightLog} log
 * @returns {Step[]}
 */
function stepsOf(log) {
  let [after, encounter] = [log.start, log.rounds[0]?.opens];
  const all = log.rounds.map((round) => {
    const before = round.opens ? changed(after, round.opens.states) : after;
    [after, encounter] = [changed(before, round.changes), round.opens ?? encounter];
    return { round, before, after, encounter };
  });
  return all.filter(({ round }) => log.lines_left_out === 0 || round.lines.length + round.changes.length > 0);
}

/** @type {(states: FighterState[], changes: FighterState[]) => FighterState[]} */
function changed(states, changes) {
  const after = changes.length > 0 ? [...states] : states;
  for (const state of changes) after[state.fighter] = state;
  return after;
}

/**
 * Position 0 is the start, and position n follows the nth step.
 * @param {FightLog} log
 * @param {Step[]} steps
 * @param {() => void} onStep
 */
function stepper(log, steps, onStep) {
  const slider = h("input", { type: "range", min: 0, max: steps.length, value: 0, "aria-label": "Round" });
  const label = h("span", { class: "log-step-label", "aria-live": "polite" });
  /** @type {(name: string, text: string, by: number) => HTMLButtonElement} */
  const arrow = (name, text, by) =>
    h("button", { type: "button", class: "button icon", "aria-label": name, onclick: () => go(slider.valueAsNumber + by) }, text);
  const [back, forward] = [arrow("Previous round", "‹", -1), arrow("Next round", "›", 1)];
  const whole = h("button", { type: "button", class: "button quiet small" }, log.rounds[0]?.opens ? "Whole day" : "Whole fight");

  function describe() {
    const position = slider.valueAsNumber;
    const { round, encounter } = steps[position - 1] ?? {};
    const of = encounter ? `encounter ${encounter.encounter + 1}` : log.rounds.length;
    // The round in which a log is cut has no states of its own.
    const isCut = log.lines_left_out > 0 && round?.changes.length === 0 && !steps[position]?.round.lines.length;
    label.textContent = round ? `${isCut ? "Before" : "After"} round ${round.number} of ${of}` : "At the start";
    slider.ariaValueText = label.textContent;
    back.ariaDisabled = String(position === 0);
    forward.ariaDisabled = String(position === steps.length);
    whole.hidden = position === 0;
  }

  /** @param {number} position */
  function go(position) {
    slider.valueAsNumber = position;
    describe();
    onStep();
  }

  slider.addEventListener("input", () => go(slider.valueAsNumber));
  whole.addEventListener("click", () => {
    go(0);
    slider.focus();
  });
  describe();
  const element = h("div", { class: "log-stepper no-print" }, h("div", { class: "row spread" }, label, whole), back, slider, forward);
  return { element, position: () => slider.valueAsNumber };
}

/** @type {(lines: number, replayWhole?: () => void) => HTMLElement} */
function cutNotice(lines, replayWhole) {
  const replay = replayWhole && h("button", { type: "button", class: "button small", onclick: replayWhole }, "Replay the fight");
  const text = `This log is too long to keep whole, and leaves out its last ${counted(lines, "line")}.`;
  return h("div", { class: "notice info row spread" }, text, replay);
}

/** @type {(count: number, noun: string) => string} */
function counted(count, noun) {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}
