import { connect } from "typed-hql/client";
import { describe, expect, test, vi } from "vitest";
import { mockServer, NUMBERS } from "./mock-server.js";

async function start(options = {}, connectOptions = {}) {
  const server = await mockServer(options);
  return { server, hive: await connect({ url: server.url, ...connectOptions }) };
}

const hangOnSlow = (hql) => ({ hang: hql === "slow" });
const running = (server, count = 1) =>
  vi.waitFor(() => expect([...server.operations.values()].filter((each) => each.wake)).toHaveLength(count), 20_000);

describe.each(["sasl", "http"])("cancelling over %s", (transport) => {
  test("an abort reaches the server during a long poll, and the session goes on", async () => {
    const { server, hive } = await start({ transport, answer: hangOnSlow });
    const controller = new AbortController();
    const slow = hive.execute("slow", { signal: controller.signal });
    await running(server);
    controller.abort();
    await expect(slow).rejects.toMatchObject({ name: "AbortError" });
    expect(server.cancelled).toEqual(["slow"]);
    await hive.execute("quick");
    expect([server.operations.size, server.opened.length]).toEqual([0, 1]);
  });

  test("close cancels what runs and what waits", async () => {
    const { server, hive } = await start({ transport, answer: hangOnSlow }, { maxSessions: 2 });
    const calls = Promise.allSettled([1, 2, 3].map(() => hive.execute("slow")));
    await running(server, 2);
    await hive.close();
    expect((await calls).map(({ reason }) => reason.kind)).toEqual(["closed", "closed", "closed"]);
    expect([server.cancelled.length, server.statements.length, server.sessions.size]).toEqual([2, 2, 0]);
    await expect(hive.execute("q")).rejects.toMatchObject({ kind: "closed" });
  });

  test("a server lost mid-fetch is an error, not a short result", async () => {
    const { hive } = await start({ transport, answer: () => ({ ...NUMBERS, dropAt: 1000 }) });
    await expect(hive.execute("q")).rejects.toMatchObject({
      kind: "connection",
      message: expect.stringContaining("Lost the connection"),
    });
  });
});

test("a time-out leaves nothing running", async () => {
  const { server, hive } = await start({ answer: hangOnSlow });
  await expect(hive.execute("slow", { timeout: 100 })).rejects.toMatchObject({ kind: "timeout" });
  expect(server.operations.size).toBe(0);
});

