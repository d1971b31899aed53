// Making a game of one's own: from a skeleton, from another game, or from a file.

import { ApiError, api, spellOut } from "../core/api.js";
import { promptDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { toastAfterLoad } from "../core/toast.js";

/** @typedef {{key: string, title: string}} Game */

/** @type {(games: Game[], chosen?: string) => Promise<void>} */
export async function newGame(games, chosen = "") {
  const copies = games.map(({ key, title }) => h("option", { value: key }, `A copy of ${title}, with its library`));
  const start = h("select", { value: chosen }, h("option", { value: "" }, "A small commented skeleton"), copies);
  const message = h("label", { class: "field" }, h("span", null, "Start from"), start);
  const name = await promptDialog({ title: "New game", message, label: "Name", confirm: "Make the game" });
  if (name) open(await api.post("/api/v1/games", { name, copy: start.value || null }).catch(spellOut));
}

/** @param {File} file */
export async function uploadGame(file) {
  const source = await file.text();
  /** @param {unknown} error */
  async function underAnotherName(error) {
    if (!(error instanceof ApiError) || error.status !== 409) throw error;
    const name = await promptDialog({ title: "Upload the game", message: error.message, label: "Name", confirm: "Upload" });
    return name && api.post("/api/v1/games", { source, name });
  }
  const game = await api.post("/api/v1/games", { source }).catch(underAnotherName).catch(spellOut);
  if (game) open(game);
}

/** @param {Game} game */
function open({ key, title }) {
  toastAfterLoad(`Made ${title}.`);
  location.assign(`/games/${encodeURIComponent(key)}`);
}
