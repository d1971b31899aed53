/**
 * Opens a scenario as stat blocks in a new tab. It travels after the `#`, so the tab can be reloaded or bookmarked.
 * @param {unknown} scenario
 */
export function printScenario(scenario) {
  open(`/print#${encodeURIComponent(JSON.stringify(scenario))}`, "_blank", "noopener");
}
