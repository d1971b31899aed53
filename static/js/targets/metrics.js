// The target form's further figures: a party's risk, a day's encounters and the game's own metrics.

import { fill, find, h } from "../core/dom.js";
import { measureOptions } from "../lab/controls.js";
import { ExpectationRow } from "./expectation.js";

/** @import { Measurable } from "../lab/types.js" */
/** @import { Expectation } from "./expectation.js" */

export class MetricRows {
  /** @type {Map<string, ExpectationRow>} */
  #rows = new Map();
  /** @type {Measurable[]} */
  #offered = [];
  /** @type {Record<string, Expectation>} Kept as they were saved, until the fight has been played and says what they are. */
  #unshown;
  #menu = find("#more-figures", HTMLSelectElement);

  /** @param {Record<string, Expectation>} saved */
  constructor(saved) {
    this.#unshown = { ...saved };
    this.#menu.addEventListener("change", () => {
      this.#row(this.#menu.value).pin();
      this.#menu.value = "";
      this.#showMeasured();
    });
  }

  /** @param {Measurable[]} offered With today's figures. */
  offer(offered) {
    this.#offered = offered;
    fill(this.#menu, h("option", { value: "" }, "Choose one"), measureOptions(offered));
    this.#menu.closest("label")?.toggleAttribute("hidden", offered.length === 0);
    for (const [key, expectation] of Object.entries(this.#unshown)) this.#row(key).set(expectation);
    this.#unshown = {};
    this.#showMeasured();
  }

  get() {
    const pinned = [...this.#rows].flatMap(([key, row]) => (row.get() ? [[key, row.get()]] : []));
    return { ...this.#unshown, ...Object.fromEntries(pinned) };
  }

  problems() {
    return [...this.#rows.values()].flatMap((row) => row.problems());
  }

  #showMeasured() {
    for (const [key, row] of this.#rows) row.showMeasured(this.#offered.find((it) => it.key === key)?.figure ?? null);
  }

  /** @param {string} key */
  #row(key) {
    const row = this.#rows.get(key) ?? new ExpectationRow(this.#draw(key));
    this.#rows.set(key, row);
    return row;
  }

  /** @param {string} key */
  #draw(key) {
    const { label = key, group, unit } = this.#offered.find((it) => it.key === key) ?? {};
    const name = group && key.includes(".") ? `${label} (${group})` : label;
    /** @type {(text: string, member: string) => HTMLElement} */
    const input = (text, member) =>
      h("label", { class: "field" }, h("span", null, text), h("input", { name: `metrics.${key}.${member}`, inputmode: "decimal", autocomplete: "off" }));
    const element = h(
      "div",
      { class: "expectation", role: "group", "aria-label": name, "data-quantity": `metrics.${key}`, "data-unit": unit },
      h("label", { class: "check" }, h("input", { type: "checkbox" }), h("span", { "data-label": "" }, name)),
      input(unit === "rate" ? "Expected (%)" : "Expected", "value"),
      input(unit === "rate" ? "Give or take (points)" : "Give or take", "tolerance"),
      h("p", { class: "muted", "data-now": "" }),
    );
    this.#menu.closest("label")?.before(element);
    return element;
  }
}
