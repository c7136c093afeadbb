// A small HiveServer2 on loopback. It speaks through the bindings that hive-driver generates from Hive's IDL, so it
// shares no field id and no codec with the client under test.

import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import hiveDriver from "hive-driver";
import thrift from "thrift";
import { onTestFinished } from "vitest";

const { TCLIService, TCLIService_types: T } = hiveDriver.thrift;

const VECTORS = {
  BOOLEAN: "boolVal",
  TINYINT: "byteVal",
  INT: "i32Val",
  BIGINT: "i64Val",
  DOUBLE: "doubleVal",
  BINARY: "binaryVal",
};
const VECTOR_TYPES = {
  boolVal: T.TBoolColumn,
  byteVal: T.TByteColumn,
  i32Val: T.TI32Column,
  i64Val: T.TI64Column,
  doubleVal: T.TDoubleColumn,
  binaryVal: T.TBinaryColumn,
  stringVal: T.TStringColumn,
};
const OK = { statusCode: 0 };

function failure(errorMessage) {
  return { status: { statusCode: 3, errorMessage, sqlState: "42000", errorCode: 10001 } };
}

function vector(type, values) {
  const member = VECTORS[type] ?? "stringVal";
  const nulls = Buffer.alloc(Math.ceil(values.length / 8));
  for (const [i, value] of values.entries()) if (value === null) nulls[i >> 3] |= 1 << (i & 7);
  const blank = member === "stringVal" || member === "binaryVal" ? "" : 0;
  return { [member]: new VECTOR_TYPES[member]({ values: values.map((value) => value ?? blank), nulls }) };
}

function describeColumn([columnName, text], position) {
  const [type, precision, scale] = text.split(/[(,)]/);
  const qualifiers = { precision: { i32Value: Number(precision) }, scale: { i32Value: Number(scale) } };
  const primitiveEntry = { type: T.TTypeId[`${type}_TYPE`], typeQualifiers: precision ? { qualifiers } : null };
  return { columnName, position, typeDesc: { types: [{ primitiveEntry }] } };
}

/**
 * `answer(hql)` says what a statement does: `{ columns: [[name, type]], rows }`, `{ columns, count, row(i) }`,
 * `{ refuse }` when compiled, `{ fail }` when run, `{ hang: true }` until cancelled, `{ drop: true }`, and `log`.
 */
