import { expectTypeOf } from "expect-type";
import { createTableAs, from, job, pick, t, table } from "typed-hql";
import { connect, JobError } from "typed-hql/client";
import { describe, expect, test, vi } from "vitest";
import { mockServer, NUMBERS } from "./mock-server.js";

const day = t.day("yyyy-MM-dd");
const numbers = table("db.numbers", { columns: { n: t.int.notNull() }, size: "small" });
const all = from(numbers).select(({ numbers }) => pick(numbers, "n"));
const target = (name) => table(`db.${name}`, { columns: { n: t.int }, partitionBy: { dt: day } });
const copy = (name, dt) =>
  from(table(`db.in_${name}`, { columns: { n: t.int } }).as("s"))
    .select(({ s }) => pick(s, "n"))
    .insertOverwrite(target(name), { dt });
const three = job({ day }, ({ day }) => [copy("a", day), copy("b", day), copy("c", day)]);
const DAY = { day: "2031-03-01" };

async function start(answer, options = {}) {
  const server = await mockServer({ answer, ...options });
  return { server, hive: await connect({ url: server.url, maxSessions: 1 }) };
}

describe("stream", () => {
  test("reads one batch ahead of a reader that has stopped, and a break cancels", async () => {
    const { server, hive } = await start(() => NUMBERS);
    for await (const row of hive.stream(all)) {
      expectTypeOf(row).toEqualTypeOf<{ n: number }>();
      await vi.waitFor(() => expect(server.fetched).toBe(11_000), 20_000);
      await new Promise((resolve) => setTimeout(resolve, 100));
      break;
    }
    expect([server.fetched, server.operations.size]).toEqual([11_000, 0]);
  });

  test("gives every row in order across batches", async () => {
    const { hive } = await start(() => ({ ...NUMBERS, count: 21_001 }));
    let next = 0;
    for await (const { n } of hive.stream(all)) if (n === next) next++;
    expect(next).toBe(21_001);
  });

  test("an abort frees the session of a reader that never comes back, and is not a quiet end", async () => {
    const { server, hive } = await start(() => ({ ...NUMBERS, count: 5000 }));
    const controller = new AbortController();
    const rows = hive.stream(all, { signal: controller.signal });
    await rows.next();
    controller.abort(new Error("gone"));
    expect(await hive.query(all)).toHaveLength(5000);
    expect(server.operations.size).toBe(0);
    await expect(rows.next()).rejects.toThrow("gone");
  });

  test("fetches fewer rows at a time when they are wide", async () => {
    const wide = from(table("db.w", { columns: { s: t.string } })).select(({ w }) => pick(w, "s"));
    const { server, hive } = await start(() => ({
      columns: [["s", "STRING"]],
      count: 1e6,
      row: () => ["x".repeat(9996)],
    }));
    await hive.stream(wide).next();
    await vi.waitFor(() => expect(server.fetched).toBe(1400), 20_000);
    await hive.close();
  });
});

describe("drift", () => {
  const read = async (type, serverType, value) => {
    const { hive } = await start(() => ({ columns: [["c", serverType]], rows: [[value]] }));
    return hive.query(from(table("db.x", { columns: { c: type } })).select(({ x }) => pick(x, "c")));
  };

  test.each([
    [t.int, "BIGINT", 1, "c is int in the schema, but bigint on the server"],
    [t.bigint, "STRING", "1", "c is bigint in the schema, but string on the server"],
    [t.string, "DATE", "2031-03-01", "c is string in the schema, but date on the server"],
    [t.decimal(12, 2), "DECIMAL(14,4)", "1.0001", "c is decimal(12,2) in the schema, but decimal(14,4) on the server"],
    [t.map(t.int, t.int), "STRING", "{}", "c is map<int,int> in the schema, but string on the server"],
    [
      t.struct({ a: t.int, b: t.int }),
      "STRUCT",
      '{"a":1,"b":"x"}',
      "c.b is int in the schema, but the server sent text",
    ],
    [t.int.notNull(), "INT", null, "c is NOT NULL in the schema, but the server sent NULL"],
  ])("%#: names the column and both types", async (type, serverType, value, message) => {
    await expect(read(type, serverType, value)).rejects.toMatchObject({
      kind: "drift",
      message: expect.stringContaining(message),
    });
  });

  test.each([
    [t.bigint, "INT", 1, 1n],
    [t.decimal(12, 2), "DECIMAL(10,1)", "1.5", "1.50"],
    [t.varchar(5), "STRING", "a", "a"],
  ])("%#: a narrower type is read as the declared one", async (type, serverType, value, c) => {
    expect(await read(type, serverType, value)).toEqual([{ c }]);
  });
});

