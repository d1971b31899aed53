// Bar and line charts: a table's rows along one axis, and a series for each charted column.

import { ENDING_TONES, SIDE_TONES, figureText } from "../figure.js";
import { barLabels, intervals } from "./marks.js";
import { PALETTE, rowLabel, seriesPlaces, shortened, token } from "./theme.js";

/** @import {Column, TableView, Unit} from "../types.js" */

/** Past this many, a line's points would hide it. */
const MOST_POINTS_DRAWN = 40;

/**
 * @param {TableView} table
 * @returns {import("./element.js").Design}
 */
export function seriesChart(table) {
  const kind = table.chart?.kind;
  const [isLine, isHorizontal, stacked] = [kind === "lines", kind === "horizontal_bars", kind === "stacked_bars"];
  // A part of a stack that never occurs would only crowd the legend.
  const places = seriesPlaces(table).filter((place) => !stacked || table.rows.some((row) => row[place].value));
  const units = [...new Set(places.map((place) => table.columns[place].unit))];
  const isNumbered = isLine && table.rows.every((row) => row[0].value !== undefined);
  const [rowAxis, valueAxis] = isHorizontal ? ["y", "x"] : ["x", "y"];
  /** @param {Unit} unit */
  const axisOf = (unit) => valueAxis + (units.indexOf(unit) || "");

  const datasets = places.map((place, index) => {
    const column = table.columns[place];
    const cells = table.rows.map((row) => row[place]);
    const values = cells.map((cell) => cell.value ?? null);
    const colour = seriesColour(column, index);
    return {
      label: shortened(column.label),
      cells,
      data: isNumbered ? values.map((y, row) => ({ x: table.rows[row][0].value, y })) : values,
      [`${valueAxis}AxisID`]: axisOf(column.unit),
      borderColor: colour,
      backgroundColor: (places.length === 1 && !isLine && rowColours(table, place)) || colour,
      ...(isLine
        ? { borderWidth: 2, pointRadius: cells.length > MOST_POINTS_DRAWN ? 0 : 2.5, pointHoverRadius: 5, clip: 8 }
        : { borderRadius: stacked ? 0 : 3, maxBarThickness: 44, categoryPercentage: 0.86 }),
    };
  });

  const valueScales = units.map((unit, index) => {
    const columns = places.map((place) => table.columns[place]).filter((column) => column.unit === unit);
    const opposite = index > 0 && { position: isHorizontal ? "top" : "right", grid: { display: false } };
    const title = columns.length === 1 && columns[0].side === undefined ? columns[0].label : "";
    return [axisOf(unit), { ...valueScale(unit, title, isLine), axis: valueAxis, stacked, ...opposite }];
  });
  const scales = { [rowAxis]: { ...rowScale(table, isNumbered, isHorizontal), stacked }, ...Object.fromEntries(valueScales) };
  const options = {
    indexAxis: rowAxis,
    scales,
    interaction: { mode: "index", intersect: false, axis: rowAxis },
    plugins: { legend: { display: places.length > 1 || stacked }, tooltip: { callbacks: tooltip(table) } },
  };
  const labels = isNumbered ? undefined : table.rows.map((row) => row[0].text);
  const plugins = stacked ? [] : isHorizontal ? [intervals, barLabels] : [intervals];
  return {
    config: { type: isLine ? "line" : "bar", data: { labels, datasets }, options, plugins },
    cellOf: ({ index, datasetIndex }) => ({ row: index, column: table.columns[places[datasetIndex]].key }),
    height: isHorizontal ? 56 + (places.length > 1 ? 30 : 0) + table.rows.length * (10 + 16 * places.length) : undefined,
  };
}

/** @type {(column: Column, index: number) => string} */
function seriesColour({ key, side }, index) {
  if (side !== undefined) return token(SIDE_TONES[side]);
  return key === "draw" || key === "timeout" ? token(key) : PALETTE[index % PALETTE.length];
}

/**
 * A colour for each bar, where the rows say more than the column does.
 * @type {(table: TableView, place: number) => string[] | null}
 */
function rowColours(table, place) {
  if (table.key === "outcomes") return Object.values(ENDING_TONES).map(token);
  if (!table.columns[place].unit.endsWith("_change")) return null;
  return table.rows.map((row) => PALETTE[(row[place].value ?? 0) < 0 ? 2 : 1]);
}

/** @type {(table: TableView, isNumbered: boolean, isHorizontal: boolean) => object} */
function rowScale(table, isNumbered, isHorizontal) {
  const [{ label, unit }] = table.columns;
  const frame = { grid: { display: false }, title: { display: !isHorizontal && label !== "", text: label, padding: 0 } };
  if (isNumbered) {
    const isWhole = table.rows.every((row) => Number.isInteger(row[0].value));
    const ticks = { ...tickFormat(unit), precision: isWhole ? 0 : undefined, maxRotation: 0, includeBounds: false };
    return { ...frame, type: "linear", bounds: "data", ticks };
  }
  /** @type {(this: import("chart.js").Scale, row: number) => string} */
  const callback = function (row) {
    return rowLabel(this.getLabelForValue(row), this.chart.width);
  };
  // Numbers can be thinned out, but a name that is left out cannot be guessed.
  const isNamed = unit === "text";
  return { ...frame, ticks: { callback, autoSkip: !isNamed, autoSkipPadding: 10, maxRotation: isNamed ? 60 : 0 } };
}

/** @type {(unit: Unit, label: string, isLine: boolean) => object} */
function valueScale(unit, label, isLine) {
  const text = unit === "rate_change" ? `${label} (points)`.trim() : label;
  /** @param {{tick?: {value: number}}} line */
  const color = ({ tick }) => token(tick?.value === 0 ? "border-strong" : "border");
  return {
    type: "linear",
    beginAtZero: !isLine || unit !== "rate",
    border: { display: false },
    grid: { color, tickLength: 6 },
    title: { display: text !== "", text, padding: 0 },
    ticks: { ...tickFormat(unit), maxTicksLimit: 6, maxRotation: 0 },
  };
}

/** @param {Unit} unit */
function tickFormat(unit) {
  const signDisplay = unit.endsWith("_change") ? "exceptZero" : "auto";
  const format = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 7, signDisplay });
  const [scale, suffix] = [unit.startsWith("rate") ? 100 : 1, unit === "rate" ? "%" : ""];
  /** @param {number} value */
  const callback = (value) => format.format(value * scale).replace("-", "−") + suffix;
  return { callback };
}

/** @param {TableView} table */
function tooltip({ columns: [first], rows }) {
  return {
    /** @param {{dataIndex: number}[]} items */
    title: ([{ dataIndex }]) => `${first.unit === "text" ? "" : `${first.label} `}${rows[dataIndex][0].text}`,
    /** @param {{dataset: any, dataIndex: number}} item */
    label: ({ dataset, dataIndex }) => `${dataset.label}: ${figureText(dataset.cells[dataIndex])}`,
  };
}
