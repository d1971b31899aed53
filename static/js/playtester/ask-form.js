// The form that starts an analysis: a question or a goal, a prompt, and a model.

import { api } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { fill, h } from "../core/dom.js";
import { clearProblems, showProblems } from "../core/problems.js";
import { modelLabel, providerBadge } from "./providers.js";
import { showPrompt } from "./sent-prompt.js";

/** @import { Analysis, Provider } from "./types.js" */

const LAST_MODEL = "combat-analyzer.playtester.model";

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
  #model = h("select", { name: "model" });
  #modelField = field("Model", this.#model);
  #providers = h("div", { class: "stack tight" });
  #ask = h("button", { class: "button primary" }, "Ask Playtester");
  #preview = h("button", { type: "button", class: "button" }, "Show the prompt");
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
      this.#modelField,
      this.#triesField,
      this.#ask,
      this.#preview,
    ),
    this.#providers,
  );

  /** @param {(analysis: Analysis) => void} onStart */
  constructor(onStart) {
    this.#triesField.hidden = true;
    this.#goal.addEventListener("input", () => (this.#triesField.hidden = this.#goal.value.trim() === "" || this.#ask.disabled));
    this.#model.addEventListener("change", () => localStorage.setItem(LAST_MODEL, this.#model.value));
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
    fill(this.#providers, h("p", { class: "hint" }, "Checking the providers…"));
    try {
      /** @type {{key: string, title: string}[]} */
      const prompts = await api.get("/api/v1/prompts");
      if (this.#prompt.length === 0)
        fill(
          this.#prompt,
          prompts.map(({ key, title }) => h("option", { value: key }, title)),
        );
      this.#offer(await api.get("/api/v1/providers"));
    } catch (error) {
      this.#loaded = null;
      fill(this.#providers, h("p", { class: "notice danger" }, error instanceof Error && error.message));
    }
  }

  /** @param {Provider[]} providers */
  #offer(providers) {
    const configured = providers
      .filter((provider) => provider.configured)
      .sort((a, b) => Number(b.reachable) - Number(a.reachable));
    const group = (/** @type {Provider} */ provider) => {
      const { key, title, models, default_model: usual } = provider;
      const names = [...new Set([usual ?? "", ...models])];
      return h(
        "optgroup",
        { label: title },
        names.map((name) => h("option", { value: `${key}/${name}` }, modelLabel(provider, name) || "Its first model of its own")),
      );
    };
    fill(this.#model, configured.map(group));
    const last = localStorage.getItem(LAST_MODEL);
    if (last && [...this.#model.options].some((option) => option.value === last)) this.#model.value = last;
    this.#modelField.hidden = this.#ask.disabled = configured.length === 0;
    this.#preview.classList.toggle("primary", configured.length === 0);
    this.#ask.classList.toggle("primary", configured.length > 0);

    const again = h(
      "button",
      { type: "button", class: "button quiet small", onclick: () => (this.#loaded = this.#load()) },
      "Check again",
    );
    const line = (/** @type {Provider} */ provider) =>
      h(
        "p",
        { class: "hint" },
        provider.title,
        " ",
        providerBadge(provider),
        " ",
        provider.problem,
        provider.configured && provider.problem && again,
      );
    const advice = h(
      "p",
      { class: "notice info" },
      "No provider is set up yet. Until one is, show the prompt, give it to any chat model, and paste the reply back.",
    );
    fill(this.#providers, configured.length === 0 ? [advice, providers.map(line)] : configured.map(line));
  }

  /** @type {(button: HTMLElement, url: string, onAnswer: (answer: any, request: object) => void) => Promise<void>} */
  #send(button, url, onAnswer) {
    return whileBusy(button, async () => {
      clearProblems(this.element);
      await this.#loaded;
      const [provider, ...model] = this.#model.value.split("/");
      const request = {
        run: this.#run,
        provider: provider || null,
        model: model.join("/"),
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
