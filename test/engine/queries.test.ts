// Every shape of query, with its rows worked out by hand. One query must give the same rows on every engine.

import { exists, fn, from, job, lit, pick, t, table, when } from "typed-hql";
import { beforeAll, describe, expect, test } from "vitest";
import { dialect, testHive } from "./support/hive.js";
import { sorted } from "./support/rows.js";

const hive = await testHive();

const orders = table("shop.orders", {
  columns: { id: t.int.notNull(), city: t.int, amount: t.int, tags: t.array(t.string) },
  partitionBy: { dt: t.day("yyyy-MM-dd") },
});
const cities = table("shop.cities", { columns: { id: t.int, name: t.string }, size: "small" });
const hours = table("shop.hours", {
  columns: { n: t.int },
  partitionBy: { year: t.int, month: t.string, day: t.int, hour: t.int },
});
const bare = table("totals", { columns: { id: t.int } });

const DAY = "2032-02-29";
const today = orders.partition({ dt: DAY }).as("o");
const o = from(today);
const c = cities.as("c");
const ids = (...list: (number | null)[]) => list.map((id) => [id]);
const cityIds = o.select(({ o }) => ({ id: o.city }));
const knownIds = from(c).select(({ c }) => ({ id: c.id }));

beforeAll(async () => {
  await hive.load(orders, [
    { id: 1, city: 1, amount: 10, tags: ["a", "b"], dt: DAY },
    { id: 2, city: 1, amount: 20, tags: [], dt: DAY },
    { id: 3, city: 2, amount: null, tags: null, dt: DAY },
    { id: 4, city: null, amount: 40, tags: ["b"], dt: DAY },
    { id: 5, city: 9, amount: 50, tags: null, dt: DAY },
    { id: 6, city: 3, amount: 60, tags: null, dt: "2032-03-01" },
  ]);
  await hive.load(cities, [
    { id: 1, name: "a" },
    { id: 2, name: "b" },
    { id: 3, name: "c" },
    { id: null, name: "nowhere" },
  ]);
  const times = [
    [2031, "12", 31, 22],
    [2031, "12", 31, 23],
    [2032, "01", 1, 0],
    [2032, "2", 29, 23],
    [2032, "03", 1, 1],
    [2032, "03", 1, 2],
  ] as const;
  await hive.load(
    hours,
    times.map(([year, month, day, hour], n) => ({ n, year, month, day, hour })),
  );
  await hive.load(bare, [{ id: 7 }]);
  if (dialect !== "spark") await hive.execute("SET hive.mapred.mode=strict");
});

function gives(title: string, query, expected: unknown[][], ordered = false) {
  test(title, async () => {
    const rows = (await hive.query(query)).map(Object.values);
    expect(ordered ? rows : sorted(rows)).toEqual(ordered ? expected : sorted(expected));
  });
}

describe("joins", () => {
  const on = ({ o, c }) => o.city.eq(c.id);
  const pair = ({ o, c }) => ({ id: o.id, name: c.name });
  gives("a left join stays outer, and its optional side is pruned", from(c).leftJoin(today, on).select(pair), [
    [1, "a"],
    [2, "a"],
    [3, "b"],
    [null, "c"],
    [null, "nowhere"],
  ]);
  gives(
    "a filter before a full join applies before it",
    o
      .where(({ o }) => o.id.gt(2))
      .fullJoin(c, on)
      .select(pair),
    [
      [3, "b"],
      [4, null],
      [5, null],
      [null, "a"],
      [null, "c"],
      [null, "nowhere"],
    ],
  );
  gives(
    "a filter on two sources applies before a later right join",
    from(c)
      .join(today, on)
      .where(({ o, c }) => o.id.eq(c.id))
      .rightJoin(cities.as("r"), ({ c, r }) => c.id.eq(r.id))
      .select(({ o, r }) => ({ id: o.id, name: r.name })),
    [
      [1, "a"],
      [null, "b"],
      [null, "c"],
      [null, "nowhere"],
    ],
  );
  gives(
    "a semi join keeps each row once",
    from(c)
      .semiJoin(today, on)
      .select(({ c }) => pick(c, "id")),
    ids(1, 2),
  );
  test("a semi join takes more than equalities, or says that it cannot", async () => {
    const rows = hive.query(
      from(c)
        .semiJoin(today, ({ o, c }) => o.city.eq(c.id).and(o.amount.gt(c.id)))
        .select(({ c }) => pick(c, "id")),
    );
    if (dialect === "hive2")
      await expect(rows).rejects.toThrow("A semi join on more than equalities is not available on hive2");
    else expect(await rows).toEqual([{ id: 1 }]);
  });
  gives(
    "an anti join keeps a NULL key",
    o.antiJoin(c, on).select(({ o }) => pick(o, "id")),
    ids(4, 5),
  );
  gives(
    "an anti join on a null-safe key does not",
    o.antiJoin(c, ({ o, c }) => o.city.eqNullSafe(c.id)).select(({ o }) => pick(o, "id")),
    ids(5),
  );
  gives(
    "a cross join with one row runs in strict mode",
    o
      .crossJoin(o.aggregate(({ o }) => ({ top: fn.max(o.amount) })).as("m"))
      .where(({ o, m }) => o.amount.eq(m.top))
      .select(({ o }) => pick(o, "id")),
    ids(5),
  );
  gives(
    "a count from a left-joined subquery can be NULL, and every column is qualified",
    from(c)
      .leftJoin(
        o
          .groupBy(({ o }) => ({ id: o.city }))
          .aggregate(() => ({ n: fn.count() }))
          .as("counts"),
        ({ c, counts }) => c.id.eq(counts.id),
      )
      .select(({ c, counts }) => ({ id: c.id, n: counts.n })),
    [
      [1, 2n],
      [2, 1n],
      [3, null],
      [null, null],
    ],
  );
  gives(
    "a lateral view stands before and after a join",
    o
      .lateralView("x", ({ o }) => fn.explode(o.tags))
      .mapJoin(c, ({ x, c }) => x.col.eq(c.name))
      .lateralViewOuter("y", ({ o }) => fn.posexplode(o.tags))
      .select(({ o, c, y }) => ({ id: o.id, city: c.id, pos: y.pos })),
    [
      [1, 1, 0],
      [1, 1, 1],
      [1, 2, 0],
      [1, 2, 1],
      [4, 2, 0],
    ],
  );
  gives(
    "a map join may open a union",
    o
      .mapJoin(c, on)
      .select(({ o }) => pick(o, "id"))
      .unionAll(knownIds),
    ids(1, 2, 3, 1, 2, 3, null),
  );
});

