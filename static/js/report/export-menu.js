// The ways to take a result away: as a file, on the clipboard, or by a link.

import { api, request } from "../core/api.js";
import { copyText } from "../core/clipboard.js";
import { download, downloadResponse } from "../core/download.js";
import { menu } from "../core/menu.js";
import { toast } from "../core/toast.js";
import { shareDialog } from "./share.js";

/** @import {MenuItem} from "../core/menu.js" */
/** @import {ReportView} from "./types.js" */

const FILES = [
  ["html", "Web page", "One file with the charts"],
  ["csv", "CSV", "Every number, for a spreadsheet"],
  ["json", "JSON", "The result, for scripts"],
  ["markdown", "Markdown", "The tables as text"],
];

/**
 * Has the server put a run's result into words.
 * @param {unknown} result
 * @param {unknown} [previous] An earlier result to show the change from.
 * @param {{signal?: AbortSignal}} [options]
 * @returns {Promise<ReportView>}
 */
export function viewOf(result, previous, options) {
  return api.post("/api/v1/reports", { result, previous: previous ?? undefined }, options);
}

/**
 * @param {{id?: string | null, result?: any}} source A stored run's id, or else a result that was not stored.
 * @param {MenuItem[]} [more] Further files to offer.
 */
export function exportMenu({ id, result }, more = []) {
  /** @param {string} format */
  const fetchAs = (format) =>
    id
      ? request("GET", `/api/v1/runs/${encodeURIComponent(id)}/export?format=${format}`)
      : result.experiment
        ? request("POST", `/api/v1/lab/report?format=${format}`, result)
        : request("POST", `/api/v1/reports?format=${format}`, { result });
  /** @param {string} format */
  const save = async (format) => {
    if (format === "json" && !id) download("result.json", JSON.stringify(result, null, 2), "application/json");
    else await downloadResponse(await fetchAs(format));
  };
  const copy = async () => {
    await copyText(await (await fetchAs("markdown")).text());
    toast("Copied as Markdown.");
  };
  return menu("Export", [
    ...FILES.map(([format, label, hint]) => ({ label, hint, action: () => save(format) })),
    ...more,
    { label: "Copy as Markdown", hint: "To paste into a forum or wiki", action: copy },
    ...(id ? [{ label: "Share a link…", hint: "Read-only, with no login", action: () => shareDialog(id) }] : []),
  ]);
}
