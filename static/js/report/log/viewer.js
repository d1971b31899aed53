// The combat log: choose a fight of a run, and read it.

import { fill, h } from "../../core/dom.js";
import { numberOrText } from "../../fields/values.js";
import { fightView } from "./fight.js";

/** @import {FightLog, Sample} from "../types.js" */

/**
 * @typedef {object} Fights
 * @property {Sample[]} samples
 * @property {number | null} [trials] How many fights the run had.
 * @property {(trial: number) => Promise<FightLog>} [replay] Without it, only samples with logs can be read.
 * @property {number} [engineVersion] The version that made the run, if it may not be today's.
 */

/**
 * @param {Element} element
 * @param {Fights} fights
 */
export function showLogs(element, { samples, trials, replay, engineVersion }) {
  const readable = samples.filter((sample) => sample.log || replay);
  const body = h("div", { class: "stack log-body" });
  const buttons = readable.map((sample) => h("button", { type: "button", onclick: () => open(sample) }, sample.label));
  const number = h("input", { type: "text", inputmode: "numeric", autocomplete: "off", class: "log-number" });
  let latest = 0;

  /** @param {Sample | {trial: number, log?: null}} fight */
  async function open(fight) {
    const ticket = ++latest;
    buttons.forEach((button, index) => (button.ariaPressed = String(readable[index] === fight)));
    number.value = String(fight.trial);
    number.setCustomValidity("");
    body.ariaBusy = "true";
    const content = await read(fight).catch((error) => h("p", { class: "notice danger", role: "alert" }, error.message));
    if (ticket !== latest) return;
    body.ariaBusy = null;
    fill(body, content);
  }

  /** @param {Sample | {trial: number, log?: null}} fight */
  async function read({ trial, log: kept }) {
    const log = kept ?? (await replay?.(trial));
    if (!log) return null;
    const isForeign = engineVersion !== undefined && log.engine_version !== engineVersion;
    const foreign = `Engine version ${engineVersion} made this run, and version ${log.engine_version} replayed this fight. It may differ from the fight that was counted.`;
    const replayWhole = kept && replay ? () => open({ trial }) : undefined;
    return [isForeign && h("p", { class: "notice warning" }, foreign), fightView(log, replayWhole)];
  }

  /** @param {Event} event */
  function openByNumber(event) {
    event.preventDefault();
    const [trial, last] = [numberOrText(number.value), (trials ?? 1) - 1];
    if (typeof trial === "number" && Number.isInteger(trial) && trial >= 0 && trial <= last) return void open({ trial });
    number.setCustomValidity(`Enter a whole number from 0 to ${last.toLocaleString("en")}.`);
    number.reportValidity();
  }

  number.addEventListener("input", () => number.setCustomValidity(""));
  // This may sit inside another page's form, so it is not one itself.
  number.addEventListener("keydown", (event) => event.key === "Enter" && openByNumber(event));
  const byNumber = h(
    "div",
    { class: "row" },
    h("label", { class: "row muted" }, "Fight number", number),
    h("button", { type: "button", class: "button", onclick: openByNumber }, "Show"),
  );
  const choices = h("div", { class: "segmented", role: "group", "aria-label": "Fights worth reading" }, buttons);
  const controls = h("div", { class: "row spread no-print" }, buttons.length > 0 && choices, replay && byNumber);
  fill(element, h("div", { class: "log-viewer stack" }, controls, body));
  if (readable.length > 0) void open(readable[0]);
}
