// Compare Modes: the same encounter under several modes or rule changes, on the same seeds.

import { api, spellOut } from "../core/api.js";
import { fill, find, findAll, h } from "../core/dom.js";
import { workspaceRevision } from "../core/workspace.js";
import { entryOptions, same } from "../fields/index.js";
import { JobProgress } from "../jobs/index.js";
import { Age, exportMenu, showReport } from "../report/index.js";
import { soundScenario } from "./notices.js";
import { link } from "./results.js";
import { withExactSeed } from "./seed.js";

/** @import { Draft } from "./draft.js" */
/** @import { Catalog, Variant } from "./types.js" */

export class Comparison {
  #button = find("#compare", HTMLButtonElement);
  #panel = find("#compare-panel", HTMLElement);
  #choices = find("#compare-choices", HTMLElement);
  #answer = find("#comparison", HTMLElement);
  #progress = new JobProgress(find("#compare-progress", HTMLElement));
  /** @type {Variant[]} */
  #variants = [];
  #age = new Age([this.#panel], () => this.draft.scenario);
  #system = "";
  #turn = 0;

  /** @param {Draft} draft */
  constructor(draft) {
    this.draft = draft;
    draft.on("open", () => this.#offer());
    draft.on("check", () => this.#age.update());
    this.#button.toggleAttribute("data-once", true);
    this.#button.addEventListener("click", () => this.#run());
    this.#choices.addEventListener("change", () => this.#run());
    find("#close-comparison", HTMLButtonElement).addEventListener("click", () => {
      this.#close();
      this.#button.focus();
    });
  }

  get #boxes() {
    return findAll("input", HTMLInputElement, this.#choices);
  }

  #offer() {
    const { catalog, system } = this.draft;
    const variants = variantsOf(catalog);
    const title = Object.keys(catalog.modes).length > 0 ? "Compare Modes" : "Compare Rules";
    this.#button.textContent = find("#compare-title", HTMLElement).textContent = title;
    this.#button.hidden = variants.length < 2;
    if (system !== this.#system) this.#close();
    else if (same(variants, this.#variants)) return;
    const ticks = new Map(system === this.#system ? this.#boxes.map((box) => [box.value, box.checked]) : []);
    [this.#system, this.#variants] = [system, variants];
    const choice = (/** @type {Variant} */ { key, title, ticked }) =>
      h("label", { class: "editor-chip" }, h("input", { type: "checkbox", value: key, checked: ticks.get(key) ?? ticked }), title);
    fill(this.#choices, variants.map(choice));
  }

  #close() {
    this.#turn += 1;
    this.#progress.cancel();
    this.#panel.hidden = true;
    this.#clear();
  }

  async #run() {
    const turn = ++this.#turn;
    const variants = this.#variants.filter((_, place) => this.#boxes[place].checked);
    try {
      const scenario = await soundScenario(this.draft);
      if (turn !== this.#turn) return;
      if (!scenario) return this.#progress.cancel();
      this.#panel.hidden = false;
      this.#panel.scrollIntoView({ block: "nearest" });
      if (variants.length < 2) throw new Error("Tick at least two to compare.");
      const revision = workspaceRevision();
      const result = await this.#progress.run("compare", { scenario, variants }).catch(spellOut);
      const view = result && (await api.post("/api/v1/lab/report", withExactSeed(result, scenario)));
      if (view && turn === this.#turn) this.#show(result, revision, view);
    } catch (error) {
      if (turn === this.#turn) this.#fail(error instanceof Error ? error.message : String(error));
    }
  }

  /** @type {(result: import("../report/age.js").Result & {id: string | null}, revision: number, view: any) => void} */
  #show(result, revision, view) {
    const { id } = result;
    showReport(this.#answer, view);
    fill(find("#compare-actions", HTMLElement), id ? [link(`/runs/${id}`, "Permalink"), exportMenu({ id })] : exportMenu({ result }));
    find("#announcement", HTMLElement).textContent = view.finding;
    this.#age.track({ ...result, revision });
    this.#panel.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} message */
  #fail(message) {
    this.#progress.cancel();
    this.#clear();
    this.#panel.hidden = false;
    fill(this.#answer, h("p", { class: "notice warning", role: "alert" }, message));
  }

  #clear() {
    fill(this.#answer);
    fill(find("#compare-actions", HTMLElement));
    this.#age.track(null);
  }
}

/**
 * The system's own variants, without those whose mode has been deleted, and then the designer's modes.
 * @type {(catalog: Catalog) => Variant[]}
 */
function variantsOf({ spec, modes }) {
  const modeOf = (/** @type {Variant} */ variant) => variant.changes.find((change) => change.path === "mode")?.value;
  const offered = (spec.comparisons ?? []).filter((it) => modeOf(it) === undefined || String(modeOf(it)) in modes);
  const others = entryOptions(modes).filter(({ key }) => !offered.some((it) => modeOf(it) === key));
  const own = others.map(({ key, label }) => ({ key, title: label, ticked: false, changes: [{ path: "mode", value: key }] }));
  return [...offered, ...own];
}
