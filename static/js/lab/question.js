// The form that asks: the scenario to start from, the experiment's own options, and how many fights to play.

import { api } from "../core/api.js";
import { fill, find, h } from "../core/dom.js";
import { followData } from "../core/drawn-page.js";
import { keepingPlace, pressEnded } from "../core/place.js";
import { clearProblems, showProblems } from "../core/problems.js";
import { followWorkspace } from "../core/workspace.js";
import { same } from "../fields/index.js";
import { scenarioLabels } from "../simulator/labels.js";
import { catalogOf } from "../simulator/scenario.js";
import { numberControl } from "./controls.js";
import { Starts } from "./starts.js";

/** @import { Control, Form, Offer, Request, Scenario } from "./types.js" */

/**
 * @typedef {object} Options
 * @property {Form} form
 * @property {boolean} playsFights
 * @property {ConstructorParameters<typeof Starts>[0]} run
 * @property {string | null} start The key of the scenario to choose.
 * @property {Request | null} earlier The request of a stored result, to fill the form from.
 * @property {(asked: Request | null) => void} onChange Gets what it asks, whenever that may have changed.
 */

export class Question {
  element = find("#question", HTMLFormElement);
  /** @type {{offer: Offer, scenario: Scenario, options: Control<Request>, effort: Control<Scenario>} | null} */
  #controls = null;
  /** Settles when the controls fit the chosen scenario. */
  #ready = Promise.resolve();
  /** What the experiment's own controls held last, to fill them from when they are made again. */
  #held;
  #turn = 0;
  #starts;
  #options;

  /** @param {Options} options */
  constructor(options) {
    this.#options = options;
    this.#held = { system: "", values: options.earlier };
    this.#starts = new Starts(options.run, options.start, () => this.#reload());
    followWorkspace(() => this.#reload());
    followData("starts", async (starts) => {
      this.#starts.offer(starts);
      await this.#reload();
      return true;
    });
    for (const type of ["input", "change", "click"]) this.element.addEventListener(type, () => this.asked().then(options.onChange));
    this.#reload();
  }

  /** @returns {Promise<Request | null>} What the form asks now, or null if its scenario could not be read. */
  async asked() {
    await this.#ready;
    if (!this.#controls) return null;
    const { scenario, effort, options } = this.#controls;
    return JSON.parse(JSON.stringify({ scenario: { ...scenario, ...effort.value() }, ...options.value() }));
  }

  /** @returns {Promise<Request | null>} Null if the scenario is faulty, which the form then says. */
  async request() {
    // The server may have been out of reach, or the library mended since.
    if (!(await this.asked())) this.#reload();
    const request = await this.asked();
    if (request) clearProblems(this.element);
    return request;
  }

  /** @type {(error: unknown, options?: {focus?: boolean}) => Promise<void>} */
  async showFault(error, options) {
    const { scenario } = this.#starts;
    const labelOf = await catalogOf(scenario).then((catalog) => scenarioLabels(scenario, catalog), () => undefined);
    if (scenario === this.#starts.scenario) showProblems(this.element, error, { ...options, labelOf });
  }

  #reload() {
    this.#ready = this.#load(++this.#turn);
    this.asked().then(this.#options.onChange);
    return this.#ready;
  }

  /** @type {(turn: number) => Promise<void>} */
  async #load(turn) {
    const { scenario } = this.#starts;
    const before = this.#controls;
    const isSameScenario = same(before?.scenario, scenario);
    let controls = null;
    let fault = null;
    try {
      /** @type {Offer} */
      const offer = await api.post("/api/v1/lab/options", scenario).finally(async () => {
        await pressEnded();
        if (before) this.#held = { system: before.offer.system, values: before.options.value() };
      });
      const held = ["", offer.system].includes(this.#held.system) ? this.#held.values : null;
      const options = before && isSameScenario && same(before.offer, offer) ? before.options : await this.#options.form(offer, held ?? {});
      controls = { offer, scenario, options, effort: before && isSameScenario ? before.effort : this.#effort(offer, scenario) };
    } catch (error) {
      fault = error;
    }
    if (turn !== this.#turn) return this.#ready;
    this.#controls = controls;
    if (controls && controls.options === before?.options) return;
    keepingPlace(this.element, () => {
      fill(find("#options", HTMLElement), controls?.options.element);
      if (controls?.effort !== before?.effort) fill(find("#effort", HTMLElement), controls?.effort.element);
    });
    const about = controls && [controls.offer.title, controls.offer.mode].filter(Boolean).join(", ");
    find("#start-note", HTMLElement).textContent = `${about ?? "This scenario could not be read"}.`;
    clearProblems(this.element);
    if (fault) await this.showFault(fault, { focus: false });
  }

  /** @type {(offer: Offer, scenario: Scenario) => Control<Scenario>} */
  #effort(offer, scenario) {
    if (!this.#options.playsFights) return { element: h("div"), value: () => ({}) };
    const trials = numberControl("Fights each", "scenario.trials", offer.trials ?? scenario.trials);
    const precision = numberControl("Or ± points", "scenario.precision", offer.precision, "such as 0.2");
    const seed = numberControl("Seed", "scenario.seed", scenario.seed, "random");
    // With a precision the count is only a ceiling, and the usual one would stop the run short.
    precision.element.addEventListener("input", () => (find("input", HTMLInputElement, trials.element).value = ""), { once: true });
    return {
      element: h("div", { class: "lab-line" }, trials.element, precision.element, seed.element),
      value: () => ({ trials: trials.value(), precision: precision.value(), seed: seed.value() }),
    };
  }
}