describe("run", () => {
  test("reports each statement, and the rows of queries", async () => {
    const { hive } = await start((hql) => (hql.startsWith("SELECT") ? { ...NUMBERS, count: 2 } : {}));
    const report = await hive.run(
      job({ day }, ({ day }) => [copy("a", day), all]),
      DAY,
    );
    expect(report.statements).toMatchObject([
      {
        number: 1,
        of: 2,
        kind: "insert",
        hql: expect.stringContaining("'2031-03-01'"),
        milliseconds: expect.any(Number),
      },
      { number: 2, of: 2, kind: "fetch", rows: [{ n: 0 }, { n: 1 }] },
    ]);
  });

  test("a failure names the statement, the server's message and what had finished", async () => {
    const { server, hive } = await start((hql) => (hql.includes("db.b") ? { fail: "Disk quota exceeded" } : {}));
    const error = await hive.run(three, DAY).catch((each) => each);
    expect(error).toBeInstanceOf(JobError);
    expect(error).toMatchObject({
      kind: "statement",
      failed: { number: 2 },
      finished: [{ number: 1 }],
      uncertain: false,
    });
    expect(error.message).toMatch(
      /^Statement 2 of 3 failed \(INSERT OVERWRITE TABLE db.b .*\): Disk quota exceeded\nStatement 1 had finished.$/,
    );
    expect(server.statements).toHaveLength(2);
  });

  test("a write that is cut off is not retried, and is said to be uncertain", async () => {
    const { server, hive } = await start((hql) => ({ drop: hql.includes("db.c") }));
    await expect(hive.run(three, DAY)).rejects.toMatchObject({
      kind: "connection",
      uncertain: true,
      message: expect.stringMatching(/Statements 1 to 2 had finished. The server may have/),
    });
    expect(server.statements).toHaveLength(3);
  });

  test("a failed run leaves no temporary table for the next one to trip on", async () => {
    const { server, hive } = await start((hql) => (hql.startsWith("INSERT") ? { fail: "no" } : {}));
    const staging = job({}, () => [createTableAs("scratch", all, { temporary: true }), copy("a", DAY.day)]);
    for (const _ of [1, 2]) await expect(hive.run(staging)).rejects.toThrow("Statement 2");
    const creations = server.statements.filter(({ hql }) => hql.startsWith("CREATE"));
    expect(new Set(creations.map(({ session }) => session)).size).toBe(2);
  });

  test("an abort between statements starts no other", async () => {
    const { server, hive } = await start();
    const controller = new AbortController();
    await expect(
      hive.run(three, DAY, { signal: controller.signal, onStatement: () => controller.abort() }),
    ).rejects.toMatchObject({ kind: "aborted", uncertain: false, failed: { number: 2 } });
    expect(server.statements).toHaveLength(1);
  });

  test.each([
    [{}, /needs a value for day/],
    [{ day: "2031-02-30" }, /not a valid/],
    [{ ...DAY, dya: 1 }, /no parameter "dya"/],
  ])("the parameters %o run nothing", async (params, message) => {
    const { server, hive } = await start();
    await expect(hive.run(three, params)).rejects.toThrow(message);
    expect(server.statements).toEqual([]);
  });

  test("query refuses an insert", async () => {
    const { server, hive } = await start();
    await expect(hive.query(copy("a", DAY.day))).rejects.toThrow(/take one query/);
    expect(server.statements).toEqual([]);
  });

  describe("settings that the server refuses", () => {
    const big = table("db.big", { columns: { n: t.int, dt: day.notNull() } });
    const joined = from(big)
      .mapJoin(numbers, ({ big, numbers }) => big.n.eq(numbers.n))
      .select(({ big }) => pick(big, "n", "dt"));
    const insert = joined.insertOverwrite(target("a"));
    const keys = async (required) => {
      const { hive } = await start();
      const { statements } = await hive.run(insert, {}, { dryRun: true });
      return statements[0].settings.filter((each) => each.required === required).map(({ key }) => key);
    };

    test("do not fail the job if they only tune", async () => {
      const forbidden = await keys(false);
      expect(forbidden).not.toEqual([]);
      const { server, hive } = await start(undefined, { forbidden });
      const { statements } = await hive.run(insert);
      expect(statements[0].refusedSettings.map(({ key }) => key)).toEqual(forbidden);
      expect(Object.keys(server.statements[0].settings)).toEqual(await keys(true));
    });

    test("fail it if they are required", async () => {
      const { server, hive } = await start(undefined, { forbidden: await keys(true) });
      await expect(hive.run(insert)).rejects.toThrow(/refused the required setting hive.exec.dynamic.partition/);
      expect(server.statements).toEqual([]);
    });
  });
});

