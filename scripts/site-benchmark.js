// Times duels in the static site, in Chromium, beside the same duels on one thread of the release build.
//
//   cargo build --release && scripts/site-engine && node scripts/site-benchmark.js

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "@playwright/test";

import { launchOptions } from "../tests/browser/support/chromium.js";

const PROGRAM = join(process.env.CARGO_TARGET_DIR ?? "target", "release/combat-analyzer");
const DUEL = { mode: "standard", sides: ["kaveh", "roshan"].map((base) => ({ fighters: [{ base }] })), trials: 10_000_000, seed: 1 };
const PASSES = 3;

/** @param {() => unknown} work */
async function fastest(work) {
  let least = Infinity;
  for (let pass = 0; pass < PASSES; pass++) {
    const start = performance.now();
    await work();
    least = Math.min(least, performance.now() - start);
  }
  return least / 1000;
}

const folder = mkdtempSync(join(tmpdir(), "combat-analyzer-"));
const browser = await chromium.launch(launchOptions);
try {
  execFileSync(PROGRAM, ["site", folder]);
  const native = await fastest(() => execFileSync(PROGRAM, ["run", "-", "--threads", "1"], { input: JSON.stringify(DUEL) }));
  const page = await browser.newPage();
  await page.goto(`${pathToFileURL(join(folder, "index.html"))}#/#fight=${Buffer.from(JSON.stringify(DUEL)).toString("base64url")}`);
  await page.locator(".sheet-numbers").first().waitFor();
  const inSite = await fastest(async () => {
    await page.getByRole("button", { name: "Run", exact: true }).click();
    await page.waitForFunction(() => !document.querySelector("#results-panel")?.ariaBusy, null, { timeout: 0 });
  });
  console.log(`${DUEL.trials} duels take ${native.toFixed(2)} s natively and ${inSite.toFixed(2)} s in the site: ${(inSite / native).toFixed(2)} times as long.`);
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
