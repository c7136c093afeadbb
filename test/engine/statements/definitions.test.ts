import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  addPartition,
  analyze,
  createDatabase,
  createTable,
  createTableAs,
  createView,
  drop,
  dropPartition,
  fn,
  from,
  job,
  loadData,
  path,
  rawStatement,
  repair,
  t,
  table,
  truncate,
  values,
} from "typed-hql";
import { expect, test } from "vitest";
import { dialect, testHive } from "../support/hive.js";
import { expectRows, scratchFolder } from "./support.js";

const hive = await testHive();
const folder = await scratchFolder();
const AWKWARD = "it's; -- ${env:HOME} \\";
const numbers = table("lab.numbers", { columns: { n: t.int.notNull() } });
await hive.load(numbers, [{ n: 1 }, { n: 2 }]);

const partitionsOf = async (name: string) =>
  (await hive.execute(`SHOW PARTITIONS ${hive.database("lab")}.${name}`)).rows
    .map((row) => Object.values(row)[0])
    .sort();
const described = async (name: string) =>
  (await hive.execute(`DESCRIBE FORMATTED ${hive.database("lab")}.${name}`)).rows
    .map((row) => Object.values(row).join(" "))
    .join("\n");

test("a table keeps its comments, buckets and properties, and is ORC by default", async () => {
  const wide = table("lab.wide", {
    columns: { id: t.bigint.notNull().comment(AWKWARD), order: t.struct({ from: t.array(t.string) }).notNull() },
    partitionBy: { dt: t.day("yyyy-MM-dd").comment("the day") },
    buckets: { by: ["id"], count: 4, sortedBy: ["id"] },
    storage: { properties: { "owner.team": "it's us" } },
    comment: "all of it",
  });
  await hive.run(
    job({}, () => [
      createDatabase("lab", { ifNotExists: true, comment: AWKWARD }),
      createTable(wide),
      createTable(wide, { ifNotExists: true }),
    ]),
  );
  const text = await described("wide");
  for (const part of ["it's; -- ${env:HOME}", "the day", "all of it", "OrcSerde", "it's us"])
    expect(text).toContain(part);
  expect(text).toMatch(/Num Buckets:? +4/);
  expect(text.includes("Not Null")).toBe(dialect === "hive3" || dialect === "hive4");
  await expect(hive.run(createTable(wide))).rejects.toThrow(/exists/i);
  await hive.run(job({}, () => [drop(wide, { purge: true }), drop(wide, { ifExists: true })]));
  await expect(described("wide")).rejects.toThrow();
});

test.each([
  { format: "parquet" },
  { format: "sequencefile" },
  { format: "rcfile" },
  { provider: "parquet" },
  { format: "textfile", delimiters: { fields: ",", escape: "\\", items: "|", mapKeys: ":", lines: "\n", null: "nil" } },
  {
    serde: { class: "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", properties: { "field.delim": ";" } },
    format: {
      input: "org.apache.hadoop.mapred.TextInputFormat",
      output: "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
    },
  },
] as const)("a table stored as %j takes rows", async (storage) => {
  const stored = table("lab.stored", { columns: { a: t.string, b: t.int }, partitionBy: { k: t.int }, storage });
  const rows = values({ a: t.string, b: t.int }, [{ a: "x,y", b: null }]);
  await hive.run(
    job({}, () => [drop(stored, { ifExists: true }), createTable(stored), rows.insertInto(stored, { k: -1 })]),
  );
  await expectRows(hive, stored, [{ a: "x,y", b: null, k: -1 }]);
});

