import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { inspect, promisify } from "node:util";
import { connect } from "typed-hql/client";
import { describe, expect, test } from "vitest";
import { targetsOf } from "../../src/client/target.js";
import { parseUrl } from "../../src/client/url.js";
import { closedPort, listen, mockServer, NUMBERS } from "./mock-server.js";

const SECRET = "s3cr3t-pass";
const targets = (url, options = {}) => targetsOf(parseUrl(url), { url, ...options });
const failure = (options) =>
  connect(options).then(
    () => expect.unreachable(),
    (error) => error,
  );

describe("URLs", () => {
  test.each([
    ["jdbc:hive2://h", { host: "h", port: 10000, auth: "plain", user: "anonymous", tls: undefined, http: undefined }],
    [" jdbc:hive2://[::1]:10015/;AUTH=noSasl;\r\n", { host: "::1", port: 10015, auth: "nosasl" }],
    ["hive2://me:p%40ss:w@h/db", { user: "me", password: "p@ss:w" }],
    ["jdbc:hive2://h/db;user=me;password=a=b%3Bc", { user: "me", password: "a=b;c" }],
    ["jdbc:hive2://h/;principal=hive/_HOST@EXAMPLE.COM", { auth: "kerberos", principal: "hive/_HOST@EXAMPLE.COM" }],
    [
      "jdbc:hive2://h/;ssl=true;transportMode=http;httpPath=gateway/hive",
      { port: 10001, tls: {}, http: { path: "/gateway/hive" } },
    ],
    [
      "jdbc:hive2://h/db?hive.server2.transport.mode=http;hive.server2.thrift.http.path=hs2",
      { http: { path: "/hs2" } },
    ],
  ])("%s", (url, expected) => {
    expect(targets(url)).toMatchObject([expected]);
  });

  test("options win over the URL", () => {
    expect(targets("hive2://h/;user=a;password=b", { user: "c", password: "d", tls: true })).toMatchObject([
      { user: "c", password: "d", tls: {} },
    ]);
  });

  test("the database, settings, variables and proxy user reach the session", async () => {
    const server = await mockServer();
    await connect({
      url: `jdbc:hive2://127.0.0.1:${server.port}/shop;hive.server2.proxy.user=ann?tez.queue.name=etl;a=b#day=1`,
    });
    expect(server.opened).toEqual([
      {
        "use:database": "shop",
        "hive.server2.proxy.user": "ann",
        "set:hiveconf:tez.queue.name": "etl",
        "set:hiveconf:a": "b",
        "set:hivevar:day": "1",
      },
    ]);
  });

  test.each([
    [`postgres://me:${SECRET}@h/db`, /does not start with jdbc:hive2/],
    [`jdbc:hive2://me:${SECRET}/x@h/db`, /@ in its database/],
    [`jdbc:hive2://me:${SECRET}`, /no valid host/],
    [`jdbc:hive2://h:99999/;password=${SECRET}`, /port outside/],
    [`jdbc:hive2://h/;password=a;${SECRET}`, /not name=value/],
    [`jdbc:hive2://h/;password=${SECRET}%`, /% that starts no escape/],
    [`jdbc:hive2://h/;password=${SECRET};ssl=yes`, /ssl must be false or true/],
    [`jdbc:hive2://h/;auth=${SECRET}`, /auth must be/],
    ["jdbc:hive2://h/;auth=ldap", /needs a user and a password/],
    ["jdbc:hive2://h/;auth=kerberos", /principal=/],
    [undefined, /is missing/],
  ])("%s is refused without being repeated", (url, message) => {
    expect(() => targets(url)).toThrow(message);
    expect(() => targets(url)).not.toThrow(SECRET);
  });

  test("a Java key store gets the command that converts it", () => {
    const store = join(tmpdir(), "typed-hql-test.jks");
    writeFileSync(store, Buffer.from("feedfeed", "hex"));
    expect(() => targets(`jdbc:hive2://h/;ssl=true;sslTrustStore=${store}`)).toThrow(/keytool -list -rfc/);
  });
});

