// Any table of a report: its title, its chart if it has one, and its numbers.

import { whileBusy } from "../core/busy.js";
import { fill, h } from "../core/dom.js";
import { ReportChart } from "./chart/element.js";
import { SIDE_TONES, figure } from "./figure.js";

/** @import {Cell, Column, PointOptions, TableView} from "./types.js" */

/** A table with more rows than `LONG` shows the first `FOLDED`, until asked. */
const LONG = 16;
const FOLDED = 10;
/** More columns than this need the whole width. */
const WIDE = 4;
/** Longer text keeps some width, or it would make its row tall from beyond the edge of a phone. */
const LONGEST_PHRASE = 30;

/**
 * @param {TableView} table
 * @param {PointOptions} [options]
 */
export function tableBlock(table, { onPoint, hasPoint } = {}) {
  /** @type {PointOptions} */
  const points = { onPoint, hasPoint: hasPoint ?? (({ column }) => table.chart?.series.includes(column) ?? false) };
  const chart = table.chart && table.rows.length > 0 ? new ReportChart(table, points) : null;
  const isWide = chart ? table.chart?.kind === "heat_map" : table.columns.length > WIDE;
  return h(
    "div",
    { class: isWide ? "report-table wide" : "report-table", "data-table": table.key },
    h("div", { class: "report-table-head" }, h("h3", null, table.title), chart && saveButton(chart, table.title)),
    table.note && h("p", { class: "hint" }, table.note),
    chart ? [chart, chart.tapped, h("details", null, h("summary", null, "Numbers"), numbers(table, points))] : numbers(table, points),
  );
}

/** @type {(chart: ReportChart, title: string) => HTMLElement} */
function saveButton(chart, title) {
  const button = h("button", { type: "button", class: "button quiet small", "aria-label": `Save ${title} as PNG` }, "PNG");
  button.addEventListener("click", () => whileBusy(button, () => chart.save()));
  return button;
}

/** @type {(table: TableView, points: PointOptions) => HTMLElement[]} */
function numbers(table, points) {
  if (table.rows.length === 0) return [h("p", { class: "muted" }, "Nothing to show.")];
  const body = h("tbody");
  const head = h("thead", null, h("tr", null, table.columns.map(heading)));
  const scroller = { class: "table-wrap", role: "group", "aria-label": table.title, tabindex: 0 };
  const element = h("div", scroller, h("table", { class: "compact" }, head, body));
  /** @param {number} count */
  const show = (count) => fill(body, table.rows.slice(0, count).map((_, index) => row(table, index, points)));

  show(table.rows.length > LONG ? FOLDED : LONG);
  return table.rows.length > LONG ? [element, unfoldButton(table.rows.length, show)] : [element];
}

/** @type {(rows: number, show: (count: number) => void) => HTMLElement} */
function unfoldButton(rows, show) {
  const unfold = `Show all ${rows} rows`;
  const button = h("button", { type: "button", class: "button quiet small unfold", "aria-expanded": false }, unfold);
  button.addEventListener("click", () => {
    const opens = button.ariaExpanded === "false";
    show(opens ? rows : FOLDED);
    button.ariaExpanded = String(opens);
    button.textContent = opens ? "Show fewer rows" : unfold;
    if (!opens) button.scrollIntoView({ block: "nearest" });
  });
  return button;
}

/** @param {Column} column */
function heading({ label, unit, side }) {
  const swatch = side !== undefined && h("span", { class: `swatch ${SIDE_TONES[side]}` });
  return h(label ? "th" : "td", { scope: label && "col", class: unit !== "text" && "number" }, swatch, label);
}

/** @type {(table: TableView, index: number, points: PointOptions) => HTMLElement} */
function row(table, index, { onPoint, hasPoint }) {
  /** @type {(cell: Cell, place: number) => HTMLElement} */
  const draw = (cell, place) => {
    const { key, unit } = table.columns[place];
    const point = { table: table.key, row: index, column: key };
    const content =
      onPoint && cell.value !== undefined && hasPoint?.(point)
        ? h("button", { type: "button", class: "point", onclick: () => onPoint(point) }, figure(cell))
        : figure(cell);
    const kind = unit === "text" ? cell.text.length > LONGEST_PHRASE && "sentence" : "number";
    return h(place === 0 ? "th" : "td", { scope: place === 0 && "row", class: kind }, content);
  };
  return h("tr", null, table.rows[index].map(draw));
}
