// The page behind a shared link, and the exported page. Neither can ask the server for anything.

import { find, readData } from "../core/dom.js";
import { showPanels } from "./panels.js";

showPanels(find("#report", HTMLElement), readData("report-data"));
