import {
  addPartition,
  analyze,
  appendByOverwrite,
  compile,
  createTable,
  createTableAs,
  createView,
  deleteFrom,
  dropPartition,
  exportTo,
  from,
  job,
  lit,
  loadData,
  mergeInto,
  path,
  rawStatement,
  t,
  table,
  text,
  truncate,
  update,
  upsert,
  values,
} from "typed-hql";
import { describe, expect, test } from "vitest";

const columns = { id: t.int.notNull(), name: t.string };
const partitionBy = { dt: t.string, hr: t.int };
const plain = table("db.plain", { columns, key: ["id"] });
const parts = table("db.parts", { columns, partitionBy });
const acid = table("db.acid", { columns, buckets: { by: ["id"], count: 2 }, storage: { transactional: true } });
const iceberg = table("db.ice", { columns, partitionBy: { dt: t.string }, storage: { handler: "iceberg" } });
const rows = values(columns, [{ id: 1, name: "a" }]);
const stored = from(plain).select(({ plain }) => ({ id: plain.id, name: plain.name }));
const texts = (what, options = {}) => compile(what, options).statements.map(({ hql }) => hql.replace(/\s+/g, " "));

describe("nothing destructive widens", () => {
  test.each([
    [() => dropPartition(parts, { dt: "a", hr: undefined }), "hr of db.parts is undefined"],
    [() => dropPartition(parts, { dt: "a" }), '{ every: ["hr"] }'],
    [() => dropPartition(parts, {}, { every: ["dt", "hr"] }), "one key at least"],
    [() => dropPartition(parts, { dt: "", hr: 1 }).toHql(), 'keeps for "no value"'],
    [() => truncate(parts, undefined), "no value for dt, hr"],
    [() => truncate(plain, { dt: "a" }), "no partition key"],
    [() => deleteFrom(acid, undefined), '"all rows"'],
    [() => deleteFrom(acid, () => lit(true)), '"all rows"'],
    [() => deleteFrom(acid, ({ acid }) => acid.id.notIn([])), '"all rows"'],
    [() => deleteFrom(iceberg, "all rows"), "partition-required"],
    [() => update(acid, { set: () => ({ name: "a" }) }), '"all rows"'],
    [() => update(acid, { set: () => ({ name: "a" }), wher: 1 }), 'no option "wher"'],
    [() => mergeInto(acid, rows.as("c"), { on: () => lit(true), deleteWhen: () => lit(true) }), "no-cartesian"],
    [() => appendByOverwrite(plain, rows, { replacing: undefined }), "Expected a callback"],
    [() => loadData("/in", parts, { partition: { dt: "a" }, overwrite: true }), "Give hr a value"],
    [() => upsert(parts, rows, { key: ["id"] }), "Give dt a value"],
    [() => createTableAs("DB.plain", stored, { replace: true }), "reads that very name"],
    [() => createTableAs("x", stored, { replace: true, temporary: true }), "could drop a permanent x"],
    [() => addPartition(parts, { dt: "a", hr: 1 }, { location: undefined }), "Expected a path"],
  ])("%s", (make, message) => expect(make).toThrow(message));

  test("what is spelt out is done", () => {
    expect(deleteFrom(acid, "all rows").toHql()).toBe("DELETE FROM db.acid");
    expect(texts(deleteFrom(acid, ({ acid }) => acid.id.in([])))).toEqual(["DELETE FROM db.acid WHERE false"]);
    expect(truncate(plain).toHql()).toBe("TRUNCATE TABLE db.plain");
  });
});

describe("paths", () => {
  const exports = [
    job({ name: t.string }, ({ name }) => [exportTo(path`/out/${name}/x`, rows)]),
    job({ name: t.string }, ({ name }) => [exportTo(text`/out/${name}/x`, rows)]),
  ];

  test.each(exports)("hold a parameter, bound or not", (made) => {
    expect(made.toHql({ params: { name: "a b=é" } })).toContain("DIRECTORY '/out/a b=é/x'");
    expect(made.toHql()).toContain("DIRECTORY '/out/${hivevar:name}/x'");
    expect(made.variables({ name: "a b=é" })).toEqual({ name: "a b=é" });
  });

  test.each(["", " ", ".", "/", "..", "a/../..", "a'b", "a;b", "${env:HOME}", "a$", "a\nb", "a\\", "*", "{a,b}"])(
    "refuse the value %j",
    (name) => {
      for (const made of exports) {
        expect(() => made.toHql({ params: { name } })).toThrow("The path");
        expect(() => made.variables({ name })).toThrow("The path");
      }
      expect(() => exportTo(path`/out/${name}/x`, rows).toHql()).toThrow("The path");
    },
  );

  test.each(["", "/", ".", "./", "file:///", "hdfs://cluster", "hdfs://cluster/"])("are never all of %j", (whole) => {
    expect(() => exportTo(whole, rows).toHql()).toThrow("a directory of its own");
  });

  test("may hold a wildcard of the author's own", () => {
    expect(loadData("/in/*.csv", plain).toHql()).toContain("'/in/*.csv'");
  });
});

