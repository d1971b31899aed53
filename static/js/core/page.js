// What every page does when it loads.

import { ignoreSecondClicks } from "./busy.js";
import { followDrawnPage } from "./drawn-page.js";
import { localizeTimes } from "./time.js";
import { showCarriedToast } from "./toast.js";

followDrawnPage();
ignoreSecondClicks();
localizeTimes();
showCarriedToast();

// On a phone the navigation and the tabs scroll sideways, and the current one may start out of sight.
for (const current of document.querySelectorAll(":is(.masthead nav, .tabs) > [aria-current]")) {
  current.parentElement?.scrollBy({ left: current.getBoundingClientRect().left - innerWidth / 3 });
}

// Every module has run by then, so the buttons have their listeners. See shell.css.
addEventListener("DOMContentLoaded", () => document.body.classList.add("ready"));
