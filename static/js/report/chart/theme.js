// What all charts share: the page's colours and type, and which columns a chart draws.

/** @import {TableView} from "../types.js" */

const LONGEST_LABEL = 30;

/** For series that belong to neither side, and so avoid the sides' blue and orange. */
export const PALETTE = ["#e9d9ae", "#63d1a2", "#c79bf0", "#ff9191", "#7fdbe6", "#b7d96b", "#f2a7d5", "#9aa3b4"];

/**
 * The value of one of the page's design tokens.
 * @param {string} name
 */
export function token(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

export function applyTheme() {
  const { defaults } = Chart;
  defaults.animation = false;
  defaults.maintainAspectRatio = false;
  defaults.locale = "en-US";
  // A saved picture is then sharp on any screen.
  defaults.devicePixelRatio = Math.max(2, devicePixelRatio);
  defaults.color = token("text-muted");
  defaults.borderColor = token("border");
  defaults.font.family = token("font");
  Object.assign(defaults.plugins.legend, { position: "top", align: "end" });
  Object.assign(defaults.plugins.legend.labels, { boxWidth: 10, boxHeight: 10 });
  Object.assign(defaults.plugins.tooltip, {
    backgroundColor: token("surface-sunken"),
    borderColor: token("border-strong"),
    borderWidth: 1,
    titleColor: token("text"),
    bodyColor: token("text"),
    padding: 8,
    boxPadding: 4,
  });
}

/**
 * The places of the columns that a table's chart draws.
 * @param {TableView} table
 */
export function seriesPlaces({ chart, columns }) {
  return (chart?.series ?? []).map((key) => columns.findIndex((it) => it.key === key)).filter((place) => place > 0);
}

/**
 * @param {string} label
 * @param {number} [most]
 */
export function shortened(label, most = LONGEST_LABEL) {
  const letters = [...label];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : label;
}

/**
 * A row's name on an axis, in at most about two fifths of the chart's width.
 * @param {string} label
 * @param {number} chartWidth
 */
export function rowLabel(label, chartWidth) {
  return shortened(label, Math.max(10, Math.floor(chartWidth / 17)));
}