test("a signal that has already fired sends nothing", async () => {
  const { server, hive } = await start();
  await expect(hive.execute("q", { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: "AbortError" });
  expect(server.statements).toEqual([]);
});

test("a server that stops answering is given up", async () => {
  const { hive } = await start({ answer: hangOnSlow }, { replyTimeout: 1500 });
  await expect(hive.execute("slow")).rejects.toThrow(/did not answer GetOperationStatus within 1500 ms/);
});

test("a statement is never sent twice, and the next call connects again", async () => {
  const { server, hive } = await start({ answer: (hql) => ({ drop: hql === "INSERT" }) });
  await expect(hive.execute("INSERT")).rejects.toMatchObject({ kind: "connection" });
  await hive.execute("next");
  expect(server.statements.map(({ hql }) => hql)).toEqual(["INSERT", "next"]);
});

test("a session that the server expired is replaced, with the user's USE and SET", async () => {
  const { server, hive } = await start();
  for (const hql of ["USE a", "SET x=1", "-- later\nuse b;", "SET x=2"]) await hive.execute(hql);
  server.sessions.clear();
  server.statements.length = 0;
  await hive.execute("q");
  expect(server.statements).toMatchObject([{ hql: "-- later\nuse b" }, { hql: "q", settings: { x: "2" } }]);
});

test("a USE that a new session cannot repeat stops the call from running in the wrong database", async () => {
  let dropped = false;
  const { server, hive } = await start({ answer: () => (dropped ? { refuse: "Database does not exist" } : {}) });
  for (const hql of ["DROP TEMPORARY FUNCTION f", "USE a"]) await hive.execute(hql);
  dropped = true;
  server.sessions.clear();
  await expect(hive.execute("q")).rejects.toThrow(
    "could not repeat this client's earlier USE: Database does not exist",
  );
  expect(server.statements.at(-1).hql).toBe("USE a");
});

test("concurrent calls get their own rows and settings, within maxSessions", async () => {
  const answer = (hql) => ({ columns: [["q", "STRING"]], rows: [[hql]], polls: 2 });
  const { server, hive } = await start({ answer, defaults: { k: "default" } }, { maxSessions: 3 });
  const ids = Array.from({ length: 30 }, (_, i) => String(i));
  const { signal } = new AbortController();
  const results = await Promise.all(ids.map((id) => hive.execute(id, { signal, settings: id % 3 ? { k: id } : {} })));
  expect(results.map(({ rows }) => rows[0].q)).toEqual(ids);
  for (const { hql, settings } of server.statements) expect(settings.k).toBe(hql % 3 ? hql : "default");
  expect(server.opened).toHaveLength(3);
});

describe.each(["Apache Hive", "Spark SQL"])("settings on %s", (name) => {
  test("last one statement, whether or not they had a value, even if it fails", async () => {
    const { server, hive } = await start({
      name,
      defaults: { old: "1" },
      answer: (hql) => (hql === "bad" ? { fail: "no" } : {}),
    });
    await expect(hive.execute("bad", { settings: { old: 2, fresh: true } })).rejects.toThrow("no");
    await hive.execute("next");
    expect(server.statements.map(({ settings }) => settings)).toEqual([{ old: "2", fresh: "true" }, { old: "1" }]);
    expect(server.sessions.size).toBe(1);
  });

  test.each(["old", "fresh"])("a refused one (%s) stops the statement", async (key) => {
    const { server, hive } = await start({ name, defaults: { old: "1" }, forbidden: [key] });
    await expect(hive.execute("q", { settings: { [key]: 2 } })).rejects.toThrow(
      `refused the required setting ${key}: Cannot modify`,
    );
    await hive.execute("next");
    expect(server.statements.map(({ hql }) => hql)).toEqual(["next"]);
  });
});

test.each([{ "a=b": 1 }, { a: "1\nDROP" }, { a: "${env:HOME}" }, { a: undefined }])(
  "the settings %o are refused",
  async (settings) => {
    const { hive } = await start();
    await expect(hive.execute("q", { settings })).rejects.toThrow(/setting/);
  },
);

test("progress and log lines are passed on", async () => {
  const { hive } = await start({ answer: () => ({ polls: 1, log: ["one", "two"] }) });
  const seen = [];
  await hive.execute("q", {
    onLog: (line) => seen.push(line),
    onProgress: ({ state, fraction }) => seen.push([state, fraction]),
  });
  expect(seen).toEqual(["one", "two", ["running", 0.5], ["finished", 1]]);
});

test("a callback that throws cancels the statement", async () => {
  const { server, hive } = await start({ answer: () => ({ polls: 1000 }) });
  await expect(hive.execute("q", { onProgress: () => expect.unreachable("mine") })).rejects.toThrow("mine");
  expect(server.operations.size).toBe(0);
});

test("the server's error keeps its codes and loses its Java stack", async () => {
  const { hive } = await start({ answer: () => ({ refuse: "Table not found\n\tat org.apache.Foo.bar(Foo.java:1)" }) });
  await expect(hive.execute("q")).rejects.toMatchObject({
    kind: "statement",
    message: "Table not found",
    sqlState: "42000",
    errorCode: 10001,
  });
});

test("column names never collide", async () => {
  const names = ["a.id", "b.id", "a.name", "x", "x", "x_2", "__proto__", "(a + 1.5)"];
  const { hive } = await start({
    answer: () => ({ columns: names.map((name) => [name, "INT"]), rows: [names.map((_, i) => i)] }),
  });
  const [row] = (await hive.execute("q")).rows;
  expect(Object.entries(row)).toEqual(
    ["a.id", "b.id", "name", "x", "x_3", "x_2", "__proto__", "(a + 1.5)"].map((name, i) => [name, i]),
  );
});
