// The choice of a provider and its model, with what stands in the way of each.

import { api } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { modelLabel, providerBadge } from "./providers.js";

/** @import { Provider } from "./types.js" */

const LAST_MODEL = "combat-analyzer.playtester.model";
const NO_PROVIDER = "No provider is set up yet. Until one is, show the prompt, give it to any chat model, and paste the reply back.";

export class ModelPicker {
  #menu = h("select", { name: "model", onchange: () => localStorage.setItem(LAST_MODEL, this.#menu.value) });
  field = h("label", { class: "field" }, h("span", null, "Model"), this.#menu);
  statuses = h("div", { class: "stack tight" });
  #ask;
  #preview;

  /**
   * @param {HTMLButtonElement} ask The button that needs a provider.
   * @param {HTMLElement} preview The one that leads the way when there is none.
   */
  constructor(ask, preview) {
    this.#ask = ask;
    this.#preview = preview;
  }

  /** As a request names them. */
  get chosen() {
    const [provider, ...model] = this.#menu.value.split("/");
    return { provider: provider || null, model: model.join("/") };
  }

  /** Resolves to whether the server answered. */
  async load() {
    fill(this.statuses, h("p", { class: "hint" }, "Checking the providers…"));
    try {
      this.#offer(await api.get("/api/v1/providers"));
      return true;
    } catch (error) {
      fill(this.statuses, h("p", { class: "notice danger" }, error instanceof Error && error.message));
      return false;
    }
  }

  /** @param {Provider[]} providers */
  #offer(providers) {
    const configured = providers.filter((provider) => provider.configured).sort((a, b) => Number(b.reachable) - Number(a.reachable));
    /** @param {Provider} provider */
    function group(provider) {
      const names = [...new Set([provider.default_model ?? "", ...provider.models])];
      const options = names.map((name) => h("option", { value: `${provider.key}/${name}` }, modelLabel(provider, name) || "Its first model of its own"));
      return h("optgroup", { label: provider.title }, options);
    }
    fill(this.#menu, configured.map(group));
    const last = localStorage.getItem(LAST_MODEL);
    if (last && [...this.#menu.options].some((option) => option.value === last)) this.#menu.value = last;
    this.field.hidden = this.#ask.disabled = configured.length === 0;
    this.#preview.classList.toggle("primary", configured.length === 0);
    this.#ask.classList.toggle("primary", configured.length > 0);

    const again = () => h("button", { type: "button", class: "button quiet small", onclick: () => this.load() }, "Check again");
    const line = (/** @type {Provider} */ it) => h("p", { class: "hint" }, it.title, " ", providerBadge(it), " ", it.problem, it.configured && it.problem && again());
    fill(this.statuses, configured.length === 0 ? [h("p", { class: "notice info" }, NO_PROVIDER), providers.map(line)] : configured.map(line));
  }
}
