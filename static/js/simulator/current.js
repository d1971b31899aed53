// The simulator's drafts, one for each game in each tab. The browser keeps them, so that they outlast a reload and
// other pages can start from them.

import { TabShelf } from "../core/shelf.js";

const current = new TabShelf("scenario");

/**
 * The scenario that the simulator has open.
 * @returns {Record<string, any> | null}
 */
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
 * What a game had open last, as a `Kept`.
 * @param {string} system
 */
export function draftShelf(system) {
  return new TabShelf(`draft.${system}`);
}

/**
 * What was last edited in a game, as a `Kept`. Opening another scenario leaves it alone, so that no edit is lost to a
 * stray click.
 * @param {string} system
 */
export function editedShelf(system) {
  return new TabShelf(`edited.${system}`);
}

/**
 * Goes to the simulator with a scenario, which may be a standalone one.
 * @param {unknown} scenario
 * @param {{run?: boolean}} [options] Whether it runs at once.
 */
export function openInSimulator(scenario, { run = false } = {}) {
  if (!keepScenario(scenario)) throw new Error("The browser would not store the scenario. Allow this site to store data.");
  location.assign(run ? "/#run" : "/");
}
