// How the server answers while 50 clients ask for heavy runs. It exits with 1 if a p99 is over 100 ms,
// or if a client gets anything but a result or a refusal with Retry-After. Linux only.
//
//   cargo build --release && node scripts/load-benchmark.js [SECONDS]

import { setMaxListeners } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

process.env.COMBAT_ANALYZER ??= "target/release/combat-analyzer";
const { PASSWORD, TOKEN, startServer } = await import("../tests/browser/support/server.js");

const CLIENTS = 50;
const PATHS = ["/healthz", "/", "/library/3d6/fighters", "/history"];
const LONGEST_P99_MS = 100;
const SECONDS = Number(process.argv[2] ?? 20);
const side = { fighters: [{ base: "bandit", count: 10 }] };
const HEAVY_RUN = JSON.stringify({ sides: [side, side], trials: 200_000 });

const server = await startServer();
try {
  const cookie = await logIn();
  const idleMemory = memory("VmRSS");
  const idle = await probe(cookie, SECONDS / 4);

  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const answers = new Map();
  const clients = Array.from({ length: CLIENTS }, () => askForRuns(answers, stop.signal));
  const loaded = await probe(cookie, SECONDS);
  stop.abort();
  await Promise.all(clients);

  const row = (path) => ({
    "idle p50 ms": percentile(idle.get(path), 0.5),
    "loaded p50 ms": percentile(loaded.get(path), 0.5),
    "loaded p99 ms": percentile(loaded.get(path), 0.99),
    requests: loaded.get(path).length,
  });
  console.table(Object.fromEntries(PATHS.map((path) => [path, row(path)])));
  console.log("Answers to heavy runs:", Object.fromEntries(answers));
  console.log(`Memory: ${idleMemory} MB idle after a login, ${memory("VmHWM")} MB at most.`);
  const isSlow = PATHS.some((path) => row(path)["loaded p99 ms"] > LONGEST_P99_MS);
  const isFaulty = [...answers.keys()].some((answer) => !/^(200|(429|503) with Retry-After)$/.test(answer));
  process.exitCode = isSlow || isFaulty ? 1 : 0;
} finally {
  await server.stop();
}

async function logIn() {
  const body = new URLSearchParams({ username: "admin", password: PASSWORD });
  const response = await fetch(`${server.url}/login`, { method: "POST", body, redirect: "manual" });
  return response.headers.getSetCookie().map((line) => line.split(";")[0]).join("; ");
}

/** Resolves to each path's response times. */
async function probe(cookie, seconds) {
  const times = new Map(PATHS.map((path) => [path, []]));
  for (const end = performance.now() + seconds * 1000; performance.now() < end; await sleep(10)) {
    for (const path of PATHS) {
      const start = performance.now();
      const response = await fetch(server.url + path, { headers: { cookie }, redirect: "manual" });
      await response.arrayBuffer();
      if (response.status !== 200) throw new Error(`${path} answered ${response.status}.`);
      times.get(path).push(performance.now() - start);
    }
  }
  return times;
}

/** An impatient client, who asks again sooner than Retry-After says. */
async function askForRuns(answers, signal) {
  const request = { method: "POST", headers: { Authorization: `Bearer ${TOKEN}` }, body: HEAVY_RUN, signal };
  try {
    for (;;) {
      const response = await fetch(`${server.url}/api/v1/simulate`, request);
      await response.arrayBuffer();
      const answer = `${response.status}${response.headers.has("retry-after") ? " with Retry-After" : ""}`;
      answers.set(answer, (answers.get(answer) ?? 0) + 1);
      if (!response.ok) await sleep(250 + 500 * Math.random(), null, { signal });
    }
  } catch (error) {
    if (!signal.aborted) answers.set(error.message, (answers.get(error.message) ?? 0) + 1);
  }
}

function percentile(times, share) {
  return Number(times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1].toFixed(1));
}

function memory(figure) {
  const kibibytes = new RegExp(`${figure}:\\s*(\\d+)`).exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1];
  return Math.round((kibibytes * 1024) / 1e6);
}
