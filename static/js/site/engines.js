// The workers that hold the engine. Each answers one request at a time, and cancelling one ends it.

/** @typedef {{script: string, module: WebAssembly.Module, opening: string}} Makings */
/** @typedef {{status: number, media_type: string, disposition: string | null, body: Uint8Array<ArrayBuffer>}} Reply */
/** @typedef {{progress?: {done: number, total: number}, partial?: string, reply?: Reply, fault?: string}} News */
/** @typedef {{path: string, format: string | null, body: Uint8Array}} Question */

/** @type {Makings} */
let makings;

export class Engine {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {((reason: unknown) => void) | null} */
  #abandon = null;

  /** Starts the worker ahead of its first question. */
  start() {
    if (!this.#worker) {
      this.#worker = new Worker(makings.script);
      this.#worker.postMessage({ module: makings.module, opening: makings.opening });
    }
    return this.#worker;
  }

  /**
   * A question whose signal is aborted before its turn is never put.
   * @param {Question} question
   * @param {{signal?: AbortSignal | null, onNews?: (news: News) => void}} [options]
   * @returns {Promise<Reply>}
   */
  ask(question, { signal, onNews } = {}) {
    /** @type {(resolve: (reply: Reply) => void, reject: (reason: unknown) => void) => void} */
    const put = (resolve, reject) => {
      signal?.throwIfAborted();
      const worker = this.start();
      this.#abandon = reject;
      worker.onerror = (event) => this.stop(new Error(event.message));
      worker.onmessage = (/** @type {MessageEvent<News>} */ { data }) => {
        if (data.reply) resolve(data.reply);
        else if (data.fault) this.stop(new Error(data.fault));
        else onNews?.(data);
      };
      worker.postMessage(question);
    };
    const reply = this.#queue.then(() => new Promise(put));
    this.#queue = reply.catch(() => {});
    return reply;
  }

  /** @param {unknown} reason What the question under way is rejected with. */
  stop(reason) {
    this.#worker?.terminate();
    this.#worker = null;
    this.#abandon?.(reason);
  }
}

/** For all but jobs, so that the page stays lively while one runs. */
export const quickEngine = new Engine();
/** @type {Engine[]} */
export const idleEngines = [new Engine()];

/** @param {Makings} given */
export function startEngines(given) {
  makings = given;
  for (const engine of [quickEngine, ...idleEngines]) engine.start();
}