describe("latestPartition", () => {
  const snapshots = table("db.snapshots", {
    columns: { n: t.int },
    partitionBy: { region: t.string, dt: day, batch: t.int },
  });
  const listed = (lines) => (hql) =>
    hql.startsWith("SHOW")
      ? { columns: [["partition", "STRING"]], rows: lines.map((line) => [line]) }
      : { ...NUMBERS, count: 0 };
  const LINES = [
    "region=a%2Fb/dt=2031-02-01/batch=9",
    "region=a%2Fb/dt=2031-02-01/batch=10",
    "region=a%2Fb/dt=2031-03-05/batch=1",
    "region=a%2Fb/dt=__HIVE_DEFAULT_PARTITION__/batch=1",
    "region=a%2Fb/dt=tmp/batch=1",
    "region=z/dt=2031-02-20/batch=1",
  ];
  const latest = async (source, lines = LINES) => {
    const { hive } = await start(listed(lines));
    return Object.values((await hive.run(from(source.as("s")).select(({ s }) => pick(s, "n")))).latestPartitions);
  };

  test.each([
    [{ dt: "latest" }, "2031-03-05"],
    [{ dt: { to: "2031-03-01" } }, "2031-02-20"],
    [{ dt: { from: "2031-02-01", to: "2031-02-20" } }, "2031-02-20"],
    [{ region: "a/b", dt: { to: "2031-03-01" } }, "2031-02-01"],
    [{ dt: "2031-02-01", batch: "latest" }, 10],
  ])("%o is %s", async (bounds, expected) => {
    expect(await latest(snapshots.latestPartition(bounds))).toEqual([expected]);
  });

  test("one lookup can follow another", async () => {
    const source = snapshots.latestPartition({ dt: { to: "2031-02-10" } }).latestPartition({ batch: "latest" });
    expect(await latest(source)).toEqual(["2031-02-01", 10]);
  });

  test("finding none is an error, not an empty read", async () => {
    await expect(latest(snapshots.latestPartition({ dt: { to: "2030-01-01" } }))).rejects.toThrow(
      /db.snapshots has 6 partitions, but none/,
    );
    await expect(latest(snapshots.latestPartition({ dt: "latest" }), [])).rejects.toThrow(/has no partitions/);
  });

  test("a partition that the job has just written counts", async () => {
    const lines = ["dt=2031-01-01"];
    const { hive } = await start((hql) =>
      hql.startsWith("INSERT") && lines.push("dt=2031-03-01") ? {} : listed(lines)(hql),
    );
    const newest = from(target("a").latestPartition({ dt: "latest" })).select(({ a }) => pick(a, "n"));
    const { statements } = await hive.run(
      job({ day }, ({ day }) => [newest, copy("a", day), newest]),
      DAY,
    );
    expect(statements.map(({ hql }) => /\d{4}-\d\d-\d\d/.exec(hql)[0])).toEqual([
      "2031-01-01",
      "2031-03-01",
      "2031-03-01",
    ]);
  });
});
