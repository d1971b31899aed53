// One line of a side's roster: who, how many, their sheet, and an editor for every stat.

import { fill, h } from "../core/dom.js";
import { describe, fieldEditor, optionElements, optionsOf, recordEditor, resolve, showEras } from "../fields/index.js";
import { fighterName, put, putEdits } from "./scenario.js";
import { sheetSummary, sheetWorking } from "./sheet.js";
import { turnOnFor } from "./switches.js";

/** @import { Field, Values } from "../fields/values.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Sheet } from "./types.js" */
/** @typedef {{remove: () => void, moveUp: (() => void) | null, swap: (base: string | null) => void}} Actions */

/** An editor shows this many sections, and folds the rest. */
const OPEN_SECTIONS = 3;
const ASIDES = "Tags and notes";
/** A longer list of fighters is only put into a card's menu when the menu is used. */
const LONGEST_EAGER_MENU = 200;

/** @type {WeakMap<Values, Sheet>} So that a card that is drawn again does not start blank. */
const lastSheets = new WeakMap();
/** @type {WeakSet<Values>} */
const beingEdited = new WeakSet();

export class FighterCard {
  #name = h("p", { class: "fighter-name" });
  #up;
  #remove;
  #sheet = h("div", { class: "sheet" });
  #changes = h("p", { class: "fighter-changes" });
  #working = h("div");
  #editor = h("details", { class: "fighter-editor" }, h("summary", null, "Stats and gear"));
  #hasEditor = false;
  /** @type {string[]} */
  #eras = [];

  /**
   * @param {Draft} draft
   * @param {Values} group The scenario's entry, which the card changes in place.
   * @param {string} path
   * @param {Actions} actions
   */
  constructor(draft, group, path, actions) {
    const { spec, library } = draft.catalog;
    const [fighters] = spec.library;
    this.draft = draft;
    this.group = group;
    this.path = path;
    // When a wave comes is what tells it from the line above, so it is on the card.
    const arrival = "arrives" in group ? spec.placement_fields.find(({ key }) => key === "arrives") : undefined;
    this.fields = arranged([...fighters.fields, ...spec.placement_fields].filter((field) => field !== arrival));
    /** @type {Values} */
    this.base = library[fighters.key][group.base] ?? {};

    this.#up = actions.moveUp && iconButton("↑", actions.moveUp);
    this.#remove = iconButton("✕", actions.remove);
    const head = h("div", { class: "fighter-head" }, this.#count(), this.#baseMenu(fighters.key, actions.swap), this.#up, this.#remove);
    const stale = h("p", { class: "stale-note" }, "Out of date: these numbers are from before the last change.");
    this.element = h("li", { class: "fighter card" }, this.#name, head, arrival && this.#arrival(arrival), this.#sheet, stale, this.#changes, this.#editor);
    this.#editor.addEventListener("toggle", () => this.#toggled());
    if (beingEdited.has(group)) this.#openEditor();
    this.#showChanges();
    this.#showSheet();
  }

  /**
   * @param {Sheet | undefined} sheet None while the scenario has faults, or cannot be checked.
   * @param {{path: string}[]} problems
   * @param {string[]} eras
   */
  showCheck(sheet, problems, eras) {
    this.#eras = eras;
    if (sheet) lastSheets.set(this.group, sheet);
    this.element.classList.toggle("stale", !sheet);
    const keys = problems.filter((it) => it.path.startsWith(`${this.path}.`)).map((it) => it.path.slice(this.path.length + 1));
    if (keys.some((key) => this.fields.some((field) => key.split(/[.[]/)[0] === field.key) || !["base", "count", "arrives"].includes(key))) this.#openEditor();
    this.#showSheet();
  }

  /** @type {(kind: string, swap: Actions["swap"]) => HTMLElement} */
  #baseMenu(kind, swap) {
    const { base } = this.group;
    const all = optionsOf({ key: "base", label: "", type: "ref", default: null, library: kind }, this.draft.catalog.library);
    const current = { key: base ?? "", label: base ? (this.base.name ?? base) : "From scratch" };
    const menu = h("select", { name: `${this.path}.base`, "aria-label": "Fighter" });
    /** @param {{key: string, label: string}[]} options */
    function offer(options) {
      if (menu.length >= options.length) return;
      fill(menu, optionElements(options));
      menu.value = current.key;
    }
    const everyone = [{ key: "", label: "From scratch" }, ...all];
    if (!everyone.some((it) => it.key === current.key)) everyone.unshift(current);
    offer(all.length > LONGEST_EAGER_MENU ? [current] : everyone);
    for (const event of ["focus", "pointerdown"]) menu.addEventListener(event, () => offer(everyone));
    menu.addEventListener("change", () => swap(menu.value || null));
    return h("div", { class: "field fighter-base" }, menu);
  }

  #count() {
    /** @type {Field} */
    const field = { key: "count", label: "Count", type: "int", default: 1, min: 1, max: this.draft.catalog.most_fighters_a_side };
    const onChange = (/** @type {unknown} */ count) => {
      if (count === 1) put(this.group, "count", null);
      else this.group.count = count;
      this.draft.edited();
    };
    const { element } = fieldEditor(field, { path: `${this.path}.count`, value: this.group.count, onChange });
    element.classList.add("fighter-count");
    return element;
  }

  /** @param {Field} field */
  #arrival(field) {
    const onChange = (/** @type {unknown} */ round) => {
      this.group.arrives = round;
      this.draft.edited();
    };
    const { element } = fieldEditor({ ...field, help: "" }, { path: `${this.path}.arrives`, value: this.group.arrives, onChange });
    element.classList.add("fighter-arrival");
    return element;
  }