test.each([
  ["Apache Hive", "2.3.10", "hive2"],
  ["Apache Hive", "3.1.3000.7.1.9.0-387", "hive3"],
  ["Apache Hive", "4.1.0", "hive4"],
  ["Spark SQL", "3.5.5", "spark"],
])("%s %s is spoken to as %s", async (name, version, dialect) => {
  const { url } = await mockServer({ name, version });
  expect(await connect({ url })).toMatchObject({ dialect, server: { name, version } });
});

describe.each(["sasl", "nosasl", "http"])("over %s", (transport) => {
  test("replies that arrive three bytes at a time are read whole", async () => {
    const answer = () => ({
      columns: [
        ["s", "STRING"],
        ["n", "INT"],
      ],
      rows: [
        ["héllo 🙂", 1],
        [null, null],
        ["", -1],
      ],
    });
    const hive = await connect({ url: (await mockServer({ transport, answer, drip: true })).url });
    expect((await hive.execute("q")).rows).toEqual([
      { s: "héllo 🙂", n: 1 },
      { s: null, n: null },
      { s: "", n: -1 },
    ]);
  });

  test("a wrong port names the address", async () => {
    const server = await mockServer({ transport });
    const port = await closedPort();
    const error = await failure({ url: server.url.replace(`:${server.port}`, `:${port}`) });
    expect(error).toMatchObject({
      kind: "connection",
      message: expect.stringContaining(`Cannot connect to 127.0.0.1:${port}`),
    });
  });

  test("a server that never answers is given up", async () => {
    const server = await mockServer({ transport });
    const url = server.url.replace(`:${server.port}`, `:${await listen(net.createServer())}`);
    expect(await failure({ url, connectTimeout: 50 })).toMatchObject({
      kind: "timeout",
      message: expect.stringContaining("Check the port"),
    });
  });

  test("a server of another protocol is named as such", async () => {
    const server = await mockServer({ transport });
    const port = await listen(net.createServer((socket) => socket.write("SSH-2.0-OpenSSH\r\n")));
    const error = await failure({ url: server.url.replace(`:${server.port}`, `:${port}`) });
    expect(error).toMatchObject({ kind: "connection", message: expect.stringContaining("Check the port") });
  });
});

describe("passwords", () => {
  test.each(["sasl", "http"])("a wrong one over %s is tried once and shown nowhere", async (transport) => {
    const server = await mockServer({ transport, password: "right" });
    const url = server.url.replace("//", `//127.0.0.1:${server.port},`);
    const error = await failure({ url: `${url};user=me;password=${SECRET}` });
    expect(error).toMatchObject({ kind: "authentication", message: expect.stringContaining("refused the login") });
    expect(inspect(error, { depth: null, showHidden: true })).not.toContain(SECRET);
    expect(server.logins).toEqual([{ user: "me", password: SECRET }]);
  });

  test("one that the server repeats stays out of errors, logs and the client", async () => {
    const { url } = await mockServer({ answer: () => ({ log: [`login ${SECRET}`], fail: `failed for ${SECRET}` }) });
    const hive = await connect({ url, password: SECRET });
    const lines = [];
    await expect(hive.execute("q", { onLog: (line) => lines.push(line) })).rejects.toThrow("failed for ***");
    expect(lines).toEqual(["login ***"]);
    expect(inspect(hive, { depth: null, showHidden: true })).not.toContain(SECRET);
  });
});

test("NOSASL against a SASL server says what to drop", async () => {
  const error = await failure({ url: (await mockServer()).url, auth: "nosasl" });
  expect(error).toMatchObject({ kind: "authentication", message: expect.stringContaining("Drop auth=noSasl") });
});

test("SASL against a NOSASL server says what to add", async () => {
  const { url } = await mockServer({ transport: "nosasl" });
  expect((await failure({ url, auth: "plain", connectTimeout: 50 })).message).toContain("add ;auth=noSasl");
});

