// The Scenario panel's mode, ground, length of run and seed.

import { fill, find, h } from "../core/dom.js";
import { entryOptions, fieldEditor, recordEditor } from "../fields/index.js";
import { put, putEdits } from "./scenario.js";
import { turnOnFor } from "./switches.js";

/** @import { Field } from "../fields/values.js" */
/** @import { Draft } from "./draft.js" */

const USUAL_PRECISION = 0.5;
/** The run's fields that are behind a disclosure. */
const RARE_FIELDS = ["name", "max_rounds", "notes"];

/** @param {Draft} draft */
export function mountSettings(draft) {
  const note = h("p", { id: "mode-note", class: "hint" });
  function describeMode() {
    const { modes, spec } = draft.catalog;
    note.textContent = modes[draft.scenario.mode ?? spec.default_mode]?.notes ?? "";
  }
  draft.on("open", () => {
    const more = ground(draft);
    more.append(rareFields(draft));
    const row = h("div", { class: "run-settings" }, mode(draft), length(draft), seed(draft), note);
    fill(find("#settings", HTMLElement), row, more);
    describeMode();
  });
  draft.on("edit", describeMode);
}

/**
 * An editor for one top-level key of the scenario.
 * @type {(draft: Draft, field: Field) => import("../fields/editor.js").Editor}
 */
function topLevel(draft, field) {
  const editor = fieldEditor(field, {
    value: draft.scenario[field.key],
    onChange(value) {
      put(draft.scenario, field.key, value);
      draft.edited();
    },
  });
  editor.element.dataset.key = field.key;
  return editor;
}

/** @param {Draft} draft */
function mode(draft) {
  const { modes, spec } = draft.catalog;
  const options = entryOptions(modes);
  if (options.length === 0) return null;
  const { element } = topLevel(draft, { key: "mode", label: "Mode", type: "choice", options, default: spec.default_mode });
  find("select", HTMLSelectElement, element).setAttribute("aria-describedby", "mode-note");
  return element;
}

/**
 * A run ends at a number of fights, or at a precision and then has the number as its limit.
 * @param {Draft} draft
 */
function length(draft) {
  const { scenario, catalog } = draft;
  const [trials, precision] = [
    ["trials", "Fights"],
    ["precision", "Precision, ± points"],
  ].flatMap(([key, label]) => {
    const fields = catalog.run_fields.filter((field) => field.key === key);
    return fields.map((field) => topLevel(draft, { ...field, label, help: "" }));
  });
  const usual = catalog.default_trials.toLocaleString("en");
  find("input", HTMLInputElement, trials.element).placeholder = usual;

  const isPrecise = scenario.precision !== undefined;
  precision.element.hidden = !isPrecise;
  trials.element.hidden = isPrecise && scenario.trials === undefined;
  const options = [
    { key: "trials", label: "A count" },
    { key: "precision", label: "A precision" },
  ];
  const choice = fieldEditor(
    { key: "stop", label: "Stop at", type: "choice", options, default: isPrecise ? "precision" : "trials" },
    {
      onChange(chosen) {
        const points = chosen === "precision" ? USUAL_PRECISION : null;
        put(scenario, "trials", null);
        put(scenario, "precision", points);
        trials.set(null);
        precision.set(points);
        trials.element.hidden = points !== null;
        precision.element.hidden = points === null;
        draft.edited();
      },
    },
  );
  return [choice.element, precision.element, trials.element];
}

/** @param {Draft} draft */
function seed(draft) {
  const { element } = topLevel(draft, { key: "seed", label: "Seed", type: "int", min: 0, optional: true, default: null });
  find("input", HTMLInputElement, element).placeholder = "Random";
  return element;
}

/** @param {Draft} draft */
function ground(draft) {
  const { spec, library } = draft.catalog;
  const editor = recordEditor(spec.ground_fields, {
    path: "field",
    value: draft.scenario.field,
    inherited: {},
    library,
    compact: true,
    folded: () => true,
    onChange(_, field) {
      put(draft.scenario, "field", editor.edits());
      turnOnFor(draft, field);
      draft.edited();
    },
  });
  return editor.element;
}

/** @param {Draft} draft */
function rareFields(draft) {
  const fields = draft.catalog.run_fields.filter((field) => RARE_FIELDS.includes(field.key));
  const editor = recordEditor(fields, {
    value: draft.scenario,
    inherited: {},
    onChange() {
      putEdits(draft.scenario, fields, editor.edits());
      draft.edited();
    },
  });
  return h("details", { class: "editor-section" }, h("summary", null, "Name, notes and round limit"), editor.element);
}
