// The form that asks: the scenario to start from, the experiment's own options, and how many fights to play.

import { api } from "../core/api.js";
import { fill, find, h, readData } from "../core/dom.js";
import { clearProblems, showProblems } from "../core/problems.js";
import { currentScenario, keepScenario } from "../simulator/current.js";
import { numberControl } from "./controls.js";

/** @import { Control, Form, Offer, Request, Scenario, Start } from "./types.js" */

export class Question {
  element = find("#question", HTMLFormElement);
  #select = find("#start", HTMLSelectElement);
  /** @type {Start[]} */
  #starts = readData("starts");
  /** @type {{options: Control<Request>, effort: Control<Scenario>, system: string} | null} */
  #controls = null;
  /** Settles when the controls fit the chosen scenario. */
  #ready = Promise.resolve();

  /**
   * @param {Form} form
   * @param {boolean} playsFights
   * @param {Request | null} earlier The request of a stored result, to start from.
   */
  constructor(form, playsFights, earlier) {
    this.form = form;
    this.playsFights = playsFights;
    const own = [
      { key: "earlier", group: "Yours", title: "The one of this result", scenario: earlier?.scenario },
      { key: "current", group: "Yours", title: "The one in the simulator", scenario: currentScenario() },
    ];
    this.#starts.unshift(...own.filter(({ scenario }) => scenario));
    const option = (/** @type {Start} */ { key, title }) => h("option", { value: key }, title);
    const groups = [...Map.groupBy(this.#starts, ({ group }) => group)];
    fill(this.#select, groups.map(([label, starts]) => h("optgroup", { label }, starts.map(option))));
    this.#select.addEventListener("change", () => (this.#ready = this.#load(null)));
    find("#edit-start", HTMLAnchorElement).addEventListener("click", () => keepScenario(this.#scenario));
    this.#ready = this.#load(earlier);
  }

  /** @returns {Promise<Request | null>} Null if the scenario is faulty, which the form then says. */
  async request() {
    await this.#ready;
    // The server may have been out of reach, or the library mended since.
    if (!this.#controls) await (this.#ready = this.#load(null));
    if (!this.#controls) return null;
    clearProblems(this.element);
    return { scenario: { ...this.#scenario, ...this.#controls.effort.value() }, ...this.#controls.options.value() };
  }

  get #scenario() {
    return this.#starts[this.#select.selectedIndex].scenario;
  }

  /** @param {Request | null} earlier */
  async #load(earlier) {
    const [scenario, before] = [this.#scenario, this.#controls];
    /** @type {Offer | null} */
    let offer = null;
    let fault = null;
    let controls = null;
    try {
      offer = /** @type {Offer} */ (await api.post("/api/v1/lab/options", scenario));
      const kept = earlier ?? (before?.system === offer.system ? before.options.value() : {});
      controls = { options: await this.form(offer, kept), effort: this.#effort(offer, scenario), system: offer.system };
    } catch (error) {
      fault = error;
    }
    if (scenario !== this.#scenario) return;
    this.#controls = controls;
    fill(find("#options", HTMLElement), controls?.options.element);
    fill(find("#effort", HTMLElement), controls?.effort.element);
    find("#start-note", HTMLElement).textContent = offer ? `${[offer.title, offer.mode].filter(Boolean).join(", ")}.` : "This scenario could not be read.";
    clearProblems(this.element);
    if (fault) showProblems(this.element, fault);
  }

  /** @type {(offer: Offer, scenario: Scenario) => Control<Scenario>} */
  #effort(offer, scenario) {
    if (!this.playsFights) return { element: h("div"), value: () => ({}) };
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