export async function mockServer(options = {}) {
  const { transport = "sasl", name = "Apache Hive", version = "3.1.3", password, answer = () => ({}) } = options;
  const { defaults = {}, forbidden = [], drip = false } = options;
  const state = {
    statements: [],
    sessions: new Map(),
    operations: new Map(),
    cancelled: [],
    fetched: 0,
    logins: [],
    opened: [],
    requests: [],
  };
  const sockets = new Set();
  let nextId = 0;
  const newId = () => ({ guid: Buffer.from(String(nextId++)), secret: Buffer.from("s") });
  const operationOf = (request) => state.operations.get(String(request.operationHandle.operationId.guid));
  const dropAll = () => {
    for (const socket of sockets) socket.destroy();
  };

  function command(hql, settings) {
    const [, verb, key, value] = /^(SET|RESET) ([^=]+)(?:=(.*))?$/.exec(hql) ?? [];
    if (verb === undefined) return undefined;
    if (verb === "RESET") delete settings[key];
    else if (value !== undefined && forbidden.includes(key)) return { refuse: `Cannot modify ${key} at runtime` };
    else if (value !== undefined) settings[key] = value;
    else if (name === "Spark SQL")
      return {
        columns: [
          ["key", "STRING"],
          ["value", "STRING"],
        ],
        rows: [[key, settings[key] ?? "<undefined>"]],
      };
    else
      return {
        columns: [["set", "STRING"]],
        rows: [[key in settings ? `${key}=${settings[key]}` : `${key} is undefined`]],
      };
    return {};
  }

  const handlers = {
    OpenSession(request) {
      const sessionId = newId();
      state.sessions.set(String(sessionId.guid), { ...defaults });
      state.opened.push(request.configuration);
      return new T.TOpenSessionResp({ status: OK, serverProtocolVersion: 7, sessionHandle: { sessionId } });
    },
    CloseSession(request) {
      state.sessions.delete(String(request.sessionHandle.sessionId.guid));
      return new T.TCloseSessionResp({ status: OK });
    },
    GetInfo(request) {
      const infoValue = { stringValue: request.infoType === T.TGetInfoType.CLI_DBMS_NAME ? name : version };
      const known = state.sessions.has(String(request.sessionHandle.sessionId.guid));
      return new T.TGetInfoResp({ infoValue, ...(known ? { status: OK } : failure("Invalid SessionHandle")) });
    },
    ExecuteStatement({ sessionHandle, statement: hql, confOverlay }) {
      const session = String(sessionHandle.sessionId.guid);
      const settings = state.sessions.get(session);
      let plan = command(hql, settings);
      if (plan === undefined) {
        state.statements.push({ hql, session, settings: { ...settings, ...confOverlay } });
        plan = answer(hql);
      }
      if (plan.drop) dropAll();
      if (plan.refuse) return new T.TExecuteStatementResp(failure(plan.refuse));
      const operationId = newId();
      const count = plan.count ?? plan.rows?.length ?? 0;
      state.operations.set(String(operationId.guid), {
        row: (i) => plan.rows[i],
        ...plan,
        hql,
        count,
        at: 0,
        log: [...(plan.log ?? [])],
      });
      const operationHandle = { operationId, operationType: 0, hasResultSet: plan.columns !== undefined };
      return new T.TExecuteStatementResp({ status: OK, operationHandle });
    },
    async GetOperationStatus(request) {
      const operation = operationOf(request);
      if (operation.hang && !operation.cancelled)
        await new Promise((resolve) => Object.assign(operation, { wake: resolve }));
      await operation.until;
      const running = (operation.polls ?? 0) > 0 && operation.polls--;
      const name = operation.cancelled ? "CANCELED" : running ? "RUNNING" : operation.fail ? "ERROR" : "FINISHED";
      const progress = {
        headerNames: ["VERTICES"],
        rows: [],
        progressedPercentage: 0.5,
        status: 0,
        footerSummary: "",
        startTime: 0,
      };
      return new T.TGetOperationStatusResp({
        status: OK,
        operationState: T.TOperationState[`${name}_STATE`],
        errorMessage: operation.fail,
        progressUpdateResponse: request.getProgressUpdate ? progress : null,
      });
    },
    GetResultSetMetadata(request) {
      return new T.TGetResultSetMetadataResp({
        status: OK,
        schema: { columns: operationOf(request).columns.map(describeColumn) },
      });
    },
    FetchResults(request) {
      const operation = operationOf(request);
      let columns = [vector("STRING", request.fetchType === 1 ? operation.log.splice(0) : [])];
      if (request.fetchType !== 1) {
        if (operation.at >= operation.dropAt) dropAll();
        const length = Math.min(request.maxRows.toNumber(), operation.count - operation.at);
        const rows = Array.from({ length }, () => operation.row(operation.at++));
        state.fetched += length;
        columns = operation.columns.map(([, type], i) =>
          vector(
            type,
            rows.map((row) => row[i]),
          ),
        );
      }
      return new T.TFetchResultsResp({
        status: OK,
        hasMoreRows: false,
        results: { startRowOffset: 0, rows: [], columns },
      });
    },
    CancelOperation(request) {
      const operation = operationOf(request);
      if (operation === undefined) return new T.TCancelOperationResp(failure("Invalid OperationHandle"));
      state.cancelled.push(operation.hql);
      operation.cancelled = true;
      operation.wake?.();
      return new T.TCancelOperationResp({ status: OK });
    },
    CloseOperation(request) {
      state.operations.delete(String(request.operationHandle.operationId.guid));
      return new T.TCloseOperationResp({ status: OK });
    },
  };

  const processor = new TCLIService.Processor(handlers);
  const serve = (request) =>
    new Promise((resolve) => {
      const output = new thrift.TBinaryProtocol(new thrift.TBufferedTransport(undefined, resolve));
      processor.process(new thrift.TBinaryProtocol(new thrift.TFramedTransport(request)), output);
    });
  const accepts = (user, given) => {
    state.logins.push({ user, password: given });
    return password === undefined || given === password;
  };

  const sized = (payload, ...lead) => {
    const head = Buffer.from([...lead, 0, 0, 0, 0]);
    head.writeUInt32BE(payload.length, lead.length);
    return Buffer.concat([head, payload]);
  };
  async function send(socket, bytes) {
    if (!drip) return socket.write(bytes);
    for (let at = 0; at < bytes.length; at += 3) {
      socket.write(bytes.subarray(at, at + 3));
      await new Promise(setImmediate);
    }
  }
  // The tests' requests are small, so each arrives in one piece.
  function serveSocket(socket) {
    let loggedIn = transport === "nosasl";
    socket.setNoDelay(true).on("data", async (bytes) => {
      if (transport === "nosasl") return bytes[0] === 0x80 && send(socket, await serve(bytes));
      if (loggedIn) return send(socket, sized(await serve(bytes.subarray(4))));
      if (bytes[0] !== 1) return socket.end(sized(Buffer.from("Invalid status -128"), 4));
      const [, user, given] = bytes.subarray(15).toString().split("\0");
      loggedIn = accepts(user, given);
      return send(socket, loggedIn ? sized(Buffer.alloc(0), 5) : sized(Buffer.from(`Bad login ${user}/${given}`), 3));
    });
  }
  async function serveRequest(request, response) {
    state.requests.push(request.headers);
    const login = Buffer.from(request.headers.authorization.slice(6), "base64").toString();
    if (request.url !== "/cliservice") return response.writeHead(404).end();
    if (!accepts(...login.split(/:(.*)/))) return response.writeHead(401).end();
    const reply = await serve(Buffer.concat(await request.toArray()));
    response.writeHead(200, { "set-cookie": "hive.server2.auth=signed; HttpOnly" }).end(reply);
  }

  const port = await listen(
    transport === "http" ? http.createServer(serveRequest) : net.createServer(serveSocket),
    sockets,
  );
  const suffix = { sasl: "", nosasl: ";auth=noSasl", http: ";transportMode=http" }[transport];
  return Object.assign(state, { port, url: `jdbc:hive2://127.0.0.1:${port}/${suffix}`, dropAll });
}

/** Listens on loopback until the test ends. */
export async function listen(server, sockets = new Set()) {
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** A port that this test held a moment ago, and on which nothing listens. */
export async function closedPort() {
  const server = net.createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export const NUMBERS = { columns: [["n", "INT"]], count: 1_000_000, row: (i) => [i] };
