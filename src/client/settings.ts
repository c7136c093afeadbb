import type { Setting } from "../dialect/setting.js";
import { HqlError, showValue } from "../schema/error.js";
import { HiveError, isHiveError } from "./errors.js";
import { runForText } from "./operation.js";
import type { CallOptions } from "./options.js";
import { closeSession, isSpark, type Session } from "./session.js";

/** A tuning setting that the server would not take. The statement ran without it. */
export interface RefusedSetting {
  readonly key: string;
  readonly reason: string;
}

interface Change {
  /** `undefined` if the key had no value. */
  readonly original: string | undefined;
  /** `undefined` while a SET is in flight, and so after one that was cut short. */
  current: string | undefined;
}

/** The `settings` option of a call. */
export function callSettings(settings: CallOptions["settings"] = {}): Setting[] {
  return Object.entries(settings).map(([key, value]) => {
    if (!/^\w[\w.-]*$/.test(key)) throw new HqlError(`${showValue(key)} is not the name of a setting.`);
    if (["string", "number", "boolean"].includes(typeof value) && !/\p{Cc}|\$\{/u.test(String(value)))
      return { key, value: String(value), required: true };
    throw new HqlError(
      `The setting ${key} needs a number, a boolean or one line of text without \${, but got ${showValue(value)}.`,
    );
  });
}

/**
 * Gives each statement of a session its own settings and no others. A setting is put back only when a statement
 * that does not want it comes, so a run of like statements pays once.
 */
export class SessionSettings {
  readonly #session: Session;
  readonly #openScratch: (signal: AbortSignal) => Promise<Session>;
  readonly #changes = new Map<string, Change>();
  /** By key, the last value that a scratch session took. */
  readonly #accepted = new Map<string, string>();

  constructor(session: Session, openScratch: (signal: AbortSignal) => Promise<Session>) {
    this.#session = session;
    this.#openScratch = openScratch;
  }

  /** Returns the settings that must travel with the statement itself, and the tuning settings that were refused. */
  async apply(
    settings: readonly Setting[],
    signal: AbortSignal,
  ): Promise<{ overlay: Map<string, string>; refused: RefusedSetting[] }> {
    const wanted = new Map(settings.map((setting) => [setting.key, setting]));
    for (const [key, change] of this.#changes) {
      if (change.current === undefined || wanted.get(key)?.value !== change.current)
        await this.#restore(key, change, signal);
    }
    const overlay = new Map<string, string>();
    const refused: RefusedSetting[] = [];
    for (const { key, value, required } of wanted.values()) {
      try {
        if (!this.#changes.has(key)) await this.#set(key, value, overlay, signal);
      } catch (error) {
        if (!isHiveError(error, "statement")) throw error;
        this.#changes.delete(key);
        if (required)
          throw new HiveError("statement", `The server refused the required setting ${key}: ${error.message}`, error);
        refused.push({ key, reason: error.message });
      }
    }
    return { overlay, refused };
  }

  async #set(key: string, value: string, overlay: Map<string, string>, signal: AbortSignal): Promise<void> {
    const original = await this.#read(key, signal);
    if (original === value) return;
    if (original === undefined && !isSpark(this.#session.server)) {
      // Hive cannot unset a key. An overlay ends with its statement, but only SET checks the name and the value.
      if (this.#accepted.get(key) !== value) await this.#tryInScratch(key, value, signal);
      overlay.set(key, value);
      return;
    }
    const change: Change = { original, current: undefined };
    this.#changes.set(key, change);
    await runForText(this.#session, `SET ${key}=${value}`, signal);
    change.current = value;
  }

  async #tryInScratch(key: string, value: string, signal: AbortSignal): Promise<void> {
    const scratch = await this.#openScratch(signal);
    await runForText(scratch, `SET ${key}=${value}`, signal).finally(() => closeSession(scratch));
    this.#accepted.set(key, value);
  }

  async #read(key: string, signal: AbortSignal): Promise<string | undefined> {
    const [first, second] = (await runForText(this.#session, `SET ${key}`, signal)).map((column) => column[0]);
    if (isSpark(this.#session.server)) return second === "<undefined>" ? undefined : second;
    return first?.startsWith(`${key}=`) ? first.slice(key.length + 1) : undefined;
  }

  async #restore(key: string, change: Change, signal: AbortSignal): Promise<void> {
    change.current = undefined;
    try {
      await runForText(
        this.#session,
        change.original === undefined ? `RESET ${key}` : `SET ${key}=${change.original}`,
        signal,
      );
    } catch (error) {
      if (!isHiveError(error, "statement")) throw error;
      await closeSession(this.#session);
      throw new HiveError(
        "connection",
        `The session was closed, as the setting ${key} could not be put back: ${error.message}`,
      );
    }
    this.#changes.delete(key);
  }
}
