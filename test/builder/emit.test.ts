// The text and the refusals around it. The rows are checked in test/engine.

import { allColumns, compile, fn, from, job, lit, pick, rawExpression, t, table } from "typed-hql";
import { describe, expect, test } from "vitest";

const day = t.day("yyyy-MM-dd");
const orders = table("shop.orders", {
  columns: {
    order_id: t.bigint.notNull(),
    user_id: t.bigint,
    city_id: t.int,
    status: t.string,
    amount: t.decimal(12, 2),
  },
  partitionBy: { dt: day },
});
const cities = table("shop.cities", { columns: { id: t.int, name: t.string }, size: "small" });
const revenue = table("shop.city_revenue", {
  columns: { city: t.string, revenue: t.decimal(22, 2), buyers: t.bigint },
  partitionBy: { dt: day },
});
const ids = table("shop.ids", { columns: { id: t.bigint }, partitionBy: { part: t.string } });
const o = from(orders.partition({ dt: "2031-03-01" }).as("o"));
const orderIds = o.select(({ o }) => ({ id: o.order_id }));

const cityRevenue = job({ day }, ({ day }) => [
  from(orders.partition({ dt: { from: day.minusDays(6), to: day } }).as("o"))
    .mapJoin(cities.as("c"), ({ o, c }) => o.city_id.eq(c.id))
    .where(({ o }) => o.status.eq("paid"))
    .groupBy(({ c }) => ({ city: c.name }))
    .aggregate(({ o }) => ({ buyers: fn.count(o.user_id).distinct(), revenue: fn.sum(o.amount) }))
    .insertOverwrite(revenue, { dt: day }),
]);

describe("a job", () => {
  test("reads like hand-written HQL, with columns in the table's order", () => {
    const { statements, reads, writes, variables } = compile(cityRevenue, {
      params: { day: "2032-03-01" },
      optimize: false,
    });
    expect(statements.map(({ hql }) => hql)).toEqual([
      `INSERT OVERWRITE TABLE shop.city_revenue PARTITION (dt = '2032-03-01')
SELECT /*+ MAPJOIN(c) */
  c.name AS city,
  sum(o.amount) AS revenue,
  count(DISTINCT o.user_id) AS buyers
FROM (
  SELECT o.amount, o.user_id, o.status, o.city_id
  FROM shop.orders AS o
  WHERE o.dt BETWEEN '2032-02-24' AND '2032-03-01'
) AS o
JOIN shop.cities AS c ON o.city_id = c.id
WHERE o.status = 'paid'
GROUP BY c.name`,
    ]);
    expect({ reads, writes, variables }).toEqual({
      reads: ["shop.orders", "shop.cities"],
      writes: ["shop.city_revenue"],
      variables: [],
    });
  });

  test("unbound, has a variable for each derived value, and filling them in gives the bound script", () => {
    const values = cityRevenue.variables({ day: "2032-03-01" });
    expect(values).toEqual({ day: "2032-03-01", day_minus_6_days: "2032-02-24" });
    const filled = cityRevenue.toHql().replace(/\$\{hivevar:(\w+)\}/g, (_, name) => values[name]);
    expect(filled).toBe(cityRevenue.toHql({ params: { day: "2032-03-01" } }));
  });

  test("escapes its variables and keeps a derived name apart from a declared one", () => {
    const clash = job({ day, day_year: t.string }, ({ day, day_year }) => [
      o.select(() => ({ a: day.year, b: day_year })),
    ]);
    expect(clash.variables({ day: "2031-03-01", day_year: "it's; ${env:HOME}" })).toEqual({
      day_year: "2031",
      day_year_2: "it\\047s\\073 \\044{env:HOME}",
    });
  });

  test.each([
    [{ day: "2031-02-29" }, "is not a valid string (yyyy-MM-dd)"],
    [{ day: undefined }, "The parameter day is undefined"],
    [{ day: "2031-03-01", dya: 1 }, 'There is no parameter "dya"'],
    [{ day: "0001-01-02" }, "leaves the years 1 to 9999"],
  ])("refuses the parameters %j", (params, message) => {
    expect(() => cityRevenue.toHql({ params } as never)).toThrow(message);
  });

  test("renames databases, and takes one from a parameter", () => {
    expect(compile(cityRevenue, { databases: { SHOP: "shop_test" } }).writes).toEqual(["shop_test.city_revenue"]);
    const moved = job({ db: t.string }, ({ db }) => [
      from(cities.inDatabase(db)).select(({ cities }) => pick(cities, "id")),
    ]);
    expect(moved.toHql()).toContain("FROM `${hivevar:db}`.cities");
    expect(moved.toHql({ params: { db: "eu" } })).toContain("FROM eu.cities");
    expect(() => moved.variables({ db: "eu; DROP TABLE x" })).toThrow("which Hive cannot quote in a name");
  });

  test("resets each setting before a statement that does not ask for it", () => {
    const dynamic = o.select(({ o }) => ({ id: o.order_id, part: o.dt })).insertOverwrite(ids);
    const script = job({}, () => [dynamic, orderIds]).toHql();
    expect(script.match(/^(SET|RESET|INSERT|SELECT o)\b/gm)).toEqual(["SET", "INSERT", "RESET", "SELECT o"]);
    expect(() => dynamic.toHql()).toThrow("depends on SET hive.exec.dynamic.partition.mode=nonstrict");
  });
});

