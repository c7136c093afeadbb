import thrift from "thrift";
import { WIDTHS } from "../thrift/codec.js";
import type { Inbox } from "./inbox.js";

const { Type } = thrift.Thrift;
/** The first byte of every message in Thrift's binary protocol. */
const THRIFT_VERSION_BYTE = 0x80;
const LAST_SASL_STATUS = 5;
const MAX_DEPTH = 32;

/** The peer speaks some other protocol. */
export class ForeignReply extends Error {
  constructor(readonly firstByte: number | undefined) {
    super("unexpected reply");
  }
}

export function isSaslStatus(byte = 0): boolean {
  return byte >= 1 && byte <= LAST_SASL_STATUS;
}

/** A payload after its length, and after any `lead` bytes. */
export function withLength(payload: Buffer, ...lead: number[]): Buffer {
  const head = Buffer.from([...lead, 0, 0, 0, 0]);
  head.writeUInt32BE(payload.length, lead.length);
  return Buffer.concat([head, payload]);
}

/** The end of a length-prefixed run of bytes that starts at `at`. */
function* sized(inbox: Inbox, at: number): Generator<void, number> {
  while (inbox.length < at + 4) yield;
  const end = at + 4 + inbox.buffer.readUInt32BE(at);
  while (inbox.length < end) yield;
  return end;
}

/** A step of the SASL handshake: a status byte, a length and a payload. */
export function* saslStep(inbox: Inbox): Generator<void, number> {
  while (inbox.length < 1) yield;
  if (!isSaslStatus(inbox.buffer[0])) throw new ForeignReply(inbox.buffer[0]);
  return yield* sized(inbox, 1);
}

export function frame(inbox: Inbox): Generator<void, number> {
  return sized(inbox, 0);
}

/** The end of `count` values whose types repeat `types`. */
function* members(inbox: Inbox, start: number, types: number[], count: number, depth: number): Generator<void, number> {
  const [first = 0] = types;
  const width = types.length === 1 ? WIDTHS[first] : undefined;
  if (width !== undefined) return start + width * count;
  let at = start;
  if (types.length === 1 && first === Type.STRING) {
    for (let i = 0; i < count; i++) {
      while (inbox.length < at + 4) yield;
      at += 4 + inbox.buffer.readUInt32BE(at);
    }
    return at;
  }
  for (let i = 0; i < count; i++) for (const type of types) at = yield* value(inbox, at, type, depth);
  return at;
}

function* value(inbox: Inbox, start: number, type: number, depth: number): Generator<void, number> {
  const width = WIDTHS[type];
  if (width !== undefined) return start + width;
  if (type === Type.STRING) return yield* sized(inbox, start);
  if (depth > MAX_DEPTH || type < Type.STRUCT || type > Type.LIST) throw new ForeignReply(undefined);
  if (type === Type.STRUCT) {
    for (let at = start; ; ) {
      while (inbox.length <= at) yield;
      const fieldType = inbox.buffer.readUInt8(at);
      if (fieldType === Type.STOP) return at + 1;
      at = yield* value(inbox, at + 3, fieldType, depth + 1);
    }
  }
  const countAt = start + (type === Type.MAP ? 2 : 1);
  while (inbox.length < countAt + 4) yield;
  const types = [...inbox.buffer.subarray(start, countAt)];
  return yield* members(inbox, countAt + 4, types, inbox.buffer.readUInt32BE(countAt), depth + 1);
}

/**
 * A message with no frame, as NOSASL sends it. Thrift's own receiver parses again from the start for each
 * packet, which takes quadratic time; this walk resumes where it stopped.
 */
export function* bareMessage(inbox: Inbox): Generator<void, number> {
  while (inbox.length < 1) yield;
  if (inbox.buffer[0] !== THRIFT_VERSION_BYTE) throw new ForeignReply(inbox.buffer[0]);
  const afterName = yield* sized(inbox, 4);
  return yield* value(inbox, afterName + 4, Type.STRUCT, 0);
}
