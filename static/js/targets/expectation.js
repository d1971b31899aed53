// One row of the target form: whether a figure is pinned, its value and its tolerance.

import { fill, find } from "../core/dom.js";
import { numberOrText } from "../fields/values.js";

/** @typedef {{value: number, tolerance: number}} Expectation */
/** @typedef {{value: number, low: number, high: number}} Estimate */

export class ExpectationRow {
  #element;
  #pinned;
  #inputs;
  /** A rate is typed as a percentage, and kept as a share of 1. */
  #scale;
  /** Until the designer sets the row, it follows what is measured. */
  #isSuggestion = true;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.quantity = element.dataset.quantity ?? "";
    this.#element = element;
    this.#scale = this.quantity === "win_rate" || element.dataset.unit === "rate" ? 100 : 1;
    this.#pinned = find('[type="checkbox"]', HTMLInputElement, element);
    /** @param {string} key */
    const input = (key) => find(`[name$=".${key}"]`, HTMLInputElement, element);
    this.#inputs = { value: input("value"), tolerance: input("tolerance") };
    element.addEventListener("input", ({ target }) => {
      if (target === this.#pinned) return;
      this.#pinned.checked = true;
      this.#isSuggestion = false;
    });
  }

  pin() {
    this.#pinned.checked = true;
  }

  /** @param {Expectation} expectation */
  set(expectation) {
    this.#write(expectation.value * this.#scale, expectation.tolerance * this.#scale);
    this.#isSuggestion = false;
    this.pin();
  }

  /** What is not a number is passed on as typed, for the server to name. */
  get() {
    /** @param {HTMLInputElement} input */
    const read = ({ value: typed }) => {
      const number = numberOrText(typed.replace(/[%±]/g, "").replace(/,(?=\d{1,2}\s*$)/, "."));
      return typeof number === "number" ? tidy(number / this.#scale) : typed;
    };
    return this.#pinned.checked ? { value: read(this.#inputs.value), tolerance: read(this.#inputs.tolerance) } : null;
  }

  /** The server's message would speak of shares of 1, where this row has percentages. */
  problems() {
    const entries = this.#scale === 1 ? [] : Object.entries(this.get() ?? {});
    const faulty = entries.filter(([, share]) => !(typeof share === "number" && share >= 0 && share <= 1));
    return faulty.map(([key]) => ({ path: `${this.quantity}.${key}`, message: "Enter a number from 0 to 100." }));
  }

  /**
   * @param {Estimate | null} measured
   * @param {string} [label]
   */
  showMeasured(measured, label) {
    if (label) fill(find("[data-label]", HTMLElement, this.#element), label);
    const now = find("[data-now]", HTMLElement, this.#element);
    if (!measured) return fill(now);
    const [value, margin] = [measured.value * this.#scale, ((measured.high - measured.low) / 2) * this.#scale];
    const digits = this.#scale === 1 && value < 1 ? 3 : 1;
    fill(now, `Now about ${value.toFixed(digits)}${this.#scale === 1 ? "" : "%"}`);
    // Wide enough for the interval to fit in, so that a new target holds.
    const tolerance = Math.max(this.#scale === 1 ? value / 20 : 2, 2 * margin + 10 ** -digits / 2);
    if (this.#isSuggestion) this.#write(Number(value.toFixed(digits)), Math.ceil(tolerance * 10 ** digits) / 10 ** digits);
  }

  /** @type {(value: number, tolerance: number) => void} */
  #write(value, tolerance) {
    this.#inputs.value.value = String(tidy(value));
    this.#inputs.tolerance.value = String(tidy(tolerance));
  }
}

/**
 * Drops the noise that scaling a decimal leaves.
 * @param {number} number
 */
function tidy(number) {
  return Number(number.toPrecision(12));
}
