// A fighter's derived sheet, as the server works it out.

import { h } from "../core/dom.js";
import { tracks } from "../report/index.js";

/** @import { Sheet } from "./types.js" */

/**
 * The main numbers, the gear and the condition boxes.
 * @param {Sheet} sheet
 */
export function sheetSummary(sheet) {
  const main = sheet.derived.filter((it) => it.main);
  const numbers = main.map((it) => h("div", { title: it.working }, h("dt", null, it.label), h("dd", null, it.value)));
  return [
    h("dl", { class: "sheet-numbers" }, numbers),
    sheet.gear.length > 0 && h("p", { class: "sheet-gear" }, sheet.gear.join(" · ")),
    tracks(sheet.tracks),
    sheet.notes.map((note) => h("p", { class: "hint" }, note)),
  ].flat();
}

/**
 * Every derived number, and how it comes about.
 * @param {Sheet} sheet
 */
export function sheetWorking(sheet) {
  const rows = sheet.derived.map((it) => [h("dt", null, it.label), h("dd", null, h("b", null, it.value), ` = ${it.working}`)]);
  return h("dl", { class: "facts small" }, rows);
}
