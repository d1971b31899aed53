// The odds in the run bar, which follow the scenario as it is edited. They are never stored.

import { isAbort } from "../core/api.js";
import { fill, find, h } from "../core/dom.js";
import { runJob } from "../jobs/run.js";
import { viewOf } from "../report/export-menu.js";
import { ENDING_TONES, figure, figureText } from "../report/figure.js";
import { soundScenario } from "./notices.js";

/** @import { Highlight } from "../report/types.js" */
/** @import { Draft } from "./draft.js" */

/** Fights times fighters, so that a battle answers as soon as a duel. */
const EFFORT = 20_000;
const FEWEST_FIGHTS = 50;

export class Preview {
  #element = find("#preview", HTMLElement);
  #asking = new AbortController();
  #isDue = false;
  #draft;
  #lastRun;

  /**
   * Make it after the draft has announced its first scenario, which needs no preview.
   * @param {Draft} draft
   * @param {() => any} lastRun The result of the last real run, if there is one.
   */
  constructor(draft, lastRun) {
    this.#draft = draft;
    this.#lastRun = lastRun;
    draft.on("edit", () => this.#expire());
    draft.on("open", () => this.#expire());
    draft.on("check", () => (draft.checked && !draft.checked.preview ? this.#showFault() : this.#isDue ? this.#ask() : null));
  }

  /** A real run takes its place. */
  clear() {
    this.#asking.abort();
    this.#isDue = false;
    this.#show(null);
  }

  #expire() {
    this.#asking.abort();
    this.#isDue = true;
    this.#element.ariaBusy = "true";
  }

  /** The field at fault may be out of sight, and the bar never is. */
  #showFault() {
    this.#isDue = true;
    this.#show(h("button", { type: "button", class: "button small danger", onclick: () => soundScenario(this.#draft) }, "Show what needs fixing"));
  }

  async #ask() {
    const { scenario, checked, system } = this.#draft;
    if (!checked?.preview) return this.#show(null);
    this.#asking.abort();
    const { signal } = (this.#asking = new AbortController());
    const { sides, later_foes: laterFoes } = checked.preview;
    const fighters = [...sides, ...laterFoes].reduce((sum, side) => sum + side.head_count, 0);
    const last = this.#lastRun()?.system === system ? this.#lastRun() : undefined;
    // On the last run's dice, a figure moves only when the edit moves it.
    const seed = scenario.seed ?? last?.scenario.seed ?? 1;
    const trials = Math.max(FEWEST_FIGHTS, Math.round(EFFORT / fighters));
    try {
      const result = await runJob("preview", { ...scenario, seed, trials, precision: undefined }, { signal });
      const { highlights } = await viewOf(result, last, { signal });
      const wins = highlights.filter(({ ending }) => ending === "first" || ending === "second");
      this.#show([h("span", { class: "badge", title: `From ${trials.toLocaleString("en")} fights. It is not kept in the history.` }, "Preview"), wins.map(odds)]);
    } catch (error) {
      if (!isAbort(error) && !signal.aborted) this.#show(h("span", { class: "hint" }, "No preview. Press Run."));
    }
  }

  /** @param {import("../core/dom.js").Child} contents */
  #show(contents) {
    this.#element.ariaBusy = null;
    const [bar, field] = [this.#element.parentElement, document.activeElement];
    const height = bar?.offsetHeight;
    fill(this.#element, contents);
    // On a phone the bar grows, perhaps over the field that is being edited.
    if (bar?.offsetHeight !== height && field instanceof HTMLInputElement && field.closest("#setup")) field.scrollIntoView({ block: "nearest" });
  }
}

/** @param {Highlight} highlight */
function odds({ label, figure: rate, change, ending = "first" }) {
  const { value = 0, low = 0, high = 0 } = change ?? {};
  const moved = low > 0 || high < 0 ? `${value > 0 ? "▲" : "▼"} ${figureText(change ?? rate)}` : "no clear change";
  const name = h("span", { class: `preview-name ${ENDING_TONES[ending ?? "first"]}` }, label);
  return h("span", { class: "preview-odds" }, name, h("b", null, figure(rate)), change && h("small", { title: "Since the last run" }, moved));
}