test("HTTP sends the URL's headers and the server's cookies, and names a wrong path", async () => {
  const server = await mockServer({ transport: "http" });
  await connect({ url: `${server.url};http.header.X-Team=etl` });
  expect(server.requests.at(-1)).toMatchObject({ "x-team": "etl", cookie: "hive.server2.auth=signed" });
  expect((await failure({ url: `${server.url};httpPath=nope` })).message).toMatch(/HTTP 404 at \/nope.*httpPath/);
});

test("the next host is tried when one is down", async () => {
  const server = await mockServer();
  await connect({ url: server.url.replace("//", `//127.0.0.1:${await closedPort()},`) });
  expect(server.sessions.size).toBe(1);
});

test("a server is found through ZooKeeper, with the transport that it published", async () => {
  const server = await mockServer({ transport: "http" });
  const int = (value) => Buffer.from(Uint32Array.of(value).buffer).swap32();
  const sized = (bytes) => Buffer.concat([int(bytes.length), Buffer.from(bytes)]);
  const bodies = {
    8: [int(2), sized("leader"), sized(`serverUri=127.0.0.1:${server.port};version=4.1.0;sequence=0000000000`)],
    4: [sized("hive.server2.authentication=NONE;hive.server2.transport.mode=http;hive.server2.use.SSL=false")],
  };
  const reply = (request) => sized(Buffer.concat([Buffer.alloc(16), ...(bodies[request.readInt32BE(8)] ?? [])]));
  const port = await listen(net.createServer((socket) => socket.on("data", (request) => socket.write(reply(request)))));
  await connect({
    url: `jdbc:hive2://127.0.0.1:${await closedPort()},127.0.0.1:${port}/shop;serviceDiscoveryMode=zooKeeper`,
  });
  expect(server.opened).toEqual([{ "use:database": "shop" }]);
});

test("ZooKeeper that is down is named", async () => {
  const error = await failure({ url: `jdbc:hive2://127.0.0.1:${await closedPort()}/;serviceDiscoveryMode=zooKeeper` });
  expect(error.message).toMatch(/no HiveServer2 under hiveserver2 in ZooKeeper.*ECONNREFUSED/);
});

test("Kerberos names the package it needs", async () => {
  const error = await failure({ url: `${(await mockServer()).url};principal=hive/_HOST@EXAMPLE.COM` });
  expect(error).toMatchObject({ kind: "authentication", message: expect.stringContaining("npm install kerberos") });
});

test.each([{ timeout: 0 }, { connectTimeout: Number.POSITIVE_INFINITY }, { maxSessions: 1.5 }])(
  "%o is refused",
  async (option) => {
    expect((await failure({ url: (await mockServer()).url, ...option })).message).toMatch(/must be a whole number/);
  },
);

test("a process can exit after any failure, and with a client left open", async () => {
  const dying = () => ({ ...NUMBERS, dropAt: 1000 });
  const silent = `jdbc:hive2://127.0.0.1:${await listen(net.createServer())}/silent`;
  const cases = [
    [`jdbc:hive2://127.0.0.1:${await closedPort()}`, "connection"],
    [silent, "timeout"],
    [`${silent};transportMode=http`, "timeout"],
  ];
  for (const transport of ["sasl", "http"]) {
    cases.push([(await mockServer({ transport })).url, "fine"]);
    cases.push([(await mockServer({ transport, password: "other" })).url, "authentication"]);
    cases.push([(await mockServer({ transport, answer: dying })).url, "connection"]);
  }
  const script = fileURLToPath(new URL("fixtures/leave-open.ts", import.meta.url));
  const args = ["--import", "jiti/register", script, ...cases.map(([url]) => url)];
  const { stdout } = await promisify(execFile)(process.execPath, args, { timeout: 120_000 });
  expect(stdout.trim().split("\n")).toEqual(cases.map(([, ending]) => ending));
});
