// The ways in which Hive and Spark lose or change rows as they write them, each shown to be impossible or an error.

import { join } from "node:path";
import { appendByOverwrite, createTable, exportTo, fn, from, job, pick, t, table, upsert, values } from "typed-hql";
import { describe, expect, test } from "vitest";
import { dialect, testHive } from "../support/hive.js";
import { sorted } from "../support/rows.js";
import { expectRows, filesIn, scratchFolder } from "./support.js";

const hive = await testHive();
const folder = await scratchFolder();

const TEXTS = ["plain", "", "a\nb", "a\rb", "a\x01b", "a\tb", "\\N", null];
const texts = table("lab.texts", { columns: { id: t.int.notNull(), s: t.string } });
await hive.load(
  texts,
  TEXTS.map((s, id) => ({ id, s })),
);
const textsOf = (...wanted: (string | null)[]) =>
  from(texts.as("x")).where(({ x }) => x.id.in(wanted.map((s) => TEXTS.indexOf(s))));

describe("values", () => {
  test("keeps line breaks, NULLs and every type", async () => {
    const columns = {
      id: t.int.notNull(),
      s: t.string,
      code: t.varchar(3),
      money: t.decimal(20, 2),
      big: t.bigint,
      day: t.date,
      list: t.array(t.string),
    };
    const rows = TEXTS.map((s, id) => ({
      id,
      s,
      code: id % 2 ? null : "ab",
      money: [null, "0.50", "100.00", "-123456789012345678.99"][id % 4] ?? null,
      big: id % 3 ? 9007199254740993n : null,
      day: id % 2 ? "2032-02-29" : null,
      list: [null, [s], ["a", "b"]][id % 3] ?? null,
    }));
    const copy = table("lab.copy", { columns });
    await hive.load(copy, []);
    await hive.run(values(columns, rows).insertOverwrite(copy));
    await expectRows(hive, copy, rows);
  });

  test("may be empty or long, and joins like any source", async () => {
    expect(await hive.query(values({ n: t.int, list: t.array(t.int) }, []))).toEqual([]);
    const many = values(
      { n: t.int.notNull() },
      Array.from({ length: 2000 }, (_, n) => ({ n })),
    );
    const joined = from(texts).mapJoin(many.as("m"), ({ texts, m }) => texts.id.eq(m.n));
    expect(await hive.query(joined.aggregate(({ m }) => ({ total: fn.sum(m.n) })))).toEqual([{ total: 28n }]);
  });
});

describe("partitions", () => {
  // On Spark this is a stock data source table, whose dynamic overwrite wipes every partition.
  const grid = table("lab.grid", {
    columns: { n: t.int },
    partitionBy: { p: t.string, q: t.string },
    storage: { provider: "parquet" },
  });
  const cell = (n: number, p: string, q: string) => ({ n, p, q });
  const nothing = textsOf("plain").where(({ x }) => x.s.eq("absent"));

  test("a dynamic overwrite binds keys by name and leaves other partitions; no rows empty only a static one", async () => {
    await hive.load(grid, [cell(1, "a", "b"), cell(2, "b", "a"), cell(3, "c", "c"), cell(4, "d", "d")]);
    await hive.run(
      job({}, () => [
        textsOf("plain")
          .select(({ x }) => ({ q: "b", p: "a", n: x.id }))
          .insertOverwrite(grid),
        nothing
          .select(({ x }) => ({ n: x.id, q: "a" }))
          .insertOverwrite(grid, { p: "b" })
          .separateScan("a test"),
        nothing
          .select(({ x }) => ({ n: x.id }))
          .insertOverwrite(grid, { p: "c", q: "c" })
          .separateScan("a test"),
        values({ n: t.int }, []).insertOverwrite(grid, { p: "d", q: "d" }),
      ]),
    );
    await expectRows(hive, grid, [cell(0, "a", "b"), cell(2, "b", "a")]);
  });

  test("an empty dynamic value fails the statement, and nothing is written", async () => {
    const rows = textsOf("plain", "")
      .whereNotNull(({ x }) => x.s)
      .select(({ x }) => ({ n: x.id, q: x.s }));
    await expect(hive.run(rows.distinct().insertOverwrite(grid, { p: "a" }))).rejects.toThrow("q of grid is empty");
    await expectRows(hive, grid, [cell(0, "a", "b"), cell(2, "b", "a")]);
  });

  test("two branches that could reach one partition are refused, and two that cannot are both kept", async () => {
    const twice = (second: string) =>
      textsOf("plain")
        .whereNotNull(({ x }) => x.s)
        .multiInsert((q) => [
          q
            .select(({ x }) => ({ n: 7, q: x.s }))
            .distinct()
            .insertOverwrite(grid, { p: "e" }),
          q
            .groupBy(({ x }) => ({ q: x.s }))
            .aggregate(({ x }) => ({ n: fn.max(x.id) }))
            .insertOverwrite(grid, { p: second }),
        ]);
    await expect(hive.run(twice("e"))).rejects.toThrow("would be lost");
    await hive.run(twice("f"));
    await expectRows(hive, grid, [cell(0, "a", "b"), cell(2, "b", "a"), cell(7, "e", "plain"), cell(0, "f", "plain")]);
  });
});

