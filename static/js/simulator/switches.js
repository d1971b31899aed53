// Reads and writes a scenario's setting for a rule or a house rule. What agrees with the workspace is left out.

import { put } from "./draft.js";

/** @import { Values } from "../fields/values.js" */
/** @import { Draft } from "./draft.js" */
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

/** @type {(draft: Draft, section: Section, key: string, change: {enabled: boolean, params?: Values}) => void} */
export function setRule(draft, section, key, { enabled, params = settingOf(draft, section, key).params }) {
  const settings = { ...draft.scenario[section] };
  if (Object.keys(params).length > 0) settings[key] = { enabled, ...params };
  else put(settings, key, enabled === draft.inForce[section][key]?.enabled ? null : enabled);
  put(draft.scenario, section, settings);
}
