// The panel that runs an experiment and shows what it finds.

import { api } from "../core/api.js";
import { fill, find, findAll, h } from "../core/dom.js";
import { followWorkspace } from "../core/workspace.js";
import { same } from "../fields/index.js";
import { JobProgress } from "../jobs/index.js";
import { mountPlaytester } from "../playtester/panel.js";
import { Age, exportMenu, showReport } from "../report/index.js";
import { foundList } from "./found.js";
import { pointOptions } from "./points.js";
import { changedTargets } from "./stored.js";

/** @import { Request, Result, Scenario } from "./types.js" */

export class Answer {
  #panel = find("#answer-panel", HTMLElement);
  #body = find("#answer", HTMLElement);
  #state = find("#answer-state", HTMLElement);
  #actions = find("#answer-actions", HTMLElement);
  #progress = new JobProgress(find("#progress", HTMLElement));
  #playtester = findAll("#playtester", HTMLElement).map((element) => mountPlaytester(element)).at(0);
  #age = new Age([this.#panel], () => this.#shown?.scenario, (signal) => changedTargets(this.#targets, signal));
  /** @type {{scenario: Scenario, asked: Request | null} | null} The finished result on show: what it started from, and the form's question then. */
  #shown = null;
  /** @type {Request | null} What the form asks now. */
  #asked = null;
  /** @type {Record<string, any>[]} Those that the stored result on show was to meet. */
  #targets = [];
  /** Each run and each drawing takes a turn, so that a slow answer cannot replace a newer one. */
  #run = 0;
  #drawing = 0;
  #isPartial = false;
  /** Whether the next drawing is the first of a run, which must not go unseen on a narrow screen. */
  #needsShowing = false;

  constructor() {
    followWorkspace(() => this.#age.update());
  }

  /**
   * Rejects with the server's refusal, if there is one.
   * @param {string} experiment
   * @param {Request} request
   */
  async run(experiment, request) {
    const run = ++this.#run;
    this.#needsShowing = true;
    // A partial result that cannot be drawn is soon followed by another.
    const onPartial = (/** @type {Result} */ partial) => void this.#show(partial, null).catch(() => {});
    const result = await this.#progress.run(experiment, request, { onPartial }).finally(() => {
      if (run !== this.#run) return;
      this.#drawing += 1;
      if (this.#isPartial) this.#setState("Stopped early: these figures are partial");
    });
    if (!result) return;
    await this.#show(result, { scenario: request.scenario, asked: request });
    find("#announcement", HTMLElement).textContent = result.finding;
  }

  /**
   * @param {Result} result
   * @param {Promise<Request | null>} asked What the form asks once it is filled from that result.
   * @param {Record<string, any>[]} [targets] Those that it was to meet.
   */
  async showStored(result, asked, targets) {
    const shown = { scenario: result.request.scenario, asked: await asked };
    if (this.#run === 0) await this.#show(result, shown, targets);
  }

  /** @param {Request | null} asked What the form asks now, if it can ask anything. */
  holdAgainst(asked) {
    this.#asked = asked;
    if (this.#shown) this.#setState(asked && !same(asked, this.#shown.asked) ? "Question changed since" : "");
  }

  /**
   * @param {Result} result
   * @param {{scenario: Scenario, asked: Request | null} | null} origin None for a partial result.
   * @param {Record<string, any>[]} [knownTargets]
   */
  async #show(result, origin, knownTargets) {
    const drawing = ++this.#drawing;
    const { id = null } = result;
    const view = await (id ? api.get(`/api/v1/runs/${id}/report`) : api.post("/api/v1/lab/report", result));
    // The result's own request only names them.
    const targets = knownTargets ?? (id && result.answers ? (await api.get(`/api/v1/runs/${id}`)).request.targets : null);
    if (drawing !== this.#drawing) return;
    this.#isPartial = !origin;
    showReport(this.#body, view, pointOptions(result, view));
    for (const { key } of view.tables.filter(saysMoreThanItsChart)) {
      this.#body.querySelector(`[data-table="${key}"] details`)?.toggleAttribute("open", true);
    }
    if (result.points.length > 0) {
      find(".report-summary", HTMLElement, this.#body).append(h("p", { class: "hint" }, "Click a point of a chart to open its fight in the simulator."));
    }
    find(".report-summary", HTMLElement, this.#body).append((origin && foundList(result)) ?? "");
    this.#shown = origin;
    this.#targets = targets ?? [];
    this.#age.track(origin && result);
    this.#setState("So far");
    this.holdAgainst(this.#asked);
    fill(this.#actions, id && h("a", { class: "button quiet", href: `/runs/${id}` }, "Its page"), origin && exportMenu({ id, result }));
    this.#playtester?.setRun(id);
    if (id || new URLSearchParams(location.search).has("run")) history.replaceState(null, "", id ? `?run=${id}` : location.pathname);
    if (this.#needsShowing) this.#bringIntoView();
  }

  #bringIntoView() {
    const { top } = this.#panel.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) this.#panel.scrollIntoView({ block: "start" });
    this.#needsShowing = false;
  }

  /** @param {string} text */
  #setState(text) {
    this.#state.textContent = text;
    this.#state.hidden = !text;
  }
}

/** @param {import("../report/types.js").TableView} table */
function saysMoreThanItsChart({ columns, chart }) {
  return columns.length > (chart?.series.length ?? Infinity) + 1;
}
