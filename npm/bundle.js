// Writes the scripts that the program embeds, each as one file with all that it imports. build.rs runs a copy of this
// beside the installed packages:
//
//   node bundle.js PROJECT_FOLDER OUTPUT_FOLDER
//
// It prints the files that went into them, one a line.

import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

import { buildSync } from "esbuild";

/** Each bundle's name, and its entry in the project. An entry may import any package in package.json. */
const ENTRIES = {
  editor: "npm/editor.js",
  export: "static/js/runs/read-only.js",
  worker: "static/js/site/worker.js",
};

const [project, output] = process.argv.slice(2);
const options = {
  absWorkingDir: project,
  outdir: output,
  nodePaths: [resolve("node_modules")],
  bundle: true,
  format: "esm",
  minify: true,
  metafile: true,
  // The project's tsconfig.json is for checking types, and is not in every build's files.
  tsconfigRaw: {},
};
const builds = [
  buildSync({ ...options, entryPoints: ENTRIES }),
  // The static site runs the pages' own scripts, with stand-ins for the server and the address bar.
  buildSync({ ...options, entryPoints: { site: "static/js/site/index.js" }, inject: ["static/js/site/address.js", "static/js/site/server.js"] }),
];
// Chart.js comes bundled. Its source map is not served, so a browser's tools must not be sent to look for it.
const [chartJs] = readFileSync("node_modules/chart.js/dist/chart.umd.min.js", "utf8").split("//# sourceMappingURL=");
writeFileSync(join(output, "chart.js"), chartJs);
console.log(builds.flatMap(({ metafile }) => Object.keys(metafile.inputs)).join("\n"));
