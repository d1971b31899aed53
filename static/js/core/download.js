import { h } from "./dom.js";

/**
 * Has the browser save `contents` as a file.
 * @param {string} name
 * @param {Blob | string} contents
 * @param {string} [type] The media type of a string.
 */
export function download(name, contents, type = "text/plain") {
  const href = URL.createObjectURL(contents instanceof Blob ? contents : new Blob([contents], { type }));
  h("a", { href, download: name }).click();
  // The browser may not have begun to read it when `click` returns.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Saves the answer to a `request` under the name that the server gave it.
 * @param {Response} response
 */
export async function downloadResponse(response) {
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const encoded = /filename\*=UTF-8''([^;]+)/.exec(disposition)?.[1];
  const name = encoded ? decodeURIComponent(encoded) : /filename="([^"]+)"/.exec(disposition)?.[1];
  download(name ?? "download", await response.blob());
}
