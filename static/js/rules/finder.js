// Finding things on a long page: a search, a filter for what has been changed, and the contents.

import { fill, find, findAll, h } from "../core/dom.js";

/** @import { Item } from "./types.js" */

export class Finder {
  #search = find("#find", HTMLInputElement);
  #onlyChanged = find("#only-changed", HTMLInputElement);
  /** @type {Item[]} */
  #items = [];
  /** @type {{element: HTMLElement, title: string, count: HTMLElement, link: HTMLElement}[]} */
  #sections = [];

  constructor() {
    for (const control of [this.#search, this.#onlyChanged]) {
      control.addEventListener("input", () => {
        this.#filter();
        scrollTo({ top: Math.min(scrollY, find(".rules-page", HTMLElement).offsetTop - innerHeight / 8) });
      });
    }
    addEventListener("scroll", () => this.#markPlace(), { passive: true });
  }

  /** @param {Item[]} items Those of the sections that are on the page now. */
  cover(items) {
    this.#items = items;
    this.#sections = findAll(".rules-section", HTMLElement).map((element) => {
      const title = find("h2", HTMLElement, element).textContent;
      const count = h("span", { class: "badge changed" });
      return { element, title, count, link: h("a", { href: `#${element.id}` }, title, " ", count) };
    });
    fill(find("#contents", HTMLElement), this.#sections.map(({ link }) => link));
    this.#filter();
  }

  showAll() {
    [this.#search.value, this.#onlyChanged.checked] = ["", false];
    this.#filter();
  }

  /** An edit never hides anything, or a card could vanish while it is being typed in. */
  countChanges() {
    const changed = this.#items.filter((item) => item.differsFromDefault());
    /** @type {(badge: HTMLElement, count: number) => void} */
    const show = (badge, count) => void Object.assign(badge, { textContent: count, hidden: count === 0, title: `${count} changed` });
    show(find("#changed-count", HTMLElement), changed.length);
    for (const { element, count } of this.#sections) show(count, changed.filter((item) => element.contains(item.element)).length);
  }

  #filter() {
    const words = plain(this.#search.value).split(" ").filter(Boolean);
    const onlyChanged = this.#onlyChanged.checked;
    /** @param {string} text */
    const matches = (text) => words.every((word) => plain(text).includes(word));
    for (const { element, title, link } of this.#sections) {
      const items = this.#items.filter((item) => element.contains(item.element));
      for (const item of items) {
        item.element.hidden = !matches(`${title} ${item.path} ${wordsOn(item.element)}`) || (onlyChanged && !item.differsFromDefault());
      }
      element.hidden = link.hidden = items.every((item) => item.element.hidden) && (onlyChanged || !matches(title));
    }
    find("#origins", HTMLElement).hidden = onlyChanged || words.length > 0;
    find("#nothing", HTMLElement).hidden = this.#sections.some(({ element }) => !element.hidden);
  }

  #markPlace() {
    const current = this.#sections.findLast(({ element }) => !element.hidden && element.getBoundingClientRect().top < innerHeight / 3);
    for (const { link } of this.#sections) link.ariaCurrent = link === current?.link ? "location" : null;
  }
}

/** What a card says, without the options of its menus and the names of its buttons. */
function wordsOn(/** @type {HTMLElement} */ card) {
  const texts = findAll("h3, p, label, legend, th, .editor-help, .badge:not([hidden])", HTMLElement, card).map((it) => it.textContent);
  return [...texts, ...findAll("input[type=text]", HTMLInputElement, card).map((input) => input.value)].join(" ");
}

/** @param {string} text */
function plain(text) {
  return text.toLowerCase().replace(/[\s_-]+/g, " ");
}
