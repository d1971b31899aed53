// Reads and writes a scenario's setting for a rule or a house rule. What agrees with the workspace is left out.
//
// Giving a rule a parameter, or a value to a field that needs it, turns the rule on. The draft remembers that, and the
// rule goes back to how it was when nothing needs it any more. A switch that was set by hand stays.

import { differs } from "../fields/index.js";
import { allSides, put } from "./scenario.js";

/** @import { Field, Values } from "../fields/values.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Catalog, Scenario, TurnedOn } from "./types.js" */
/** @typedef {"rules" | "house_rules"} Section */

/**
 * Whether the rule is on, and the parameters that the scenario gives it.
 * @type {(draft: Draft, section: Section, key: string) => {enabled: boolean, params: Values}}
 */
export function settingOf(draft, section, key) {
  const given = draft.scenario[section]?.[key] ?? draft.inForce[section][key]?.enabled ?? false;
  const { enabled = true, ...params } = typeof given === "object" ? given : { enabled: given };
  return { enabled, params };
}

/** @type {(draft: Draft, section: Section, key: string, enabled: boolean) => void} */
export function switchByHand(draft, section, key, enabled) {
  if (section === "rules") delete draft.turnedOn[key];
  setRule(draft, section, key, { enabled });
}

/** @type {(draft: Draft, key: string, params: Values) => void} */
export function setParameters(draft, key, params) {
  if (Object.keys(params).length > 0) turnOn(draft, key);
  setRule(draft, "rules", key, { enabled: settingOf(draft, "rules", key).enabled, params });
}

/**
 * Turns on the rule, if any, that an edited field now needs.
 * @type {(draft: Draft, field: Field) => void}
 */
export function turnOnFor(draft, { turns_on: rule }) {
  if (rule && rulesNeeded(draft.scenario, draft.catalog).has(rule)) turnOn(draft, rule);
}

/**
 * Puts back the rules that nothing needs any more.
 * @param {Draft} draft
 */
export function releaseRules(draft) {
  const needed = rulesNeeded(draft.scenario, draft.catalog);
  for (const [key, before] of Object.entries(draft.turnedOn)) {
    if (needed.has(key) || Object.keys(settingOf(draft, "rules", key).params).length > 0) continue;
    delete draft.turnedOn[key];
    setRule(draft, "rules", key, { enabled: before ?? draft.inForce.rules[key]?.enabled });
  }
}

/**
 * A scenario that comes from elsewhere is taken to have these on for its fields' sake.
 * @type {(scenario: Scenario, catalog: Catalog) => TurnedOn}
 */
export function rulesTurnedOnByFields(scenario, catalog) {
  return Object.fromEntries([...rulesNeeded(scenario, catalog)].filter((key) => scenario.rules?.[key] === true).map((key) => [key, null]));
}

/** @type {(scenario: Scenario, catalog: Catalog) => Set<string>} */
function rulesNeeded(scenario, { spec }) {
  const [sides, grounds] = [allSides(scenario), [scenario, ...(scenario.then ?? [])].map((it) => it.field ?? {})];
  /** @type {(fields: Field[], records: Values[]) => string[]} */
  const neededBy = (fields, records) =>
    fields.flatMap((field) => (field.turns_on && records.some((it) => differs(field, it[field.key])) ? field.turns_on : []));
  return new Set([
    ...neededBy(spec.ground_fields, grounds),
    ...neededBy(spec.side_fields, sides),
    ...neededBy(spec.placement_fields, sides.flatMap((side) => side.fighters)),
  ]);
}

/** @type {(draft: Draft, key: string) => void} */
function turnOn(draft, key) {
  if (settingOf(draft, "rules", key).enabled) return;
  draft.turnedOn[key] = draft.inForce.rules[key]?.enabled ? false : null;
  setRule(draft, "rules", key, { enabled: true });
}

/** @type {(draft: Draft, section: Section, key: string, change: {enabled: boolean, params?: Values}) => void} */
function setRule(draft, section, key, { enabled, params = settingOf(draft, section, key).params }) {
  const settings = { ...draft.scenario[section] };
  if (Object.keys(params).length > 0) settings[key] = { enabled, ...params };
  else put(settings, key, enabled === draft.inForce[section][key]?.enabled ? null : enabled);
  put(draft.scenario, section, settings);
}
