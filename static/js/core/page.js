// What every page does when it loads.

import { localizeTimes } from "./time.js";
import { showCarriedToast } from "./toast.js";

localizeTimes();
showCarriedToast();

// On a phone the navigation scrolls sideways, and the current section may start out of sight.
const current = document.querySelector(".masthead nav [aria-current]");
if (current instanceof HTMLElement) current.parentElement?.scrollTo({ left: current.offsetLeft - innerWidth / 3 });

// Every module has run by then, so the buttons have their listeners. See shell.css.
addEventListener("DOMContentLoaded", () => document.body.classList.add("ready"));
