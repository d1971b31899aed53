// The rule toggles of the Scenario panel, in groups, with the house rules and the formulas after them.

import { fill, find, findAll, h, uniqueId } from "../core/dom.js";
import { recordEditor } from "../fields/index.js";
import { houseRuleSentence } from "../rules/sentence.js";
import { put } from "./scenario.js";
import { setParameters, settingOf, switchByHand } from "./switches.js";

/** @import { Draft } from "./draft.js" */
/** @import { Rule } from "./types.js" */
/** @import { Section } from "./switches.js" */

const HOUSE_RULES = "House rules";

/** @param {Draft} draft */
export function mountRules(draft) {
  const root = find("#rules", HTMLElement);
  draft.on("open", () => {
    const open = findAll(":scope > details[open]", HTMLElement, root).map((group) => group.dataset.title);
    const groups = [...Map.groupBy(draft.catalog.spec.rules, (rule) => rule.group)];
    fill(
      root,
      groups.map(([title, rules]) => group(title, rules.map((rule) => ruleRow(draft, "rules", rule)))),
      houseRules(draft),
      formulas(draft),
    );
    for (const it of findAll(":scope > details", HTMLDetailsElement, root)) it.open = open.includes(it.dataset.title);
    showSettings(draft, root);
  });
  draft.on("edit", () => showSettings(draft, root));
}

/** Counts, in each group's heading, the rules that are on among those that the fight uses. */
export function countRules() {
  for (const group of findAll("#rules > details", HTMLElement)) {
    const switches = findAll(".rule:not([hidden]) .switch", HTMLInputElement, group);
    const on = switches.filter((it) => it.checked).length;
    find(".rule-count", HTMLElement, group).textContent = switches.length > 0 ? `${on}/${switches.length}` : "";
  }
}

/** @type {(draft: Draft, root: HTMLElement) => void} */
function showSettings(draft, root) {
  for (const row of findAll(".rule", HTMLElement, root)) {
    const [section, key] = [row.dataset.section === "rules" ? "rules" : "house_rules", row.dataset.key ?? ""];
    row.classList.toggle("changed", draft.scenario[section]?.[key] !== undefined);
    for (const toggle of findAll(".switch", HTMLInputElement, row)) {
      toggle.checked = settingOf(draft, /** @type {Section} */ (section), key).enabled;
    }
  }
  countRules();
}

/** @type {(title: string, contents: HTMLElement[]) => HTMLElement} */
function group(title, contents) {
  const summary = h("summary", null, title, " ", h("span", { class: "rule-count hint" }));
  return h("details", { class: "rule-group", "data-title": title }, summary, h("div", { class: "rule-list" }, contents));
}

/** @type {(draft: Draft, section: Section, rule: Rule) => HTMLElement} */
function ruleRow(draft, section, rule) {
  const text = h("p", { class: "rule-text", id: uniqueId("rule") }, rule.text);
  const name = `${section}.${rule.key}`;
  const toggle = h("input", { type: "checkbox", role: "switch", class: "switch", name, "aria-describedby": text.id });
  toggle.addEventListener("change", () => {
    switchByHand(draft, section, rule.key, toggle.checked);
    draft.edited();
  });
  const origin = draft.catalog.origins.find((it) => it.key === rule.origin);
  const head = h(
    "div",
    { class: "row" },
    rule.switchable ? h("label", { class: "check" }, toggle, h("b", null, rule.title)) : h("b", null, rule.title),
    h("span", { class: `badge origin-${rule.origin}`, title: origin?.meaning }, origin?.label ?? "House rule"),
    h("span", { class: "badge rule-override" }, "Overridden here"),
  );
  const attributes = { class: "rule field", "data-section": section, "data-key": rule.key, "data-era": rule.era };
  return h("div", attributes, head, text, rule.params.length > 0 && parameters(draft, rule));
}

/** @type {(draft: Draft, rule: Rule) => HTMLElement} */
function parameters(draft, { key, params }) {
  const editor = recordEditor(params, {
    path: `rules.${key}`,
    value: settingOf(draft, "rules", key).params,
    inherited: draft.inForce.rules[key],
    library: draft.catalog.library,
    onChange: () => {
      setParameters(draft, key, editor.edits());
      draft.edited();
    },
  });
  return h("details", { class: "editor-section small" }, h("summary", null, "Parameters"), editor.element);
}

/** @param {Draft} draft */
function houseRules(draft) {
  const rows = Object.entries(draft.catalog.house_rules).map(([key, record]) => {
    const text = `${houseRuleSentence(draft.catalog.spec.house_rule_fields, record)} ${record.notes}`;
    const rule = { key, title: record.name, text, group: HOUSE_RULES, origin: "house", switchable: true, era: null, params: [] };
    return ruleRow(draft, "house_rules", rule);
  });
  return rows.length > 0 && group(HOUSE_RULES, rows);
}

/** @param {Draft} draft */
function formulas(draft) {
  const { spec } = draft.catalog;
  const editor = recordEditor(spec.formulas, {
    path: "formulas",
    value: draft.scenario.formulas,
    inherited: draft.inForce.formulas,
    compact: true,
    onChange: () => {
      put(draft.scenario, "formulas", editor.edits());
      draft.edited();
    },
  });
  const variables = spec.variables.map(({ key, text }) => [h("code", { title: text }, key), " "]);
  const help = h("p", { class: "hint variables" }, "Variables: ", variables);
  return spec.formulas.length > 0 && group("Formulas", [editor.element, help]);
}
