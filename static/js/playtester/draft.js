// A rule that a model wrote: its source and its assumptions, beside what the engine made of it.

import { h } from "../core/dom.js";
import { trialView } from "../writing/trial.js";

/** @import { RuleDraft } from "./types.js" */

const BADGES = { faulty: ["has faults", "danger"], idle: ["never acts", "warning"], acts: ["checked and measured", "good"] };

/** @type {(draft: RuleDraft, onUse?: (draft: RuleDraft) => void) => HTMLElement} */
export function draftCard(draft, onUse) {
  const { name, source, assumptions, status, problems, trial } = draft;
  const [label, tone] = BADGES[status];
  const use = onUse && source && h("button", { type: "button", class: status === "acts" ? "button primary" : "button", onclick: () => onUse(draft) }, "Put it in the editor");
  const written = h(
    "div",
    { class: "stack tight" },
    h("div", { class: "row" }, h("h4", null, name), h("span", { class: `badge ${tone}` }, label)),
    source && h("pre", { class: "source-sample", tabindex: 0 }, source),
    problems.length > 0 && h("div", { class: `notice ${tone}` }, problems.map((problem) => h("p", null, problem))),
    assumptions.length > 0 && [h("p", { class: "eyebrow" }, "What the model assumed"), h("ul", null, assumptions.map((it) => h("li", null, it)))],
    status === "acts" && h("p", { class: "hint" }, "The engine has checked that it runs, and not that it is what you meant. Read the source and the log lines."),
    use && h("div", null, use),
  );
  return h("article", { class: trial ? "workbench" : "stack", "aria-label": name }, written, trial && h("div", { class: "card stack trial", tabindex: 0 }, trialView(trial)));
}
