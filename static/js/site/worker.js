// Runs the engine's WebAssembly. src/site/doorway.rs is the other side.

/** @import { News, Question, Reply } from "./engines.js" */
/** @typedef {{memory: WebAssembly.Memory, reserve: (length: number) => number, open_site: () => void, answer: (headLength: number) => void}} Exports */

const BETWEEN_PROGRESS_MS = 100;
const BETWEEN_PARTIALS_MS = 400;

/** @type {Exports} */
let engine;
/** @type {Promise<Reply>} */
let opened;
/** @type {Reply} */
let reply;
let [progressAt, partialAt] = [0, 0];

/** @type {(news: News) => void} */
const tell = (news) => postMessage(news);
/** @type {(start: number, length: number) => Uint8Array<ArrayBuffer>} */
const bytesAt = (start, length) => new Uint8Array(engine.memory.buffer, start >>> 0, length).slice();
/** @type {(start: number, length: number) => string} */
const textAt = (start, length) => new TextDecoder().decode(bytesAt(start, length));

const worker = {
  /** @type {(head: number, headLength: number, body: number, bodyLength: number) => void} */
  send(head, headLength, body, bodyLength) {
    reply = { ...JSON.parse(textAt(head, headLength)), body: bytesAt(body, bodyLength) };
  },
  /** @type {(done: number, total: number) => void} */
  show_progress(done, total) {
    if (performance.now() < progressAt + BETWEEN_PROGRESS_MS) return;
    progressAt = performance.now();
    tell({ progress: { done, total } });
  },
  wants_partial: () => performance.now() >= partialAt + BETWEEN_PARTIALS_MS,
  /** @type {(start: number, length: number) => void} */
  show_partial(start, length) {
    partialAt = performance.now();
    tell({ partial: textAt(start, length) });
  },
};

/**
 * The solver of tournaments times itself through wasm-bindgen, for a deadline that we never set. So it gets a clock
 * that stands still: any object that it asks for is there, and the time is 0.
 * @param {WebAssembly.Module} module
 */
function stoppedClock(module) {
  /** @type {WebAssembly.Imports} */
  const imports = {};
  for (const { module: owner, name } of WebAssembly.Module.imports(module)) {
    (imports[owner] ??= {})[name] = () => (/now|is_undefined/.test(name) ? 0 : 1);
  }
  return imports;
}

/** @param {Uint8Array[]} parts */
function hand(...parts) {
  let place = engine.reserve(parts.reduce((length, part) => length + part.length, 0)) >>> 0;
  for (const part of parts) {
    new Uint8Array(engine.memory.buffer).set(part, place);
    place += part.length;
  }
}

/** @param {{module: WebAssembly.Module, opening: string}} makings */
async function openSite({ module, opening }) {
  engine = /** @type {Exports} */ ((await WebAssembly.instantiate(module, { ...stoppedClock(module), worker })).exports);
  hand(new TextEncoder().encode(opening));
  engine.open_site();
  return reply;
}

/** @param {Question} question */
async function answer({ path, format, body }) {
  if ((await opened).status !== 200) return opened;
  const seed = Number(crypto.getRandomValues(new BigUint64Array(1))[0] >> 11n);
  const head = new TextEncoder().encode(JSON.stringify({ path, format, seed }));
  partialAt = performance.now();
  hand(head, body);
  engine.answer(head.length);
  return reply;
}

addEventListener("message", ({ data }) => {
  if (data.module) opened = openSite(data);
  else answer(data).then((reply) => tell({ reply }), (error) => tell({ fault: String(error) }));
});