describe("delimited text", () => {
  const lines = table("lab.lines", {
    columns: { s: t.string, m: t.map(t.string, t.struct({ s: t.string })) },
    storage: { format: "textfile" },
  });
  const nested = (s) => fn.map("k", fn.named_struct({ s }));

  test("a text table takes what it can give back, and refuses the rest", async () => {
    await hive.load(lines, []);
    const write = (...wanted) =>
      textsOf(...wanted)
        .select(({ x }) => ({ s: x.s, m: nested(x.s) }))
        .insertOverwrite(lines);
    const safe = ["plain", "a\tb"];
    await hive.run(write(...safe));
    for (const s of ["a\nb", "a\rb", "a\x01b", "\\N"])
      await expect(hive.run(write(s))).rejects.toThrow("text table lines cannot keep");
    const inside = textsOf("a\nb").select(({ x }) => ({ s: "fine", m: nested(x.s) }));
    await expect(hive.run(inside.insertInto(lines))).rejects.toThrow("m holds a line break");
    await expectRows(
      hive,
      lines,
      safe.map((s) => ({ s, m: new Map([["k", { s }]]) })),
    );
  });

  test("a script gets each row whole, or the statement fails", async () => {
    const piped = (...wanted) =>
      textsOf(...wanted)
        .select(({ x }) => pick(x, "s", "id"))
        .transform({ command: "cat", columns: { text: t.string, n: t.int } });
    const safe = ["plain", "", "a\x01b", null];
    expect(sorted(await hive.query(piped(...safe)))).toEqual(
      sorted(safe.map((text) => ({ text, n: TEXTS.indexOf(text) }))),
    );
    for (const s of ["a\tb", "a\nb"]) await expect(hive.run(piped(s))).rejects.toThrow("s holds a line break");
  });

  test("an export holds one line for each row, or fails", async () => {
    const report = (...wanted) =>
      textsOf(...wanted)
        .select(({ x }) => pick(x, "id", "s"))
        .orderBy((r) => r.id.desc())
        .limit(2);
    const directory = join(folder, "report");
    const options = { delimiters: { fields: "\t", null: "NULL" }, local: true };
    await hive.run(exportTo(directory, report("a\nb", "\\N", null), options));
    expect(await filesIn(directory)).toEqual(["7\tNULL\n6\t\\N\n"]);
    await expect(hive.run(exportTo(directory, report("a\tb"), options))).rejects.toThrow("a text export cannot keep");
    expect(await filesIn(directory)).toEqual(["7\tNULL\n6\t\\N\n"]);
  });
});

describe("a table that is read as it is overwritten", () => {
  const columns = { id: t.int, name: t.string, tags: t.array(t.string) };
  const row = (id, name, tags: string[] | null = null) => ({ id, name, tags });
  const stored = [row(1, "one", ["a"]), row(2, "two", ["b"]), row(null, "none")];
  const changes = values(columns, [row(2, null, ["c"]), row(3, "three"), row(null, "null")]);
  const storages =
    dialect === "spark" ? ([{ format: "orc" }, { provider: "parquet" }] as const) : ([{ format: "orc" }] as const);

  test.each(storages)("upsert writes NULLs or keeps values, and refuses a repeated key, in %j", async (storage) => {
    const items = table("lab.items", { columns, partitionBy: { v: t.int }, key: ["id"], storage });
    const at = (v: number, rows) => rows.map((each) => ({ ...each, v }));
    await hive.load(items, at(1, stored));
    await hive.run(upsert(items, changes, { partition: { v: 2 }, from: { v: 1 }, nulls: "keep" }));
    await hive.run(upsert(items, changes, { partition: { v: 1 } }));
    const repeated = values(columns, [row(9, "a"), row(9, "b")]);
    await expect(hive.run(upsert(items, repeated, { partition: { v: 1 } }))).rejects.toThrow("have the same id");
    const rest = [stored[0], row(3, "three"), row(null, "null")];
    await expectRows(hive, items, [
      ...at(1, [...rest, row(2, null, ["c"])]),
      ...at(2, [...rest, row(2, "two", ["c"])]),
    ]);
  });

  test.each(storages)("appendByOverwrite keeps the rows for which its predicate is NULL, in %j", async (storage) => {
    const log = table("lab.log", { columns, storage });
    await hive.load(log, stored);
    await hive.run(appendByOverwrite(log, values(columns, [row(2, "new")]), { replacing: (old) => old.id.eq(2) }));
    await expectRows(hive, log, [stored[0], stored[2], row(2, "new")] as object[]);
  });

  test("each branch of a multi-insert sees the rows from before it", async () => {
    const [own, other] = [table("lab.own", { columns: { n: t.int } }), table("lab.other", { columns: { n: t.int } })];
    await hive.load(own, [{ n: 1 }]);
    await hive.run(
      job({}, () => [
        createTable(other),
        from(own).multiInsert((q) => [
          q.select(({ own }) => ({ n: own.n.add(1) })).insertOverwrite(own),
          q.select(({ own }) => ({ n: own.n })).insertOverwrite(other),
        ]),
      ]),
    );
    await expectRows(hive, own, [{ n: 2 }]);
    await expectRows(hive, other, [{ n: 1 }]);
  });
});
