// Building and finding elements. Text given to these is only ever text, never markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */

/** These are set as properties, because their attributes give only a control's first state. */
const PROPERTIES = new Set(["value", "checked", "selected", "indeterminate"]);

/**
 * Makes an element: `h("button", { class: "button", onclick: save }, "Save")`.
 *
 * An attribute that is null, undefined or false is left out, except that `aria-*` spells out false.
 * `style` is an object of CSS properties, since the content security policy forbids the attribute.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any> | null} [attributes]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  // A select takes its value only once it has its options.
  element.append(...nodes(children));
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value !== null && value !== undefined) setAttribute(element, name, value);
  }
  return element;
}

/**
 * Replaces an element's children, which may be anything that `h` takes.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
}

/**
 * The element that must be there: `find("#name", HTMLInputElement)`.
 * @template {Element} Type
 * @param {string} selector
 * @param {new () => Type} type
 * @param {ParentNode} [root]
 * @returns {Type}
 */
export function find(selector, type, root = document) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${type.name} at ${selector}.`);
  return element;
}

/**
 * @template {Element} Type
 * @param {string} selector
 * @param {new () => Type} type
 * @param {ParentNode} [root]
 * @returns {Type[]}
 */
export function findAll(selector, type, root = document) {
  return [...root.querySelectorAll(selector)].flatMap((element) => (element instanceof type ? element : []));
}

/**
 * The value that the server embedded with `layout.data(id, value)`.
 * @param {string} id
 * @returns {any}
 */
export function readData(id) {
  return JSON.parse(find(`#${id}`, HTMLScriptElement).text);
}

let lastId = 0;

/** An id for tying a label or a description to its control. */
export function uniqueId(prefix = "id") {
  return `${prefix}-${++lastId}`;
}

/** @type {(element: HTMLElement, name: string, value: any) => void} */
function setAttribute(element, name, value) {
  if (name.startsWith("on")) {
    if (value) element.addEventListener(name.slice(2), value);
  } else if (name === "style") {
    for (const [property, text] of Object.entries(value)) element.style.setProperty(property, String(text));
  } else if (PROPERTIES.has(name)) {
    Reflect.set(element, name, value);
  } else if (name.startsWith("aria-") || name === "spellcheck" || typeof value !== "boolean") {
    element.setAttribute(name, String(value));
  } else {
    element.toggleAttribute(name, value);
  }
}

/**
 * @param {unknown[]} children
 * @returns {(Node | string)[]}
 */
function nodes(children) {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return nodes(child);
    if (child === false || child === null || child === undefined) return [];
    return child instanceof Node ? child : String(child);
  });
}
