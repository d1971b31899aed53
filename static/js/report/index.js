// What other pages use to show results. They also need Chart.js and css/report.css, and for logs and tracks
// css/report-log.css.

export { Age } from "./age.js";
export { exportMenu, viewOf } from "./export-menu.js";
export { showLogs } from "./log/viewer.js";
export { showMetrics, showReport, showResults } from "./results.js";
export { tableBlock } from "./table.js";
export { tracks } from "./tracks.js";
