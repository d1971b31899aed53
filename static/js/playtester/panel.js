// The Ask Playtester panel, for any page that has a stored run or experiment.

import { api } from "../core/api.js";
import { fill, h, uniqueId } from "../core/dom.js";
import { localTime } from "../core/time.js";
import { followWorkspace } from "../core/workspace.js";
import { AskForm } from "./ask-form.js";
import { Conversation } from "./conversation.js";

/** @import { Analysis, Summary, TryScenario } from "./types.js" */

const EARLIER_LISTED = 5;

/**
 * Where cards are tried on the page itself, an analysis stays when the run changes, so that they can be tried one after
 * another, and it says that it is about an earlier run. Elsewhere it goes with its run.
 * @param {HTMLElement} element
 * @param {{run?: string | null, onTry?: TryScenario}} [options] Without `onTry`, trying a card leaves for the simulator.
 * @returns {{setRun: (run: string | null) => void}}
 */
export function mountPlaytester(element, { run = null, onTry } = {}) {
  const remembered = `combat-analyzer.playtester.analysis:${location.pathname}`;
  const titleId = uniqueId("playtester");
  const form = new AskForm((analysis) => {
    if (!onTry && analysis.run.id !== current) return;
    show(analysis);
    shown.scrollIntoView({ block: "nearest" });
  });
  const noRun = h(
    "p",
    { class: "muted" },
    "After a run, ask a language model to criticise it. The engine measures each change that it suggests.",
  );
  const shown = h("div", { class: "stack analysis" });
  const earlier = h("p", { class: "hint" });
  const otherRun = h("p", { class: "notice warning" });
  /** @type {Conversation | null} */
  let conversation = null;
  /** @type {Summary[]} */
  let ofThisRun = [];
  let current = run;

  /** @param {Analysis} analysis */
  function show(analysis) {
    conversation?.close();
    conversation = new Conversation(analysis, onTry);
    if (onTry) sessionStorage.setItem(remembered, analysis.id);
    const close = h("button", { type: "button", class: "button quiet small", onclick: putAway }, "Put away");
    const link = h("a", { href: `/analyses/${encodeURIComponent(analysis.id)}` }, `Analysis of ${analysis.run.title}`);
    fill(shown, h("div", { class: "row spread" }, link, close), otherRun, conversation.element);
    listEarlier();
  }

  function putAway() {
    conversation?.close();
    conversation = null;
    sessionStorage.removeItem(remembered);
    fill(shown);
    listEarlier();
  }

  function listEarlier() {
    const about = conversation?.analysis.run;
    fill(otherRun, about && about.id !== current && `This analysis is about an earlier run, which found: ${about.finding}`);
    const others = ofThisRun.filter(({ id }) => id !== conversation?.analysis.id).slice(0, EARLIER_LISTED);
    const links = others.map(({ id, prompt, created_at: time }, index) => [
      index > 0 && " · ",
      h("a", { href: `/analyses/${encodeURIComponent(id)}` }, `${prompt}, ${localTime(time)}`),
    ]);
    earlier.hidden = others.length === 0;
    fill(earlier, "Also about this run: ", links);
  }

  /** Picks up after a reload, or in a new tab. @param {Summary | undefined} summary */
  async function resume(summary) {
    const analysis = summary && !conversation && (await api.get(`/api/v1/analyses/${encodeURIComponent(summary.id)}`));
    if (analysis && !conversation && (onTry || analysis.run.id === current)) show(analysis);
  }

  async function findAnalyses() {
    const asked = current;
    const { analyses } = asked === null ? { analyses: [] } : await api.get(`/api/v1/analyses?run=${encodeURIComponent(asked)}`);
    if (asked !== current) return;
    ofThisRun = analyses;
    listEarlier();
    await resume(ofThisRun[0]);
  }

  async function findRemembered() {
    const id = sessionStorage.getItem(remembered);
    /** @type {{analyses: Summary[]}} */
    const { analyses } = id ? await api.get("/api/v1/analyses") : { analyses: [] };
    await resume(analyses.find((summary) => summary.id === id));
  }

  /** Earlier analyses are a convenience, and the form says so if the server is out of reach. */
  const ignore = () => {};

  /** @param {string | null} id */
  function setRun(id) {
    if (id !== current) ofThisRun = [];
    current = id;
    if (!onTry && conversation?.analysis.run.id !== id) putAway();
    else listEarlier();
    form.setRun(id);
    noRun.hidden = id !== null;
    findAnalyses().catch(ignore);
  }

  const header = h(
    "div",
    { class: "panel-header" },
    h("h2", { id: titleId }, "Playtester"),
    h("a", { class: "small", href: "/playtester" }, "All analyses and prompts"),
  );
  fill(
    element,
    h(
      "section",
      { class: "panel stack playtester no-print", "aria-labelledby": titleId },
      header,
      noRun,
      form.element,
      earlier,
      shown,
    ),
  );
  setRun(run);
  findRemembered().catch(ignore);
  followWorkspace(async () => conversation?.refresh());
  return { setRun };
}
