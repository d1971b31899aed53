// The scenario that an experiment starts from. The address and the tabs carry the choice, so that it outlasts a reload
// and a move to another experiment.

import { fill, find, findAll, h, readData } from "../core/dom.js";
import { currentScenario, keepScenario } from "../simulator/current.js";

/** @import { Scenario, Start } from "./types.js" */

/** A start's key begins with this if it is a stored run's scenario. The run's id follows. */
export const OF_RUN = "run/";

export class Starts {
  #select = find("#start", HTMLSelectElement);
  /** @type {Start[]} */
  #all = [];
  #own;

  /**
   * @param {{id: string, scenario: Scenario, isShown: boolean} | null} run A stored one to offer.
   * @param {string | null} wanted The key of the one to choose.
   * @param {() => void} onChange
   */
  constructor(run, wanted, onChange) {
    const current = currentScenario();
    const title = `The one of ${run?.isShown ? "this" : "the earlier"} result`;
    this.#own = [
      ...(run ? [{ key: OF_RUN + run.id, group: "Yours", title, scenario: run.scenario }] : []),
      ...(current ? [{ key: "current", group: "Yours", title: "The one in the simulator", scenario: current }] : []),
    ];
    this.offer(readData("starts"), wanted);
    this.#select.addEventListener("change", () => {
      if (!new URLSearchParams(location.search).has("run")) history.replaceState(null, "", this.#query);
      this.#passToTabs();
      onChange();
    });
    find("#edit-start", HTMLAnchorElement).addEventListener("click", () => keepScenario(this.scenario));
  }

  get scenario() {
    return this.#all[this.#select.selectedIndex].scenario;
  }

  /**
   * @param {Start[]} shelved The saved scenarios and the presets.
   * @param {string | null} [wanted]
   */
  offer(shelved, wanted = this.#select.value) {
    const all = [...this.#own, ...shelved];
    // One that is deleted while it is chosen is not swapped for another unasked.
    const gone = this.#all.find(({ key }) => key === wanted && !all.some((it) => it.key === key));
    if (gone) this.#own.push({ ...gone, group: "Yours", title: `${gone.title} (deleted)` });
    const groups = [...Map.groupBy([...this.#own, ...shelved], ({ group }) => group)];
    this.#all = groups.flatMap(([, starts]) => starts);
    const option = (/** @type {Start} */ { key, title }) => h("option", { value: key }, title);
    fill(this.#select, groups.map(([label, starts]) => h("optgroup", { label }, starts.map(option))));
    this.#select.selectedIndex = Math.max(0, this.#all.findIndex(({ key }) => key === wanted));
    this.#passToTabs();
  }

  get #query() {
    return `?${new URLSearchParams({ start: this.#select.value })}`;
  }

  #passToTabs() {
    for (const tab of findAll("nav.tabs a", HTMLAnchorElement)) tab.href = `${tab.dataset.path}${this.#query}`;
  }
}