test("a null-safe join matches NULL when a plain join on the same key follows", async () => {
  const query = o
    .mapJoin(c, ({ o, c }) => o.city.eqNullSafe(c.id))
    .leftJoin(bare.as("b"), ({ o, b }) => o.city.eq(b.id))
    .select(({ o }) => ({ id: o.id }));
  expect(sorted((await hive.query(query)).map(Object.values))).toEqual(ids(1, 2, 3, 4));
});

test("two anti joins on one key keep their rows when Hive's cost-based optimizer is off", async () => {
  const query = o
    .antiJoin(c, ({ o, c }) => o.city.eq(c.id), { mapJoin: false })
    .antiJoin(bare.as("b"), ({ o, b }) => o.city.eq(b.id))
    .select(({ o }) => ({ id: o.id }));
  const rows = await hive.query(query, { settings: dialect === "spark" ? {} : { "hive.cbo.enable": false } });
  expect(sorted(rows.map(Object.values))).toEqual(ids(4, 5));
});

describe("partitions", () => {
  const of = (source) => from(source.as("s")).select(({ s }) => ({ value: s.id ?? s.n }));
  gives("an empty list selects nothing", of(orders.partition({ dt: [] })), []);
  gives(
    "a list of objects means OR",
    of(
      hours.partition([
        { year: 2031, month: "12", day: 31, hour: 22 },
        { year: 2032, month: "03", day: 1 },
      ]),
    ),
    ids(0, 4, 5),
  );
  gives(
    "a range crosses a year and a leap day",
    of(hours.partitionRange("2031-12-31 23", "2032-03-01 01")),
    ids(1, 2, 3, 4),
  );
  gives("a range of days takes whole days", of(hours.partitionRange("2032-01-01", "2032-02-29")), ids(2, 3));
  gives("the newest partition is looked up", of(orders.latestPartition({ dt: "latest" })), ids(6));
  test("a sample on several columns hashes their texts, parted by commas", async () => {
    const half = from(today.sample({ bucket: 1, of: 2, on: ["id", "id"] })).select(({ o }) => ({ id: o.id }));
    // Of "1,1" to "5,5", these have an even CRC-32.
    expect(sorted((await hive.query(half)).map(({ id }) => [id]))).toEqual(ids(2, 5));
  });
  test("samples split a table without overlap", async () => {
    const bucket = (bucket: number) =>
      from(today.sample({ bucket, of: 2, on: "id" })).select(({ o }) => ({ id: o.id, bucket }));
    const rows = await hive.query(bucket(1).unionAll(bucket(2)));
    // CRC-32 of "1", "2" and "3" is odd, and of "4" and "5" even.
    expect(sorted(rows.map(({ id, bucket }) => [id, bucket]))).toEqual([
      [1, 2],
      [2, 2],
      [3, 2],
      [4, 1],
      [5, 1],
    ]);
  });
});

