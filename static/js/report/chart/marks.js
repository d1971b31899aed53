// Chart.js plugins that draw from a dataset's `cells`: intervals, and the figure at the end of a bar.

import { token } from "./theme.js";

/** @import {Chart as Drawn, ChartMeta, Plugin, Scale} from "chart.js" */
/** @import {Cell} from "../types.js" */

const LABEL_GAP = 6;

/**
 * A band behind each line, and a whisker on each bar.
 * @type {Plugin}
 */
export const intervals = {
  id: "intervals",
  afterDataLimits(chart, { scale }) {
    for (const meta of chart.getSortedVisibleDatasetMetas().filter((it) => it.vScale === scale)) {
      for (const { low = scale.min, high = scale.max } of cellsOf(chart, meta)) {
        scale.min = Math.min(scale.min, low);
        scale.max = Math.max(scale.max, high);
      }
    }
  },
  beforeDatasetDraw(chart, { meta }) {
    if (meta.type === "line") drawBand(chart, meta);
  },
  afterDatasetDraw(chart, { meta }) {
    if (meta.type === "bar") drawWhiskers(chart, meta);
  },
};

/**
 * For horizontal bars. The figures stand in a column at the right, clear of the whiskers.
 * @type {Plugin}
 */
export const barLabels = {
  id: "barLabels",
  beforeLayout(chart) {
    const texts = chart.getSortedVisibleDatasetMetas().flatMap((meta) => cellsOf(chart, meta).map((cell) => cell.text));
    chart.ctx.font = labelFont();
    const right = Math.max(0, ...texts.map((text) => chart.ctx.measureText(text).width)) + 3 * LABEL_GAP;
    chart.options.layout = { padding: { right } };
  },
  afterDatasetDraw(chart, { meta }) {
    const { ctx, width } = chart;
    ctx.save();
    Object.assign(ctx, { font: labelFont(), fillStyle: token("text"), textAlign: "right", textBaseline: "middle" });
    cellsOf(chart, meta).forEach((cell, index) => ctx.fillText(cell.text, width - 1, meta.data[index].y));
    ctx.restore();
  },
};

function labelFont() {
  return `12px ${token("font")}`;
}

/** @type {(chart: Drawn, meta: ChartMeta) => Cell[]} */
function cellsOf(chart, meta) {
  return Reflect.get(chart.data.datasets[meta.index], "cells");
}

/**
 * Each interval in pixels: where it is along the rows' axis, and its two ends. A cell without one gives null.
 * @type {(chart: Drawn, meta: ChartMeta) => ({along: number, low: number, high: number} | null)[]}
 */
function spans(chart, meta) {
  const scale = /** @type {Scale} */ (meta.vScale);
  return cellsOf(chart, meta).map(({ low, high }, index) => {
    if (low === undefined || high === undefined) return null;
    const along = scale.isHorizontal() ? meta.data[index].y : meta.data[index].x;
    return { along, low: scale.getPixelForValue(low), high: scale.getPixelForValue(high) };
  });
}

/** @type {(chart: Drawn, meta: ChartMeta) => void} */
function drawBand(chart, meta) {
  const { ctx } = chart;
  ctx.save();
  Object.assign(ctx, { fillStyle: chart.data.datasets[meta.index].borderColor, globalAlpha: 0.22 });
  ctx.beginPath();
  spans(chart, meta).forEach((to, index, all) => {
    const from = all[index - 1];
    if (!from || !to) return;
    ctx.moveTo(from.along, from.low);
    ctx.lineTo(to.along, to.low);
    ctx.lineTo(to.along, to.high);
    ctx.lineTo(from.along, from.high);
  });
  ctx.fill();
  ctx.restore();
}

/** @type {(chart: Drawn, meta: ChartMeta) => void} */
function drawWhiskers(chart, meta) {
  const { ctx } = chart;
  /** @type {(along: number, across: number) => [number, number]} */
  const at = (along, across) => (meta.vScale?.isHorizontal() ? [across, along] : [along, across]);
  ctx.save();
  ctx.beginPath();
  for (const span of spans(chart, meta)) {
    // An interval too short to see would leave only a stray tick.
    if (!span || Math.abs(span.high - span.low) < 2) continue;
    ctx.moveTo(...at(span.along, span.low));
    ctx.lineTo(...at(span.along, span.high));
    for (const end of [span.low, span.high]) {
      ctx.moveTo(...at(span.along - 3, end));
      ctx.lineTo(...at(span.along + 3, end));
    }
  }
  // The dark outline keeps it visible over a pale bar.
  Object.assign(ctx, { strokeStyle: "rgb(0 0 0 / 45%)", lineWidth: 3.5, lineCap: "round" }).stroke();
  Object.assign(ctx, { strokeStyle: token("text"), lineWidth: 1.5 }).stroke();
  ctx.restore();
}
