// Each test gets a server of its own and a logged-in page, and fails on any error in the browser's console.

import { setTimeout } from "node:timers/promises";

import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";

import { logIn, startServer } from "./server.js";

export { expect };

export const test = base.extend({
  /** More settings for the server: `test.use({ settings: { PUBLIC_SIMULATOR: "true" } })`. */
  settings: [{}, { option: true }],
  loggedIn: [true, { option: true }],

  server: async ({ settings }, use, testInfo) => {
    const server = await startServer(settings);
    await use(server);
    if (testInfo.status !== testInfo.expectedStatus) console.log(`The server's log:\n${server.log()}`);
    await server.stop();
  },

  baseURL: ({ server }, use) => use(server.url),

  /** `LATENCY_MS` slows each request by up to that much, which brings out a test that only passes when the page wins a race. */
  context: async ({ context }, use) => {
    const latency = Number(process.env.LATENCY_MS);
    if (latency) await context.route("**", (route) => setTimeout(latency * Math.random()).then(() => route.fallback()));
    await use(context);
  },

  /** Chromium logs each failed request as an error. A test that provokes one says so: `allowStatus(422)`. */
  allowStatus: [
    async ({ context, server, loggedIn }, use) => {
      const allowed = [];
      const errors = [];
      context.on("weberror", (error) => errors.push(error.error().stack));
      context.on("console", (message) => {
        if (message.type() === "error") errors.push(`${message.text()} (${message.location().url})`);
      });
      // An open page fetches itself after an edit, and a 404 is how it learns that what it shows was deleted.
      const gone = [];
      context.on("response", (response) => {
        const isOwnPage = response.request().resourceType() === "fetch" && !response.url().includes("/api/");
        if (isOwnPage && response.status() === 404) gone.push(`404 (Not Found) (${response.url()})`);
      });
      if (loggedIn) await logIn(context, server);
      await use((...statuses) => allowed.push(...statuses));
      const isAllowed = (error) =>
        gone.some((ending) => error.endsWith(ending)) || allowed.some((status) => new RegExp(`(status of |net::|blocked by )${status}`).test(error));
      expect(errors.filter((error) => !isAllowed(error)), "errors in the browser's console").toEqual([]);
    },
    { auto: true },
  ],
});

/** As a user does it. Setting a hidden input's files would not wait for the page's scripts. */
export async function chooseFile(page, control, file) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), control.click()]);
  await chooser.setFiles(file);
}

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const faults = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
  expect(faults, "axe violations").toEqual([]);
}

/** Narrows the window to a phone's, and checks that the page does not scroll sideways. */
export async function expectFitsPhone(page) {
  await page.setViewportSize({ width: 390, height: 844 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
}
