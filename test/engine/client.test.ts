import { allColumns, fn, from, job, pick, rawExpression, t, table } from "typed-hql";
import { connect } from "typed-hql/client";
import { describe, expect, test, vi } from "vitest";
import { dialect, testHive } from "./support/hive.js";

const hive = await testHive();
const day = t.day("yyyy-MM-dd");
const bytes = (...values) => Uint8Array.from(values);

/** Spark's timestamps end at microseconds. */
const INSTANT = dialect === "spark" ? "2031-03-01 12:00:00.123456" : "2031-03-01 12:00:00.123456789";
const DIGITS = "-1234567890123456789012345678.0123456789";
const AWKWARD = 'a "quoted", {odd}: \\N\r\n\t\x01\x02 é🙂 null \\';

/** Each type with its values for the first three rows. A fourth row is all NULL. */
const CASES = {
  flag: [t.boolean, true, false, true],
  tiny: [t.tinyint, -128, 127, 0],
  small: [t.smallint, -32768, 32767, 0],
  whole: [t.int, -(2 ** 31), 2 ** 31 - 1, 0],
  big: [t.bigint, 2n ** 63n - 1n, -(2n ** 63n), 2n ** 53n + 1n],
  single: [t.float, 0.1, Number.NaN, 3.4028235e38],
  wide: [t.double, Number.NaN, Number.NEGATIVE_INFINITY, 5e-324],
  exact: [t.decimal(38, 10), DIGITS, "0.0000000001", "0.0000000000"],
  text: [t.string, AWKWARD, "", "\\N"],
  short: [t.varchar(5), "héll", "", "NULL"],
  // Hive 2 cuts an ORC char by bytes, so `load` refuses é there.
  padded: [t.char(3), "abc", "a  ", dialect === "hive2" ? "e  " : "é  "],
  blob: [t.binary, bytes(0, 255, 10, 1), bytes(), bytes(65, 65, 65, 65)],
  dated: [t.date, "2031-03-01", "1900-01-01", "9999-12-31"],
  instant: [t.timestamp, INSTANT, "2031-03-01 00:00:00", "1950-01-01 23:59:59.5"],
  texts: [t.array(t.string), [AWKWARD, "", null, "null"], [""], []],
  bigs: [t.array(t.bigint), [2n ** 63n - 1n, -1n], [null], []],
  wides: [t.array(t.double), [Number.NaN, Number.POSITIVE_INFINITY, 1e21], [0.1], [null, null]],
  by_int: [
    t.map(t.int, t.decimal(38, 10)),
    new Map([
      [1, DIGITS],
      [-2, null],
    ]),
    new Map(),
    new Map([[0, "0.0000000001"]]),
  ],
  by_text: [t.map(t.string, t.string), new Map([[AWKWARD, AWKWARD]]), new Map([["", ""]]), new Map([["null", null]])],
  by_time: [
    t.map(t.timestamp, t.map(t.date, t.timestamp)),
    new Map([[INSTANT, new Map([["2031-03-01", INSTANT]])]]),
    new Map([[INSTANT, null]]),
    new Map(),
  ],
  record: [
    t.struct({ userId: t.bigint, select: t.string }),
    { userId: 1n, select: AWKWARD },
    { userId: null, select: null },
    { userId: 0n, select: "" },
  ],
  lone: [t.struct({ a: t.string }), { a: null }, { a: "" }, { a: "\\N" }],
  blobs: [
    t.map(t.binary, t.struct({ b: t.binary, n: t.int })),
    new Map([[bytes(255), { b: bytes(34, 128), n: 1 }]]),
    new Map([
      [bytes(), { b: null, n: null }],
      [bytes(1), null],
    ]),
    new Map(),
  ],
  lists: [
    t.array(t.struct({ n: t.int, tags: t.array(t.string) })),
    [{ n: 1, tags: [""] }, { n: null, tags: [null] }, { n: 3, tags: null }, null],
    [null],
    Array.from({ length: 300 }, (_, n) => ({ n, tags: [`t${n}`] })),
  ],
};

describe("every type", async () => {
  const entries = Object.entries(CASES);
  const columns = Object.fromEntries(entries.map(([name, [type]]) => [name, type]));
  const everything = table("lab.everything", { columns: { id: t.int.notNull(), ...columns } });
  const rows = [1, 2, 3, 4].map((id) => ({
    id,
    ...Object.fromEntries(entries.map(([name, values]) => [name, values[id] ?? null])),
  }));
  const selected = from(everything.as("e")).select(({ e }) => allColumns(e, "every type"));
  await hive.load(everything, rows);

  test("comes back from a plain scan", async () => {
    expect((await hive.query(selected)).toSorted((a, b) => a.id - b.id)).toEqual(rows);
  });

  // Hive passes the result of a job, unlike that of a scan, through a file of delimited text.
  test("comes back from a sort, in order", async () => {
    expect(await hive.query(selected.orderBy((r) => [r.id.desc()]).limit(10))).toEqual(rows.toReversed());
  });

  test("keeps the order of a sort with no limit", async () => {
    const sorted = from(everything.as("e"))
      .select(({ e }) => pick(e, "id", "texts"))
      .orderBy((r) => [r.id.desc()])
      .unlimited("four rows");
    expect(await hive.query(sorted)).toEqual(rows.toReversed().map(({ id, texts }) => ({ id, texts })));
  });

  test("comes back from an aggregate, a union and a constant", async () => {
    const second = from(everything.as("e")).where(({ e }) => e.id.eq(2));
    const collected = second.aggregate(({ e }) => ({ list: fn.collect_list(e.text) }));
    const constant = second.select(() => ({ list: fn.array("a", "b") }));
    const lists = (await hive.query(collected.unionAll(constant))).map(({ list }) => list);
    expect(lists.toSorted()).toEqual([[""], ["a", "b"]]);
  });

  test.each([
    ["big", t.int, /big is int in the schema, but bigint on the server/],
    ["exact", t.decimal(12, 2), /exact is decimal\(12,2\) in the schema, but decimal\(38,10\)/],
    ["text", t.string.notNull(), /text is NOT NULL in the schema/],
    ["texts", t.array(t.int), /texts\[\] is int in the schema, but the server sent text/],
    [
      "record",
      t.struct({ userId: t.bigint, renamed: t.string }),
      /record has the field renamed in the schema where the server has select/,
    ],
  ])("a stale schema for %s is an error", async (name, type, message) => {
    const stale = from(table("lab.everything", { columns: { [name]: type } }).as("e")).select(({ e }) => pick(e, name));
    await expect(hive.query(stale)).rejects.toMatchObject({ kind: "drift", message: expect.stringMatching(message) });
  });
});

