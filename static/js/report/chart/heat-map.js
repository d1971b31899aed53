// A heat map: a table's rows down the side, its charted columns across, and each figure as a colour.
//
// Chart.js has no such type, so this is a scatter chart of invisible points with a cell painted around each.

import { figureText } from "../figure.js";
import { rowLabel, seriesPlaces, token } from "./theme.js";

/** @import {Chart as Drawn, Plugin, Scale} from "chart.js" */
/** @import {Cell, TableView} from "../types.js" */
/** @typedef {{x: number, y: number, cell: Cell}} Square */
/** @typedef {{colour: (value: number) => number[], marks: {value: number, text: string}[]}} Ramp */

const NEUTRAL = [42, 48, 61];
const KEY_HEIGHT = 34;
/** The width that a column needs for a name that stands upright, and for one that leans. */
const UPRIGHT = 13;
const LEANING = 30;
/** Chart.js draws an upright name this far to the left of its column. */
const LINE_HEIGHT = 14.4;
/** More names than this may have to be turned, and Chart.js cuts them off at half of the chart's height. */
const FEW_NAMES = 3;
const HEIGHT_FOR_TURNED_NAMES = 320;
/** @type {{size: number, text: (figure: string) => string}[]} A square's figure takes the first of these that fits them all. */
const WORDINGS = [
  { size: 12, text: (figure) => figure },
  { size: 11, text: rounded },
  { size: 10, text: (figure) => rounded(figure).replace("%", "") },
];

/**
 * @param {TableView} table
 * @returns {import("./element.js").Design}
 */
export function heatMapChart(table) {
  const places = seriesPlaces(table);
  const across = places.map((place) => table.columns[place].label);
  const down = table.rows.map((row) => row[0].text);
  const squares = table.rows.flatMap((row, y) => places.map((place, x) => ({ x, y, cell: row[place] })));
  const filled = squares.filter(({ cell }) => cell.value !== undefined);
  const ramp = rampFor(table.columns[places[0]]?.unit, filled.map(({ cell }) => cell));
  const callbacks = {
    /** @param {{raw: Square}[]} items */
    title: ([{ raw }]) => `${down[raw.y]} · ${across[raw.x]}`,
    /** @param {{raw: Square}} item */
    label: ({ raw }) => figureText(raw.cell),
  };
  const options = {
    layout: { padding: { bottom: KEY_HEIGHT } },
    interaction: { mode: "nearest", intersect: false },
    scales: {
      x: { ...namedScale(across), ...keptApart(across), position: "top" },
      y: { ...namedScale(down), reverse: true, title: { display: true, text: table.columns[0].label, padding: 0 } },
    },
    plugins: { legend: { display: false }, tooltip: { displayColors: false, callbacks } },
  };
  const leastHeight = across.length > FEW_NAMES && !areNumbers(across) ? HEIGHT_FOR_TURNED_NAMES : 0;
  const datasets = [{ data: squares, pointRadius: 0, pointHoverRadius: 0 }];
  return {
    config: { type: "scatter", data: { datasets }, options, plugins: [painter(squares, ramp)] },
    cellOf: ({ index }) => ({ row: squares[index].y, column: table.columns[places[squares[index].x]].key }),
    height: Math.max(leastHeight, 60 + KEY_HEIGHT + down.length * (down.length > 14 ? 24 : 34)),
  };
}

/**
 * A figure in about two digits. A rate that is only nearly certain must not become 0% or 100%.
 * @param {string} figure
 */
function rounded(figure) {
  const [, bound, sign, digits, unit] = /^([<>]?)([+−]?)(\d+\.\d+)(.*)$/.exec(figure) ?? [];
  if (!digits) return figure;
  const size = Number(digits);
  if (unit !== "%") return `${bound}${sign}${size.toFixed(size < 9.95 ? 1 : 0)}`;
  if (size > 99 && size < 100) return ">99%";
  return size > 0 && size < 1 ? "<1%" : `${Math.round(size)}%`;
}

/** @param {string[]} labels */
function areNumbers(labels) {
  return labels.every((label) => /^[−\d.,]+$/.test(label));
}

/** @param {string[]} labels */
function namedScale(labels) {
  /** @type {(this: Scale, index: number) => string} */
  const callback = function (index) {
    return rowLabel(labels[index], this.chart.width);
  };
  return {
    type: "linear",
    min: -0.5,
    max: labels.length - 0.5,
    /** @param {Scale} scale */
    afterBuildTicks: (scale) => void (scale.ticks = labels.map((_, value) => ({ value }))),
    ticks: { callback, autoSkip: false },
    grid: { display: false },
    border: { display: false },
  };
}

/**
 * Keeps the columns' labels off each other: numbers are thinned out, and names are turned before that. Chart.js would
 * reckon with wider columns than there are.
 * @param {string[]} labels
 */
