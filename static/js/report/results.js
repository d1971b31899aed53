// A report on the page: the finding first, then the figures behind it.

import { fill, h } from "../core/dom.js";
import { ENDING_TONES, figure, figureText } from "./figure.js";
import { showLogs } from "./log/viewer.js";
import { tableBlock } from "./table.js";

/** @import {Cell, FightLog, Highlight, PointOptions, ReportView, TableView} from "./types.js" */

/** More than this are folded, or they would push the figures off the screen. */
const MOST_WARNINGS = 3;

/**
 * Who wins and when.
 * @param {Element} element
 * @param {ReportView} view
 */
export function showResults(element, view) {
  const headline = view.tables.filter((table) => table.headline);
  fill(element, h("div", { class: "report" }, summary(view), tableGrid(headline), smallPrint(view)));
}

/**
 * The tables that `showResults` leaves out.
 * @param {Element} element
 * @param {ReportView} view
 */
export function showMetrics(element, view) {
  fill(element, h("div", { class: "report" }, tableGrid(view.tables.filter((table) => !table.headline))));
}

/**
 * A whole report of any kind. Its headings begin at `h3`.
 * @param {Element} element
 * @param {ReportView} view
 * @param {PointOptions & {replay?: (trial: number) => Promise<FightLog>}} [options]
 */
export function showReport(element, view, { replay, ...points } = {}) {
  const logs = view.samples.length > 0 && h("div");
  if (logs) showLogs(logs, { samples: view.samples, trials: view.trials, replay });
  const tables = view.tables.map((table) => tableBlock(table, points));
  fill(element, h("div", { class: "report roomy" }, summary(view), tables, smallPrint(view), logs));
}

/** @param {ReportView} view */
function summary(view) {
  return h(
    "div",
    { class: "report-summary" },
    h("p", { class: "finding" }, view.finding),
    view.notes.map((note) => h("p", { class: "muted" }, note)),
    warnings(view),
    view.highlights.length > 0 && h("dl", { class: "scoreboard" }, view.highlights.map(highlight)),
    view.changes_since && h("p", { class: "hint" }, `Changes are since ${view.changes_since}.`),
  );
}

/** @param {ReportView} view */
function warnings(view) {
  const notices = view.warnings.map((warning) => h("p", { class: "notice warning" }, warning.message));
  if (notices.length <= MOST_WARNINGS) return notices;
  const [first, ...rest] = notices;
  return [first, h("details", null, h("summary", null, `${rest.length} more warnings`), h("div", { class: "stack tight" }, rest))];
}

/** @param {Highlight} it */
function highlight(it) {
  const isWin = it.ending === "first" || it.ending === "second";
  return h(
    "div",
    { class: ["score", isWin && "win", it.ending && ENDING_TONES[it.ending]].filter(Boolean).join(" ") },
    h("dt", null, it.label),
    h("dd", { class: "score-figure" }, figure(it.figure)),
    it.detail && h("dd", { class: "hint" }, it.detail),
    it.change && change(it.change),
  );
}

/** @param {Cell} cell */
function change(cell) {
  const { value = 0, low = 0, high = 0 } = cell;
  if (value === 0) return h("dd", { class: "score-change" }, "no change");
  if (low <= 0 && high >= 0) return h("dd", { class: "score-change" }, `${figureText(cell)}, could be chance`);
  const arrow = h("span", { "aria-hidden": true }, value > 0 ? "▲ " : "▼ ");
  return h("dd", { class: "score-change clear" }, arrow, figureText(cell));
}

/** @param {TableView[]} tables */
function tableGrid(tables) {
  return h("div", { class: "report-grid" }, tables.map((table) => tableBlock(table)));
}

/** @param {ReportView} view */
function smallPrint({ facts, legend }) {
  const items = facts.map(({ label, value }) => h("div", null, h("dt", null, label), h("dd", null, value)));
  return h("div", { class: "report-small-print" }, items.length > 0 && h("dl", null, items), h("p", null, legend));
}
