import type { ConnectionOptions } from "node:tls";
import type { CompileOptions } from "../builder/compile.js";

/** `plain` suits a server whose authentication is NONE, LDAP, PAM or CUSTOM; `ldap` also insists on a password. */
export type AuthMode = "plain" | "ldap" | "nosasl" | "kerberos";

/**
 * Where the server is and how to log in. An option wins over the same thing in the URL.
 *
 * @example
 * const options: ConnectOptions = { url: "jdbc:hive2://hive.example.com:10000/shop;ssl=true", user: "etl", password };
 */
export interface ConnectOptions extends Pick<CompileOptions, "databases" | "optimize" | "overflow"> {
  /** `jdbc:hive2://host:port/database;parameters?hiveconf#hivevars`, as Beeline takes it. `jdbc:` is optional. */
  readonly url: string;
  readonly user?: string | undefined;
  readonly password?: string | undefined;
  readonly auth?: AuthMode | undefined;
  /** Turns TLS on. An object goes to `tls.connect`: `{ ca }` trusts a private authority. */
  readonly tls?: true | ConnectionOptions | undefined;
  /** Overrides the dialect that the server's name and version imply. */
  readonly dialect?: CompileOptions["dialect"];
  /** Gives up on connecting. It has no effect on later calls. */
  readonly signal?: AbortSignal | undefined;
  /** Milliseconds to reach the server, log in and open a session. The default is 15,000. */
  readonly connectTimeout?: number | undefined;
  /** Milliseconds for one reply, however long the statement runs. The default is 600,000. */
  readonly replyTimeout?: number | undefined;
  /** The default `timeout` of every call. */
  readonly timeout?: number | undefined;
  /** How many calls run at once, each in its own session; the rest wait their turn. The default is 8. */
  readonly maxSessions?: number | undefined;
}

/** Where a statement stands. */
export interface Progress {
  readonly state: "queued" | "running" | "finished";
  /** From 0 to 1, when the server knows: Hive on Tez does. */
  readonly fraction: number | undefined;
  /** Milliseconds since the statement was sent. */
  readonly elapsed: number;
}

/**
 * What every call takes.
 *
 * @example
 * await hive.query(revenue, { timeout: 60_000, signal: request.signal, onLog: console.error });
 */
export interface CallOptions {
  /** Cancels the statement on the server; the call then throws the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** Milliseconds for the whole call, after which the statement is cancelled on the server. */
  readonly timeout?: number | undefined;
  /** Required settings for this call alone. */
  readonly settings?: Readonly<Record<string, string | number | boolean>> | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
  /** Gets each line of the statement's log on the server. */
  readonly onLog?: ((line: string) => void) | undefined;
}

/** What a call takes for a query made with the builder. `databases`, `optimize` and `overflow` override the client's. */
export interface QueryOptions extends CallOptions, Pick<CompileOptions, "databases" | "optimize" | "overflow"> {}
