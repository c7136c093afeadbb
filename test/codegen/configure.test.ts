import { expect, it } from "vitest";
import { configureTables } from "../../codegen/schema/configure.js";
import { TablePattern } from "../../codegen/schema/patterns.js";
import { tablesOf } from "../parse/ddl.js";

const tables = tablesOf(`use shop;
  create table orders (id bigint, user_id bigint, note string) partitioned by (dt string, site string);
  create table events (id bigint) partitioned by (dt date);
  create table cities (code int)`);

it.each([
  ["shop.*", true],
  ["SHOP.Orders", true],
  ["orders", true],
  ["*.o*d*s", true],
  ["s*", false],
  ["*.order", false],
  ["orders*s", false],
])("the pattern %s matches shop.orders: %s", (pattern, expected) => {
  expect(new TablePattern(pattern).matches({ database: "shop", name: "orders" })).toBe(expected);
});

it("applies each fact of a pattern where it fits, and a table's own entry last", () => {
  const result = configureTables(tables, {
    "shop.orders": {
      size: "large",
      notNull: ["ID"],
      requirePartition: ["site"],
      hotKeys: { user_id: [1n, null] },
      junkKeys: { note: [""] },
    },
    "shop.*": { size: "small", days: { dt: "yyyyMMdd" }, key: ["id", "dt"] },
  });
  const [orders, events, cities] = result.tables;
  expect(result.problems).toEqual([]);
  expect(orders).toMatchObject({
    size: "large",
    key: ["id"],
    columns: [{ nullable: false }, { nullable: true }, { nullable: true }],
    partitions: [{ type: { kind: "string", calendar: "yyyyMMdd" } }, {}],
    requirePartition: ["site"],
    hotKeys: { user_id: [1n, null] },
    junkKeys: { note: [""] },
  });
  expect(events).toEqual({ ...tables[1], size: "small", key: ["id"] });
  expect(cities).toEqual({ ...tables[2], size: "small" });
});

it.each([
  [{ "shop.*": { notNull: ["id", "nope"] } }, "shop.orders has no column nope, and it fits no other table"],
  [{ "shop.events": { days: { dt: "yyyyMMdd" } } }, "shop.events has dt as date"],
  [{ "shop.cities": { days: { code: "yyyy-MM-dd" } } }, "an int if it is all digits"],
  [{ orders: { requirePartition: ["id"] } }, "has no partition key id"],
  [{ orders: { hotKeys: { id: ["1"] } } }, "has id as bigint"],
  [{ "other.*": {} }, "matches no table"],
] as const)("refuses %j", (entries, problem) => {
  expect(configureTables(tables, entries).problems).toEqual([expect.stringContaining(problem)]);
});
