// Where an ability or a house rule is written: its source, the parameters that it declares, and its trial beside them.

import { api } from "../core/api.js";
import { confirmDialog } from "../core/dialog.js";
import { fill, h } from "../core/dom.js";
import { latestOnly } from "../core/latest.js";
import { recordEditor, same } from "../fields/index.js";
import { joinPath } from "../fields/values.js";
import { describeButton } from "../playtester/describe.js";
import { sourceBox } from "./source-box.js";
import { UNTIL_MENDED, trialPanel } from "./trial.js";

/** @import { Field, Values } from "../fields/values.js" */
/** @typedef {{name: string, about: string, source: string}} Example */
/** @typedef {{keywords: string[], examples: Example[]}} Primer */

/**
 * @typedef {object} Options
 * @property {"ability" | "house_rule"} kind
 * @property {string} key Empty if it has none yet.
 * @property {string} path Where its fields are in the form.
 * @property {Values} value Its `source` and `parameters`.
 * @property {Values} game A scenario, or as little of one as its `system`.
 * @property {() => Promise<unknown>} fight The scenario to try it in.
 * @property {() => string} name
 * @property {(name: string) => void} [onNamed] Gets the name that a model gave to a rule that is taken in.
 * @property {() => unknown[]} [changes] The page's other edits that are not saved yet.
 * @property {() => void} [onChange]
 * @property {boolean} [waits] Whether the trial waits until the user turns to this rule.
 */

const HINT = 'about "What it does, in a sentence."\nbefore …';

/** @type {Map<string, Promise<Primer>>} */
const primers = new Map();

/** @type {(game: Values) => Promise<Primer>} */
export function primerOf({ system, game }) {
  const asked = JSON.stringify({ system, game });
  const primer = primers.get(asked) ?? api.post("/api/v1/language/primer", { system, game }).catch(() => ({ keywords: [], examples: [] }));
  primers.set(asked, primer);
  return primer;
}

/** @param {Options} options */
export function workbench({ kind, key, path, value: start, game, fight, name, onNamed, changes = () => [], onChange, waits = false }) {
  /** @type {Values} What has been set, also for a parameter whose line is being retyped. */
  let given = { ...start.parameters };
  /** @type {Field[] | null} */
  let declared = null;
  let isTried = !waits;
  /** @type {(more?: object, signal?: AbortSignal) => Promise<any>} */
  const ask = (more, signal) =>
    api.post("/api/v1/language/check", { kind, key, source: box.text(), scenario: game, changes: changes(), ...more }, { signal });

  const box = sourceBox({
    name: joinPath(path, "source"),
    label: "Source",
    text: start.source ?? "",
    hint: HINT,
    keywords: primerOf(game).then((primer) => primer.keywords),
    complete: (line) => ask({ line }).then((answer) => answer.completions, () => ({ here: [], of_a_fighter: [] })),
    onChange: edited,
  });
  const trial = trialPanel(async () => ({ kind, key, rule: { name: name() || "This rule", ...value() }, scenario: await fight(), changes: changes() }));
  const parameters = h("div");
  const checkSoon = latestOnly(check, (error) => trial.showError(error));
  const examples = h("button", { type: "button", class: "button small", hidden: true }, "Start from an example");
  const reference = h("a", { href: game.game ? "/language" : `/language?system=${encodeURIComponent(game.system)}`, target: "_blank", class: "small" }, "What can a rule say?");
  /** @param {import("../playtester/types.js").RuleDraft} draft */
  function onUse(draft) {
    onNamed?.(draft.name);
    set(draft);
  }
  const tools = h("div", { class: "row" }, describeButton({ kind, key, fight, onUse }), examples, reference);
  const element = h("div", { class: "workbench" }, h("div", { class: "stack tight" }, tools, box.element, parameters), trial.element);

  function value() {
    const set = declared?.map((field) => [field.key, given[field.key] ?? null]);
    return { source: box.text(), parameters: set ? Object.fromEntries(set) : given };
  }

  function edited() {
    isTried = true;
    trial.expire();
    checkSoon();
    onChange?.();
  }

  /** @param {AbortSignal} signal */
  async function check(signal) {
    const answer = await ask({}, signal);
    box.showFaults(answer.problems);
    if (!same(answer.parameters, declared)) showParameters(answer.parameters);
    if (answer.problems.length > 0) trial.say(UNTIL_MENDED);
    else if (box.text().trim() === "") trial.say("Write a rule, or start from an example. Its effect on a fight shows here.");
    else if (isTried) trial.runSoon();
    else trial.say("Click in the source to see what this rule does to a fight.");
  }

  /** @param {Field[]} fields */
  function showParameters(fields) {
    const before = value();
    declared = fields;
    const editor = recordEditor(fields, {
      path: joinPath(path, "parameters"),
      value: given,
      inherited: {},
      onChange(_, field) {
        given[field.key] = editor.edits()[field.key] ?? null;
        edited();
      },
    });
    fill(parameters, fields.length > 0 && h("fieldset", { class: "editor-section" }, h("legend", null, "Parameters"), editor.element));
    if (!same(before, value())) onChange?.();
  }

  /** @param {Values} rule */
  function set(rule) {
    [given, declared] = [{ ...rule.parameters }, null];
    box.setText(rule.source ?? "");
  }

  element.addEventListener("focusin", () => {
    if (!isTried) checkSoon();
    isTried = true;
  });
  primerOf(game).then((primer) => {
    examples.hidden = primer.examples.length === 0;
    examples.addEventListener("click", async () => {
      const chosen = await chooseExample(primer.examples, box.text().trim() !== "");
      if (chosen) set(chosen);
    });
  });
  checkSoon();
  return { element, tools, value, set, retry: checkSoon };
}

/** @type {(examples: Example[], hasText: boolean) => Promise<Example | null>} */
async function chooseExample(examples, hasText) {
  let chosen = examples[0];
  const source = h("pre", { class: "source-sample", tabindex: 0 }, chosen.source);
  const options = examples.map((example) => {
    const choose = () => fill(source, (chosen = example).source);
    const radio = h("input", { type: "radio", name: "example", checked: example === chosen, onchange: choose });
    return h("label", null, radio, h("b", null, example.name), h("span", { class: "hint" }, example.about));
  });
  const gallery = h("div", { class: "gallery" }, h("div", { role: "radiogroup", "aria-label": "Examples" }, options), source);
  const confirm = hasText ? "Replace the source" : "Start from this";
  return (await confirmDialog({ title: "Start from an example", message: gallery, confirm, wide: true })) ? chosen : null;
}
