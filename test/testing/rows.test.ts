import { t, table } from "typed-hql";
import { describe, expect, test } from "vitest";
import { limitOf } from "../../src/testing/limits.js";
import { localTable } from "../../src/testing/local-table.js";
import { encodeRows } from "../../src/testing/row-file.js";

const encode = ({ definition }, rows, engine = "hive4") =>
  encodeRows(definition, rows, limitOf(localTable(definition, engine, false), engine));

describe("rows that load refuses", () => {
  const orders = table("shop.orders", {
    columns: {
      id: t.bigint.notNull(),
      lines: t.array(t.struct({ price: t.decimal(4, 2) })),
      by: t.map(t.int, t.string),
    },
    partitionBy: { dt: t.day("yyyy-MM-dd"), region: t.string },
  });
  const good = { id: 1, dt: "2031-03-01", region: "north" };

  test.each([
    [{ id: null }, "rows[1].id cannot be NULL"],
    [{ dt: undefined }, "rows[1].dt cannot be NULL"],
    [{ dt: "20310301" }, 'rows[1].dt "20310301" is not a valid string (yyyy-MM-dd)'],
    [{ region: "" }, "rows[1].region would be stored as __HIVE_DEFAULT_PARTITION__"],
    [{ region: "\ud800" }, "rows[1].region holds half of a surrogate pair"],
    [{ id: 2 ** 60 }, "pass a bigint"],
    [{ ID: 2 }, 'rows[1] has "ID", which is not one of id, lines, by, dt, region'],
    [{ lines: [{ price: "1.005" }] }, 'rows[1].lines[0].price "1.005" is not a valid decimal(4,2)'],
    [{ lines: [[1]] }, "rows[1].lines[0] must be an object, but is an array"],
    [{ by: { 1: "a" } }, "rows[1].by an object is not a valid map<int,string>"],
    [{ by: new Map([[null, "a"]]) }, "rows[1].by.key cannot be NULL"],
  ])("%o", (change, message) => {
    expect(() => encode(orders, [good, { ...good, ...change }])).toThrow(message);
  });

  test("anything but an array", () => {
    expect(() => encode(orders, good)).toThrow("Cannot load shop.orders: the rows must be an array");
  });

  const text = { format: "textfile", delimiters: { fields: "," } };

  test.each([
    ["hive4", undefined, t.float, 1e300, 3e38],
    ["hive4", undefined, t.date, "1582-10-10", "1582-10-15"],
    ["hive4", undefined, t.timestamp, "1969-12-31 23:59:59.5", "1969-12-31 23:59:58.5"],
    ["hive2", undefined, t.timestamp, "1960-01-01 00:00:00.000001", "1960-01-01 00:00:00.001"],
    ["hive2", undefined, t.varchar(2), "中", "é"],
    ["spark", undefined, t.timestamp, "2031-03-01 00:00:00.0000001", "2031-03-01 00:00:00.000001000"],
    ["hive4", text, t.string, "a\nb", "a\tb"],
    ["hive4", text, t.string, "a,b", "a;b"],
    ["hive4", text, t.string, "\\N", "\\n"],
    ["hive4", text, t.array(t.string), [""], ["", ""]],
    ["hive4", text, t.array(t.int), [null], [0]],
    ["hive4", text, t.struct({ x: t.int }), { x: null }, { x: 0 }],
  ])("a value that the table would change, case %#", (engine, storage, type, changed, kept) => {
    const one = table("one", { columns: { value: type }, storage });
    expect(() => encode(one, [{ value: changed }], engine)).toThrow("Cannot load one: rows[0].value ");
    expect(() => encode(one, [{ value: kept }], engine)).not.toThrow();
  });
});

test.each([
  [{ format: "parquet", external: true, location: "hdfs:///warehouse/x" }, "hive4", { format: "parquet" }],
  [{ delimiters: { fields: "," } }, "hive4", { format: "textfile", delimiters: { fields: "," } }],
  [{ format: "textfile", serde: { class: "com.example.Json" } }, "hive4", { format: "orc" }],
  [{ handler: "iceberg" }, "hive4", { format: "orc" }],
  [{ provider: "parquet" }, "spark", { provider: "parquet" }],
  [{ transactional: true }, "hive3", { format: "orc", transactional: true }],
  [{ transactional: true }, "spark", { format: "orc" }],
])("the local stand-in for %o on %s", (storage, engine, local) => {
  expect(localTable(table("x", { columns: { id: t.int }, storage }).definition, engine, false).storage).toEqual(local);
});
