// Runs the scenario, and fills the Results, Metrics and Combat log panels with the answer.

import { api, spellOut } from "../core/api.js";
import { fill, find, h } from "../core/dom.js";
import { Shelf } from "../core/shelf.js";
import { toastError } from "../core/toast.js";
import { workspaceRevision } from "../core/workspace.js";
import { JobProgress } from "../jobs/index.js";
import { Age, exportMenu, showLogs, showMetrics, showResults, viewOf } from "../report/index.js";
import { soundScenario } from "./notices.js";
import { withExactSeed } from "./seed.js";

/** @import { Draft } from "./draft.js" */
/** @typedef {{result: any, previous: any, revision: number}} Run */

export class Results {
  /** @type {Run | null} */
  #shown = null;
  #turn = 0;
  #progress = new JobProgress(find("#run-progress", HTMLElement));
  #panel = find("#results-panel", HTMLElement);
  #age = new Age([this.#panel, find(".panel:has(#metrics)", HTMLElement), find("#log-panel", HTMLElement)], () => this.draft.scenario);
  #lastRun;
  /** Called as a run starts. */
  onRun = () => {};

  /**
   * @param {Draft} draft
   * @param {boolean} isOwner
   * @param {(run: string | null) => void} onShown Gets the id of the stored run.
   */
  constructor(draft, isOwner, onShown) {
    this.draft = draft;
    this.onShown = onShown;
    // It outlasts a visit to the library or the rules, so that the next run shows what an edit there has changed.
    this.#lastRun = new Shelf("sessionStorage", isOwner ? "last-run" : "last-guest-run");
    draft.on("check", () => this.#age.update());
  }

  /** The result on show. */
  get shown() {
    return this.#shown?.result;
  }

  async showLastRun() {
    const run = this.#lastRun.read();
    if (!run?.result.scenario || this.#turn > 0) return;
    // It must not stand unmarked even for a moment.
    await this.#age.track({ scenario: run.result.scenario, revision: run.revision });
    await this.#show(run, 0).catch(() => this.#lastRun.write(null));
  }

  /** The seed of the run on show, if that is a run of the scenario as it is. */
  async seedIfCurrent() {
    await this.#age.update();
    return this.#age.isCurrent ? this.#shown?.result.scenario.seed : undefined;
  }

  /** Of several calls in a row, only the last one's run is shown. */
  async run() {
    const turn = ++this.#turn;
    this.#panel.ariaBusy = "true";
    try {
      const scenario = await soundScenario(this.draft);
      if (turn !== this.#turn) return;
      if (!scenario) return this.#progress.cancel();
      const revision = workspaceRevision();
      this.onRun();
      const result = await this.#progress.run("simulate", scenario).catch(spellOut);
      if (!result || turn !== this.#turn) return;
      const previous = this.#shown?.result.system === result.system ? this.#shown?.result : null;
      await this.#show({ result, previous, revision }, turn);
      if (turn === this.#turn) this.#reveal();
    } catch (error) {
      if (turn === this.#turn) toastError(error);
    } finally {
      if (turn === this.#turn) this.#panel.ariaBusy = null;
    }
  }

  /** @type {(run: Run, turn: number) => Promise<void>} */
  async #show(run, turn) {
    const { scenario } = run.result;
    const result = withExactSeed(run.result, scenario);
    const view = await viewOf(result, run.previous ?? undefined);
    if (turn !== this.#turn) return;
    this.#shown = run;
    this.#lastRun.write(run);

    /** @param {number} trial */
    const replay = (trial) =>
      result.id
        ? api.get(`/api/v1/runs/${result.id}/fights/${trial}`)
        : api.post("/api/v1/replay", { scenario, trial });
    showResults(find("#results", HTMLElement), view);
    showMetrics(find("#metrics", HTMLElement), view);
    find("#log-panel", HTMLElement).hidden = false;
    showLogs(find("#log", HTMLElement), { samples: view.samples, trials: view.trials, replay });
    const links = result.id && [link("#playtester", "Ask about it"), link(`/runs/${result.id}`, "Permalink")];
    fill(find("#result-actions", HTMLElement), link("#log-panel", "Read a fight"), links, exportMenu(result.id ? { id: result.id } : { result }));
    find("#stopped", HTMLElement).textContent = scenario.precision ? result.stopped.message : "";
    find("#announcement", HTMLElement).textContent = view.finding;
    this.#age.track({ scenario, revision: run.revision });
    this.onShown(result.id);
  }

  /** Scrolls just far enough to show the answer, unless the user has gone on typing. */
  #reveal() {
    const isTyping = document.activeElement?.closest("#setup :is(input, select, textarea)");
    if (!isTyping) document.querySelector("#results .report-summary")?.scrollIntoView({ block: "nearest" });
  }
}

/** @type {(href: string, text: string) => HTMLElement} */
export function link(href, text) {
  return h("a", { class: "button quiet small", href }, text);
}
