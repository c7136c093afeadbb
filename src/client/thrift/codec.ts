import thrift from "thrift";

const { Type, MessageType } = thrift.Thrift;

/** A list of scalars left as bytes, so that a result column is decoded in one pass with no object per value. */
export interface Packed {
  readonly wireType: thrift.Thrift.Type;
  readonly count: number;
  readonly bytes: Buffer;
}

/** How one Thrift type is read and written, on Apache Thrift's binary protocol. */
export interface Codec<T> {
  readonly wireType: thrift.Thrift.Type;
  read(input: thrift.TProtocol): T;
  write(output: thrift.TProtocol, value: T): void;
}

export type ValueIn<C> = C extends Codec<infer T> ? T : never;

/** Bytes that a value of fixed size takes, by wire type. */
export const WIDTHS: Readonly<Partial<Record<number, number>>> = {
  [Type.BOOL]: 1,
  [Type.BYTE]: 1,
  [Type.I16]: 2,
  [Type.I32]: 4,
  [Type.I64]: 8,
  [Type.DOUBLE]: 8,
};

function codec<T>(wireType: thrift.Thrift.Type, read: Codec<T>["read"], write: Codec<T>["write"]): Codec<T> {
  return { wireType, read, write };
}

export const bool = codec<boolean>(
  Type.BOOL,
  (input) => input.readBool(),
  (output, value) => output.writeBool(value),
);
export const i16 = codec<number>(
  Type.I16,
  (input) => input.readI16(),
  (output, value) => output.writeI16(value),
);
export const i32 = codec<number>(
  Type.I32,
  (input) => input.readI32(),
  (output, value) => output.writeI32(value),
);
/** Only for counts; BIGINT values travel in {@link packed} lists. */
export const i64 = codec<number>(
  Type.I64,
  (input) => input.readI64().toNumber(true),
  (output, value) => output.writeI64(value),
);
export const double = codec<number>(
  Type.DOUBLE,
  (input) => input.readDouble(),
  (output, value) => output.writeDouble(value),
);
export const string = codec<string>(
  Type.STRING,
  (input) => input.readString(),
  (output, value) => output.writeString(value),
);
export const binary = codec<Buffer>(
  Type.STRING,
  (input) => input.readBinary(),
  (output, value) => output.writeBinary(value),
);

export const packed = codec<Packed>(
  Type.LIST,
  (input) => {
    const { etype: wireType, size: count } = input.readListBegin();
    // Thrift's declarations leave out borrow(), which its transports all have.
    const transport = input.getTransport() as thrift.TTransport & { borrow(): { buf: Buffer; readIndex: number } };
    const { buf, readIndex } = transport.borrow();
    let length = count * (WIDTHS[wireType] ?? 0);
    if (wireType === Type.STRING) for (let i = 0; i < count; i++) length += 4 + buf.readUInt32BE(readIndex + length);
    return { wireType, count, bytes: transport.read(length) };
  },
  (output, { wireType, count, bytes }) => {
    output.writeListBegin(wireType, count);
    output.getTransport().write(bytes);
  },
);

export function list<T>(element: Codec<T>): Codec<readonly T[]> {
  return codec<readonly T[]>(
    Type.LIST,
    (input) => {
      const values: T[] = [];
      for (let left = input.readListBegin().size; left > 0; left--) values.push(element.read(input));
      return values;
    },
    (output, values) => {
      output.writeListBegin(element.wireType, values.length);
      for (const value of values) element.write(output, value);
    },
  );
}

export function stringMap<T>(member: Codec<T>): Codec<ReadonlyMap<string, T>> {
  return codec<ReadonlyMap<string, T>>(
    Type.MAP,
    (input) => {
      const map = new Map<string, T>();
      for (let left = input.readMapBegin().size; left > 0; left--) map.set(input.readString(), member.read(input));
      return map;
    },
    (output, map) => {
      output.writeMapBegin(Type.STRING, member.wireType, map.size);
      for (const [key, value] of map) {
        output.writeString(key);
        member.write(output, value);
      }
    },
  );
}

type Fields = Readonly<Record<string, readonly [id: number, codec: Codec<unknown>]>>;
type StructValue<F extends Fields> = { readonly [Name in keyof F]?: ValueIn<F[Name][1]> | undefined };

/** Fields that are not listed are skipped on reading, as Thrift intends. */
export function struct<const F extends Fields>(fields: F): Codec<StructValue<F>> {
  const byId = new Map(Object.entries(fields).map(([name, [id, member]]) => [id, { name, member }]));
  return codec<StructValue<F>>(
    Type.STRUCT,
    (input) => {
      const value: Record<string, unknown> = {};
      for (let head = input.readFieldBegin(); head.ftype !== Type.STOP; head = input.readFieldBegin()) {
        const field = byId.get(head.fid);
        if (field?.member.wireType === head.ftype) value[field.name] = field.member.read(input);
        else input.skip(head.ftype);
      }
      return value as StructValue<F>;
    },
    (output, value) => {
      for (const [id, { name, member }] of byId) {
        if (value[name] === undefined) continue;
        output.writeFieldBegin(name, member.wireType, id);
        member.write(output, value[name]);
      }
      output.writeFieldStop();
    },
  );
}

export function encodeMessage<T>(name: string, type: thrift.Thrift.MessageType, body: Codec<T>, value: T): Buffer {
  let message: Buffer = Buffer.alloc(0);
  const transport = new thrift.TBufferedTransport(undefined, (bytes) => {
    message = bytes ?? message;
  });
  const output = new thrift.TBinaryProtocol(transport);
  output.writeMessageBegin(name, type, 0);
  body.write(output, value);
  output.flush();
  return message;
}

const APPLICATION_EXCEPTION = struct({ message: [1, string] });

export function decodeMessage<T>(message: Buffer, body: Codec<T>): T {
  const input = new thrift.TBinaryProtocol(new thrift.TFramedTransport(message), true);
  if (input.readMessageBegin().mtype !== MessageType.EXCEPTION) return body.read(input);
  throw new Error(APPLICATION_EXCEPTION.read(input).message);
}
