// The panel that runs an experiment and shows what it finds.

import { api } from "../core/api.js";
import { fill, find, h } from "../core/dom.js";
import { JobProgress } from "../jobs/index.js";
import { mountPlaytester } from "../playtester/panel.js";
import { exportMenu, showReport } from "../report/index.js";
import { pointOptions } from "./points.js";

/** @import { Request, Result } from "./types.js" */

export class Answer {
  #panel = find("#answer-panel", HTMLElement);
  #body = find("#answer", HTMLElement);
  #state = find("#answer-state", HTMLElement);
  #actions = find("#answer-actions", HTMLElement);
  #progress = new JobProgress(find("#progress", HTMLElement));
  #playtester = mountPlaytester(find("#playtester", HTMLElement), { run: null });
  /** Each run and each drawing takes a turn, so that a slow answer cannot replace a newer one. */
  #run = 0;
  #drawing = 0;
  #isPartial = false;
  /** Whether the next drawing is the first of a run, which must not go unseen on a narrow screen. */
  #needsShowing = false;

  /**
   * Rejects with the server's refusal, if there is one.
   * @param {string} experiment
   * @param {Request} request
   */
  async run(experiment, request) {
    const run = ++this.#run;
    this.#needsShowing = true;
    // A partial result that cannot be drawn is soon followed by another.
    const onPartial = (/** @type {Result} */ partial) => void this.show(partial).catch(() => {});
    const result = await this.#progress.run(experiment, request, { onPartial }).finally(() => {
      if (run !== this.#run) return;
      this.#drawing += 1;
      if (this.#isPartial) this.#setState("Stopped early: these figures are partial");
    });
    if (!result) return;
    await this.show(result);
    find("#announcement", HTMLElement).textContent = result.finding;
  }

  /** @param {Result} result One without an id is partial. */
  async show(result) {
    const drawing = ++this.#drawing;
    const { id = null } = result;
    const view = await (id ? api.get(`/api/v1/runs/${id}/report`) : api.post("/api/v1/lab/report", result));
    if (drawing !== this.#drawing) return;
    this.#isPartial = !id;
    showReport(this.#body, view, pointOptions(result, view));
    for (const { key } of view.tables.filter(saysMoreThanItsChart)) {
      this.#body.querySelector(`[data-table="${key}"] details`)?.toggleAttribute("open", true);
    }
    if (result.points.length > 0) {
      find(".report-summary", HTMLElement, this.#body).append(h("p", { class: "hint" }, "Click a point of a chart to open its fight in the simulator."));
    }
    this.#setState(id ? "" : "So far");
    fill(this.#actions, id && [h("a", { class: "button quiet", href: `/runs/${id}` }, "Its page"), exportMenu({ id })]);
    this.#playtester.setRun(id);
    history.replaceState(null, "", id ? `?run=${id}` : location.pathname);
    if (this.#needsShowing) this.#bringIntoView();
  }

  #bringIntoView() {
    const { top } = this.#panel.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) this.#panel.scrollIntoView({ block: "start" });
    this.#needsShowing = false;
  }

  /** Says that the form no longer asks what is shown. */
  markOutdated() {
    if (this.#actions.hasChildNodes()) this.#setState("Question changed since");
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