test("tables, temporary tables and views made from queries can be read, on a rerun too", async () => {
  const chain = job({ factor: t.int }, ({ factor }) => {
    const inner = from(numbers).select(({ numbers }) => ({ n: numbers.n.mul(factor), note: AWKWARD }));
    const copy = createTableAs(
      "lab.copy",
      from(inner.as("i")).select(({ i }) => i),
      { replace: true, comment: "a copy" },
    );
    const above = from(copy.table)
      .where(({ copy }) => copy.n.gt(factor))
      .select(({ copy }) => ({ n: copy.n, note: copy.note }));
    const view = createView(
      "lab.large",
      from(above.as("a")).select(({ a }) => a),
    );
    const scratch = createTableAs(
      "scratch",
      from(view.table).select(({ large }) => ({ m: large.n.add(1), note: large.note })),
      { temporary: true },
    );
    return [copy, view, scratch, from(scratch.table).select(({ scratch }) => ({ m: scratch.m, note: scratch.note }))];
  });
  for (const factor of [10, 100]) {
    const { statements } = await hive.run(chain, { factor });
    expect(statements.find(({ kind }) => kind === "fetch")?.rows).toEqual([{ m: 2 * factor + 1, note: AWKWARD }]);
  }
  await hive.run(drop(table("lab.large", { columns: { n: t.int }, view: true })));
});

test("partitions are added, emptied and dropped one by one, whatever their values hold", async () => {
  const parts = table("lab.parts", { columns: { n: t.int }, partitionBy: { k: t.string, h: t.int } });
  const rows = ["a", "a*", "b/c=%'"].flatMap((k) => [-1, 2].map((h) => ({ n: 1, k, h })));
  await hive.load(parts, rows);
  await hive.run(
    job({}, () => [
      addPartition(parts, { k: "a", h: 2 }),
      addPartition(parts, { k: "new", h: 0 }),
      truncate(parts, { k: "a*", h: -1 }),
      dropPartition(parts, { k: "b/c=%'", h: -1 }, { purge: true }),
      dropPartition(parts, { k: "absent", h: 1 }),
      analyze(parts, { partition: { k: "a" } }),
      analyze(parts, { columns: ["n"] }),
    ]),
  );
  await expectRows(hive, parts, [rows[0], rows[1], rows[3], rows[5]] as object[]);
  await hive.run(dropPartition(parts, { k: "a*" }, { every: ["h"] }));
  expect(await partitionsOf("parts")).toEqual(["k=a/h=-1", "k=a/h=2", "k=b%2Fc%3D%25%27/h=2", "k=new/h=0"]);
  await hive.run(job({}, () => [truncate(parts, { k: "a" }, { every: ["h"] })]));
  await expectRows(hive, parts, [rows[5]] as object[]);
  await hive.run(truncate(parts, {}, { every: ["k", "h"] }));
  await expectRows(hive, parts, []);
});

test("files are loaded, registered and found, by paths made of parameters", async () => {
  const landed = table("lab.landed", {
    columns: { n: t.int },
    partitionBy: { dt: t.day("yyyy-MM-dd") },
    storage: { format: "textfile", external: true },
  });
  for (const [place, n] of [
    ["my table/dt=2032-02-27", 1],
    ["in box/2032-02-28", 2],
    ["in box/2032-02-29", 3],
  ] as const) {
    await mkdir(join(folder, place), { recursive: true });
    await writeFile(join(folder, place, "rows"), `${n}\n`);
  }
  const landing = job({ root: t.string, day: t.day("yyyy-MM-dd") }, ({ root, day }) => [
    createTable(landed, { location: path`${root}/my table` }),
    repair(landed),
    addPartition(landed, { dt: day.minusDays(1) }, { location: path`${root}/in box/${day.minusDays(1)}` }),
    loadData(path`${root}/in box/${day}/rows`, landed, { partition: { dt: day }, local: true }),
    loadData(path`${root}/in box/${day}`, landed, { partition: { dt: day }, overwrite: true }),
  ]);
  await hive.run(landing, { root: folder, day: "2032-02-29" });
  await expectRows(
    hive,
    landed,
    [1, 2, 3].map((n) => ({ n, dt: `2032-02-${26 + n}` })),
  );
});

test("a raw statement follows renames and escapes its values", async () => {
  await hive.run(rawStatement("a test")`ALTER TABLE ${numbers} SET TBLPROPERTIES ('note' = ${"it's; so"})`);
  expect(await described("numbers")).toContain("it's; so");
  expect(await hive.query(from(numbers).aggregate(() => ({ n: fn.count() })))).toEqual([{ n: 2n }]);
});
