// The form that starts an analysis: a question or a goal, a prompt, and a model.

import { api } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { fill, h } from "../core/dom.js";
import { clearProblems, showProblems } from "../core/problems.js";
import { ModelPicker } from "./model-picker.js";
import { showPrompt } from "./sent-prompt.js";

/** @import { Analysis } from "./types.js" */

/** @type {(label: string, control: HTMLElement, className?: string) => HTMLElement} */
const field = (label, control, className = "") => h("label", { class: `field ${className}` }, h("span", null, label), control);

export class AskForm {
  /** @type {string | null} */
  #run = null;
  /** @type {Promise<void> | null} */
  #loaded = null;
  #question = h("textarea", { name: "question", rows: 2, maxlength: 4000, placeholder: "Why does the weaker side ever win?" });
  #goal = h("textarea", { name: "goal", rows: 2, maxlength: 4000, placeholder: "Make this an even fight of about five rounds" });
  #tries = h(
    "select",
    { name: "tries", value: "3" },
    [1, 2, 3, 4, 5].map((tries) => h("option", null, tries)),
  );
  #triesField = field("Tries at the goal", this.#tries);
  #prompt = h("select", { name: "prompt" });
  #ask = h("button", { class: "button primary" }, "Ask Playtester");
  #preview = h("button", { type: "button", class: "button" }, "Show the prompt");
  #models = new ModelPicker(this.#ask, this.#preview);
  element = h(
    "form",
    { class: "stack ask-form", novalidate: true },
    h(
      "div",
      { class: "columns" },
      field("Your question (optional)", this.#question),
      field("A goal to work toward (optional)", this.#goal),
    ),
    h(
      "div",
      { class: "row bottom" },
      field("Prompt", this.#prompt),
      this.#models.field,
      this.#triesField,
      this.#ask,
      this.#preview,
    ),
    this.#models.statuses,
  );

  /** @param {(analysis: Analysis) => void} onStart */
  constructor(onStart) {
    this.#triesField.hidden = true;
    this.#goal.addEventListener("input", () => (this.#triesField.hidden = this.#goal.value.trim() === "" || this.#ask.disabled));
    this.#preview.addEventListener("click", () =>
      this.#send(this.#preview, "/api/v1/analyses/preview", (prompt, request) => {
        const answered = { ...request, provider: null, model: null, left_out: prompt.left_out };
        const onReply = (/** @type {string} */ reply) => api.post("/api/v1/analyses", { ...answered, reply }).then(onStart);
        showPrompt(prompt, { chat: "any chat model, and bring the reply back here", onReply });
      }),
    );
    this.element.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.#ask.click();
    });
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#send(this.#ask, "/api/v1/analyses", onStart);
    });
  }

  /** Providers are asked about their models only once there is a run to ask about. @param {string | null} run */
  setRun(run) {
    this.#run = run;
    this.element.hidden = run === null;
    if (run !== null) this.#loaded ??= this.#load();
  }

  async #load() {
    /** @type {{key: string, title: string}[]} */
    const prompts = await api.get("/api/v1/prompts").catch(() => []);
    if (this.#prompt.length === 0) fill(this.#prompt, prompts.map(({ key, title }) => h("option", { value: key }, title)));
    if (!(await this.#models.load()) || prompts.length === 0) this.#loaded = null;
  }

  /** @type {(button: HTMLElement, url: string, onAnswer: (answer: any, request: object) => void) => Promise<void>} */
  #send(button, url, onAnswer) {
    return whileBusy(button, async () => {
      clearProblems(this.element);
      await this.#loaded;
      const request = {
        run: this.#run,
        ...this.#models.chosen,
        prompt: this.#prompt.value || null,
        question: this.#question.value,
        goal: this.#goal.value,
        tries: Number(this.#tries.value),
      };
      await api.post(url, request).then(
        (answer) => onAnswer(answer, request),
        (error) => showProblems(this.element, error),
      );
    });
  }
}
