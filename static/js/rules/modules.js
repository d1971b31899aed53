// The system's rule modules, a section for each group.

import { h } from "../core/dom.js";
import { same } from "../fields/index.js";
import { addCard, section } from "./card.js";
import { sourceToRead } from "./written.js";

/** @import { Field } from "../fields/values.js" */
/** @import { Rule } from "../simulator/types.js" */
/** @import { Page } from "./types.js" */

/** @type {Field} */
const SWITCH = { key: "enabled", label: "On", type: "bool", default: true };

/** @param {Page} page */
export function moduleSections(page) {
  const groups = [...Map.groupBy(page.rules.catalog.spec.rules, (rule) => rule.group)];
  return groups.map(([title, rules]) => {
    const id = `group-${title.toLowerCase().replace(/\W+/g, "-")}`;
    return section(id, title, "", rules.map((rule) => moduleCard(page, rule)));
  });
}

/** What each origin that the system's rules have means. */
export function legend(/** @type {Page} */ { rules: { catalog } }) {
  const used = catalog.origins.filter((origin) => catalog.spec.rules.some((rule) => rule.origin === origin.key));
  return used.map((origin) => [h("dt", null, originBadge(origin)), h("dd", null, origin.meaning)]);
}

/** @param {{key: string, label: string, meaning: string}} origin */
export function originBadge({ key, label, meaning }) {
  return h("span", { class: `badge origin-${key}`, title: meaning }, label);
}

/** @type {(page: Page, rule: Rule) => HTMLElement} */
function moduleCard(page, rule) {
  const { catalog, built_in } = page.rules;
  const origin = catalog.origins.find((it) => it.key === rule.origin);
  const builtIn = built_in.rules[rule.key];
  return addCard(page, {
    path: `rules.${rule.key}`,
    fields: rule.switchable ? [SWITCH, ...rule.params] : rule.params,
    saved: catalog.rules[rule.key],
    builtIn,
    title: rule.title,
    badge: origin && originBadge(origin),
    more: rule.source ? sourceToRead(catalog.spec.key, rule.title, rule.source) : undefined,
    text: (value) => (same({ ...value, enabled: builtIn.enabled }, builtIn) ? rule.text : `By default: ${rule.text}`),
  });
}
