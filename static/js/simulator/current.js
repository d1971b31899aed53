// The scenario that the simulator has open. The browser keeps it, so that it outlasts a reload and other pages can
// start from it.

const KEY = "combat-analyzer.scenario";

/** @returns {Record<string, any> | null} */
export function currentScenario() {
  try {
    const scenario = JSON.parse(localStorage.getItem(KEY) ?? "null");
    return typeof scenario === "object" ? scenario : null;
  } catch {
    return null;
  }
}

/**
 * @param {unknown} scenario
 * @returns {boolean} False if the browser's storage is full or forbidden.
 */
export function keepScenario(scenario) {
  try {
    localStorage.setItem(KEY, JSON.stringify(scenario));
    return true;
  } catch {
    return false;
  }
}

/**
 * Goes to the simulator with a scenario, which may be a standalone one.
 * @param {unknown} scenario
 */
export function openInSimulator(scenario) {
  if (!keepScenario(scenario)) throw new Error("The browser would not store the scenario. Allow this site to store data.");
  location.assign("/");
}
