import { whileBusy } from "./busy.js";
import { h } from "./dom.js";

/** @typedef {{label: string, hint: string, action: () => Promise<unknown>}} MenuItem */

/**
 * A button that opens a list of actions.
 * @param {string} title
 * @param {MenuItem[]} items
 */
export function menu(title, items) {
  const opener = h("button", { type: "button", class: "button", "aria-expanded": false }, title);
  const list = h("div", { class: "menu-items", hidden: true });
  const element = h("div", { class: "menu no-print" }, opener, list);
  /** @param {Event} event */
  const closeFromOutside = (event) => event.composedPath().includes(element) || setOpen(false);
  /** @param {boolean} isOpen */
  const setOpen = (isOpen) => {
    list.hidden = !isOpen;
    opener.ariaExpanded = String(isOpen);
    list.classList.toggle("rightward", opener.getBoundingClientRect().right < list.offsetWidth);
    for (const type of ["pointerdown", "focusin"]) {
      if (isOpen) document.addEventListener(type, closeFromOutside);
      else document.removeEventListener(type, closeFromOutside);
    }
  };
  const close = () => {
    setOpen(false);
    opener.focus();
  };

  for (const { label, hint, action } of items) {
    const onclick = () => {
      close();
      return whileBusy(opener, action);
    };
    list.append(h("button", { type: "button", onclick }, label, " ", h("span", { class: "hint" }, hint)));
  }
  opener.addEventListener("click", () => setOpen(Boolean(list.hidden)));
  element.addEventListener("keydown", (event) => event.key === "Escape" && close());
  return element;
}
