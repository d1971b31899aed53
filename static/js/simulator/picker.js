// The dialog that finds a fighter or a saved party to add to a side.

import { fill, h, uniqueId } from "../core/dom.js";
import { describe, entryOptions } from "../fields/index.js";

/** @import { Values } from "../fields/values.js" */
/** @import { Catalog, Side } from "./types.js" */
/** @typedef {{name: string, notes?: string, side: Side}} Party */
/** @typedef {{fighter: Values} | {party: Party}} Pick */
/** @typedef {{name: string, detail: string, words: string, pick: Pick}} Entry */

const MOST_SHOWN = 100;

/**
 * Resolves to what was picked, or to null.
 * @param {string} title
 * @param {Catalog} catalog
 * @param {Party[]} parties
 * @returns {Promise<Pick | null>}
 */
export function pickFighter(title, catalog, parties) {
  const all = [...parties.map(partyEntry), ...fighterEntries(catalog)];
  /** @type {Pick | null} */
  let picked = null;
  const titleId = uniqueId("picker");
  const search = h("input", { type: "search", autofocus: true, "aria-label": "Search", placeholder: "Name, gear or tag" });
  const list = h("ul", { class: "picker-list plain-list" });
  const count = h("p", { class: "hint grow", role: "status" });
  const dialog = h(
    "dialog",
    { class: "picker stack", "aria-labelledby": titleId },
    h("h2", { id: titleId }, title),
    search,
    list,
    h(
      "div",
      { class: "row end" },
      count,
      h("button", { type: "button", class: "button", onclick: () => choose({ fighter: {} }) }, "From scratch"),
      h("button", { type: "button", class: "button", onclick: () => dialog.close() }, "Cancel"),
    ),
  );

  /** @param {Pick} pick */
  function choose(pick) {
    picked = pick;
    dialog.close();
  }

  /** @param {Entry} entry */
  function row({ name, detail, pick }) {
    const badge = "party" in pick && h("span", { class: "badge info" }, "Party");
    const parts = [h("b", null, name, " ", badge), " ", h("span", { class: "hint" }, detail)];
    return h("li", null, h("button", { type: "button", onclick: () => choose(pick) }, parts));
  }

  function showMatches() {
    const query = search.value.trim().toLowerCase();
    const matches = all.filter((entry) => query.split(/\s+/).every((word) => entry.words.includes(word)));
    const isNamed = (/** @type {Entry} */ entry) => Number(entry.name.toLowerCase().startsWith(query));
    fill(list, matches.sort((a, b) => isNamed(b) - isNamed(a)).slice(0, MOST_SHOWN).map(row));
    const isCut = matches.length > MOST_SHOWN;
    count.textContent = isCut ? `The first ${MOST_SHOWN} of ${matches.length}` : `${matches.length || "None"} found`;
  }

  /** @param {KeyboardEvent} event */
  function navigate(event) {
    const stops = [search, ...list.querySelectorAll("button")];
    const place = stops.findIndex((stop) => stop === event.target);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (place >= 0 && step) stops[place + step]?.focus();
    else if (place === 0 && event.key === "Enter") stops[1]?.click();
    else return;
    event.preventDefault();
  }

  search.addEventListener("input", showMatches);
  dialog.addEventListener("keydown", navigate);
  showMatches();
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(picked);
    });
  });
}

/** @type {(party: Party) => Entry} */
function partyEntry(party) {
  const detail = party.notes ?? "";
  return { name: party.name, detail, words: `party ${party.name} ${detail}`.toLowerCase(), pick: { party } };
}

/** @type {(catalog: Catalog) => Entry[]} */
function fighterEntries({ spec, library }) {
  const [{ key: kind, fields }] = spec.library;
  const telling = fields.filter((field) => field.library || field.type === "tags");
  return entryOptions(library[kind]).map(({ key: base, label: name }) => {
    const fighter = library[kind][base];
    const given = telling.filter((field) => fighter[field.key]);
    const detail = given.map((field) => describe(field, fighter[field.key], library)).join(" · ");
    const words = `${fighter.name} ${base} ${detail} ${fighter.notes ?? ""}`.toLowerCase();
    return { name, detail, words, pick: { fighter: { base } } };
  });
}
