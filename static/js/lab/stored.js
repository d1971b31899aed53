import { api } from "../core/api.js";

/** @import { Scenario } from "./types.js" */

/**
 * An experiment's stored scenario, with its rules as overrides of today's. Left standalone, it could not name the
 * workspace's gear, fighters and modes that only its variants use.
 * @type {(stored: Scenario) => Promise<Scenario>}
 */
export async function underOwnRules(stored) {
  return (await api.post("/api/v1/simulator/load", stored)).scenario;
}
