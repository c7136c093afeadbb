// Just enough of ZooKeeper's protocol to read the list of servers that HiveServer2 publishes there.

import net from "node:net";
import { HiveError, messageOf } from "../errors.js";
import { type Address, addressText } from "../url.js";
import { within } from "../waiting.js";
import { frame, withLength } from "./delimiters.js";
import { Inbox } from "./inbox.js";

const OPERATION = { getData: 4, getChildren: 8, close: -11 } as const;
const NO_NODE = -101;
const SESSION_TIMEOUT = 10_000;
/** A reply starts with its frame's length, a request id and a transaction id. */
const ERROR_AT = 16;
const BODY_AT = 20;

/** One registered server: its node's name, and the configuration that it published. */
export interface Registration {
  readonly name: string;
  readonly data: string;
}

function ints(...values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 4);
  for (const [i, value] of values.entries()) bytes.writeInt32BE(value, i * 4);
  return bytes;
}

function strings(bytes: Buffer, start: number, count: number): string[] {
  const found: string[] = [];
  for (let at = start; found.length < count; ) {
    const end = at + 4 + Math.max(0, bytes.readInt32BE(at));
    found.push(bytes.toString("utf8", at + 4, end));
    at = end;
  }
  return found;
}

async function readRegistrations(socket: net.Socket, path: string): Promise<Registration[]> {
  const inbox = new Inbox();
  const chunks: AsyncIterator<Buffer> = socket[Symbol.asyncIterator]();
  const exchange = async (...parts: Buffer[]): Promise<Buffer> => {
    socket.write(withLength(Buffer.concat(parts)));
    for (const scan = frame(inbox); ; ) {
      const step = scan.next();
      if (step.done) return inbox.take(step.value);
      const chunk = await chunks.next();
      if (chunk.done) throw new Error("it closed the connection");
      inbox.add(chunk.value);
    }
  };
  const read = async (operation: number, node: string): Promise<Buffer | undefined> => {
    const reply = await exchange(ints(1, operation), withLength(Buffer.from(node)), Buffer.alloc(1));
    const code = reply.readInt32BE(ERROR_AT);
    if (code !== 0 && code !== NO_NODE) throw new Error(`it answered with error ${code}`);
    return code === 0 ? reply : undefined;
  };
  // Protocol 0, no transaction seen, the time-out, and no earlier session or its password.
  await exchange(ints(0, 0, 0, SESSION_TIMEOUT, 0, 0), withLength(Buffer.alloc(16)));
  const children = await read(OPERATION.getChildren, path);
  const names = children === undefined ? [] : strings(children, BODY_AT + 4, children.readInt32BE(BODY_AT));
  const found: Registration[] = [];
  for (const name of names.filter((each) => each.startsWith("serverUri="))) {
    const reply = await read(OPERATION.getData, `${path}/${name}`);
    if (reply !== undefined) found.push({ name, data: strings(reply, BODY_AT, 1).join("") });
  }
  await exchange(ints(1, OPERATION.close));
  return found;
}

/** The servers registered under a namespace, from the first member of the ensemble that answers. */
export async function registeredServers(
  ensemble: readonly Address[],
  namespace: string,
  timeout: number,
  signal: AbortSignal,
): Promise<Registration[]> {
  const failures: string[] = [];
  for (const member of ensemble) {
    const socket = net.connect({ ...member, signal });
    try {
      const reading = readRegistrations(socket, namespace.replace(/^\/*/, "/"));
      const servers = await within(timeout, reading, () => new Error(`no answer within ${timeout} ms`));
      if (servers.length > 0) return servers;
      failures.push(`${addressText(member)}: no server is registered`);
    } catch (error) {
      signal.throwIfAborted();
      failures.push(`${addressText(member)}: ${messageOf(error)}`);
    } finally {
      socket.destroy();
    }
  }
  const advice = "Check the hosts and zooKeeperNamespace in the URL.";
  throw new HiveError(
    "connection",
    `Found no HiveServer2 under ${namespace} in ZooKeeper (${failures.join("; ")}). ${advice}`,
  );
}
