// The formulas, their variables, and what they give for a sample fighter.

import { fill, h } from "../core/dom.js";
import { entryOptions, fieldEditor } from "../fields/index.js";
import { workingTable } from "../library/working.js";
import { section } from "./card.js";

/** @import { Field } from "../fields/values.js" */
/** @import { Preview } from "../library/live.js" */
/** @import { Page } from "./types.js" */

const LEAD = "Whole numbers, variables, brackets, + - * / (rounding down), min(a, b) and max(a, b).";
const OWN_STAT = "custom_stats.";

export class Formulas {
  #sample = h("select", { id: "sample" });
  #sheet = h("div", { class: "stack tight" });
  #variables = h("dl", { class: "rules-variables small" });
  #page;

  /**
   * @param {Page} page
   * @param {string | null} [sample] The key of the fighter to preview.
   */
  constructor(page, sample) {
    this.#page = page;
    const { spec, library } = page.rules.catalog;
    // The first kind is the fighters.
    const fighters = entryOptions(library[spec.library[0].key]);
    fill(this.#sample, fighters.map(({ key, label }) => h("option", { value: key, selected: key === sample }, label)));
    this.#sample.addEventListener("change", () => page.edited());
    const chooser = h("div", { class: "field" }, h("label", { for: this.#sample.id }, "Preview on"), this.#sample);
    const editors = h("div", { class: "stack" }, spec.formulas.map((field) => this.#formula(field)));
    const hint = h("p", { class: "hint" }, "A fighter shows only the formulas that it uses.");
    const preview = h("div", { class: "card stack tight", role: "group", "aria-label": "Preview" }, chooser, this.#sheet, hint);
    const variables = h("div", { class: "stack tight" }, h("h3", null, "Variables"), this.#variables);
    this.element = section("formulas", "Formulas", LEAD, h("div", { class: "rules-formulas" }, editors, preview), variables);
  }

  /** The key of the sample fighter, if the library has any. */
  get sample() {
    return this.#sample.value || null;
  }

  /** Lists the system's variables, and then the designer's stats as they stand on the page. */
  showVariables() {
    const { spec, custom_stats } = this.#page.rules.catalog;
    const stats = this.#page.items.filter((item) => item.path.startsWith(OWN_STAT) && item.value());
    const all = [
      ...spec.variables.filter(({ key }) => !Object.hasOwn(custom_stats, key)),
      ...stats.map((item) => ({ key: item.path.slice(OWN_STAT.length), text: item.title() })),
    ];
    fill(this.#variables, all.map(({ key, text }) => h("div", null, h("dt", null, h("code", null, key)), h("dd", null, text))));
  }

  /** @param {Preview | null} preview None while there are faults. */
  showPreview(preview) {
    fill(
      this.#sheet,
      preview?.warnings.map(({ message }) => h("p", { class: "notice warning small" }, message)),
      preview?.sheet ? workingTable(preview.sheet, preview.sheet_before) : h("p", { class: "muted" }, "The preview will show once the faults are mended."),
    );
  }

  /** @param {Field} field */
  #formula(field) {
    const { catalog, built_in } = this.#page.rules;
    const [path, saved, inherited] = [`formulas.${field.key}`, catalog.formulas[field.key], built_in.formulas[field.key]];
    const { element, value } = fieldEditor(field, { path, value: saved, inherited, onChange: () => this.#page.edited() });
    const title = () => `${field.label} formula`;
    this.#page.items.push({ path, element, saved, value, title, differsFromDefault: () => value() !== inherited });
    return element;
  }
}
