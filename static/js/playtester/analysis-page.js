import { whileBusy } from "../core/busy.js";
import { fill, find, readData } from "../core/dom.js";
import { followData } from "../core/drawn-page.js";
import { toastAfterLoad } from "../core/toast.js";
import { Conversation } from "./conversation.js";
import { deleteAnalysis } from "./delete.js";

const conversation = new Conversation(readData("analysis"));
fill(find("#conversation", HTMLElement), conversation.element);
followData("analysis", () => conversation.refresh().then(() => true));

const remove = find("#delete", HTMLButtonElement);
remove.addEventListener("click", () =>
  whileBusy(remove, async () => {
    if (!(await deleteAnalysis(conversation.analysis.id))) return;
    toastAfterLoad("The analysis is deleted.");
    location.assign("/playtester");
  }),
);
