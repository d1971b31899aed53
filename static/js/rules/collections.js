// The sections that a designer adds to: modes, stats of their own, and house rules.

import { ApiError } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { promptDialog } from "../core/dialog.js";
import { find, h } from "../core/dom.js";
import { resolve } from "../fields/index.js";
import { previewRules } from "../library/live.js";
import { addCard, section } from "./card.js";
import { originBadge } from "./modules.js";
import { houseRuleSentence } from "./sentence.js";
import { formOrSource } from "./written.js";

/** @import { Field } from "../fields/values.js" */
/** @import { Card } from "./card.js" */
/** @import { Collection, Page } from "./types.js" */
/** @typedef {{key: Collection, title: string, noun: string, lead: string, fields: Field[], card: (key: string) => Partial<Card>}} Kind */

const LONGEST_STEM = 50;
const MOST_KEYS_TRIED = 3;

/** @param {Page} page */
export function modesSection(page) {
  const { mode_fields: fields, default_mode } = page.rules.catalog.spec;
  const lead = "A mode says how many actions of each kind a fighter has in a round. A scenario picks one.";
  /** @param {string} key */
  const card = (key) => (key === default_mode ? { deletable: false, badge: h("span", { class: "badge" }, "Default") } : {});
  return fields.length > 0 ? [collection(page, { key: "modes", title: "Modes", noun: "mode", lead, fields, card })] : [];
}

/** @param {Page} page */
export function statsSection(page) {
  const fields = page.rules.catalog.spec.custom_stat_fields;
  const lead = "An attribute or skill that you add is a field of every fighter, and a variable of the formulas. Gear can have stats of your own too, for written rules to use.";
  /** @param {string} key */
  const card = (key) => {
    const holders = new Map(Object.entries(page.rules.stat_holders)).get(key);
    return { text: (/** @type {any} */ stat) => (stat.of.includes("fighters") ? `In formulas and written rules, write ${key}.` : `In written rules, write the gear and then .${key}`), loss: holders && `Saving also deletes what ${holders} had in this stat.` };
  };
  return collection(page, { key: "custom_stats", title: "Your own stats", noun: "stat", lead, fields, card });
}

/** @param {Page} page */
export function houseRulesSection(page) {
  const fields = page.rules.catalog.spec.house_rule_fields;
  const lead =
    "When its conditions hold, a house rule gives a roll a modifier, advantage or disadvantage. " +
    "Written as source, it can do far more. For a rule that only some fighters or gear have, write an ability.";
  /** @returns {Partial<Card>} */
  const card = () => ({
    badge: originBadge({ key: "house", label: "House rule", meaning: "This is your own." }),
    text: (rule) => houseRuleSentence(fields, rule),
    editor: (fields, options) => formOrSource(page, fields, options),
  });
  return collection(page, { key: "house_rules", title: "House rules", noun: "house rule", lead, fields, card });
}

/** @type {(page: Page, kind: Kind) => HTMLElement} */
function collection(page, { key: name, title, noun, lead, fields, card }) {
  const [saved, builtIn] = [page.rules.catalog[name], page.rules.built_in[name]].map((it) => new Map(Object.entries(it)));
  /** @type {(key: string, start?: Card["start"]) => HTMLElement} */
  const cardFor = (key, start) =>
    addCard(page, { path: `${name}.${key}`, fields, saved: saved.get(key) ?? null, builtIn: builtIn.get(key), start, deletable: true, ...card(key) });

  const button = h("button", { type: "button", class: "button", onclick: () => whileBusy(button, add) }, `Add a ${noun}`);
  const footer = h("div", { class: "rules-add" }, button);
  async function add() {
    const typed = await promptDialog({ title: `Add a ${noun}`, label: "Name", confirm: "Add" });
    if (!typed) return;
    const added = cardFor(await freeKey(page, name, stemOf(typed, noun)), resolve(fields, { name: typed }));
    footer.before(added);
    page.edited();
    added.focus();
  }
  if (name === "house_rules") find("#overview", HTMLElement).querySelector("a[href='#house-rules']")?.addEventListener("click", () => button.isConnected && button.click());
  const keys = new Set([...builtIn.keys(), ...saved.keys()]);
  return section(name.replace("_", "-"), title, lead, [...keys].map((key) => cardFor(key)), footer);
}

/** @type {(name: string, noun: string) => string} */
function stemOf(name, noun) {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  // A formula would read a key that starts with a digit as a number.
  return [...(/^\D/.test(words.join("")) ? words : [...noun.split(" "), ...words]).join("_")].slice(0, LONGEST_STEM).join("");
}

/**
 * The page has no field for a key, so it finds one that the server takes: a stat's may already mean something.
 * @type {(page: Page, collection: Collection, stem: string) => Promise<string>}
 */
async function freeKey(page, collection, stem) {
  for (let number = 1, tried = 0; ; number++) {
    const key = number === 1 ? stem : `${stem}_${number}`;
    const path = `${collection}.${key}`;
    if (page.items.some((item) => item.path === path)) continue;
    const isRefused = await previewRules(page.rules.catalog.spec.key, { changes: [{ path, value: {} }] }).then(
      () => false,
      (error) => error instanceof ApiError && error.problems.some((problem) => problem.path === path),
    );
    if (!isRefused || ++tried === MOST_KEYS_TRIED) return key;
  }
}
