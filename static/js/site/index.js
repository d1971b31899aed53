// Starts the static site: draws the page that the fragment names, and runs the scripts that the server's page would.

import { find, findAll, h } from "../core/dom.js";
import { followAddress, location } from "./address.js";
import { startEngines } from "./engines.js";

/** @typedef {{edition: string, workspace: unknown, pages: Record<string, string>, assets: Record<string, string>, for_exports: string[]}} Contents */

/** @type {Record<string, () => Promise<unknown>>} */
const SCRIPTS = {
  "js/core/page.js": () => import("../core/page.js"),
  "js/games/game.js": () => import("../games/game.js"),
  "js/lab/index.js": () => import("../lab/index.js"),
  "js/library/print.js": () => import("../library/print.js"),
  "js/rules/index.js": () => import("../rules/index.js"),
  "js/simulator/index.js": () => import("../simulator/index.js"),
};

/** @param {string} id */
function unpacked(id) {
  const text = atob(find(id, HTMLScriptElement).text);
  const bytes = new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/** @type {(text: string, type: string) => string} */
function addressOf(text, type) {
  return URL.createObjectURL(new Blob([text], { type }));
}

/** @type {(html: string, assets: Contents["assets"]) => string[]} Gives the modules that the page asks for. */
function draw(html, assets) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const assetOf = (/** @type {Element} */ element, /** @type {string} */ name) => assets[element.getAttribute(name) ?? ""];
  for (const link of findAll("link[rel=stylesheet]", Element, page)) link.replaceWith(h("style", null, assetOf(link, "href")));
  const pointers = [["link[rel=icon]", "href", "image/svg+xml"], ["img", "src", "image/svg+xml"], ["meta[name=has-editor]", "content", "text/javascript"]];
  for (const [selector, name, type] of pointers) {
    for (const element of findAll(selector, Element, page)) element.setAttribute(name, addressOf(assetOf(element, name), type));
  }
  const scripts = findAll("script[src]", HTMLScriptElement, page);
  for (const element of [...scripts, ...findAll("noscript", Element, page)]) element.remove();
  document.head.replaceChildren(...page.head.childNodes);
  document.body.replaceChildren(...page.body.childNodes);
  document.head.append(...scripts.filter(({ type }) => type !== "module").map((script) => h("script", null, assetOf(script, "src"))));
  return scripts.filter(({ type }) => type === "module").map((script) => script.getAttribute("src") ?? "");
}

async function start() {
  const engine = unpacked("#site-engine").arrayBuffer().then((bytes) => WebAssembly.compile(bytes));
  /** @type {Contents} */
  const { edition, workspace, pages, assets, for_exports: forExports } = await unpacked("#site-contents").json();
  const opening = JSON.stringify({ edition, workspace, assets: Object.fromEntries(forExports.map((path) => [path, assets[path]])) });
  startEngines({ script: addressOf(assets["vendor/worker.js"], "text/javascript"), module: await engine, opening });
  followAddress();
  const modules = draw(pages[location.pathname + location.search] ?? pages[location.pathname] ?? pages["/"], assets);
  for (const path of modules) SCRIPTS[path]();
  setTimeout(() => dispatchEvent(new Event("DOMContentLoaded")));
}

start().catch((error) => {
  document.body.replaceChildren(h("p", { role: "alert" }, `This browser cannot run Combat Analyzer. Try a newer one. (${error})`));
});
