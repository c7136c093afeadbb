import type { Locate } from "./discovery.js";
import { HiveError, isHiveError } from "./errors.js";
import { runForText } from "./operation.js";
import { closeSession, isUsable, openSession, type Session } from "./session.js";
import { SessionSettings } from "./settings.js";
import { unlessAborted } from "./waiting.js";

/** A statement that changed a session, and that every other session must therefore run. */
interface Setup {
  readonly hql: string;
}

/** A session that one call has to itself until it gives it back. */
export interface Lease {
  readonly session: Session;
  readonly settings: SessionSettings;
  /** The lowest idle rank is lent first, so that calls made one after another share temporary tables. */
  readonly rank: number;
  readonly setupsRun: WeakSet<Setup>;
}

const LEADING_COMMENTS = /^(?:\s|--.*)+/;
/** The first group is what a later statement of the same kind replaces. */
const CHANGES_SESSION =
  /^(?:(USE)\s|(SET\s+[^=]+)=|(?:RESET|SET\s+(?:ROLE|TIME\s+ZONE)|(?:ADD|DELETE)\s+(?:JAR|FILE|ARCHIVE)S?|(?:CREATE(?:\s+OR\s+REPLACE)?|DROP)\s+TEMPORARY\s+(?:FUNCTION|MACRO))\b)/i;

async function repeat({ hql }: Setup, session: Session, signal: AbortSignal): Promise<void> {
  try {
    await runForText(session, hql, signal);
  } catch (error) {
    if (!isHiveError(error, "statement")) throw error;
    const [verb = ""] = /^\w+/.exec(hql.replace(LEADING_COMMENTS, "").toUpperCase()) ?? [];
    // What a DROP or a DELETE removes may never have been in this session.
    if (verb === "DROP" || verb === "DELETE") return;
    throw new HiveError(
      "connection",
      `A session could not repeat this client's earlier ${verb}: ${error.message}`,
      error,
    );
  }
}

/** Lends each call a session of its own, since settings and transactions belong to a session. */
export class SessionPool {
  readonly #locate: Locate;
  readonly #idle: Lease[] = [];
  readonly #waiting = new Set<() => void>();
  readonly #setups = new Map<string, Setup>();
  #vacancies: number;
  #opened = 0;

  constructor(locate: Locate, size: number) {
    this.#locate = locate;
    this.#vacancies = size;
  }

  async acquire(signal: AbortSignal): Promise<Lease> {
    await this.#turn(signal);
    let lease: Lease | undefined;
    try {
      lease = (await this.#reuse(signal)) ?? (await this.#open(signal));
      for (const setup of this.#setups.values()) {
        if (lease.setupsRun.has(setup)) continue;
        await lease.settings.apply([], signal);
        await repeat(setup, lease.session, signal);
        lease.setupsRun.add(setup);
      }
      return lease;
    } catch (error) {
      this.release(lease);
      throw error;
    }
  }

  release(lease: Lease | undefined): void {
    if (lease?.session.connection.alive) {
      this.#idle.push(lease);
      this.#idle.sort((a, b) => b.rank - a.rank);
    }
    const [next] = this.#waiting;
    if (next === undefined) this.#vacancies++;
    else next();
  }

  /** Notes a statement that a user ran, so that USE, SET, ADD JAR and the like hold for the whole client. */
  remember(hql: string, lease: Lease): void {
    const match = CHANGES_SESSION.exec(hql.replace(LEADING_COMMENTS, ""));
    if (match === null) return;
    const key = match[1]?.toUpperCase() ?? match[2] ?? hql;
    const setup = { hql };
    this.#setups.delete(key);
    this.#setups.set(key, setup);
    lease.setupsRun.add(setup);
  }

  /** Closes the idle sessions. The caller ends the calls first. */
  async close(): Promise<void> {
    await Promise.all(this.#idle.splice(0).map(({ session }) => closeSession(session)));
  }

  async #turn(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (this.#vacancies > 0) {
      this.#vacancies--;
      return;
    }
    await new Promise<void>((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(enter);
        reject(signal.reason);
      };
      const enter = (): void => {
        this.#waiting.delete(enter);
        signal.removeEventListener("abort", leave);
        resolve();
      };
      signal.addEventListener("abort", leave, { once: true });
      this.#waiting.add(enter);
    });
  }

  /** Servers expire idle sessions. Asking first means that no statement ever has to be sent twice. */
  async #reuse(signal: AbortSignal): Promise<Lease | undefined> {
    for (let lease = this.#idle.pop(); lease !== undefined; lease = this.#idle.pop()) {
      const usable = await unlessAborted(isUsable(lease.session), signal).catch(() => undefined);
      // When aborted, the lease is returned all the same, so that it goes back to the pool.
      if (usable !== false) return lease;
    }
    return undefined;
  }

  async #open(signal: AbortSignal): Promise<Lease> {
    const open = async (until: AbortSignal): Promise<Session> => openSession(await this.#locate(until), until);
    const session = await open(signal);
    return { session, settings: new SessionSettings(session, open), rank: this.#opened++, setupsRun: new WeakSet() };
  }
}
