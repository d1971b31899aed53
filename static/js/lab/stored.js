import { api } from "../core/api.js";
import { same } from "../fields/index.js";

/** @import { Scenario } from "./types.js" */

/**
 * An experiment's stored scenario, with its rules and entries as overrides of today's. So it can also name the
 * workspace's gear, fighters and modes, which a result of the first release did not keep for its variants.
 * @type {(stored: Scenario) => Promise<Scenario>}
 */
export async function underOwnRules(stored) {
  return (await api.post("/api/v1/simulator/load", stored)).scenario;
}

/**
 * A line for each target of a search that is no longer pinned as it was played. Its name and notes do not count.
 * @type {(used: Record<string, any>[], signal: AbortSignal) => Promise<string[]>}
 */
export async function changedTargets(used, signal) {
  if (used.length === 0) return [];
  const asked = (/** @type {Record<string, any>} */ it) => [it.scenario, it.win_rate, it.rounds, it.rolls, it.metrics ?? {}];
  const pinned = (await api.get("/api/v1/targets", { signal })).map(asked);
  const isPinned = (/** @type {Record<string, any>} */ target) => pinned.some((/** @type {unknown} */ it) => same(it, asked(target)));
  return used.filter((target) => !isPinned(target)).map(({ name }) => `the target “${name}” was edited or is not pinned`);
}
