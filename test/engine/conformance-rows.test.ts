// What does not fit one value for each row: table functions, grouping, users' functions and overflow.

import { fn, from, lit, t, table, udaf, udf, udtf } from "typed-hql";
import { describe, expect, test } from "vitest";
import { sources, TABLE_CASES } from "../functions/cases/tables.js";
import { show } from "../functions/observe.js";
import { dialect, testHive } from "./support/hive.js";

const hive = await testHive();
const sorted = (rows) => rows.map((row) => Object.values(row).map(show).join(" ")).sort();

await hive.load(sources, [
  {
    id: 1,
    list: [7n, null],
    pairs: new Map([["k", 1]]),
    points: [{ x: 1, label: "one" }],
    json: '{"a":1,"b":"x"}',
    url: "http://shop.example/?q=z",
  },
  { id: 2, list: [], json: "not json" },
]);

describe("table functions", () => {
  const lacking = dialect === "spark" ? ["parse_url_tuple"] : [];
  test.each(Object.entries(TABLE_CASES).filter(([name]) => !lacking.includes(name)))(
    "%s",
    async (_, { call, gives }) => {
      const query = from(sources.as("s"))
        .lateralView("f", ({ s }) => call(s))
        .select(({ s, f }) => ({ id: s.id, ...f }));
      expect(sorted(await hive.query(query))).toEqual(gives);
    },
  );
});

test("grouping tells a subtotal from a NULL key", async () => {
  const query = from(sources)
    .groupBy(({ sources: s }) => ({ url: s.url }))
    .rollup()
    .aggregate((_, keys) => ({ total: fn.grouping(keys.url), n: fn.count() }));
  expect(sorted(await hive.query(query))).toEqual(['"http://shop.example/?q=z" 0 1', "NULL 0 1", "NULL 1 2"]);
});

test("users' functions are registered and called", async () => {
  const generic = "org.apache.hadoop.hive.ql.udf.generic";
  const shout = udf("shout", { class: `${generic}.GenericUDFUpper`, args: [t.string], returns: t.string });
  const most = udaf("most", { class: `${generic}.GenericUDAFMax`, args: [t.bigint], returns: t.bigint });
  const items = udtf("items", {
    class: `${generic}.GenericUDTFExplode`,
    args: [t.array(t.bigint)],
    columns: { item: t.bigint },
  });
  const query = from(sources.as("s"))
    .lateralView("i", ({ s }) => items(s.list))
    .groupBy(({ s }) => ({ loud: shout(s.json) }))
    .aggregate(({ s, i }) => ({ item: most(i.item), id: most(s.id) }));
  expect(await hive.query(query)).toEqual([{ loud: '{"A":1,"B":"X"}', item: 7n, id: 1n }]);
});

describe("overflow", async () => {
  const extremes = table("cases.extremes", {
    columns: { y: t.tinyint, i: t.int, b: t.bigint },
    partitionBy: { side: t.string },
  });
  await hive.load(extremes, [
    { y: 127, i: 2 ** 31 - 1, b: 2n ** 63n - 1n, side: "top" },
    { y: 1, i: 1, b: 1n, side: "top" },
    { y: -128, i: -(2 ** 31), b: -(2n ** 63n), side: "bottom" },
    { side: "bottom" },
  ]);
  const side = (name) => from(extremes.partition({ side: name }).as("x"));
  const computing = (name, value) => side(name).select(({ x }) => ({ value: value(x) }));

  test.each([
    ["int + 1", "top", (x) => x.i.add(1)],
    ["tinyint * tinyint", "top", (x) => x.y.mul(x.y)],
    ["bigint cubed", "top", (x) => x.b.mul(x.b).mul(x.b)],
    ["bigint - 1", "bottom", (x) => x.b.sub(1)],
    ["-int", "bottom", (x) => x.i.neg()],
    ["abs", "bottom", (x) => fn.abs(x.b)],
    ["an int step inside a bigint sum", "top", (x) => x.i.mul(2).add(1n)],
    ["a step inside a function", "top", (x) => fn.coalesce(x.i.add(1), 0).sub(x.y)],
    ["a random step", "top", (x) => x.b.add(fn.floor(fn.rand().add(1)))],
  ])("fails the query: %s", async (_, name, value) => {
    await expect(hive.query(computing(name, value))).rejects.toThrow(/ASSERT_TRUE|OVERFLOW/);
  });

  test("fails a sum", async () => {
    const total = (value) => side("top").aggregate(({ x }) => ({ total: fn.sum(value(x)) }));
    expect(await hive.query(total((x) => x.b.sub(1)))).toEqual([{ total: 2n ** 63n - 2n }]);
    await expect(hive.query(total((x) => x.b))).rejects.toThrow(/ASSERT_TRUE|OVERFLOW|MapRedTask/);
  });

  test("fails inside a task, and lets NULL and the values that fit through there", async () => {
    const greatest = (name, value) => side(name).aggregate(({ x }) => ({ most: fn.max(value(x)) }));
    expect(await hive.query(greatest("bottom", (x) => x.b.add(x.i.add(1).neg())))).toEqual([
      { most: -(2n ** 63n) + 2n ** 31n - 1n },
    ]);
    for (const value of [(x) => x.i.add(1), (x) => x.b.mul(x.y), (x) => x.y.mul(x.y)])
      await expect(hive.run(greatest("top", value))).rejects.toThrow(/overflowed|OVERFLOW|MapRedTask/);
  });

  test("lets the extremes and NULL through, and reads only the named partition", async () => {
    const query = side("bottom")
      .where(({ x }) => fn.nvl(x.i.add(1), -1).lt(0))
      .select(({ x }) => ({
        i: x.i.add(1).sub(1),
        b: x.b.add(x.b.intDiv(-2)),
        wide: fn.if(x.y.lt(0), 2n, 3n).mul(x.i),
        written: lit(2n).mul(x.i),
      }));
    expect(sorted(await hive.query(query))).toEqual([
      "-2147483648 -4611686018427387904 -4294967296 -4294967296",
      "NULL NULL NULL NULL",
    ]);
  });

  test("is left to the engine on request", async () => {
    const result = hive
      .query(
        computing("top", (x) => x.i.add(1)),
        { overflow: "wrap" },
      )
      .then(sorted, () => "fails");
    expect(await result).toEqual(dialect === "spark" ? "fails" : ["-2147483648", "2"]);
  });
});
