/** Defined by the script that `layout.chart_js()` adds to a page. */
declare const Chart: typeof import("chart.js").Chart;
