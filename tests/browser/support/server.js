// Starts the program on a free loopback port, in a temporary folder, with none of the developer's settings.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const PASSWORD = "correct horse";
export const TOKEN = "test-token";

const TARGET_DIR = process.env.CARGO_TARGET_DIR ?? "target";
const EXECUTABLE = resolve(process.env.COMBAT_ANALYZER ?? join(TARGET_DIR, "debug/combat-analyzer"));

export async function startServer(settings = {}) {
  const dir = mkdtempSync(join(tmpdir(), "combat-analyzer-"));
  const env = { BIND_ADDR: "127.0.0.1:0", APP_PASSWORD: PASSWORD, API_TOKEN: TOKEN, ...settings };
  const child = spawn(EXECUTABLE, [], { cwd: dir, env });
  const exited = once(child, "exit");
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const url = await new Promise((listening, failed) => {
    child.stdout.on("data", (text) => {
      log += text;
      const match = /listening on (\S+)\n/.exec(log);
      if (match) listening(match[1]);
    });
    exited.then(() => failed(new Error(`The server exited:\n${log}`)), failed);
  });

  return {
    url,
    dir,
    pid: child.pid,
    log: () => log,

    /** Calls the API with the token, and resolves to its JSON. */
    async api(method, path, body) {
      const headers = { Authorization: `Bearer ${TOKEN}`, "Content-Type": "application/json" };
      const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
      const text = await response.text();
      if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
      return text === "" ? null : JSON.parse(text);
    },

    /** Edits the 3d6 game's rules or library, as a script or another device would. */
    change(path, value) {
      return this.api("POST", "/api/v1/workspace/changes", { system: "3d6", changes: [{ path, value }] });
    },

    async stop() {
      child.kill("SIGKILL");
      await exited;
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

/** Gives a browser context the owner's cookie, without the login page. */
export async function logIn(context, server) {
  const form = { username: "admin", password: PASSWORD };
  const response = await context.request.post(`${server.url}/login`, { form, maxRedirects: 0 });
  if (response.status() !== 303) throw new Error(`Logging in answered ${response.status()}.`);
}
