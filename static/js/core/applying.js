// Asks before a suggestion or a search's answer is applied, with what that would change.

import { api } from "./api.js";
import { withArrows } from "./arrows.js";
import { confirmDialog } from "./dialog.js";
import { h } from "./dom.js";

/** @type {(title: string, address: string) => Promise<boolean>} */
export async function confirmApplying(title, address) {
  /** @type {{differences: string[], scenario: string | null}} */
  const { differences, scenario } = await api.get(address);
  const message = [
    differences.length > 0 && h("p", null, "Your workspace will change, for every fight that uses these:"),
    differences.length > 0 && h("ul", null, differences.map((text) => h("li", null, withArrows(text)))),
    scenario && h("p", null, `The changed fight will be saved as the scenario “${scenario}”.`),
    h("p", { class: "muted" }, "A snapshot is taken first."),
  ];
  return confirmDialog({ title: `Apply “${title}”?`, message, confirm: "Apply" });
}