describe("a job", async () => {
  const snapshots = table("lab.snapshots", { columns: { n: t.int }, partitionBy: { region: t.string, dt: day } });
  const totals = table("lab.totals", { columns: { total: t.bigint }, partitionBy: { dt: day } });
  const absent = table("lab.absent", { columns: { n: t.int } });
  await hive.load(snapshots, [
    { n: 1, region: "a/b=%", dt: "2031-01-01" },
    { n: 2, region: "a/b=%", dt: "2031-02-01" },
    { n: 4, region: "a/b=%", dt: "2031-04-01" },
    { n: 8, region: "z", dt: "2031-02-15" },
  ]);
  await hive.load(totals, []);
  const total = (day) =>
    from(snapshots.latestPartition({ region: "a/b=%", dt: { to: day } }).as("s"))
      .aggregate(({ s }) => ({ total: fn.sum(s.n) }))
      .insertOverwrite(totals, { dt: day });
  const newest = from(totals.latestPartition({ dt: "latest" })).select(({ totals }) => pick(totals, "total", "dt"));

  test("reads the latest partitions, its own included", async () => {
    const { statements } = await hive.run(
      job({ day }, ({ day }) => [total(day), newest]),
      { day: "2031-03-01" },
    );
    expect(statements[1].rows).toEqual([{ total: 2n, dt: "2031-03-01" }]);
  });

  test("that fails says where and why", async () => {
    const failing = job({}, () => [newest, from(absent).select(({ absent }) => pick(absent, "n"))]);
    await expect(hive.run(failing)).rejects.toThrow(
      /Statement 2 of 2 failed .*absent.*(not found|cannot be found).*Statement 1 had finished/s,
    );
  });

  test("is explained", async () => {
    expect(
      await hive.explain(
        job({ day }, ({ day }) => [total(day)]),
        { params: { day: "2031-03-01" } },
      ),
    ).toMatch(/sum\(n/);
  });
});

describe("a session", () => {
  // Hive substitutes variables under the statement's own settings, which its SET does not always show.
  const show = (key) => (dialect === "spark" ? `SET ${key}` : `SELECT '\${hiveconf:${key}}' AS value`);
  const seen = async (key, settings) => (await hive.execute(show(key), { settings })).rows[0].value;

  test.each([dialect === "spark" ? "spark.sql.shuffle.partitions" : "hive.exec.reducers.max", "typed.hql.unset"])(
    "keeps %s to its own statement, among concurrent ones",
    async (key) => {
      const before = await seen(key);
      const values = await Promise.all([11, undefined, 13].map((value) => seen(key, value && { [key]: value })));
      expect([...values, await seen(key)]).toEqual(["11", before, "13", before]);
    },
  );

  test("refuses a required setting that the server does not take", async () => {
    const key = dialect === "spark" ? "spark.sql.shuffle.partitions" : "hive.no.such.setting";
    await expect(hive.execute("SELECT 1", { settings: { [key]: "many" } })).rejects.toThrow(
      `refused the required setting ${key}`,
    );
  });

  test("refuses a wrong password", async () => {
    await expect(connect({ url: hive.url, password: "wrong-password" })).rejects.toMatchObject({
      kind: "authentication",
    });
  });
});

describe("a slow write", async () => {
  const ticks = table("lab.ticks", { columns: { n: t.int } });
  const out = table("lab.out", { columns: { n: t.int, slept: t.string } });
  await hive.load(
    ticks,
    Array.from({ length: 20 }, (_, n) => ({ n })),
  );
  await hive.load(out, [{ n: -1, slept: "before" }]);
  const slow = from(ticks)
    .select(({ ticks }) => ({
      n: ticks.n,
      slept: rawExpression(
        t.string,
        "pauses",
      )`reflect('java.lang.Thread', 'sleep', CAST(${ticks.n} * 0 + 100 AS bigint))`,
    }))
    .insertInto(out);

  test("that times out is stopped on the server", async () => {
    await expect(hive.run(slow, {}, { timeout: 800 })).rejects.toMatchObject({ kind: "timeout", uncertain: true });
    await new Promise((resolve) => setTimeout(resolve, 2500));
    expect(await hive.query(from(out).select(({ out }) => pick(out, "slept")))).toEqual([{ slept: "before" }]);
  });

  test("that is left alone finishes, with progress and a log", async () => {
    const [onProgress, onLog] = [vi.fn(), vi.fn()];
    await hive.run(slow, {}, { onProgress, onLog });
    expect(onProgress.mock.lastCall).toMatchObject([{ state: "finished", fraction: 1 }, { number: 1 }]);
    // The local Spark keeps no operation log.
    if (dialect !== "spark") expect(onLog).toHaveBeenCalled();
    expect(await hive.query(from(out).select(({ out }) => pick(out, "n")))).toHaveLength(21);
  });
});
