// Says whether each provider can be used, and if not, what to do.

import { h } from "../core/dom.js";

/** @param {import("./types.js").Provider} provider */
export function providerBadge({ configured, reachable }) {
  if (!configured) return h("span", { class: "badge" }, "not set up");
  return h("span", { class: reachable ? "badge good" : "badge danger" }, reachable ? "reachable" : "cannot be used");
}

/** @type {(provider: import("./types.js").Provider, model: string) => string} */
export function modelLabel(provider, model) {
  return provider.cloud_models.includes(model) ? `${model} (in the cloud)` : model;
}

/** @param {import("./types.js").Provider} provider */
export function providerBlock(provider) {
  return h(
    "div",
    { class: "stack tight" },
    h("h3", null, provider.title, " ", providerBadge(provider)),
    provider.problem && h("p", { class: "muted" }, provider.problem),
    provider.models.length > 0 &&
      h(
        "p",
        { class: "model-list" },
        provider.models.map((model) => h("code", null, modelLabel(provider, model))),
      ),
  );
}
