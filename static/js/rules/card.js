// The card of one rule, mode, house rule or stat: its switch, its marks, its fields, and the buttons that undo it.

import { h } from "../core/dom.js";
import { recordEditor, same } from "../fields/index.js";

/** @import { Field, Values } from "../fields/values.js" */
/** @import { Editor } from "../fields/editor.js" */
/** @import { Item, Page } from "./types.js" */

/**
 * @typedef {object} Card
 * @property {string} path
 * @property {Field[]} fields One called `enabled` becomes the switch.
 * @property {Values | null} saved
 * @property {Values} [builtIn]
 * @property {Values} [start] What a new one holds.
 * @property {string} [title] For one whose name is not a field.
 * @property {HTMLElement} [badge]
 * @property {(value: Values) => string} [text]
 * @property {HTMLElement} [more] What follows its text.
 * @property {boolean} [deletable]
 * @property {string} [loss] What else goes when it is deleted.
 * @property {(fields: Field[], options: import("../fields/editor.js").Options) => Editor} [editor]
 */

/**
 * Adds the card's item to the page, and gives its element.
 * @type {(page: Page, card: Card) => HTMLElement}
 */
export function addCard(page, { path, fields, saved, builtIn, start, title, badge, text, more, deletable, loss = "", editor: make = recordEditor }) {
  const initial = saved ?? start ?? builtIn ?? {};
  const hasSwitch = fields.some((field) => field.key === "enabled");
  const own = fields.filter((field) => field.key !== "enabled");
  let isDeleted = !saved && !start;

  const editor = make(own, { path, value: initial, inherited: builtIn, library: page.rules.catalog.library, onChange: edited });
  const toggle = h("input", { type: "checkbox", role: "switch", class: "switch", checked: initial.enabled ?? true, onchange: edited });
  const [name, description] = [h("span"), h("p", { class: "rules-text" })];
  const warning = h("p", { class: "notice warning", role: "alert" }, loss);
  const mark = h("span", { class: "badge changed" });
  const reset = h("button", { type: "button", class: "button quiet small", onclick: putBack });
  const remove = h("button", { type: "button", class: "button quiet small danger", onclick: takeAway }, "Delete");
  const heading = h("h3", null, hasSwitch ? h("label", { class: "check" }, toggle, name) : name);
  const about = h("div", { class: "stack tight" }, h("div", { class: "row" }, heading, badge, mark, reset, remove), description, warning, more);
  const attributes = { class: "rules-card field", id: path.replace(/s\./, "-"), name: path, tabindex: -1 };
  const element = h("article", attributes, h("div", { class: "rules-card-body" }, about, own.length > 0 && editor.element));
  element.classList.toggle("grouped", make === recordEditor && own.some((field) => field.type === "group"));

  const record = () => ({ ...("enabled" in initial || hasSwitch ? { enabled: toggle.checked } : {}), ...editor.value() });
  /** @type {Item} */
  const item = {
    path,
    element,
    saved,
    title: () => title ?? (record().name || "Unnamed"),
    value: () => (isDeleted ? null : record()),
    differsFromDefault: () => !same(item.value(), builtIn ?? null),
  };

  function refresh() {
    name.textContent = item.title();
    description.textContent = isDeleted ? "" : (text?.(record()) ?? "");
    warning.hidden = !isDeleted || !loss;
    const isChanged = Boolean(builtIn) && item.differsFromDefault();
    const isSwitched = builtIn?.enabled === !toggle.checked;
    mark.textContent = isDeleted ? "Deleted" : isSwitched ? `Turned ${toggle.checked ? "on" : "off"}` : "Changed";
    reset.textContent = isDeleted ? "Bring back" : "Reset";
    reset.ariaLabel = `${reset.textContent} ${item.title()}`;
    remove.ariaLabel = `Delete ${item.title()}`;
    mark.hidden = reset.hidden = !isChanged && !isDeleted;
    remove.hidden = !deletable || isDeleted;
    editor.element.hidden = toggle.hidden = isDeleted;
    element.classList.toggle("off", isDeleted || !toggle.checked);
  }

  function edited() {
    refresh();
    page.edited();
  }

  function putBack() {
    if (!isDeleted && builtIn) {
      editor.set(builtIn);
      toggle.checked = builtIn.enabled ?? true;
    }
    isDeleted = false;
    edited();
    element.focus();
  }

  function takeAway() {
    isDeleted = true;
    edited();
    reset.focus();
  }

  refresh();
  page.items.push(item);
  return element;
}

/** @type {(id: string, title: string, lead: string, ...contents: import("../core/dom.js").Child[]) => HTMLElement} */
export function section(id, title, lead, ...contents) {
  const heading = h("div", null, h("h2", { id: `${id}-title` }, title), lead && h("p", { class: "rules-text" }, lead));
  return h("section", { id, class: "panel rules-section", "aria-labelledby": `${id}-title` }, heading, ...contents);
}
