import { h } from "../core/dom.js";

/** @import { Sheet } from "../simulator/types.js" */

/**
 * Each derived number with how it comes about, and what it was if `before` has it otherwise.
 * @param {Sheet} sheet
 * @param {Sheet | null} [before]
 */
export function workingTable(sheet, before) {
  const rows = sheet.derived.map(({ key, label, value, working }) => {
    const was = before?.derived.find((it) => it.key === key)?.value ?? value;
    const number = [was !== value && h("span", { class: "hint" }, `${was} → `), h("b", null, value)];
    return h("div", null, h("dt", null, label), h("dd", null, number), h("dd", { class: "hint mono" }, working));
  });
  return h("dl", { class: "working" }, rows);
}
