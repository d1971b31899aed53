// What becomes of a side's name and tactics when its roster changes.

import { describe, differs } from "../fields/index.js";
import { fighterName } from "./scenario.js";

/** @import { Values } from "../fields/values.js" */
/** @import { Party } from "./picker.js" */
/** @import { Catalog, Side } from "./types.js" */

/**
 * Whether a side's name was that of a fighter who has left it, or of a preset's side or a party of whom nobody is left.
 * @type {(side: Side, left: Values, catalog: Catalog, parties: Party[]) => boolean}
 */
export function hasOutgrownName(side, left, catalog, parties) {
  /** @type {(groups: Values[], group: Values) => boolean} */
  const has = (groups, group) => groups.some((it) => fighterName(it, catalog) === fighterName(group, catalog));
  if (typeof side.name !== "string" || has(side.fighters, left)) return false;
  if (side.name.toLowerCase().includes(fighterName(left, catalog).toLowerCase())) return true;
  const named = [...catalog.presets.flatMap(({ scenario }) => scenario.sides), ...parties.map(({ name, side }) => ({ ...side, name }))];
  const namesakes = named.filter(({ name, fighters }) => name === side.name && has(fighters, left));
  return namesakes.length > 0 && !namesakes.some(({ fighters }) => side.fighters.some((group) => has(fighters, group)));
}

/**
 * Gives a side the tactics of a party that joins it, where it has none of its own. It says what it did.
 * @type {(side: Side, party: Party, catalog: Catalog) => string}
 */
export function takeTactics(side, party, { spec, library }) {
  const theirs = spec.side_fields.filter((field) => differs(field, party.side[field.key]) && differs(field, party.side[field.key], side[field.key]));
  const { taken = [], kept = [] } = Object.groupBy(theirs, (field) => (differs(field, side[field.key]) ? "kept" : "taken"));
  for (const { key } of taken) side[key] = party.side[key];
  /** @type {(fields: typeof theirs) => string} */
  const listed = (fields) => fields.map((field) => `${field.label}: ${describe(field, party.side[field.key], library)}`).join("; ");
  const sentences = [
    taken.length > 0 && `The whole side takes the tactics of “${party.name}” (${listed(taken)}).`,
    kept.length > 0 && `The side keeps its own where “${party.name}” has others (${listed(kept)}).`,
  ];
  return sentences.filter(Boolean).join("\n");
}