describe("groups", () => {
  gives(
    "a computed key is repeated, and a constant key is no ordinal",
    o.groupBy(({ o }) => ({ odd: o.id.mod(2), two: lit(2) })).aggregate(({ o }) => ({ mean: fn.avg(o.amount) })),
    [
      [1, 2, 30],
      [0, 2, 30],
    ],
  );
  gives(
    "having sees the output, not the column of the same name",
    o
      .groupBy(({ o }) => pick(o, "city"))
      .aggregate(({ o }) => ({ amount: fn.sum(o.amount) }))
      .having((r) => r.amount.eq(30)),
    [[1, 30n]],
  );
  gives(
    "one row can be filtered",
    o.aggregate(() => ({ n: fn.count() })).having((r) => r.n.gt(9)),
    [],
  );
  gives(
    "no rows give one row",
    o.where(({ o }) => o.id.lt(0)).aggregate(({ o }) => ({ n: fn.count(), top: fn.max(o.id), one: 1 })),
    [[0n, null, 1]],
  );
  gives(
    "a window can sum the groups",
    o
      .groupBy(({ o }) => ({ odd: o.id.mod(2) }))
      .aggregate(() => ({ n: fn.count(), all: fn.sum(fn.count()).over({}) }))
      .distributeBy((r) => r.odd),
    [
      [1, 3n, 5n],
      [0, 2n, 5n],
    ],
  );
  gives(
    "a rollup can aggregate its own key and a computed one",
    o
      .where(({ o }) => o.id.lt(5))
      .groupBy(({ o }) => ({ city: o.city, big: o.id.gt(1) }))
      .rollup()
      .aggregate(({ o }, keys) => ({ level: fn.grouping(keys.city), total: fn.sum(o.city) })),
    [
      [1, false, 0, 1n],
      [1, true, 0, 1n],
      [2, true, 0, 2n],
      [null, true, 0, null],
      [1, null, 0, 2n],
      [2, null, 0, 2n],
      [null, null, 0, null],
      [null, null, 1, 4n],
    ],
  );
  gives(
    "a cube of no rows has no rows",
    o
      .where(({ o }) => o.id.lt(0))
      .groupBy(({ o }) => pick(o, "city"))
      .cube()
      .aggregate(() => ({ n: fn.count() })),
    [],
  );
  gives("distinct keeps one NULL", cityIds.distinct(), ids(1, 2, null, 9));
});

describe("order and windows", () => {
  const amounts = o.where(({ o }) => o.id.lt(4)).select(({ o }) => ({ id: o.amount }));
  gives("NULL sorts first, by the output's name", amounts.orderBy((r) => r.id).limit(9), ids(null, 10, 20), true);
  gives(
    "NULL sorts last when descending",
    amounts.orderBy((r) => r.id.desc()).unlimited("three rows"),
    ids(20, 10, null),
    true,
  );
  gives(
    "a sorted limit holds inside a subquery",
    from(
      amounts
        .orderBy((r) => r.id.asc().nullsLast())
        .limit(1)
        .as("s"),
    ).select(({ s }) => s),
    ids(10),
  );
  gives(
    "a sort key can be computed from outputs",
    o
      .select(({ o }) => ({ amount: o.id }))
      .orderBy((r) => r.amount.neg())
      .limit(2),
    ids(5, 4),
    true,
  );
  gives(
    "frames count rows or values",
    o.select(({ o }) => ({
      id: o.id,
      rows: fn.sum(o.id).over({ orderBy: [o.id], rows: [-1, 0] }),
      range: fn.count().over({ orderBy: [o.id], range: [0, 2] }),
      place: fn.rank().over({ orderBy: [o.amount] }),
    })),
    [
      [1, 1n, 3n, 2],
      [2, 3n, 3n, 3],
      [3, 5n, 3n, 1],
      [4, 7n, 2n, 4],
      [5, 9n, 1n, 5],
    ],
  );
  gives(
    "a filter after topPerGroup sees only the top rows",
    o
      .topPerGroup(1, ({ o }) => ({ partitionBy: [o.city], orderBy: [o.id.desc()] }))
      .where(({ o }) => o.id.lt(4))
      .select(({ o }) => pick(o, "id")),
    ids(2, 3),
  );
});

describe("set operations", () => {
  gives(
    "columns match by name and widen",
    o
      .where(({ o }) => o.id.eq(1))
      .select(({ o }) => ({ n: lit("1.5", t.decimal(2, 1)), id: o.id }))
      .unionAll(from(bare).select(({ totals }) => ({ id: totals.id, n: lit(2n ** 62n) }))),
    [
      ["1.5", 1],
      ["4611686018427387904.0", 7],
    ],
  );
  gives("they apply from left to right", cityIds.union(knownIds).intersect(knownIds).except(cityIds), ids(3));
  gives(
    "ALL counts repeats",
    cityIds.exceptAll(knownIds).unionAll(cityIds.intersectAll(cityIds.unionAll(knownIds))),
    ids(1, 9, 1, 1, 2, null, 9),
  );
  gives(
    "they work where the cost-based optimizer is off",
    cityIds
      .intersect(knownIds)
      .unionAll(cityIds.exceptAll(knownIds))
      .distributeBy((r) => r.id),
    ids(1, 2, null, 1, 9),
  );
  gives(
    "a CTE does not hide a table of its name",
    from(knownIds.as("totals"))
      .join(bare.as("b"), ({ totals, b }) => totals.id.add(6).eq(b.id))
      .select(({ b }) => pick(b, "id")),
    ids(7),
  );
});