  #toggled() {
    if (this.#editor.open) this.#openEditor();
    else beingEdited.delete(this.group);
  }

  /** The editor is made on first use: a side can have hundreds of cards. */
  #openEditor() {
    beingEdited.add(this.group);
    this.#editor.open = true;
    if (this.#hasEditor) return;
    this.#hasEditor = true;
    const sections = [...new Set(this.fields.map((field) => field.section).filter(Boolean))];
    const editor = recordEditor(this.fields, {
      path: this.path,
      value: this.group,
      inherited: this.base,
      library: this.draft.catalog.library,
      compact: true,
      folded: (section) => section === ASIDES || sections.indexOf(section) >= OPEN_SECTIONS,
      onChange: (_, field) => {
        putEdits(this.group, this.fields, editor.edits());
        turnOnFor(this.draft, field);
        this.#showChanges();
        this.draft.edited();
      },
    });
    const working = h("details", { class: "editor-section" }, h("summary", null, "How the numbers come about"), this.#working);
    editor.element.append(working);
    this.#editor.append(editor.element);
    showEras(editor.element, this.#eras);
  }

  #showSheet() {
    const sheet = lastSheets.get(this.group);
    fill(this.#sheet, sheet ? sheetSummary(sheet) : null);
    fill(this.#working, sheet ? sheetWorking(sheet) : null);
  }

  #showChanges() {
    const name = fighterName(this.group, this.draft.catalog);
    this.#name.textContent = this.group.name ?? "";
    this.#remove.ariaLabel = this.#remove.title = `Remove ${name}`;
    if (this.#up) this.#up.ariaLabel = this.#up.title = `Move ${name} up`;
    const values = resolve(this.fields, this.group, this.base);
    const changed = this.fields.filter((field) => field.key in this.group && field.key !== "name");
    const words = changed.map((field) => `${field.label}: ${describe(field, values[field.key], this.draft.catalog.library)}`);
    this.#changes.textContent = words.join(" · ");
  }
}

/**
 * Leaves out the choices that only sort the library, and puts tags and notes after all that decides a fight.
 * @param {Field[]} fields
 */
function arranged(fields) {
  const kept = fields.filter((field) => !(field.descriptive && field.type === "choice"));
  const asides = kept.filter((field) => field.type === "tags" || field.key === "notes");
  return [...kept.filter((field) => !asides.includes(field)), ...asides.map((field) => ({ ...field, section: ASIDES }))];
}

/** @type {(symbol: string, onclick: () => void) => HTMLElement} */
function iconButton(symbol, onclick) {
  return h("button", { type: "button", class: "button quiet small icon", onclick }, symbol);
}