function keptApart(labels) {
  const isNumbered = areNumbers(labels);
  /** @param {Scale} scale */
  function measure({ ctx, chart, maxWidth }) {
    ctx.save();
    ctx.font = `12px ${token("font")}`;
    const widest = Math.max(...labels.map((label) => ctx.measureText(rowLabel(label, chart.width)).width));
    ctx.restore();
    return { level: widest + 6, column: maxWidth / labels.length };
  }
  return {
    /** @param {Scale} scale */
    afterBuildTicks(scale) {
      const { level, column } = measure(scale);
      const every = Math.ceil((isNumbered ? level : UPRIGHT) / column);
      scale.ticks = labels.flatMap((_, value) => (value % every === 0 ? { value } : []));
    },
    /** @param {import("chart.js").LinearScale} scale */
    afterCalculateLabelRotation(scale) {
      const { level, column } = measure(scale);
      scale.labelRotation = isNumbered || level <= column ? 0 : column >= LEANING ? 45 : 90;
      scale.options.ticks.labelOffset = scale.labelRotation === 90 ? LINE_HEIGHT : 0;
    },
  };
}

/**
 * A rate of fights, which has an interval, fades to grey at an even chance, and a change at none. Other figures, such
 * as shares of a whole, run from their least to their most.
 * @type {(unit: string | undefined, cells: Cell[]) => Ramp}
 */
function rampFor(unit, cells) {
  const sorted = cells.map(({ value = 0, text }) => ({ value, text })).sort((one, other) => one.value - other.value);
  const [least = { value: 0, text: "" }, most = least] = [sorted.at(0), sorted.at(-1)];
  const [below, above, plain] = ["side-b", "side-a", "accent"].map((name) => channels(token(name)));
  /** @type {(middle: number, reach: number) => Ramp["colour"]} */
  const diverging = (middle, reach) => (value) => mix(value < middle ? below : above, Math.abs(value - middle) / (reach || 1));

  if (unit === "rate" && cells.some((cell) => cell.low !== undefined)) {
    return { colour: diverging(0.5, 0.5), marks: [0, 50, 100].map((percent) => ({ value: percent / 100, text: `${percent}%` })) };
  }
  if (unit?.endsWith("_change")) return { colour: diverging(0, Math.max(-least.value, most.value)), marks: [least, most] };
  return { colour: (value) => mix(plain, (value - least.value) / (most.value - least.value || 1)), marks: [least, most] };
}

/** @param {string} hex */
function channels(hex) {
  return [1, 3, 5].map((start) => Number.parseInt(hex.slice(start, start + 2), 16));
}

/** @type {(colour: number[], amount: number) => number[]} */
function mix(colour, amount) {
  return colour.map((channel, index) => Math.round(NEUTRAL[index] + (channel - NEUTRAL[index]) * amount));
}

/** @type {(squares: Square[], ramp: Ramp) => Plugin} */
function painter(squares, ramp) {
  return {
    id: "heatMap",
    beforeDatasetsDraw(chart) {
      chart.ctx.save();
      Object.assign(chart.ctx, { font: `12px ${token("font")}`, textAlign: "center", textBaseline: "middle" });
      paintKey(chart, ramp);
      paintSquares(chart, squares, ramp);
      chart.ctx.restore();
    },
  };
}

/** @type {(chart: Drawn, squares: Square[], ramp: Ramp) => void} */
function paintSquares(chart, squares, ramp) {
  const { ctx, scales } = chart;
  const [width, height] = [scales.x, scales.y].map((scale) => Math.abs(scale.getPixelForValue(1) - scale.getPixelForValue(0)));
  const wording = WORDINGS.find(({ size, text }) => {
    ctx.font = `${size}px ${token("font")}`;
    return squares.every(({ cell }) => ctx.measureText(text(cell.text)).width < width - 3);
  });
  const pointedAt = chart.getActiveElements()[0]?.index;
  squares.forEach(({ x, y, cell }, index) => {
    if (cell.value === undefined) return;
    const [middleX, middleY] = [scales.x.getPixelForValue(x), scales.y.getPixelForValue(y)];
    const [red, green, blue] = ramp.colour(cell.value);
    ctx.beginPath();
    ctx.roundRect(middleX - width / 2 + 1, middleY - height / 2 + 1, width - 2, height - 2, 3);
    Object.assign(ctx, { fillStyle: `rgb(${red} ${green} ${blue})` }).fill();
    if (index === pointedAt) Object.assign(ctx, { strokeStyle: "#fff", lineWidth: 1.5 }).stroke();
    ctx.fillStyle = 0.3 * red + 0.59 * green + 0.11 * blue > 120 ? "#000" : "#fff";
    if (wording) ctx.fillText(wording.text(cell.text), middleX, middleY);
  });
}

/** @type {(chart: Drawn, ramp: Ramp) => void} */
function paintKey({ ctx, chartArea, height }, { colour, marks }) {
  const [from, to] = [marks[0].value, marks[marks.length - 1].value];
  const width = Math.min(220, chartArea.width - 40);
  const [left, top] = [chartArea.left + (chartArea.width - width) / 2, height - KEY_HEIGHT + 10];
  for (let step = 0; step < width; step += 1) {
    ctx.fillStyle = `rgb(${colour(from + ((to - from) * step) / width).join(" ")})`;
    ctx.fillRect(left + step, top, 1.5, 6);
  }
  ctx.fillStyle = token("text-muted");
  marks.forEach(({ text }, index) => ctx.fillText(text, left + (width * index) / (marks.length - 1), top + 17));
}
