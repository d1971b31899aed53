// What a rule does to a fight, beside its source.

import { ApiError, api, isAbort } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { figure } from "../report/figure.js";
import { lineView } from "../report/log/story.js";
import { currentScenario } from "../simulator/current.js";
import { plainScenario } from "../simulator/scenario.js";

/** @import { TableView } from "../report/types.js" */

/** With the pause before the check, this comes to a second after the typing stops. */
const PAUSE_MS = 700;
export const UNTIL_MENDED = "The trial goes on once the faults are mended.";

/**
 * The fight that the simulator has open, if it is of this game, or else a plain one.
 * @param {string} system
 */
export async function presentFight(system) {
  const open = currentScenario();
  return open?.system === system && !open.game && !open.standalone ? open : plainScenario(system);
}

/** A panel that shows only the answer to the latest question, and dims one that is out of date. */
export function latestPanel(/** @type {string} */ title, /** @type {(signal: AbortSignal) => Promise<import("../core/dom.js").Child>} */ ask) {
  const body = h("div", { class: "stack trial-body" }, h("p", { class: "muted" }, h("span", { class: "spinner" }), " Checking"));
  const element = h("div", { class: "card stack tight trial", role: "group", "aria-label": title, tabindex: 0 }, h("p", { class: "eyebrow" }, title), body);
  let running = new AbortController();

  function expire() {
    running.abort();
    body.ariaBusy = "true";
  }

  /** @param {import("../core/dom.js").Child} contents */
  function show(contents) {
    running.abort();
    body.ariaBusy = null;
    fill(body, contents);
  }

  /** @param {unknown} error */
  function showError(error) {
    if (isAbort(error)) return;
    const problems = error instanceof ApiError ? error.problems.map(({ path, message }) => (path ? `${path}: ${message}` : message)) : [];
    const lines = problems.length > 0 ? problems : [error instanceof Error ? error.message : String(error)];
    show(h("div", { class: "notice warning" }, h("p", null, "The fight cannot be played."), lines.map((line) => h("p", null, line))));
  }

  function runSoon() {
    expire();
    const { signal } = (running = new AbortController());
    const run = () => ask(signal).then((contents) => signal.aborted || show(contents), (error) => signal.aborted || showError(error));
    setTimeout(() => signal.aborted || run(), PAUSE_MS);
  }

  return { element, expire, runSoon, showError, say: (/** @type {string} */ text) => show(h("p", { class: "muted" }, text)) };
}

/** @param {() => Promise<object | null>} request Null while the page shows faults. */
export function trialPanel(request) {
  return latestPanel("In the present fight", async (signal) => {
    const asked = await request();
    return asked ? trialView(await api.post("/api/v1/language/trial", asked, { signal })) : h("p", { class: "muted" }, UNTIL_MENDED);
  });
}

/** @param {any} trial As the server gives it. */
export function trialView(trial) {
  /** @param {{trial: number, round: number, lines: import("../report/types.js").Line[]}} excerpt */
  const excerptView = ({ trial: fight, round, lines }) =>
    h("div", { class: "log-story" }, h("p", { class: "hint" }, `Fight ${fight}, round ${round}`), lines.map((line) => lineView(trial, line)));
  return [
    h("p", { class: "trial-finding", role: "status" }, trial.finding),
    h("p", { class: "hint" }, trial.setting),
    trial.warnings.map((/** @type {{message: string}} */ { message }) => h("p", { class: "notice warning" }, message)),
    trial.tables.map(smallTable),
    trial.excerpts.map(excerptView),
  ];
}

/** @param {TableView} table */
function smallTable({ title, note, columns, rows }) {
  const head = h("tr", null, columns.map(({ label }, place) => h("th", { scope: "col", class: place > 0 && "number" }, label)));
  const body = rows.map(([name, ...cells]) => h("tr", null, h("th", { scope: "row" }, name.text), cells.map((cell) => h("td", { class: "number" }, figure(cell)))));
  const table = h("table", { class: "compact" }, h("caption", null, title), h("thead", null, head), h("tbody", null, body));
  return h("div", { class: "table-wrap", tabindex: 0 }, table, note && h("p", { class: "hint" }, note));
}
