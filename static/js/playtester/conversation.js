// One analysis on a page: its turns as they are written, their cards, and the box for a follow-up question.

import { api } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { fill, h } from "../core/dom.js";
import { clearProblems, showProblems } from "../core/problems.js";
import { localTime } from "../core/time.js";
import { openInSimulator } from "../simulator/current.js";
import { suggestionCard } from "./card.js";
import { draftCard } from "./draft.js";
import { experimentCard, sourcesOf } from "./experiments.js";
import { leftOutNote, showPrompt } from "./sent-prompt.js";

/** @import { Analysis, RuleDraft, TryScenario, Turn } from "./types.js" */

const RECONNECT_MS = 3000;

export class Conversation {
  /** @type {Analysis} */
  analysis;
  /** @type {EventSource | null} */
  #events = null;
  #reconnect = 0;
  /** Each turn's JSON as it was drawn, so that one which has not changed keeps its focus and open folds. @type {string[]} */
  #drawn = [];
  #onTry;
  #onUse;
  #questionLabel = h("span", null, "Follow-up question");
  #facts = h("p", { class: "hint" });
  #turns = h("div", { class: "stack" });
  #activity = h("span", { class: "muted", role: "status" });
  #cancel = h("button", { type: "button", class: "button small" }, "Cancel");
  #progress = h("div", { class: "row" }, h("span", { class: "spinner" }), this.#activity, this.#cancel);
  #question = h("input", { name: "question", autocomplete: "off", maxlength: 4000, required: true });
  #send = h("button", { class: "button" }, "Send");
  #followUp = h(
    "form",
    { class: "stack tight" },
    h(
      "div",
      { class: "row bottom" },
      h("label", { class: "field grow" }, this.#questionLabel, this.#question),
      this.#send,
    ),
  );
  element = h("div", { class: "stack conversation" }, this.#facts, this.#turns, this.#progress, this.#followUp);

  /**
   * @param {Analysis} analysis
   * @param {TryScenario} [onTry]
   * @param {(draft: RuleDraft) => void} [onUse] Takes a described rule into an editor.
   */
  constructor(analysis, onTry = (scenario) => openInSimulator(scenario, { run: true }), onUse) {
    this.analysis = analysis;
    this.#onTry = onTry;
    this.#onUse = onUse;
    if (analysis.commission) this.#questionLabel.textContent = "Ask for a change";
    if (analysis.provider === null) {
      this.#question.required = false;
      this.#question.placeholder = `Or leave it empty, to tell the model ${analysis.commission ? "its faults" : "what came of its reply"}`;
      this.#send.textContent = "Show the next message";
    }
    this.#cancel.addEventListener("click", () =>
      whileBusy(this.#cancel, async () => this.#show(await api.post(`${this.#url}/cancel`))),
    );
    this.#followUp.addEventListener("submit", (event) => {
      event.preventDefault();
      whileBusy(this.#send, () => this.#ask());
    });
    this.#show(analysis);
  }

