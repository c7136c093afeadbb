import { HiveError } from "./errors.js";
import type { Watch } from "./operation.js";
import type { CallOptions } from "./options.js";
import type { Lease, SessionPool } from "./pool.js";
import { checkCount } from "./waiting.js";

/** What a call works with: its own session, and the signal and callbacks to honour. */
export interface Call extends Watch {
  readonly lease: Lease;
}

/** Runs calls on a pool, each within its signal and time-out, and ends them all on close. */
export class Calls {
  readonly #pool: SessionPool;
  readonly #defaultTimeout: number | undefined;
  readonly #active = new Map<AbortController, Promise<void>>();
  #closing: Promise<void> | undefined;

  constructor(pool: SessionPool, defaultTimeout: number | undefined) {
    this.#pool = pool;
    this.#defaultTimeout = checkCount(defaultTimeout, "timeout");
  }

  async run<T>(options: CallOptions, work: (call: Call) => Promise<T>): Promise<T> {
    const { call, end } = await this.#begin(options);
    return work(call).finally(end);
  }

  /** Yields each item of each batch. An abort frees the session even if the reader never comes back. */
  async *stream<T>(
    options: CallOptions,
    work: (call: Call) => AsyncGenerator<readonly T[], void>,
  ): AsyncGenerator<T, void> {
    const { call, end } = await this.#begin(options);
    const { signal } = call;
    const batches = work(call);
    let stopping: Promise<unknown> | undefined;
    const stop = (): void => {
      stopping ??= batches.return().finally(end);
    };
    signal.addEventListener("abort", stop, { once: true });
    try {
      for await (const batch of batches) {
        for (let i = 0; i < batch.length && stopping === undefined; i++) yield batch[i] as T;
      }
      if (stopping !== undefined) throw signal.reason;
    } finally {
      signal.removeEventListener("abort", stop);
      stop();
      await stopping;
    }
  }

  close(): Promise<void> {
    this.#closing ??= Promise.all(this.#active.values()).then(() => this.#pool.close());
    for (const controller of this.#active.keys())
      controller.abort(new HiveError("closed", "The client was closed during the call."));
    return this.#closing;
  }

  async #begin(options: CallOptions): Promise<{ call: Call; end: () => void }> {
    if (this.#closing !== undefined) throw new HiveError("closed", "The client is closed. Connect again.");
    const timeout = checkCount(options.timeout ?? this.#defaultTimeout, "timeout");
    const controller = new AbortController();
    const signal =
      options.signal === undefined ? controller.signal : AbortSignal.any([controller.signal, options.signal]);
    const expire = (): void =>
      controller.abort(new HiveError("timeout", `The call passed its time-out of ${timeout} ms and was cancelled.`));
    const timer = timeout === undefined ? undefined : setTimeout(expire, timeout);
    let forget = (): void => {};
    const ended = new Promise<void>((resolve) => {
      forget = (): void => {
        clearTimeout(timer);
        this.#active.delete(controller);
        resolve();
      };
    });
    this.#active.set(controller, ended);
    try {
      const lease = await this.#pool.acquire(signal);
      // From here each request has a timer of its own, and a stream that nobody reads must not hold the process.
      timer?.unref();
      const end = (): void => {
        this.#pool.release(lease);
        forget();
      };
      return { call: { lease, signal, onProgress: options.onProgress, onLog: options.onLog }, end };
    } catch (error) {
      forget();
      throw error;
    }
  }
}
