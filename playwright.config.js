import { defineConfig } from "@playwright/test";

import { launchOptions } from "./tests/browser/support/chromium.js";

export default defineConfig({
  testDir: "tests/browser",
  forbidOnly: true,
  workers: 2,
  reporter: "list",
  // Long enough for a very busy machine. A passing test never waits for these.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  use: { launchOptions: { ...launchOptions, slowMo: Number(process.env.PAUSE_MS ?? 0) }, viewport: { width: 1440, height: 900 }, reducedMotion: "reduce", screenshot: "only-on-failure" },
});
