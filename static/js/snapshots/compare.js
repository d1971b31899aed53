// Tells apart snapshots of one name, by their times on the reader's own clock.

import { findAll } from "../core/dom.js";
import { localTime } from "../core/time.js";

for (const option of findAll("option[data-time]", HTMLOptionElement)) {
  option.append(` (${localTime(option.dataset.time ?? "")})`);
}
