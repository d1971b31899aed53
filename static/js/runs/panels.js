// A stored report laid out as a page: its results, combat log, metrics and set-up.

import { fill, h, uniqueId } from "../core/dom.js";
import { showLogs } from "../report/log/viewer.js";
import { showMetrics, showReport, showResults } from "../report/results.js";
import { tableBlock } from "../report/table.js";

/** @import {FightLog, PointOptions, ReportView} from "../report/types.js" */

/**
 * @typedef {object} Options
 * @property {(trial: number) => Promise<FightLog>} [replay]
 * @property {number} [engineVersion]
 * @property {PointOptions} [points]
 * @property {HTMLElement} [afterResults]
 */

/**
 * @param {Element} element
 * @param {ReportView} view
 * @param {Options} [options]
 */
export function showPanels(element, view, { replay, engineVersion, points, afterResults } = {}) {
  const { samples, trials } = view;
  const isExperiment = trials === null;
  const hasLogs = samples.some((sample) => sample.log || replay);
  fill(
    element,
    panel("Results", (body) => (isExperiment ? showReport(body, view, points) : showResults(body, view))),
    afterResults,
    !isExperiment && hasLogs && panel("Combat log", (body) => showLogs(body, { samples, trials, replay, engineVersion })),
    !isExperiment && panel("Metrics", (body) => showMetrics(body, view)),
    view.setup.length > 0 && setup(view),
  );
}

/** @type {(title: string, show: (body: Element) => void) => HTMLElement} */
function panel(title, show) {
  const [id, body] = [uniqueId("panel"), h("div")];
  show(body);
  return h("section", { class: "panel stack", "aria-labelledby": id }, h("header", { class: "row" }, h("h2", { id }, title)), body);
}

/** @param {ReportView} view */
function setup(view) {
  const tables = h("div", { class: "report" }, view.setup.map((table) => tableBlock(table)));
  return h("details", { class: "panel run-setup" }, h("summary", null, h("h2", null, "Scenario and rules")), tables);
}
