// Stands in for the server: the bundler gives the pages' scripts these in place of the browser's own.

import { Engine, idleEngines, quickEngine } from "./engines.js";

/** @import { Job } from "../jobs/run.js" */
/** @import { Reply } from "./engines.js" */
/** @typedef {{view: Job, engine: Engine, changes: EventTarget}} Running */

/** As on the server, a job that takes less than this is answered by the request that starts it. */
const QUICK_MS = 200;

/** @type {Map<string, Running>} */
const jobs = new Map();
let started = 0;

/** @type {(address: string, options: RequestInit) => Promise<Response>} */
export async function fetch(address, { body, signal }) {
  const url = new URL(address, "http://site");
  const path = decodeURIComponent(url.pathname).replace("/api/v1/", "");
  const [first, id] = path.split("/");
  if (first === "jobs") return id ? cancel(id) : startJob(JSON.parse(String(body)));
  const question = { path, format: url.searchParams.get("format"), body: await bytesOf(body) };
  const reply = await quickEngine.ask(question, { signal }).catch(asReply);
  signal?.throwIfAborted();
  return responseTo(reply);
}

/** A job's events. */
export class EventSource extends EventTarget {
  #closing = new AbortController();

  /** @param {string} address */
  constructor(address) {
    super();
    const id = address.split("/").at(-2) ?? "";
    const job = jobs.get(id);
    const tell = () => {
      const isRunning = job?.view.status === "running";
      this.dispatchEvent(new MessageEvent(isRunning ? "progress" : "end", { data: JSON.stringify(job?.view) }));
      if (isRunning) job.view.partial = null;
      else jobs.delete(id);
    };
    job?.changes.addEventListener("change", tell, { signal: this.#closing.signal });
    queueMicrotask(tell);
  }

  close() {
    this.#closing.abort();
  }
}

/** @type {(job: {kind: string, request: unknown}) => Promise<Response>} */
async function startJob({ kind, request }) {
  const question = { path: `jobs/${kind}`, format: null, body: await bytesOf(JSON.stringify(request)) };
  const [engine, changes] = [idleEngines.pop() ?? new Engine(), new EventTarget()];
  /** @type {Job} */
  const view = { id: String(++started), status: "running", message: null, progress: { done: 0, total: 0 }, partial: null, result: null };
  /** @param {Partial<Job>} news */
  function update(news) {
    Object.assign(view, news);
    changes.dispatchEvent(new Event("change"));
  }
  /** @param {import("./engines.js").News} news */
  const onNews = ({ progress, partial }) => update(partial ? { partial: JSON.parse(partial) } : { progress });
  const ended = engine.ask(question, { onNews }).catch(asReply).then((reply) => {
    const answer = JSON.parse(new TextDecoder().decode(reply.body));
    update(reply.status === 200 ? { status: "done", result: answer } : { status: "failed", message: answer.detail });
    engine.start();
    idleEngines.push(engine);
    return reply;
  });
  // Whatever stops it before its first fight is answered at once.
  while (view.status === "running") {
    await Promise.race([ended, new Promise((resolve) => setTimeout(resolve, QUICK_MS))]);
    if (view.progress.total > 0) break;
  }
  if (view.status === "failed") return responseTo(await ended);
  if (view.status === "running") jobs.set(view.id, { view, engine, changes });
  return Response.json(view);
}

/** @param {string} id */
function cancel(id) {
  const job = jobs.get(id);
  jobs.delete(id);
  if (job?.view.status === "running") job.engine.stop(new Error("It was cancelled."));
  return Response.json(null);
}

/** @param {BodyInit | null | undefined} body */
async function bytesOf(body) {
  return new Uint8Array(await new Response(body).arrayBuffer());
}

/** @type {(error: unknown) => Reply} */
function asReply(error) {
  const detail = `The engine stopped. ${error instanceof Error ? error.message : ""}`;
  return { status: 500, media_type: "application/json", disposition: null, body: new TextEncoder().encode(JSON.stringify({ detail })) };
}

/** @param {Reply} reply */
function responseTo({ status, media_type: type, disposition, body }) {
  return new Response(body, { status, headers: { "Content-Type": type, ...(disposition && { "Content-Disposition": disposition }) } });
}
