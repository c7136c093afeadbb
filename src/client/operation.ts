import { setTimeout as sleep } from "node:timers/promises";
import { batchSize, readColumn } from "./decode/wire.js";
import { HiveError, isHiveError } from "./errors.js";
import type { CallOptions, Progress } from "./options.js";
import { type Session, tidy } from "./session.js";
import {
  type ColumnDescription,
  FETCH,
  type OperationHandle,
  type Reply,
  STATE,
  type WireColumn,
} from "./thrift/service.js";
import { ignore, unlessAborted } from "./waiting.js";

const FIRST_BATCH_ROWS = 1000;
/** Hive's own ceiling, past which it logs a warning for each fetch. */
const MAX_BATCH_ROWS = 10_000;
const BATCH_BYTES = 4_000_000;
const LOG_LINES = 1000;
const LONGEST_POLL_PAUSE = 500;

/** A call's signal, which covers its time-out too, and its callbacks. */
export interface Watch extends Pick<CallOptions, "onProgress" | "onLog"> {
  readonly signal: AbortSignal;
}

const PROGRESS_STATES: Readonly<Partial<Record<number, Progress["state"]>>> = {
  [STATE.initialized]: "queued",
  [STATE.pending]: "queued",
  [STATE.running]: "running",
  [STATE.finished]: "finished",
};

const ENDINGS: Readonly<Partial<Record<number, string>>> = {
  [STATE.cancelled]: "The statement was cancelled on the server.",
  [STATE.closed]: "The statement was closed on the server.",
  [STATE.timedOut]: "The statement passed the server's own time limit.",
};

/** One statement on the server, from sending it to closing it. Whoever makes one must call {@link close}. */
export class Operation {
  readonly #session: Session;
  readonly #watch: Watch;
  readonly #sent: Promise<OperationHandle | undefined>;
  readonly #sentAt = performance.now();
  #handle: OperationHandle | undefined;
  #hasResultSet = false;
  /** Whether the server may be at work, so that closing must cancel first. */
  #busy = true;

  constructor(session: Session, hql: string, watch: Watch, overlay?: ReadonlyMap<string, string>) {
    watch.signal.throwIfAborted();
    this.#session = session;
    this.#watch = watch;
    const request = { session: session.handle, hql, overlay, runAsync: true };
    this.#sent = session.connection.call("ExecuteStatement", request).then((reply) => reply.operation);
  }

  /** Waits until the statement has run, and throws the server's message if it failed. */
  async finished(): Promise<void> {
    const { connection } = this.#session;
    const { onProgress } = this.#watch;
    this.#handle = await this.#await(this.#sent);
    for (;;) {
      const request = { operation: this.#handle, withProgress: onProgress !== undefined };
      const askedAt = performance.now();
      const reply = await this.#await(connection.call("GetOperationStatus", request));
      const state = PROGRESS_STATES[reply.state ?? STATE.running];
      this.#busy = state === "queued" || state === "running";
      await this.#forwardLog();
      if (state === undefined) throw this.#failure(reply);
      const elapsed = performance.now() - this.#sentAt;
      const known = reply.progress?.headers?.length ? reply.progress.fraction : undefined;
      onProgress?.({ state, fraction: state === "finished" ? 1 : known, elapsed });
      if (state === "finished") {
        this.#hasResultSet = reply.hasResultSet ?? this.#handle?.hasResultSet ?? false;
        return;
      }
      // Servers hold a poll open until the statement ends; the pause is for those told not to.
      const pause = Math.min(elapsed / 10, LONGEST_POLL_PAUSE) - (performance.now() - askedAt);
      if (pause > 0) await this.#await(sleep(pause));
    }
  }

  async columns(): Promise<readonly ColumnDescription[]> {
    if (!this.#hasResultSet) return [];
    const reply = await this.#await(this.#session.connection.call("GetResultSetMetadata", { operation: this.#handle }));
    return reply.schema?.columns ?? [];
  }

  /** Reads one batch ahead and no more. Servers always say there are no more rows, so only an empty batch ends it. */
  async *batches(): AsyncGenerator<readonly WireColumn[]> {
    if (!this.#hasResultSet) return;
    this.#busy = true;
    let next = this.#fetch(FETCH.rows, FIRST_BATCH_ROWS);
    for (;;) {
      const batch = await this.#await(next);
      const { rows, bytes } = batchSize(batch);
      if (rows === 0) break;
      next = this.#fetch(FETCH.rows, Math.min(MAX_BATCH_ROWS, Math.ceil((BATCH_BYTES * rows) / bytes)));
      next.catch(ignore);
      yield batch;
    }
    this.#busy = false;
  }

  /** Frees the statement on the server, and stops it if it is still at work. */
  close(): Promise<void> {
    const { connection } = this.#session;
    const closing = this.#sent.then(async (operation) => {
      // Closing cancels as well, but only once the call in flight has returned.
      const cancelled =
        this.#busy && connection.alive && connection.callAside("CancelOperation", { operation }).catch(ignore);
      await connection.call("CloseOperation", { operation }).finally(() => cancelled);
    });
    return tidy(this.#session, closing);
  }

  #await<T>(work: Promise<T>): Promise<T> {
    return unlessAborted(work, this.#watch.signal);
  }

  async #fetch(fetchType: number, maxRows: number): Promise<readonly WireColumn[]> {
    const request = { operation: this.#handle, orientation: 0, maxRows, fetchType };
    return (await this.#session.connection.call("FetchResults", request)).results?.columns ?? [];
  }

  #failure(reply: Reply<"GetOperationStatus">): HiveError {
    const error = this.#session.connection.serverError({
      ...reply,
      message: reply.message || ENDINGS[reply.state ?? 0],
    });
    return reply.state === STATE.timedOut ? new HiveError("timeout", error.message, error) : error;
  }

  async #forwardLog(): Promise<void> {
    const { onLog } = this.#watch;
    if (onLog === undefined) return;
    for (let full = true; full; ) {
      const [column] = await this.#await(this.#fetch(FETCH.log, LOG_LINES)).catch((error: unknown) => {
        // A server with operation logs switched off refuses the fetch.
        if (isHiveError(error, "statement")) return [];
        throw error;
      });
      const lines = column === undefined ? [] : readColumn(column);
      for (const line of lines) onLog(this.#session.connection.redact(String(line)));
      full = lines.length === LOG_LINES;
    }
  }
}

/** Runs a statement whose result is a few rows of text, and returns its columns. */
export async function runForText(session: Session, hql: string, signal: AbortSignal): Promise<string[][]> {
  const operation = new Operation(session, hql, { signal });
  try {
    await operation.finished();
    const columns: string[][] = [];
    for await (const batch of operation.batches()) {
      batch.forEach((column, index) => {
        columns[index] ??= [];
        for (const value of readColumn(column)) columns[index].push(String(value ?? ""));
      });
    }
    return columns;
  } finally {
    await operation.close();
  }
}
