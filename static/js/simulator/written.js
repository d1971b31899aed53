// The abilities that this fight uses, and rules that are written for this scenario alone.

import { confirmDialog } from "../core/dialog.js";
import { fill, find, h } from "../core/dom.js";
import { toastError } from "../core/toast.js";
import { same } from "../fields/index.js";
import { aboutOf } from "../writing/about.js";
import { workbench } from "../writing/workbench.js";
import { readEvenIfFaulty } from "./scenario.js";

/** @import { Values } from "../fields/values.js" */
/** @import { Draft } from "./draft.js" */
/** @typedef {{kind: "ability" | "house_rule", key: string, rule: Values}} Written */

/** @param {Draft} draft */
export function mountWritten(draft) {
  const list = find("#written", HTMLElement);
  /** @type {Map<string, Values>} What was typed and not put into the fight, so that a stray Esc loses nothing. */
  const typed = new Map();
  /** @type {string[]} */
  let abilities = [];

  /** @param {Written} written */
  async function edit({ kind, key, rule }) {
    const id = `${draft.system} ${kind} ${key}`;
    const start = typed.get(id) ?? rule;
    const name = h("input", { value: start.name, required: true, maxlength: 80, autocomplete: "off" });
    const fresh = key || freeKey(draft, kind);
    const { scenario } = draft;
    const onNamed = (/** @type {string} */ given) => key || name.value !== rule.name || (name.value = given);
    const bench = workbench({ kind, onNamed, key: fresh, path: "", value: start, game: scenario, fight: async () => scenario, name: () => name.value });
    name.addEventListener("change", bench.retry);
    const message = h("div", { class: "stack" }, h("label", { class: "field" }, h("span", null, "Name"), name), bench.element);
    const title = key ? `${rule.name}, in this fight only` : kind === "ability" ? "Write an ability for the first side" : "Write a house rule for this fight";
    const agreed = await confirmDialog({ title, message, confirm: "Use it in this fight", wide: true });
    const written = { name: name.value, ...bench.value() };
    typed.set(id, written);
    if (!agreed || written.source.trim() === "") return;
    await put({ kind, key: fresh, rule: { ...written, enabled: true } }, !key);
    typed.delete(id);
  }

  /** @type {(written: Written, isNew?: boolean) => Promise<void>} */
  async function put({ kind, key, rule }, isNew = false) {
    const scenario = structuredClone(draft.scenario);
    const section = kind === "ability" ? ((scenario.library ??= {}).abilities ??= {}) : (scenario.house_rules ??= {});
    section[key] = { ...(typeof section[key] === "object" && section[key]), ...rule };
    for (const group of isNew && kind === "ability" ? scenario.sides[0].fighters : []) {
      group.abilities = [...(group.abilities ?? draft.catalog.library.fighters[group.base ?? ""]?.abilities ?? []), key];
    }
    await draft.open({ contents: readEvenIfFaulty(scenario), source: draft.source, turnedOn: draft.turnedOn });
    draft.edited();
  }

  /** @param {Written} written */
  function row(written) {
    const { kind, key, rule } = written;
    const toggle = h("input", { type: "checkbox", role: "switch", class: "switch", name: `library.abilities.${key}`, checked: rule.enabled ?? true });
    toggle.addEventListener("change", () => put({ kind, key, rule: { enabled: toggle.checked } }).then(() => focusOn(toggle.name), toastError));
    const title = h("b", null, rule.name);
    const change = h("button", { type: "button", class: "button quiet small", "aria-label": `Change ${rule.name}` }, "Change");
    change.addEventListener("click", () => edit(written).catch(toastError));
    const badge = h("span", { class: "badge" }, kind === "ability" ? "Ability" : "House rule");
    const head = h("div", { class: "row" }, kind === "ability" ? h("label", { class: "check" }, toggle, title) : title, badge, change);
    return h("div", { class: "rule field" }, head, h("p", { class: "rule-text" }, aboutOf(rule.source ?? "")));
  }

  /** @param {string} name */
  const focusOn = (name) => find(`[name="${CSS.escape(name)}"]`, HTMLElement, list).focus();

  function draw() {
    const { house_rules, library } = draft.catalog;
    const houseRules = Object.entries(house_rules).filter(([, rule]) => rule.source);
    const inUse = abilities.filter((key) => library.abilities[key]);
    fill(
      list,
      inUse.map((key) => row({ kind: "ability", key, rule: library.abilities[key] })),
      houseRules.map(([key, rule]) => row({ kind: "house_rule", key, rule })),
    );
  }

  draft.on("open", draw);
  draft.on("check", () => {
    const now = draft.checked?.preview?.abilities ?? abilities;
    if (same(now, abilities)) return;
    abilities = now;
    draw();
  });
  for (const kind of /** @type {const} */ (["house_rule", "ability"])) {
    const rule = { name: kind === "ability" ? "My ability" : "My rule" };
    find(`[data-write="${kind}"]`, HTMLElement).addEventListener("click", () => edit({ kind, key: "", rule }).catch(toastError));
  }
}

/** @type {(draft: Draft, kind: string) => string} */
function freeKey({ catalog }, kind) {
  const [stem, taken] = kind === "ability" ? ["my_ability", catalog.library.abilities] : ["my_rule", catalog.house_rules];
  let key = stem;
  for (let number = 2; key in taken; number++) key = `${stem}_${number}`;
  return key;
}
