import type { Packed } from "../thrift/codec.js";
import type { WireColumn } from "../thrift/service.js";

export type WireValue = boolean | number | bigint | string | Uint8Array | null;

type Member = keyof WireColumn;

function fixed(width: number, read: (view: DataView, at: number) => WireValue): (packed: Packed) => WireValue[] {
  return ({ bytes, count }) => {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const values = new Array<WireValue>(count);
    for (let i = 0; i < count; i++) values[i] = read(view, i * width);
    return values;
  };
}

function sized(read: (bytes: Buffer, start: number, end: number) => WireValue): (packed: Packed) => WireValue[] {
  return ({ bytes, count }) => {
    const values = new Array<WireValue>(count);
    for (let i = 0, at = 0; i < count; i++) {
      const start = at + 4;
      at = start + bytes.readUInt32BE(at);
      values[i] = read(bytes, start, at);
    }
    return values;
  };
}

const READERS: Readonly<Record<Member, (packed: Packed) => WireValue[]>> = {
  bool: fixed(1, (view, at) => view.getInt8(at) !== 0),
  byte: fixed(1, (view, at) => view.getInt8(at)),
  i16: fixed(2, (view, at) => view.getInt16(at)),
  i32: fixed(4, (view, at) => view.getInt32(at)),
  i64: fixed(8, (view, at) => view.getBigInt64(at)),
  double: fixed(8, (view, at) => view.getFloat64(at)),
  string: sized((bytes, start, end) => bytes.toString("utf8", start, end)),
  // A copy, so that one kept value does not hold its whole batch in memory.
  binary: sized((bytes, start, end) => new Uint8Array(bytes.subarray(start, end))),
};

function memberOf(column: WireColumn): Member {
  return Object.keys(column)[0] as Member;
}

/** One column of a batch, with NULLs in place. */
export function readColumn(column: WireColumn): WireValue[] {
  const member = memberOf(column);
  const { values: packed, nulls = [] } = column[member] ?? {};
  const values = packed === undefined ? [] : READERS[member](packed);
  // Servers leave trailing zero bytes out of the bitmap.
  for (let byte = 0; byte < nulls.length; byte++) {
    for (let bits = nulls[byte] ?? 0, row = byte * 8; bits !== 0 && row < values.length; bits >>= 1, row++) {
      if (bits & 1) values[row] = null;
    }
  }
  return values;
}

export function batchSize(batch: readonly WireColumn[]): { rows: number; bytes: number } {
  let rows = 0;
  let bytes = 0;
  for (const column of batch) {
    const packed = column[memberOf(column)]?.values;
    rows = Math.max(rows, packed?.count ?? 0);
    bytes += packed?.bytes.length ?? 0;
  }
  return { rows, bytes };
}
