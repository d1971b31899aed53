// One target's figures and verdict.

import { fill, find, h } from "../core/dom.js";
import { localTime } from "../core/time.js";

/** @typedef {keyof typeof VERDICTS} Verdict */
/**
 * @typedef {object} Figure
 * @property {string} quantity
 * @property {string} label
 * @property {{value: number, low: number, high: number}} measured
 * @property {string} measured_text
 * @property {{value: number, tolerance: number} | null} expected
 * @property {string | null} expected_text
 * @property {Verdict | null} verdict
 */
/** @typedef {{moment: keyof typeof MOMENTS, at: string | null, differences: string[]}} Since */
/**
 * @typedef {object} Check
 * @property {string} key
 * @property {Verdict} verdict
 * @property {string | null} first_side
 * @property {string | null} mode
 * @property {number} trials
 * @property {Figure[]} figures
 * @property {{mode: string, figures: Figure[]} | null} beside
 * @property {Since | null} since
 * @property {string | null} fault
 */

const VERDICTS = {
  holds: { label: "holds", tone: "good" },
  too_close: { label: "too close to call", tone: "warning" },
  drifted: { label: "drifted", tone: "danger" },
  cannot_run: { label: "cannot run", tone: "danger" },
};
const MOMENTS = { held: "it last held", saved: "it was saved", shipped: "the built-in rules" };

/** @type {(card: HTMLElement, check: Check) => void} */
export function showCheck(card, check) {
  const { label, tone } = VERDICTS[check.verdict];
  card.dataset.state = check.verdict;
  Object.assign(find("[data-verdict]", HTMLElement, card), { className: `badge ${tone}`, textContent: label });
  fill(find("[data-sample]", HTMLElement, card), check.trials > 0 && ` · ${check.trials.toLocaleString("en")} fights`);
  fill(
    find("[data-result]", HTMLElement, card),
    check.fault ? h("p", { class: "notice danger" }, check.fault) : figureTable(check),
    check.since && changes(check.since, tone),
  );
}

/** @param {Check} check */
function figureTable({ figures, beside, mode, first_side: side }) {
  const headings = ["Figure", "Expected", mode ? `In ${mode}` : "Measured", ...(beside ? [`In ${beside.mode}`] : [])];
  const rows = figures.map((figure, index) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, figure.quantity === "win_rate" ? `${side} wins` : figure.label),
      h("td", { class: figure.expected ? null : "muted" }, figure.expected_text ?? "anything"),
      measuredCell(figure),
      beside && h("td", { class: "muted" }, beside.figures[index]?.measured_text),
    ),
  );
  const head = h("tr", null, headings.map((heading) => h("th", { scope: "col" }, heading)));
  return h("table", null, h("thead", null, head), h("tbody", null, rows));
}

/** @param {Figure} figure */
function measuredCell({ measured, measured_text: text, expected, verdict }) {
  if (!expected || !verdict) return h("td", { class: "muted" }, text);
  const { label, tone } = VERDICTS[verdict];
  const { value, tolerance } = expected;
  const reach = 1.15 * Math.max(1.5 * tolerance, value - measured.low, measured.high - value);
  /** @type {(className: string, low: number, high: number) => HTMLElement} */
  const span = (className, low, high) => {
    const style = { left: `${50 + (50 * (low - value)) / reach}%`, width: `${(50 * (high - low)) / reach}%` };
    return h("span", { class: className, style });
  };
  const parts = [span("band", value - tolerance, value + tolerance), span("mark", measured.low, measured.high)];
  return h("td", { class: tone }, text, h("span", { class: "gauge", role: "img", "aria-label": label }, parts));
}

/** @type {(since: Since, tone: string) => HTMLElement} */
function changes({ moment, at, differences }, tone) {
  const when = `${MOMENTS[moment]}${at ? ` (${localTime(at)})` : ""}`;
  if (differences.length === 0) return h("p", { class: "notice small" }, `Nothing in this fight has changed since ${when}.`);
  return h(
    "div",
    { class: `notice small stack tight ${tone}` },
    h("p", null, h("strong", null, `Changed since ${when}`), " · ", h("a", { href: "/journal" }, "Journal")),
    h("ul", { class: "plain-list" }, differences.map((text) => h("li", null, text))),
  );
}
