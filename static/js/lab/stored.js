import { api } from "../core/api.js";

/** @import { Scenario } from "./types.js" */

/**
 * An experiment's stored scenario, with its rules and entries as overrides of today's. So it can also name the
 * workspace's gear, fighters and modes, which a result of the first release did not keep for its variants.
 * @type {(stored: Scenario) => Promise<Scenario>}
 */
export async function underOwnRules(stored) {
  return (await api.post("/api/v1/simulator/load", stored)).scenario;
}
