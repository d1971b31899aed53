// The list of games. The server draws it; this makes new ones.

import { whileBusy } from "../core/busy.js";
import { find, findAll, h } from "../core/dom.js";
import { newGame, uploadGame } from "./making.js";

const games = findAll("[data-copy]", HTMLElement).map(({ dataset }) => ({ key: dataset.copy ?? "", title: dataset.title ?? "" }));

for (const button of findAll("#new-game, [data-copy]", HTMLElement)) {
  button.addEventListener("click", () => whileBusy(button, () => newGame(games, button.dataset.copy)));
}

const upload = find("#upload", HTMLElement);
upload.addEventListener("click", () => {
  const picker = h("input", { type: "file", accept: ".rules,.txt,text/plain" });
  picker.addEventListener("change", () => whileBusy(upload, async () => picker.files && uploadGame(picker.files[0])));
  picker.click();
});
