// The calls and fields of HiveServer2's TCLIService that the client uses, under their Thrift ids.
import thrift from "thrift";
import {
  binary,
  bool,
  type Codec,
  decodeMessage,
  double,
  encodeMessage,
  i16,
  i32,
  i64,
  list,
  packed,
  string,
  stringMap,
  struct,
  type ValueIn,
} from "./codec.js";

/** Version 8 has columnar results, and predates the compressed blobs that later versions let a server send. */
export const PROTOCOL_V8 = 7;
export const INFO = { name: 17, version: 18 } as const;
export const STATE = {
  initialized: 0,
  running: 1,
  finished: 2,
  cancelled: 3,
  closed: 4,
  pending: 7,
  timedOut: 8,
} as const;
export const FETCH = { rows: 0, log: 1 } as const;
/** Status codes from here up are failures. */
export const FIRST_FAILURE = 3;

const status = [
  1,
  struct({
    code: [1, i32],
    trace: [2, list(string)],
    sqlState: [3, string],
    errorCode: [4, i32],
    message: [5, string],
  }),
] as const;
const identifier = struct({ guid: [1, binary], secret: [2, binary] });
const session = struct({ id: [1, identifier] });
const operation = struct({ id: [1, identifier], type: [2, i32], hasResultSet: [3, bool] });

const qualifiers = struct({ byName: [1, stringMap(struct({ number: [1, i32] }))] });
const typeEntry = struct({ primitive: [1, struct({ id: [1, i32], qualifiers: [2, qualifiers] })] });
const columnDescription = struct({ name: [1, string], type: [2, struct({ entries: [1, list(typeEntry)] })] });

const vector = struct({ values: [1, packed], nulls: [2, binary] });
/** A union: exactly one member is set. */
const column = struct({
  bool: [1, vector],
  byte: [2, vector],
  i16: [3, vector],
  i32: [4, vector],
  i64: [5, vector],
  double: [6, vector],
  string: [7, vector],
  binary: [8, vector],
});

export const SERVICE = {
  OpenSession: {
    request: struct({
      protocol: [1, i32],
      user: [2, string],
      password: [3, string],
      configuration: [4, stringMap(string)],
    }),
    reply: struct({ status, session: [3, session] }),
  },
  CloseSession: { request: struct({ session: [1, session] }), reply: struct({ status }) },
  GetInfo: {
    request: struct({ session: [1, session], info: [2, i32] }),
    reply: struct({ status, value: [2, struct({ text: [1, string] })] }),
  },
  ExecuteStatement: {
    request: struct({ session: [1, session], hql: [2, string], overlay: [3, stringMap(string)], runAsync: [4, bool] }),
    reply: struct({ status, operation: [2, operation] }),
  },
  GetOperationStatus: {
    request: struct({ operation: [1, operation], withProgress: [2, bool] }),
    reply: struct({
      status,
      state: [2, i32],
      sqlState: [3, string],
      errorCode: [4, i32],
      message: [5, string],
      hasResultSet: [9, bool],
      progress: [10, struct({ headers: [1, list(string)], fraction: [3, double] })],
    }),
  },
  GetResultSetMetadata: {
    request: struct({ operation: [1, operation] }),
    reply: struct({ status, schema: [2, struct({ columns: [1, list(columnDescription)] })] }),
  },
  FetchResults: {
    request: struct({ operation: [1, operation], orientation: [2, i32], maxRows: [3, i64], fetchType: [4, i16] }),
    reply: struct({ status, results: [3, struct({ columns: [3, list(column)] })] }),
  },
  CancelOperation: { request: struct({ operation: [1, operation] }), reply: struct({ status }) },
  CloseOperation: { request: struct({ operation: [1, operation] }), reply: struct({ status }) },
};

export type Method = keyof typeof SERVICE;
export type Request<M extends Method> = ValueIn<(typeof SERVICE)[M]["request"]>;
export type Reply<M extends Method> = ValueIn<(typeof SERVICE)[M]["reply"]>;
export type SessionHandle = ValueIn<typeof session>;
export type OperationHandle = ValueIn<typeof operation>;
export type ColumnDescription = ValueIn<typeof columnDescription>;
export type WireColumn = ValueIn<typeof column>;

export function encodeCall<M extends Method>(method: M, request: Request<M>): Buffer {
  const body = struct({ request: [1, SERVICE[method].request as Codec<unknown>] });
  return encodeMessage(method, thrift.Thrift.MessageType.CALL, body, { request });
}

export function decodeReply<M extends Method>(method: M, message: Buffer): Reply<M> {
  const { reply } = decodeMessage(message, struct({ reply: [0, SERVICE[method].reply as Codec<unknown>] }));
  if (reply === undefined) throw new Error("it is empty");
  return reply as Reply<M>;
}
