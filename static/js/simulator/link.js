// A scenario in the fragment of a link, which no server sees.

import { copyText } from "../core/clipboard.js";
import { toast } from "../core/toast.js";

const START = "#fight=";

/** @param {unknown} scenario */
export async function copyLinkTo(scenario) {
  const bytes = Array.from(new TextEncoder().encode(JSON.stringify(scenario)), (byte) => String.fromCharCode(byte));
  // Chat programs leave some of the marks of JSON and of plain base 64 out of a link.
  const text = btoa(bytes.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  await copyText(`${location.origin}/${START}${text}`);
  toast("Copied a link that opens this scenario.");
}

/** @type {(fragment: string) => unknown} Null if it holds none. */
export function scenarioIn(fragment) {
  if (!fragment.startsWith(START)) return null;
  try {
    const bytes = atob(fragment.slice(START.length).replaceAll("-", "+").replaceAll("_", "/"));
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))));
  } catch {
    throw new Error("This link has been cut short, so its scenario cannot be read. Ask for it again.");
  }
}
