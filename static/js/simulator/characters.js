// The Characters panel: the two sides and a day's later foes, each with its roster and its tactics.

import { api } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { fill, find, h } from "../core/dom.js";
import { toast, toastError } from "../core/toast.js";
import { recordEditor, same, showEras } from "../fields/index.js";
import { encounterBlock, nextEncounter } from "./encounter.js";
import { FighterCard } from "./fighter.js";
import { pickFighter } from "./picker.js";
import { saveParty } from "./saving.js";
import { allSides, put, putEdits, sidePath } from "./scenario.js";
import { hasOutgrownName, takeTactics } from "./side.js";
import { turnOnFor } from "./switches.js";

/** @import { Draft } from "./draft.js" */
/** @import { Party } from "./picker.js" */
/** @import { Checked, Encounter } from "./types.js" */

/** A new wave comes this many rounds after the last. */
const ROUNDS_BETWEEN_WAVES = 2;

/** @type {(draft: Draft, isOwner: boolean) => void} */
export function mountCharacters(draft, isOwner) {
  /** @type {SideColumn[]} */
  let columns = [];
  const addEncounter = find("#add-encounter", HTMLButtonElement);
  function draw() {
    columns = allSides(draft.scenario).map((_, index) => new SideColumn(draft, index, isOwner));
    const [party, foes, ...later] = columns.map((column) => column.element);
    const remove = (/** @type {number} */ place) => setEncounters(draft.scenario.then?.toSpliced(place, 1) ?? []);
    fill(find("#sides", HTMLElement), party, foes, later.map((it, place) => encounterBlock(draft, place, it, () => remove(place))));
    addEncounter.disabled = columns.length > draft.catalog.most_encounters;
  }
  /** @param {Encounter[]} encounters */
  function setEncounters(encounters) {
    put(draft.scenario, "then", encounters.length > 0 ? encounters : null);
    draw();
    addEncounter.focus();
    draft.edited();
  }
  addEncounter.addEventListener("click", () => {
    setEncounters([...(draft.scenario.then ?? []), nextEncounter(draft.scenario)]);
    find("#sides > .encounter:last-child select", HTMLSelectElement).focus();
  });
  draft.on("open", draw);
  draft.on("check", () => {
    const { catalog } = draft;
    const checked = draft.checked ?? { preview: null, problems: [] };
    const placement_fields = checked.preview?.placement_fields ?? catalog.spec.placement_fields;
    if (!same(placement_fields, catalog.spec.placement_fields)) {
      draft.catalog = { ...catalog, spec: { ...catalog.spec, placement_fields } };
      draw();
    }
    for (const column of columns) column.showCheck(checked);
  });
}

class SideColumn {
  /** @type {FighterCard[]} */
  #cards = [];
  /** @type {string[]} */
  #eras = [];
  #roster = h("ol", { class: "roster plain-list" });
  #tactics = h("div");
  #headCount = h("span", { class: "hint nowrap" });
  #name;
  #add;

