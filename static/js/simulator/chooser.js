// The controls that open another scenario: the system switch, the presets and the saved scenarios.

import { api, spellOut } from "../core/api.js";
import { fill, find, findAll, h } from "../core/dom.js";
import { toastError } from "../core/toast.js";
import { same } from "../fields/index.js";
import { lastEdited, reopen } from "./draft.js";
import { plainOpening, presetOpening, savedOpening } from "./start.js";

/** @import { Draft, Opening } from "./draft.js" */

export class Chooser {
  #menu = find("#preset", HTMLSelectElement);
  #note = find("#preset-note", HTMLElement);
  #back = find("#back-to-edited", HTMLButtonElement);
  #systems = findAll('input[name="system"]', HTMLInputElement);
  /** @type {{key: string, name: string, system: string}[]} */
  #saved = [];
  /** @type {Map<string, {scenario: object, source: Opening["source"]}>} What each system had open when it was left. */
  #left = new Map();

  /** @param {Draft} draft */
  constructor(draft) {
    this.draft = draft;
    draft.on("open", () => this.#draw());
    draft.on("edit", () => this.#showSource());
    this.#menu.addEventListener("change", () => this.#open(this.#chosen(this.#menu.value)));
    this.#back.addEventListener("click", () => {
      this.#open({ contents: reopen(lastEdited.read(), draft.system), source: null });
      this.#menu.focus();
    });
    for (const radio of this.#systems) radio.addEventListener("change", () => this.#switchTo(radio.value));
  }

  async listSaved() {
    this.#saved = await api.get("/api/v1/scenarios");
    this.#draw();
  }

  /** @type {(value: string) => Opening | Promise<Opening>} */
  #chosen(value) {
    const { system, catalog } = this.draft;
    const preset = catalog.presets.find((it) => `preset:${it.key}` === value);
    return preset ? presetOpening(system, preset) : savedOpening(value.replace("saved:", ""));
  }

  /** @param {string} system */
  #switchTo(system) {
    const { scenario, source } = this.draft;
    this.#left.set(this.draft.system, { scenario, source });
    const left = this.#left.get(system);
    this.#open(left ? { contents: reopen(left.scenario, system), source: left.source } : plainOpening(system));
  }

  /** @param {Opening | Promise<Opening>} opening */
  #open(opening) {
    this.draft
      .open(opening)
      .catch(spellOut)
      .catch((error) => {
        toastError(error);
        this.#draw();
      });
  }

  #draw() {
    const { system, catalog } = this.draft;
    const saved = this.#saved.filter((it) => it.system === system);
    /** @type {(label: string, options: string[][]) => HTMLElement} */
    const group = (label, options) => h("optgroup", { label }, options.map(([value, text]) => h("option", { value }, text)));
    const presets = [...Map.groupBy(catalog.presets, (preset) => preset.group)];
    fill(
      this.#menu,
      h("option", { value: "", disabled: true, hidden: true }),
      saved.length > 0 && group("Saved scenarios", saved.map((it) => [`saved:${it.key}`, it.name])),
      presets.map(([label, inGroup]) => group(label, inGroup.map((it) => [`preset:${it.key}`, it.title]))),
    );
    for (const radio of this.#systems) radio.checked = radio.value === system;
    find("#credit", HTMLElement).textContent = catalog.spec.credit;
    this.#showSource();
  }

  #showSource() {
    const { source, scenario } = this.draft;
    const isUntouched = source !== null && !source.edited;
    this.#menu.options[0].text = source ? `${source.title} (edited)` : "Choose one…";
    this.#menu.value = isUntouched ? `${source.kind}:${source.key}` : "";
    this.#note.textContent = source?.note ?? "";
    const edited = lastEdited.read();
    this.#back.hidden = source?.edited || !edited || same(edited, scenario);
  }
}