describe("subqueries", () => {
  gives(
    "a subquery's alias does not hide the outer one",
    o
      .where(({ o: outer }) => exists(o.where(({ o }) => o.city.eq(outer.city).and(o.id.gt(outer.id)))))
      .select(({ o }) => pick(o, "id")),
    ids(1),
  );
  gives(
    "notIn drops an outer NULL",
    o
      .where(({ o }) =>
        o.city.notIn(
          from(c)
            .whereNotNull(({ c }) => c.id)
            .select(({ c }) => pick(c, "id")),
        ),
      )
      .select(({ o }) => pick(o, "id")),
    ids(5),
  );
  gives(
    "a scalar subquery is a value",
    o
      .where(({ o: row }) => row.amount.gt(o.aggregate(({ o }) => ({ mean: fn.avg(o.amount) })).scalar()))
      .select(({ o }) => pick(o, "id")),
    ids(4, 5),
  );
  gives(
    "a chain too long for the parser runs as a tree",
    o
      .where(({ o }) => Array.from({ length: 600 }, (_, i) => o.id.eq(i + 5)).reduce((a, b) => a.or(b)))
      .select(({ o }) => pick(o, "id")),
    ids(5),
  );
});

describe("inserts", () => {
  const odd = table("shop.odd", {
    columns: { b: t.int, 2020: t.int, ["__proto__"]: t.int, constructor: t.int, select: t.bigint },
    partitionBy: { p: t.string, q: t.int },
    order: ["b", "2020", "__proto__", "constructor", "select", "p", "q"],
  });
  const plain = table("shop.plain", { columns: { id: t.int }, partitionBy: { part: t.string } });
  const other = table("shop.other", { columns: { id: t.int } });
  const read = async (source, ...names: string[]) =>
    sorted(
      (await hive.query(from(source.as("s")).select(({ s }) => pick(s, ...names)))).map((row) =>
        names.map((name) => row[name]),
      ),
    );

  test("columns bind by name, whatever they are called, and keys in the table's order", async () => {
    await hive.load(odd, []);
    const row = o
      .where(({ o }) => o.id.eq(1))
      .select(({ o }) => ({
        p: lit("a/b=c%d"),
        select: o.id.add(4),
        constructor: lit(4),
        ["__proto__"]: lit(3),
        2020: lit(2),
        b: o.id,
      }));
    await hive.run(row.insertOverwrite(odd, { q: -1 }));
    expect(
      await read(odd.partition({ p: "a/b=c%d", q: -1 }), "b", "2020", "__proto__", "constructor", "select"),
    ).toEqual([[1, 2, 3, 4, 5n]]);
  });

  test("an overwrite replaces only the partitions it names or fills", async () => {
    await hive.load(
      plain,
      ["kept", "emptied", "one"].map((part) => ({ id: 0, part })),
    );
    const none = o.where(({ o }) => o.id.lt(0)).select(({ o }) => pick(o, "id"));
    const some = o
      .where(({ o }) => o.id.lt(3))
      .select(({ o }) => ({ id: o.id, part: when(o.id.eq(1), "one").otherwise("two") }));
    await hive.run(
      job({}, () => [
        none.insertOverwrite(plain, { part: "emptied" }),
        some.insertOverwrite(plain).separateScan("a test"),
      ]),
      {},
    );
    expect(await read(plain.allPartitions("a test"), "id", "part")).toEqual([
      [0, "kept"],
      [1, "one"],
      [2, "two"],
    ]);
  });

  test("one branch's partition filter hides no row from another", async () => {
    await hive.load(plain, []);
    await hive.load(other, []);
    await hive.run(
      from(orders.partition({ dt: { from: DAY } }).as("o")).multiInsert((q) => [
        q
          .where(({ o }) => o.dt.eq("2032-03-01").and(o.amount.gt(0)))
          .select(({ o }) => pick(o, "id"))
          .insertOverwrite(plain, { part: "2024-03-01" }),
        q.select(({ o }) => pick(o, "id")).insertInto(other),
      ]),
    );
    expect(await read(plain.partition({ part: "2024-03-01" }), "id")).toEqual(ids(6));
    expect(await read(other, "id")).toEqual(ids(1, 2, 3, 4, 5, 6));
  });
});