describe("dialects", () => {
  const monthly = table("db.m", {
    columns: { at: t.date, id: t.int },
    storage: {
      handler: "iceberg",
      transforms: [
        { transform: "month", column: "at" },
        { transform: "bucket", column: "id", width: 8 },
      ],
    },
  });

  test.each([
    ["spark", deleteFrom(acid, "all rows"), "DELETE on an ACID table"],
    ["spark", dropPartition(parts, { dt: "a.c", hr: 1 }), 'DROP PARTITION with dt = "a.c"'],
    ["hive3", truncate(parts, { dt: "a.c" }, { every: ["hr"] }), 'TRUNCATE with dt = "a.c"'],
    ["spark", createTable(acid), "An ACID table"],
    ["spark", createTable(plain, { temporary: true }), "An empty temporary table"],
    ["spark", analyze(parts, { partition: { dt: "a" }, columns: ["id"] }), "Column statistics for one partition"],
    ["hive3", deleteFrom(iceberg.partition({ dt: "a" }), "all rows"), "DELETE on an Iceberg table"],
    ["hive3", createTable(monthly), "Partitioning by a transform"],
    ["hive3", rows.insertOverwrite(iceberg, { dt: "a" }), "INSERT OVERWRITE of an Iceberg table"],
    [
      "hive3",
      mergeInto(acid, rows.as("c"), {
        on: ({ acid, c }) => acid.name.eqNullSafe(c.name),
        deleteWhen: ({ c }) => c.id.gt(0),
      }),
      "MERGE on eqNullSafe",
    ],
    ["hive2", rows.insertOverwrite(acid), "INSERT OVERWRITE of an ACID table"],
    ["hive4", exportTo("/out", rows, { using: { provider: "csv" } }), "An export USING csv"],
  ])("%s refuses what it lacks", (dialect, statement, construct) => {
    expect(() => statement.toScript({ dialect })).toThrow(`unsupported: ${construct} is not available on ${dialect}.`);
  });

  test("an Iceberg table takes no PARTITION clause", () => {
    for (const dialect of ["hive4", "spark"]) {
      const [hql] = texts(stored.insertOverwrite(iceberg, { dt: "a" }), { dialect });
      expect(hql).not.toContain("PARTITION");
      expect(hql).toContain("'a' AS dt");
    }
    expect(texts(createTable(monthly), { dialect: "hive4" })[0]).toContain(
      "PARTITIONED BY SPEC (month(at), bucket(8, id)) STORED BY ICEBERG",
    );
  });

  test("Spark refuses a temporary table whose source changes under it", () => {
    const copy = createTableAs("copy", stored, { temporary: true });
    const again = from(copy.table).select(({ copy }) => ({ id: copy.id, name: copy.name }));
    const changing = job({}, () => [copy, truncate(plain), again]);
    expect(() => changing.toHql({ dialect: "spark" })).toThrow("could change while it is in use");
    expect(texts(changing).at(-1)).toBe("DROP TABLE copy");
  });
});

test("commands report what they read, write and waive", () => {
  const view = createView("db.v", stored);
  const { reads, writes, waivers } = compile(
    job({}, () => [
      view,
      analyze(iceberg),
      mergeInto(acid, view.table, { on: ({ acid, v }) => acid.id.eq(v.id), update: ({ v }) => ({ name: v.name }) }),
      rawStatement("compacts")`ALTER TABLE ${parts} CONCATENATE`,
    ]),
  );
  expect(reads).toEqual(["db.plain", "db.v", "db.acid"]);
  expect(writes).toEqual(["db.v", "db.acid", "db.parts"]);
  expect(waivers).toEqual([{ rule: "raw", reason: "compacts" }]);
});

test.each([
  [() => values(columns, [{ id: null, name: "a" }]), "row 1 of values, id is null"],
  [() => values(columns, [{ id: 1 }]), "row 1 of values, name is undefined"],
  [() => values(columns, [{ id: 1, name: "a", nmae: "b" }]), '"nmae"'],
  [() => update(acid, { set: () => ({ id: 1 }), where: "all rows" }), "cannot be updated"],
  [() => update(acid, { set: () => ({ nmae: "a" }), where: "all rows" }), "nmae is extra"],
  [() => deleteFrom(plain, "all rows"), "needs an ACID or Iceberg table"],
  [() => rows.transform({ command: "cat", columns: { a: t.array(t.int) } }), "Pass it as text"],
  [() => rows.transform({ command: "sh -c 'x'", columns }).toHql(), "Put it in a script file"],
  [
    () =>
      exportTo(
        "/out",
        stored.select(() => ({ s: "a\nb" })),
      ).toHql(),
    "s holds a line break",
  ],
  [
    () =>
      stored
        .select((r) => ({ ...r, dt: "", hr: 1 }))
        .insertInto(parts)
        .toScript(),
    "dt of parts is empty",
  ],
  [() => rawStatement("two")`DROP TABLE a; DROP TABLE b`, "open ;"],
])("%s is refused", (make, message) => expect(make).toThrow(message));

test("a dynamic day is checked as text, unless it is a parameter", () => {
  const day = t.day("yyyy-MM-dd");
  const daily = table("db.daily", { columns: { id: t.int }, partitionBy: { dt: day } });
  const fromRows = values({ id: t.int, dt: day.notNull() }, []).insertOverwrite(daily);
  expect(compile(fromRows).statements[0].checks).toEqual(["The partition value for dt of daily is empty or NULL."]);
  const fromParameter = job({ dt: day }, ({ dt }) => [stored.select((r) => ({ id: r.id, dt })).insertOverwrite(daily)]);
  expect(fromParameter.toHql()).not.toContain("assert_true");
});
