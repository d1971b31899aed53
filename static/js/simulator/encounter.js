// A day's later encounter: its rest and its ground, around the column of its foes.

import { h } from "../core/dom.js";
import { fieldEditor, recordEditor } from "../fields/index.js";
import { put } from "./scenario.js";
import { turnOnFor } from "./switches.js";

/** @import { Field } from "../fields/values.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Encounter, Scenario } from "./types.js" */

/** @type {Field} */
const REST = {
  key: "rest",
  label: "Before it",
  type: "choice",
  default: "none",
  options: [
    { key: "none", label: "No rest" },
    { key: "short", label: "A short rest" },
  ],
};

/**
 * The last encounter again, as a start for the next.
 * @type {(scenario: Scenario) => Encounter}
 */
export function nextEncounter({ sides, field, then }) {
  return structuredClone(then?.at(-1) ?? { foes: sides[1], ...(field && { field }) });
}

/** @type {(draft: Draft, place: number, foes: HTMLElement, remove: () => void) => HTMLElement} */
export function encounterBlock(draft, place, foes, remove) {
  const encounter = /** @type {Encounter} */ (draft.scenario.then?.[place]);
  const [path, title] = [`then[${place}]`, `Encounter ${place + 2}`];
  const rest = fieldEditor(REST, {
    path: `${path}.rest`,
    value: encounter.rest,
    onChange(value) {
      put(encounter, "rest", value === REST.default ? null : value);
      draft.edited();
    },
  });
  const removal = h("button", { type: "button", class: "button quiet small icon", "aria-label": `Remove ${title.toLowerCase()}`, onclick: remove }, "✕");
  const head = h("div", { class: "encounter-head" }, h("h3", { class: "eyebrow" }, title), rest.element, removal);
  return h("section", { class: "encounter", "aria-label": title }, head, foes, ground(draft, encounter, `${path}.field`));
}

/** @type {(draft: Draft, encounter: Encounter, path: string) => HTMLElement | false} */
function ground(draft, encounter, path) {
  const { spec, library } = draft.catalog;
  const editor = recordEditor(spec.ground_fields, {
    path,
    value: encounter.field,
    inherited: {},
    library,
    compact: true,
    folded: () => true,
    onChange(_, field) {
      put(encounter, "field", editor.edits());
      turnOnFor(draft, field);
      draft.edited();
    },
  });
  const attributes = { class: "editor-section", open: Boolean(encounter.field) };
  return spec.ground_fields.length > 0 && h("details", attributes, h("summary", null, "Its ground"), editor.element);
}
