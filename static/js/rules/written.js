// A house rule as its form or as source, and the source of a built-in rule that has one.

import { api, spellOut } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { copyText } from "../core/clipboard.js";
import { confirmDialog } from "../core/dialog.js";
import { fill, h } from "../core/dom.js";
import { toast } from "../core/toast.js";
import { recordEditor } from "../fields/index.js";
import { describeButton } from "../playtester/describe.js";
import { sourceBox } from "../writing/source-box.js";
import { presentFight, trialPanel } from "../writing/trial.js";
import { primerOf, workbench } from "../writing/workbench.js";
import { houseRuleEditor } from "./house-rule.js";

/** @import { Field, Values } from "../fields/values.js" */
/** @import { Editor, Options } from "../fields/editor.js" */
/** @import { Page } from "./types.js" */

/** With no source at all, the form would be in force again. */
const NOTHING = "# Nothing yet";

/** @type {(page: Page, fields: Field[], options: Options) => Editor} */
export function formOrSource(page, fields, { path = "", value: start, onChange }) {
  const system = page.rules.catalog.spec.key;
  const element = h("div");
  /** @type {() => Values} */
  let value;
  const changed = () => onChange?.(value(), fields[0]);
  const [key, fight] = [path.split(".")[1], () => presentFight(system)];
  const otherChanges = () => page.changes().filter((change) => change.path !== path);

  /** @param {Values} rule */
  function showForm(rule) {
    const trial = trialPanel(async () => {
      const { problems } = await api.post(`/api/v1/rules/${system}/preview`, { changes: page.changes() });
      return problems.length > 0 ? null : { kind: "house_rule", key, rule: value(), scenario: await fight(), changes: otherChanges() };
    });
    function edited() {
      trial.runSoon();
      changed();
    }
    const form = houseRuleEditor(fields, { path, value: rule, onChange: edited });
    trial.say("Click in the form to see what this rule does to a fight.");
    form.element.addEventListener("focusin", trial.runSoon, { once: true });
    const write = h("button", { type: "button", class: "button small" }, "Write it as source");
    async function convert() {
      const { source } = await api.post("/api/v1/language/form", { system, rule: value() }).catch(spellOut);
      showSource({ ...value(), source }, false);
      changed();
    }
    write.addEventListener("click", () => whileBusy(write, convert));
    value = () => ({ ...form.value(), source: "", parameters: {} });
    const lead = h("span", { class: "hint" }, "For triggers, counters, conditions and more.");
    /** @param {{source: string}} draft */
    function onUse({ source }) {
      showSource({ ...value(), source }, false);
      changed();
    }
    const describe = describeButton({ kind: "house_rule", key, fight, onUse });
    const own = h("div", { class: "stack" }, form.element, h("div", { class: "row" }, describe, write, lead));
    fill(element, h("div", { class: "workbench" }, own, trial.element));
  }

  /** @type {(rule: Values, waits: boolean) => void} */
  function showSource(rule, waits) {
    const about = recordEditor(fields.filter((field) => field.type === "text"), { path, value: rule, onChange: changed });
    const bench = workbench({
      kind: "house_rule",
      key,
      path,
      value: rule,
      game: { system },
      fight,
      name: () => about.value().name,
      changes: otherChanges,
      onChange: changed,
      waits,
    });
    async function goBack() {
      const message = "The source is dropped, and the form is as it was before you wrote it.";
      if (!(await confirmDialog({ title: "Go back to the form?", message, confirm: "Drop the source", danger: true }))) return;
      showForm(value());
      changed();
    }
    bench.tools.append(h("button", { type: "button", class: "button quiet small", onclick: goBack }, "Back to the form"));
    const form = Object.fromEntries(fields.map((field) => [field.key, rule[field.key]]));
    value = () => ({ ...form, ...about.value(), ...bench.value(), ...(bench.value().source.trim() === "" && { source: NOTHING }) });
    fill(element, h("div", { class: "stack" }, bench.element, about.element));
  }

  /** @param {Values} rule */
  const set = (rule) => (rule.source ? showSource(rule, true) : showForm(rule));
  set(start);
  return { element, value: () => value(), set };
}

/** @type {(system: string, title: string, source: string) => HTMLElement} */
export function sourceToRead(system, title, source) {
  const element = h("details", { class: "small" }, h("summary", null, "Its source"));
  const copy = h("button", { type: "button", class: "button small" }, "Copy the source");
  copy.addEventListener("click", () => whileBusy(copy, () => copyText(source).then(() => toast("Copied. Paste it into a house rule or an ability."))));
  function open() {
    const keywords = primerOf({ system }).then((primer) => primer.keywords);
    const box = sourceBox({ name: "", label: `The source of ${title}`, text: source, keywords });
    element.append(h("div", { class: "stack tight source-short" }, box.element, h("div", null, copy)));
  }
  element.addEventListener("toggle", open, { once: true });
  return element;
}
