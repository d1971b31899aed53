// The scenario that the simulator has open. The browser keeps it, so that it outlasts a reload and other pages can
// start from it.

import { Shelf } from "./shelf.js";

const current = new Shelf("localStorage", "scenario");

/** @returns {Record<string, any> | null} */
export function currentScenario() {
  return current.read();
}

/**
 * @param {unknown} scenario
 * @returns {boolean} False if the browser's storage is full or forbidden.
 */
export function keepScenario(scenario) {
  return current.write(scenario);
}

/**
 * Goes to the simulator with a scenario, which may be a standalone one.
 * @param {unknown} scenario
 */
export function openInSimulator(scenario) {
  if (!keepScenario(scenario)) throw new Error("The browser would not store the scenario. Allow this site to store data.");
  location.assign("/");
}
