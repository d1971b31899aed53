// The dialog that makes, shows and revokes a run's read-only link.

import { api } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { copyText } from "../core/clipboard.js";
import { fill, h, uniqueId } from "../core/dom.js";
import { toast } from "../core/toast.js";

/** @typedef {{path: string | null, url: string | null}} Link */

/** Sent to the document when a link is made or revoked. Its `detail` is the link, or null. */
export const SHARE_CHANGED = "run-share-changed";

/** @param {string} id */
export async function shareDialog(id) {
  const url = `/api/v1/runs/${encodeURIComponent(id)}/share`;
  const titleId = uniqueId("share");
  const body = h("div", { class: "stack" });
  const dialog = h("dialog", { class: "stack", "aria-labelledby": titleId }, h("h2", { id: titleId }, "Share this result"), body);

  /** @param {Link} shared */
  const changed = (shared) => {
    document.dispatchEvent(new CustomEvent(SHARE_CHANGED, { detail: shared.url ?? shared.path }));
    show(shared);
  };
  const create = async () => changed(await api.put(url));
  const revoke = async () => {
    await api.delete(url);
    changed({ path: null, url: null });
    toast("The link no longer works.");
  };
  /** @param {Link} shared */
  const show = ({ path, url: publicLink }) => {
    const link = publicLink ?? (path && new URL(path, location.href).href);
    const main = link
      ? button("Copy link", "primary", () => copyText(link).then(() => toast("Copied the link.")))
      : button("Create link", "primary", create);
    const close = button("Close", "", async () => dialog.close());
    fill(
      body,
      h("p", null, "Anyone with the link can read this result, with its fighters, rules and sample logs. They need no login, and can change nothing."),
      link && linkField(link),
      link && !publicLink && reachWarning(),
      h("div", { class: "row end" }, link && button("Revoke link", "danger", revoke), close, main),
    );
    main.focus();
  };

  const shared = await api.get(url);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  show(shared);
}

function reachWarning() {
  const reach = `This link has the address that you are browsing, so it works only for people who can reach ${location.host}. `;
  return h("p", { class: "notice warning" }, reach, "If others use another address, put it in the setting ", h("code", null, "PUBLIC_URL"), ".");
}

/** @param {string} link */
function linkField(link) {
  const input = h("input", { readonly: true, value: link, onfocus: () => input.select() });
  return h("label", { class: "field" }, h("span", null, "Link"), input);
}

/** @type {(label: string, kind: string, action: () => Promise<unknown>) => HTMLElement} */
function button(label, kind, action) {
  const element = h("button", { type: "button", class: `button ${kind}` }, label);
  element.addEventListener("click", () => whileBusy(element, action));
  return element;
}
