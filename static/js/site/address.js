// A static site is one file, so a page's whole address lives in the fragment: index.html#/lab/sweep?start=duel.
// The bundler gives the pages' scripts these in place of the browser's own.

const file = window.location.href.split("#")[0];

/** @type {(path?: string) => URL} */
function resolved(path = "") {
  const here = new URL(window.location.hash.startsWith("#/") ? window.location.hash.slice(1) : "/", "http://site");
  return path ? new URL(path, here) : here;
}

/** @type {(url: URL) => string} */
const pageOf = (url) => url.pathname + url.search;

/** @param {string} path */
function fragmentFor(path) {
  const url = resolved(path);
  return `#${pageOf(url)}${url.hash}`;
}

let drawn = pageOf(resolved());

export const location = {
  origin: `${file}#`,
  get href() {
    return window.location.href;
  },
  get pathname() {
    return resolved().pathname;
  },
  get search() {
    return resolved().search;
  },
  get hash() {
    return resolved().hash;
  },
  /** @param {string} path */
  assign(path) {
    window.history.pushState(null, "", fragmentFor(path));
    window.location.reload();
  },
  reload: () => window.location.reload(),
};

export const history = {
  /** @type {(state: unknown, title: string, path: string) => void} */
  replaceState(state, title, path) {
    window.history.replaceState(state, title, fragmentFor(path));
    drawn = pageOf(resolved());
  },
};

/** @type {(path: string, target: string, features: string) => void} */
export function open(path, target, features) {
  window.open(file + fragmentFor(path), target, features);
}

/** Makes the pages' links work, and going back. */
export function followAddress() {
  /** @param {Event} event */
  function mendLink({ target }) {
    const link = target instanceof Element && target.closest("a[href]");
    const path = link && link.getAttribute("href");
    if (path && /^(\/|#(?!\/))/.test(path)) link.setAttribute("href", fragmentFor(path));
  }
  // As late as can be, since scripts make and change links, but before a link is opened in a new tab or copied.
  for (const type of ["pointerdown", "focusin", "click"]) addEventListener(type, mendLink, { capture: true });
  function showPlace() {
    const place = document.getElementById(location.hash.slice(1));
    place?.scrollIntoView();
    place?.focus({ preventScroll: true });
  }
  // A link to the place that the address already names changes nothing, but should lead there again.
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.hash === window.location.hash) showPlace();
  });
  addEventListener("hashchange", () => {
    // What follows an equals sign is for a page that starts, such as a link's scenario.
    if (pageOf(resolved()) !== drawn || location.hash.includes("=")) window.location.reload();
    else showPlace();
  });
}
