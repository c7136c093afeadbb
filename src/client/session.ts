import { Connection } from "./connection.js";
import { HiveError, isHiveError } from "./errors.js";
import type { Target } from "./target.js";
import { INFO, PROTOCOL_V8, type SessionHandle } from "./thrift/service.js";
import { addressText } from "./url.js";
import { ignore, unlessAborted, within } from "./waiting.js";

/** How long a cancel or a close may take before the connection is dropped, which ends the session too. */
const GRACE = 8000;

/** What the server says it is. */
export interface ServerInfo {
  /** `Apache Hive` or `Spark SQL`. */
  readonly name: string;
  readonly version: string;
}

export interface Session {
  readonly connection: Connection;
  readonly handle: SessionHandle | undefined;
  readonly server: ServerInfo;
}

export function isSpark(server: ServerInfo): boolean {
  return /spark/i.test(server.name);
}

async function openAt(target: Target, signal: AbortSignal): Promise<Session> {
  const connection = new Connection(target);
  const opening = connection.open(async () => {
    // Under SASL and HTTP the transport carries the login; a server may log this request.
    const login = target.auth === "nosasl" ? { user: target.user, password: target.password } : {};
    const request = { protocol: PROTOCOL_V8, configuration: target.configuration, ...login };
    const { session: handle } = await connection.call("OpenSession", request);
    const ask = async (info: number): Promise<string> =>
      (await connection.call("GetInfo", { session: handle, info })).value?.text ?? "";
    return { connection, handle, server: { name: await ask(INFO.name), version: await ask(INFO.version) } };
  });
  try {
    return await unlessAborted(opening, signal);
  } catch (error) {
    connection.destroy();
    if (!isHiveError(error, "statement")) throw error;
    throw new HiveError("connection", `${addressText(target)} would not open a session: ${error.message}`, error);
  }
}

/** Opens a session on the first host that answers. A refused login is not tried again: that locks accounts. */
export async function openSession(targets: readonly Target[], signal: AbortSignal): Promise<Session> {
  const failures: HiveError[] = [];
  for (const target of targets) {
    try {
      return await openAt(target, signal);
    } catch (error) {
      if (signal.aborted || !(isHiveError(error, "connection") || isHiveError(error, "timeout"))) throw error;
      failures.push(error);
    }
  }
  if (failures.length === 1) throw failures[0];
  throw new HiveError("connection", failures.map((failure) => failure.message).join("\n"));
}

/** Waits a while for tidying up, and never fails: the caller already has its result or its error. */
export async function tidy({ connection }: Session, work: Promise<unknown>): Promise<void> {
  const late = (): HiveError => new HiveError("timeout", "The server did not answer a cancel or a close.");
  await within(GRACE, work.catch(ignore), late).catch((error: Error) => connection.destroy(error));
}

export async function closeSession(session: Session): Promise<void> {
  await tidy(session, session.connection.call("CloseSession", { session: session.handle }));
  session.connection.destroy();
}

/** Whether the server still knows the session. If not, the connection is dropped. */
export function isUsable({ connection, handle }: Session): Promise<boolean> {
  return connection.promptly(connection.call("GetInfo", { session: handle, info: INFO.name })).then(
    () => true,
    () => false,
  );
}
