// The controls that open another scenario: the system switch, the presets and the saved scenarios.

import { api, spellOut } from "../core/api.js";
import { fill, find, findAll, h } from "../core/dom.js";
import { toastError } from "../core/toast.js";
import { same } from "../fields/index.js";
import { editedShelf } from "./current.js";
import { reopening } from "./draft.js";
import { gameOpening, presetOpening, savedOpening } from "./start.js";

/** @import { Draft } from "./draft.js" */
/** @import { Opening } from "./types.js" */

export class Chooser {
  #menu = find("#preset", HTMLSelectElement);
  #note = find("#preset-note", HTMLElement);
  #back = find("#back-to-edited", HTMLButtonElement);
  #systems = findAll('input[name="system"]', HTMLInputElement);
  /** @type {{key: string, name: string, system: string, revision: string}[] | null} */
  #saved = null;

  /** @param {Draft} draft */
  constructor(draft) {
    this.draft = draft;
    draft.on("open", () => this.#draw());
    draft.on("edit", () => this.#showSource());
    this.#menu.addEventListener("change", () => this.#open(this.#chosen(this.#menu.value)));
    this.#back.addEventListener("click", () => {
      this.#open(reopening(editedShelf(draft.system).read()));
      this.#menu.focus();
    });
    for (const radio of this.#systems) radio.addEventListener("change", () => this.#open(gameOpening(radio.value)));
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
    const saved = this.#saved?.filter((it) => it.system === system) ?? [];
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
    const { source, scenario, system } = this.draft;
    const saved = source?.kind === "saved" && this.#saved?.find((it) => it.key === source.key);
    const isBehind = source?.kind === "saved" && this.#saved !== null && (!saved || saved.revision !== source.revision);
    const state = isBehind ? `${saved ? "changed" : "deleted"} since you opened it` : "edited";
    this.#menu.options[0].text = source ? `${source.title} (${state})` : "Choose one…";
    this.#menu.value = source && !source.edited && !isBehind ? `${source.kind}:${source.key}` : "";
    this.#note.textContent = source?.note ?? "";
    const edited = editedShelf(system).read()?.scenario;
    this.#back.hidden = source?.edited || !edited || same(edited, scenario);
  }
}
