// The element that holds a chart. It draws when it enters the page and frees the chart when it leaves.

import { fill, h } from "../../core/dom.js";
import { download } from "../../core/download.js";
import { figureText } from "../figure.js";
import { heatMapChart } from "./heat-map.js";
import { pictureOf } from "./picture.js";
import { seriesChart } from "./series.js";
import { applyTheme } from "./theme.js";

/** @import {ActiveElement, BarElement, Chart as Drawn, ChartConfiguration, PointElement} from "chart.js" */
/** @import {Point, PointOptions, TableView} from "../types.js" */

/**
 * @typedef {object} Design
 * @property {ChartConfiguration<any>} config
 * @property {(mark: ActiveElement) => {row: number, column: string}} cellOf
 * @property {number} [height] In pixels, if the number of rows decides it.
 */

export class ReportChart extends HTMLElement {
  /** Goes under the chart. A finger cannot hover, so a tap shows the figure here, with a button that opens the point. */
  tapped = h("p", { class: "row chart-tapped small", "aria-live": "polite" });
  #isTouched = false;
  #table;
  #points;
  /** @type {Drawn | undefined} */
  #chart;

  /**
   * @param {TableView} table
   * @param {PointOptions} points
   */
  constructor(table, points) {
    super();
    this.#table = table;
    this.#points = points;
    this.addEventListener("pointerdown", ({ pointerType }) => (this.#isTouched = pointerType !== "mouse"));
  }

  connectedCallback() {
    if (typeof Chart === "undefined") {
      this.replaceChildren(h("p", { class: "empty" }, "The chart could not be loaded. Its numbers are below."));
      return;
    }
    applyTheme();
    const design = this.#table.chart?.kind === "heat_map" ? heatMapChart(this.#table) : seriesChart(this.#table);
    const canvas = h("canvas", { role: "img", "aria-label": `Chart: ${this.#table.title}. Its numbers follow.` });
    if (design.height) this.style.height = `${design.height}px`;
    this.replaceChildren(canvas);
    this.#chart = new Chart(canvas, { ...design.config, options: { ...design.config.options, ...this.#clicks(design) } });
  }

  disconnectedCallback() {
    this.#chart?.destroy();
    this.#chart = undefined;
  }

  async save() {
    if (!this.#chart) throw new Error("There is no chart to save.");
    download(`${this.#table.key.replace(/\W+/g, "-")}.png`, await pictureOf(this.#chart.canvas, this.#table));
  }

  /** @type {(point: Point | undefined, onPoint: (point: Point) => void) => void} */
  #offer(point, onPoint) {
    if (!point) return fill(this.tapped);
    const { rows, columns } = this.#table;
    const place = columns.findIndex(({ key }) => key === point.column);
    const text = `${rows[point.row][0].text} · ${columns[place].label}: ${figureText(rows[point.row][place])}`;
    const open = h("button", { type: "button", class: "button small", onclick: () => onPoint(point) }, "Open this fight");
    fill(this.tapped, h("span", { class: "grow" }, text), open);
    this.tapped.scrollIntoView({ block: "nearest" });
  }

  /** @param {Design} design */
  #clicks({ cellOf }) {
    const { onPoint, hasPoint } = this.#points;
    if (!onPoint) return {};
    /** @type {(event: any, marks: ActiveElement[]) => Point | undefined} */
    const pointAt = (event, marks) => {
      /** @param {ActiveElement} mark */
      const distance = ({ element }) => {
        const shape = /** @type {BarElement | PointElement} */ (element);
        const { x, y } = shape.getCenterPoint();
        return shape.inRange(event.x, event.y) ? 0 : Math.hypot((x ?? 0) - event.x, (y ?? 0) - event.y);
      };
      const nearestFirst = marks.toSorted((one, other) => distance(one) - distance(other));
      return nearestFirst.map((mark) => ({ table: this.#table.key, ...cellOf(mark) })).find((point) => hasPoint?.(point));
    };
    return {
      /** @type {(event: any, marks: ActiveElement[]) => void} */
      onClick: (event, marks) => {
        const point = pointAt(event, marks);
        if (this.#isTouched) return this.#offer(point, onPoint);
        // The handler may remove this chart, which Chart.js goes on using until the event is over.
        if (point) queueMicrotask(() => onPoint(point));
      },
      /** @type {(event: any, marks: ActiveElement[]) => void} */
      onHover: (event, marks) => void this.classList.toggle("pointing", Boolean(pointAt(event, marks))),
    };
  }
}

customElements.define("report-chart", ReportChart);
