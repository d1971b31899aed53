// Photographs pages of the debug build, logged in, on a wide screen and on a phone.
//
//   node scripts/screenshot.js FOLDER PATH[@BUTTON]...
//
// Each @BUTTON is the name of a button to click first: node scripts/screenshot.js shots /@Run /library

import { join } from "node:path";

import { chromium } from "@playwright/test";

import { launchOptions } from "../tests/browser/support/chromium.js";
import { logIn, startServer } from "../tests/browser/support/server.js";

const SCREENS = { wide: { width: 1440, height: 900 }, phone: { width: 390, height: 844 } };
const SETTLE_MS = 2500;

const [folder, ...targets] = process.argv.slice(2);
const browser = await chromium.launch(launchOptions);
const server = await startServer();
try {
  const page = await browser.newPage({ reducedMotion: "reduce" });
  page.on("console", (message) => console.log(`console: ${message.text()}`));
  page.on("pageerror", (error) => console.log(error.stack));
  for (const target of targets) {
    const [path, ...buttons] = target.split("@");
    await (path === "/login" ? page.context().clearCookies() : logIn(page.context(), server));
    await page.goto(server.url + path, { waitUntil: "networkidle" });
    for (const name of buttons) {
      await page.getByRole("button", { name }).first().click();
      await page.waitForTimeout(SETTLE_MS);
    }
    for (const [screen, size] of Object.entries(SCREENS)) {
      const file = join(folder, `${target.match(/\w+/g)?.join("-") ?? "home"}-${screen}.png`);
      await page.setViewportSize(size);
      // Scrolled, the sticky masthead would cover the middle of the picture.
      await page.evaluate("scrollTo(0, 0)");
      await page.waitForTimeout(SETTLE_MS / 5);
      await page.screenshot({ path: file, fullPage: true });
      console.log(file);
    }
  }
} finally {
  await server.stop();
  await browser.close();
}
