// A search's answers, each of which opens in the simulator or is applied to the workspace.

import { api, spellOut } from "../core/api.js";
import { confirmApplying } from "../core/applying.js";
import { whileBusy } from "../core/busy.js";
import { h } from "../core/dom.js";
import { toast } from "../core/toast.js";
import { openInSimulator } from "../simulator/current.js";

/** @import { Found } from "./types.js" */

/** @type {(run: {id?: string | null, answers?: Found[] | null}) => HTMLElement | null} */
export function foundList({ id, answers }) {
  if (!answers) return null;
  const items = answers.map((found, place) => foundItem(found, id ? `/api/v1/runs/${id}/answers/${place + 1}/apply` : "", place + 1));
  const hasRivals = Boolean(id) && answers.filter((found) => found.changes.length > 0).length > 1;
  const hint = hasRivals && h("p", { class: "hint" }, "Each answer stands alone, on the rules as they were. Two that are both applied add up, and may miss the goal.");
  return h("div", { class: "stack tight no-print" }, h("ol", { class: "plain-list found", "aria-label": "Answers" }, items), hint);
}

/** @type {(found: Found, address: string, number: number) => HTMLElement} With no address, it cannot be applied. */
function foundItem(found, address, number) {
  /** @type {(label: string, action: () => Promise<void>) => HTMLElement} */
  const button = (label, action) => {
    const onclick = () => whileBusy(element, () => action().catch(spellOut));
    const element = h("button", { type: "button", class: "button small", "aria-label": `${label} answer ${number}`, onclick }, label);
    return element;
  };
  const apply = async () => {
    if (!(await confirmApplying(found.title, address))) return;
    const { scenario } = await api.post(address);
    toast(scenario ? `Saved as the scenario “${scenario}”.` : "The answer is applied.");
  };
  const open = async () => openInSimulator(found.scenario);
  const title = h("span", null, `${number}. ${found.title} `, !found.meets_goal && h("span", { class: "badge warning" }, "Not shown to meet the goal"));
  return h("li", null, title, h("span", { class: "row" }, button("Open", open), address !== "" && found.changes.length > 0 && button("Apply", apply)));
}
