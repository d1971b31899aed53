// The element that holds a chart. It draws when it enters the page and frees the chart when it leaves.

import { h } from "../../core/dom.js";
import { download } from "../../core/download.js";
import { heatMapChart } from "./heat-map.js";
import { seriesChart } from "./series.js";
import { applyTheme, token } from "./theme.js";

/** @import {ActiveElement, BarElement, Chart as Drawn, ChartConfiguration, PointElement} from "chart.js" */
/** @import {PointOptions, TableView} from "../types.js" */

/**
 * @typedef {object} Design
 * @property {ChartConfiguration<any>} config
 * @property {(mark: ActiveElement) => {row: number, column: string}} cellOf
 * @property {number} [height] In pixels, if the number of rows decides it.
 */

export class ReportChart extends HTMLElement {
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

  /** Downloads the chart as a picture with its title, on the page's background. */
  async save() {
    const source = this.#chart?.canvas;
    const picture = h("canvas");
    const pen = picture.getContext("2d");
    if (!source || !pen) throw new Error("There is no chart to save.");
    const scale = source.width / source.clientWidth;
    const [margin, titleHeight] = [20 * scale, 30 * scale];
    picture.width = source.width + 2 * margin;
    picture.height = source.height + 2 * margin + titleHeight;
    pen.fillStyle = token("surface");
    pen.fillRect(0, 0, picture.width, picture.height);
    pen.drawImage(source, margin, margin + titleHeight);
    Object.assign(pen, { fillStyle: token("text"), font: `600 ${15 * scale}px ${token("font")}`, textBaseline: "top" });
    pen.fillText(this.#table.title, margin, margin, source.width);

    /** @type {Blob | null} */
    const file = await new Promise((resolve) => picture.toBlob(resolve, "image/png"));
    if (!file) throw new Error("The browser could not make the picture.");
    download(`${this.#table.key.replace(/\W+/g, "-")}.png`, file);
  }

  /** @param {Design} design */
  #clicks({ cellOf }) {
    const { onPoint, hasPoint } = this.#points;
    if (!onPoint) return {};
    /** @type {(event: any, marks: ActiveElement[]) => import("../types.js").Point | undefined} */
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
        // The handler may remove this chart, which Chart.js goes on using until the event is over.
        if (point) queueMicrotask(() => onPoint(point));
      },
      /** @type {(event: any, marks: ActiveElement[]) => void} */
      onHover: (event, marks) => void this.classList.toggle("pointing", Boolean(pointAt(event, marks))),
    };
  }
}

customElements.define("report-chart", ReportChart);
