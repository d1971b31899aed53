// A suggestion's card. The model's words and the engine's figures are kept visibly apart.

import { api } from "../core/api.js";
import { withArrows } from "../core/arrows.js";
import { whileBusy } from "../core/busy.js";
import { confirmApplying } from "../core/applying.js";
import { h } from "../core/dom.js";
import { localTime } from "../core/time.js";
import { toast } from "../core/toast.js";

/** @import { Analysis, Effect, Figure, Suggestion, TargetMove, TryScenario } from "./types.js" */
/** @typedef {{url: string, onTry: TryScenario, onChange: (analysis: Analysis) => void}} Actions */

const BADGES = {
  testing: ["measuring", "info"],
  tested: ["measured", "good"],
  rejected: ["rejected", "danger"],
  untested: ["not measured", "warning"],
};

/** @type {Record<string, string>} */
const TARGET_TONES = { holds: "good", drifted: "danger", too_close: "warning", cannot_run: "danger" };

/**
 * @param {Suggestion} suggestion
 * @param {Actions} actions `url` is the analysis's.
 */
export function suggestionCard(suggestion, actions) {
  const { number, title, reason, status, summary, changes, problems, effect, rule } = suggestion;
  const [label, tone] = BADGES[status];
  const written = changes.map(({ path, value }) => h("code", null, `${path} = ${JSON.stringify(value)}`));
  const lines = summary.length > 0 ? summary.map(withArrows) : written;
  return h(
    "article",
    { class: `card suggestion ${status}`, "aria-label": `Suggestion ${number}: ${title}` },
    h(
      "div",
      { class: "row spread" },
      h("h4", null, `${number}. ${title}`),
      h(
        "span",
        null,
        suggestion.repaired && h("span", { class: "badge" }, "second try"),
        " ",
        h("span", { class: `badge ${tone}` }, label),
      ),
    ),
    lines.length > 0 &&
      h(
        "ul",
        { class: "changes" },
        lines.map((line) => h("li", null, line)),
      ),
    rule && [h("p", null, rule.words), rule.source && h("pre", { class: "sent-prompt", tabindex: 0 }, rule.source)],
    summary.length > 0 && written.length > 0 &&
      h("details", null, h("summary", null, "The changes as data"), h("div", { class: "stack tight" }, written)),
    reason && h("p", { class: "muted" }, h("span", { class: "eyebrow" }, "The model's reason"), " ", reason),
    problems.length > 0 &&
      h(
        "div",
        { class: `notice ${tone}` },
        problems.map((problem) => h("p", null, problem)),
      ),
    status === "testing" && h("progress", { "aria-label": "Measuring" }),
    effect && measured(effect),
    (status === "tested" || status === "untested") && footer(suggestion, actions),
  );
}

/**
 * On a narrow card a figure wraps before its ±, never after it.
 * @param {string} figure
 */
function unbroken(figure) {
  return figure.replace("± ", "±\u00a0");
}

/** @param {Effect} effect */
function measured({ trials, figures, warnings, targets, targets_summary: summary }) {
  return [
    figureTable(`Measured over ${trials.toLocaleString("en")} fights on the same seeds, with 95% intervals`, figures),
    warnings.map((warning) => h("p", { class: "notice warning" }, warning)),
    targets.length === 0
      ? h("p", { class: "hint" }, summary)
      : h("details", null, h("summary", null, summary), h("div", { class: "stack" }, targets.map(targetMove))),
  ];
}

/** @param {TargetMove} target */
function targetMove({ name, before, after, figures }) {
  const badge = (/** @type {string} */ verdict) =>
    h("span", { class: `badge ${TARGET_TONES[verdict]}` }, verdict.replace("too_close", "too close to call").replace("_", " "));
  return figureTable([name, " ", badge(before), before !== after && " → ", before !== after && badge(after)], figures);
}

/** @type {(caption: import("../core/dom.js").Child, figures: Figure[]) => HTMLElement} */
function figureTable(caption, figures) {
  const heading = (/** @type {string} */ text) => h("th", { scope: "col", class: text !== "Figure" && "number" }, text);
  const row = (/** @type {Figure} */ { label, words, change }) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, withArrows(label)),
      h("td", { class: "number muted" }, unbroken(words.before)),
      h("td", { class: "number" }, unbroken(words.after)),
      h("td", { class: `number change ${change.verdict}` }, unbroken(words.change), words.doubt && h("small", null, words.doubt)),
    );
  return h(
    "table",
    { class: "compact" },
    h("caption", null, caption),
    h("thead", null, h("tr", null, ["Figure", "Before", "After", "Change"].map(heading))),
    h("tbody", null, figures.map(row)),
  );
}

/** @type {(suggestion: Suggestion, actions: Actions) => HTMLElement} */
function footer(suggestion, actions) {
  const tryIt = h("button", { type: "button", class: "button small" }, "Try in the simulator");
  tryIt.addEventListener("click", () => whileBusy(tryIt, async () => actions.onTry(suggestion.scenario)));
  const applyIt = h("button", { type: "button", class: "button small" }, "Apply…");
  applyIt.addEventListener("click", () => whileBusy(applyIt, () => apply(suggestion, actions)));
  return h("footer", { class: "stack tight" }, outcome(suggestion), h("div", { class: "row" }, tryIt, !suggestion.in_force && applyIt));
}

/** @param {Suggestion} suggestion */
function outcome({ applied, in_force: inForce, game_changes: gameChanges, changes_encounter: changesEncounter }) {
  if (applied && inForce) {
    const key = applied.saved_scenario;
    return h(
      "p",
      { class: "notice good" },
      `Applied ${localTime(applied.at)}. `,
      key && [h("a", { href: `/?scenario=${encodeURIComponent(key)}` }, "Open the saved scenario"), ". "],
      [
        "To undo it, use the ",
        h("a", { href: "/journal" }, "journal"),
        " or the ",
        h("a", { href: "/snapshots" }, "snapshot"),
        " taken first.",
      ],
    );
  }
  let effect = "changes your workspace's rules or library, for every fight";
  if (changesEncounter && gameChanges.length > 0) effect += ", and saves this fight as a new scenario";
  else if (changesEncounter) effect = "saves this fight as a new scenario, and leaves your rules and library as they are";
  const undone = applied && h("p", { class: "notice warning" }, "Your workspace no longer has this: it has been reverted or changed since.");
  return [undone, h("p", { class: "hint" }, `Apply ${effect}.`)];
}

/** @type {(suggestion: Suggestion, actions: Actions) => Promise<void>} */
async function apply({ number, title }, { url, onChange }) {
  const address = `${url}/suggestions/${number}/apply`;
  if (!(await confirmApplying(title, address))) return;
  onChange(await api.post(address));
  toast("The suggestion is applied.");
}
