// What other pages use to show results. They also need css/report.css and Chart.js.

export { exportMenu, viewOf } from "./export-menu.js";
export { showLogs } from "./log/viewer.js";
export { showMetrics, showReport, showResults } from "./results.js";
export { tableBlock } from "./table.js";
export { tracks } from "./tracks.js";
