// Which part of the rules is on show: what the designer has changed, one section, all of them, or what a search finds.

import { fill, find, findAll, h } from "../core/dom.js";

/** @import { Item } from "./types.js" */

const [CHANGES, ALL] = ["changes", "all"];

export class Finder {
  #search = find("#find", HTMLInputElement);
  #view = CHANGES;
  /** @type {Item[]} */
  #items = [];
  /** @type {{element: HTMLElement, title: string, count: HTMLElement, link: HTMLElement}[]} */
  #sections = [];
  #changed = h("span", { class: "badge changed", id: "changed-count" });
  #ends = [h("a", { href: `#${CHANGES}` }, "What is changed ", this.#changed), h("a", { href: `#${ALL}` }, "All sections")];

  constructor() {
    this.#search.addEventListener("input", () => this.#filter());
    addEventListener("hashchange", () => this.followAddress());
  }

  /** @param {Item[]} items Those of the sections that are on the page now. */
  cover(items) {
    this.#items = items;
    this.#sections = findAll(".rules-section", HTMLElement).map((element) => {
      const title = find("h2", HTMLElement, element).textContent;
      const count = h("span", { class: "badge changed" });
      return { element, title, count, link: h("a", { href: `#${element.id}` }, title, " ", count) };
    });
    fill(find("#contents", HTMLElement), this.#ends[0], this.#sections.map(({ link }) => link), this.#ends[1]);
    this.#filter();
  }

  /** The address can name a section, or a card in one. */
  followAddress() {
    const id = location.hash.slice(1) || CHANGES;
    const place = document.getElementById(id);
    const view = [CHANGES, ALL].includes(id) ? id : place?.closest(".rules-section")?.id;
    if (!view) return;
    [this.#view, this.#search.value] = [view, ""];
    this.#filter();
    if (place && place.id !== view) place.scrollIntoView();
    else scrollTo({ top: 0, behavior: "instant" });
  }

  showAll() {
    [this.#view, this.#search.value] = [ALL, ""];
    this.#filter();
  }

  /** An edit never hides anything, or a card could vanish while it is being typed in. */
  countChanges() {
    const changed = this.#items.filter((item) => item.differsFromDefault());
    /** @type {(badge: HTMLElement, count: number) => void} */
    const show = (badge, count) => void Object.assign(badge, { textContent: count, hidden: count === 0, title: `${count} changed` });
    show(this.#changed, changed.length);
    for (const { element, count } of this.#sections) show(count, changed.filter((item) => element.contains(item.element)).length);
  }

  #filter() {
    const words = plain(this.#search.value).split(" ").filter(Boolean);
    const view = words.length > 0 ? ALL : this.#view;
    /** @param {string} text */
    const matches = (text) => words.every((word) => plain(text).includes(word));
    for (const { element, title, link } of this.#sections) {
      const items = this.#items.filter((item) => element.contains(item.element));
      for (const item of items) {
        item.element.hidden = view === CHANGES ? !item.differsFromDefault() : !matches(`${title} ${item.path} ${wordsOn(item.element)}`);
      }
      const isEmpty = items.every((item) => item.element.hidden) && (view === CHANGES || !matches(title));
      element.hidden = isEmpty || ![CHANGES, ALL, element.id].includes(view);
      link.ariaCurrent = view === element.id ? "location" : null;
    }
    [CHANGES, ALL].forEach((end, place) => (this.#ends[place].ariaCurrent = view === end && words.length === 0 ? "location" : null));
    const isBare = this.#sections.every(({ element }) => element.hidden);
    find("#overview", HTMLElement).hidden = find("#origins", HTMLElement).hidden = view !== CHANGES;
    find("#unchanged", HTMLElement).hidden = !isBare;
    find("#nothing", HTMLElement).hidden = !isBare || view === CHANGES;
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