  /**
   * @param {Draft} draft
   * @param {number} index
   * @param {boolean} isOwner
   */
  constructor(draft, index, isOwner) {
    const label = (this.label = ["First side", "Second side"][index] ?? `Foes of encounter ${index}`);
    this.draft = draft;
    this.index = index;
    this.isOwner = isOwner;
    this.side = allSides(draft.scenario)[index];
    this.path = sidePath(index);

    this.#name = h("input", { name: `${this.path}.name`, "aria-label": `Name of the ${label.toLowerCase()}`, autocomplete: "off" });
    this.#name.addEventListener("input", () => {
      put(this.side, "name", this.#name.value);
      draft.edited();
    });
    this.#add = h("button", { type: "button", class: "button small", name: `${this.path}.fighters` }, "Add fighters");
    this.#add.addEventListener("click", () => this.#pick().catch(toastError));
    const wave = h("button", { type: "button", class: "button quiet small", onclick: () => this.#addWave() }, "Add a wave");
    const save = h("button", { type: "button", class: "button quiet small" }, "Save as a party");
    save.addEventListener("click", () => whileBusy(save, () => saveParty(draft.system, this.side, this.#shownName())));
    this.element = h(
      "div",
      { class: index === 0 ? "side side-a" : "side side-b", role: "group", "aria-label": label },
      h("div", { class: "side-head" }, h("div", { class: "field" }, this.#name), this.#headCount),
      this.#roster,
      h("div", { class: "field" }, h("div", { class: "row" }, this.#add, index > 0 && wave, isOwner && save)),
      this.#tactics,
    );
    this.#drawSettings();
    this.#drawRoster();
  }

  /** @param {Checked} checked */
  showCheck({ preview, problems }) {
    const side = preview && [...preview.sides, ...preview.later_foes][this.index];
    this.#eras = preview?.eras ?? this.#eras;
    if (side) this.#name.placeholder = side.name;
    this.#headCount.textContent = side && side.head_count > 1 ? `${side.head_count} fighters` : "";
    this.#cards.forEach((card, place) => card.showCheck(side?.sheets[place], problems, this.#eras));
  }

  #shownName() {
    return this.#name.value || this.#name.placeholder;
  }

  #drawSettings() {
    const { spec, library } = this.draft.catalog;
    const editor = recordEditor(spec.side_fields, {
      path: this.path,
      value: this.side,
      inherited: {},
      library,
      compact: true,
      folded: () => true,
      onChange: (_, field) => {
        // A targeting that was chosen stays named, even if it is the default.
        const isNamed = "targeting" in this.side || field.key === "targeting";
        putEdits(this.side, spec.side_fields, { ...(isNamed && { targeting: editor.value().targeting }), ...editor.edits() });
        turnOnFor(this.draft, field);
        this.draft.edited();
      },
    });
    this.#name.value = this.side.name ?? "";
    showEras(editor.element, this.#eras);
    fill(this.#tactics, editor.element);
  }

  #drawRoster() {
    const { fighters } = this.side;
    this.#cards = fighters.map((group, place) => {
      /** @type {(start: number, count: number, groups: typeof fighters) => void} */
      const splice = (start, count, groups) => {
        fighters.splice(start, count, ...groups);
        this.#rosterChanged(start);
        this.#dropOutgrownName(group).catch(toastError);
      };
      return new FighterCard(this.draft, group, `${this.path}.fighters[${place}]`, {
        remove: () => splice(place, 1, []),
        moveUp: place === 0 ? null : () => splice(place - 1, 2, [group, fighters[place - 1]]),
        swap: (base) => splice(place, 1, [{ ...(base && { base }), ...(group.count && { count: group.count }), ...(group.arrives && { arrives: group.arrives }) }]),
      });
    });
    fill(this.#roster, this.#cards.map((card) => card.element));
  }

  #addWave() {
    const { fighters } = this.side;
    const arrives = Math.max(1, ...fighters.map((group) => Number(group.arrives) || 1)) + ROUNDS_BETWEEN_WAVES;
    this.#rosterChanged(fighters.push({ ...structuredClone(fighters.at(-1)), arrives }) - 1);
  }

  /** @param {number} place The card that gets the keyboard's focus. */
  #rosterChanged(place) {
    this.#drawRoster();
    (this.#cards[place]?.element.querySelector("select") ?? this.#add).focus();
    this.draft.edited();
  }

  /** @param {import("../fields/values.js").Values} left A fighter who may have left the side. */
  async #dropOutgrownName(left) {
    const { side, draft } = this;
    const isOutgrown = (/** @type {Party[]} */ parties) => hasOutgrownName(side, left, draft.catalog, parties);
    if (!side.name || !(isOutgrown([]) || isOutgrown(await this.#parties()))) return;
    delete side.name;
    this.#name.value = "";
    draft.edited();
  }

  async #parties() {
    /** @type {(Party & {system: string})[]} */
    const parties = this.isOwner ? await api.get("/api/v1/parties") : [];
    return parties.filter((party) => party.system === this.draft.system);
  }

  async #pick() {
    const pick = await pickFighter(`Add to the ${this.label.toLowerCase()}`, this.draft.catalog, await this.#parties());
    if (!pick) return;
    const { fighters } = this.side;
    const place = fighters.length;
    if ("fighter" in pick) {
      fighters.push(pick.fighter);
    } else if (place === 0) {
      putEdits(this.side, this.draft.catalog.spec.side_fields, { name: pick.party.name, ...(this.side.targeting === "shuffled" && { targeting: "shuffled" }), ...pick.party.side });
    } else {
      fighters.push(...pick.party.side.fighters);
      const outcome = takeTactics(this.side, pick.party, this.draft.catalog);
      if (outcome) toast(outcome, "info");
    }
    if ("party" in pick) this.#drawSettings();
    this.#rosterChanged(place);
  }
}