  /** Stops following it. The analysis itself goes on. */
  close() {
    clearTimeout(this.#reconnect);
    this.#events?.close();
    this.#events = null;
  }

  /** Reads it again, since its cards say whether the workspace has what they applied. */
  async refresh() {
    const before = this.analysis;
    if (!before.turns.some((turn) => turn.suggestions.some((it) => it.applied))) return;
    const analysis = await api.get(this.#url);
    if (this.analysis === before) this.#show(analysis);
  }

  get #url() {
    return `/api/v1/analyses/${encodeURIComponent(this.analysis.id)}`;
  }

  async #ask() {
    clearProblems(this.#followUp);
    try {
      const question = this.#question.value;
      const send = async (/** @type {string | undefined} */ reply) => {
        const analysis = await api.post(`${this.#url}/questions`, { question, reply });
        this.#question.value = "";
        this.#show(analysis);
      };
      if (this.analysis.provider !== null) await send(undefined);
      else showPrompt(await api.post(`${this.#url}/questions/preview`, { question }), { chat: "the same chat", isOfARule: Boolean(this.analysis.commission), onReply: send });
    } catch (error) {
      showProblems(this.#followUp, error);
    }
  }

  /** @param {Analysis} analysis */
  #show(analysis) {
    this.analysis = analysis;
    const isRunning = analysis.status === "running";
    const hadFocus = this.element.contains(document.activeElement);
    this.#facts.textContent = facts(analysis);
    analysis.turns.forEach((turn, index) => {
      const json = JSON.stringify([turn, turn.draft && index === analysis.turns.length - 1]);
      if (json === this.#drawn[index]) return;
      this.#drawn[index] = json;
      const [old, section] = [this.#turns.children[index], this.#turn(turn, index)];
      if (old) old.replaceWith(section);
      else this.#turns.append(section);
      // A question that got no answer goes back into the box, to be sent again.
      const isUnanswered = turn.kind === "follow_up" && ["failed", "cancelled"].includes(turn.status);
      if (isUnanswered && index === analysis.turns.length - 1) this.#question.value ||= turn.question;
    });
    this.#activity.textContent = analysis.activity ? `${analysis.activity}…` : "";
    this.#progress.hidden = !isRunning;
    this.#followUp.hidden = isRunning;
    if (hadFocus && !(this.element.contains(document.activeElement) && document.activeElement?.checkVisibility())) {
      this.element.tabIndex = -1;
      this.element.focus({ preventScroll: true });
    }
    if (isRunning) this.#listen();
    else this.close();
  }

  #listen() {
    if (this.#events) return;
    const events = (this.#events = new EventSource(`${this.#url}/events`));
    events.addEventListener("analysis", ({ data }) => this.#show(JSON.parse(data)));
    events.addEventListener("writing", ({ data }) => {
      const { answer_html: html, activity } = JSON.parse(data);
      const answer = this.#turns.lastElementChild?.querySelector(".answer");
      if (answer) fill(answer, sanitized(html));
      if (this.#activity.textContent !== `${activity}…`) this.#activity.textContent = `${activity}…`;
    });
    // A browser gives up for good on a proxy's error page, so reconnecting is done here.
    events.addEventListener("error", () => {
      this.close();
      this.#activity.textContent = "The connection to the server is lost. Trying again…";
      this.#reconnect = setTimeout(() => this.#listen(), RECONNECT_MS);
    });
  }

  /** @type {(turn: Turn, index: number) => HTMLElement} */
  #turn(turn, index) {
    const prompt = h("button", { type: "button", class: "button quiet small" }, "What was sent");
    prompt.addEventListener("click", () =>
      whileBusy(prompt, async () => showPrompt(await api.get(`${this.#url}/turns/${index + 1}/prompt`))),
    );
    const actions = { url: this.#url, onTry: this.#onTry, onChange: (/** @type {Analysis} */ analysis) => this.#show(analysis) };
    const draft = turn.draft && draftCard(turn.draft, this.#onUse);
    const isMended = this.analysis.turns[index + 1]?.kind === "repair";
    const goal = index === 0 && this.analysis.goal;
    const ending = [
      turn.status === "cancelled" && "You cancelled this.",
      turn.error,
      turn.partial && "The answer above is incomplete.",
    ].filter(Boolean);
    return h(
      "section",
      { class: "turn stack" },
      h(
        "div",
        { class: "row spread" },
        h("h3", null, turn.heading, " ", turn.partial && h("span", { class: "badge warning" }, "partial answer")),
        prompt,
      ),
      goal && h("blockquote", { class: "asked" }, h("span", { class: "eyebrow" }, "Goal"), " ", goal),
      turn.question && !(index === 0 && this.#onUse) && h("blockquote", { class: "asked" }, turn.question),
      leftOutNote(turn.left_out),
      h("div", { class: "answer" }, sanitized(turn.answer_html)),
      sourcesOf(this.analysis.turns.slice(0, index + 1)),
      turn.experiments.map(experimentCard),
      draft && (isMended ? h("details", null, h("summary", null, "It went back to the model"), draft) : draft),
      ending.length > 0 && h("p", { class: turn.error ? "notice danger" : "notice", role: "alert" }, ending.join(" ")),
      turn.notes.map((note) => h("p", { class: "notice warning" }, note)),
      turn.suggestions.length > 0 &&
        h(
          "div",
          { class: "suggestions" },
          turn.suggestions.map((suggestion) => suggestionCard(suggestion, actions)),
        ),
    );
  }
}

/** @param {Analysis} analysis */
function facts({ provider_title: provider, model, created_at: time, usage }) {
  const [sent, received] = [usage.prompt_tokens, usage.completion_tokens].map((count) => count.toLocaleString("en"));
  const tokens = usage.prompt_tokens > 0 && `${sent} tokens sent, ${received} received`;
  const line = [provider, model, localTime(time), tokens].filter(Boolean).join(" · ");
  return `${line}. The prose is a model's opinion; the figures on the cards are the engine's.`;
}

/**
 * Only for `answer_html`, which the server has sanitized.
 * @param {string} html
 */
function sanitized(html) {
  return [...new DOMParser().parseFromString(html, "text/html").body.childNodes];
}