test("a query is immutable, and one used twice is emitted once", () => {
  const before = orderIds.toHql();
  const twice = from(orderIds.as("a"))
    .join(orderIds.as("b"), ({ a, b }) => a.id.eq(b.id))
    .select(({ a }) => a);
  for (const query of [twice, orderIds.unionAll(orderIds)])
    expect(query.toHql().match(/shop\.orders/g)).toHaveLength(1);
  orderIds.limit(1);
  o.where(({ o }) => o.city_id.eq(1));
  expect(orderIds.toHql()).toBe(before);
});

test("names that are reserved or odd get backticks, and rows hold columns of any name", () => {
  const odd = table("user.order", { columns: { length: t.int, as: t.int, _x: t.int, "a`b c": t.int } });
  expect(
    from(odd)
      .select(({ order }) => allColumns(order, "a test"))
      .toHql(),
  ).toBe(
    "SELECT\n  `order`.length AS length,\n  `order`.`as` AS `as`,\n  `order`.`_x` AS `_x`,\n  `order`.`a``b c` AS `a``b c`\nFROM `user`.`order` AS `order`",
  );
});

test("every waiver is listed with its reason", () => {
  const query = from(orders.allPartitions("a").as("o"))
    .mapJoin(orderIds.as("i").assumeSmall("b"), ({ o, i }) => o.order_id.eq(i.id))
    .select(({ o }) => ({ id: o.user_id.assumeNotNull("c"), n: rawExpression(t.int, "d")`f(${"it's"}, ${o.city_id})` }))
    .orderBy((r) => r.id)
    .unlimited("e");
  expect(compile(query).waivers.map(({ rule, reason }) => `${reason} ${rule}`)).toEqual([
    "a partition-required",
    "b mapjoin-small-only",
    "c not-null",
    "d raw",
    "e order-by-needs-limit",
  ]);
  expect(query.toHql()).toContain("f('it\\047s', o.city_id) AS n");
});

const random = o.select(() => ({ r: fn.rand() }));
let stolen: unknown;
from(cities).where(({ cities }) => {
  stolen = cities.id;
  return lit(true);
});

test.each<[string, () => unknown]>([
  ["Hive ignores case", () => o.select(({ o }) => ({ Total: o.amount, total: o.amount }))],
  ["Hive ignores case", () => o.groupBy(({ o }) => ({ n: o.status })).aggregate(() => ({ N: fn.count() }))],
  ["JavaScript moves the key 2020", () => table("t", { columns: { b: t.int, 2020: t.int } })],
  ['write it as ["__proto__"]', () => table("t", { columns: { a: t.int, __proto__: t.int } })],
  ['write it as ["__proto__"]', () => o.select(({ o }) => ({ __proto__: o.status }))],
  ["cannot quote in a name", () => o.select(({ o }) => ({ "a;b": o.status }))],
  ["cannot quote in a name", () => orders.as("${env:HOME}")],
  ["has lost digits", () => o.where(({ o }) => o.order_id.eq(2 ** 53 + 2))],
  ['keeps for "no value"', () => orderIds.insertOverwrite(ids, { part: "" }).toHql()],
  ["belongs to another query", () => o.select(() => ({ id: stolen as never })).toHql()],
  ["is used twice and holds rand()", () => random.unionAll(random).toHql()],
  [
    "is used twice and holds rand()",
    () =>
      from(random.as("a"))
        .join(random.as("b"), ({ a, b }) => a.r.eq(b.r))
        .select(({ a }) => a)
        .toHql(),
  ],
  [
    "matches no row at all",
    () => o.where(({ o: row }) => row.order_id.notIn(o.select(({ o }) => pick(o, "user_id")) as never)),
  ],
  ["interpolated values take no quotes", () => rawExpression(t.int, "a test")`f('${"x"}')`],
  [
    "can write the same partition",
    () =>
      o
        .multiInsert((q) => [
          q.select(({ o }) => ({ id: o.order_id, part: o.dt })).insertOverwrite(ids),
          q.select(({ o }) => ({ id: o.order_id })).insertOverwrite(ids, { part: "a" }),
        ])
        .toScript(),
  ],
])("refuses what would go wrong silently: %s", (message, build) => {
  expect(build).toThrow(message);
});
