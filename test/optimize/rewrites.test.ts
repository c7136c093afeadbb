// For each rewrite: a fixture with the HQL before and after it alone, and the shapes that it must leave as they are.

import { compile, exists, fn, from, job, lit, pick, t, table } from "typed-hql";
import { describe, expect, test } from "vitest";
import { REWRITE_NAMES } from "../../src/optimize/index.js";
import { randomCase } from "./random/differential.js";
import { other, plain, skewed, targets, tiny } from "./random/warehouse.js";

const [first, second] = targets;
const columns = { k: t.int, j: t.int, v: t.bigint, s: t.string };
const hourly = table("hourly", { columns, partitionBy: { year: t.int, month: t.int, day: t.int, hour: t.int } });
const textual = table("textual", { columns, partitionBy: { year: t.string, month: t.string, day: t.string } });
const daily = table("daily", { columns, partitionBy: { dt: t.day("yyyy-MM-dd") } });
const bucketed = (name, count, by = "k") => table(name, { columns, buckets: { by: [by], count } });
const hour = (text) => lit(text, t.hour("yyyyMMddHH"));
const day = (text) => lit(text, t.day("yyyy-MM-dd"));

const p = from(plain.as("p"));
const onK = ({ p, o }) => p.k.eq(o.k);
const both = ({ p, o }) => ({ k: p.k, j: o.j });
const row = ({ p }) => pick(p, "k", "j", "v", "s");
const keys = ({ p }) => pick(p, "k");
const perKey = p.groupBy(keys).aggregate(({ p }) => ({ j: fn.max(p.j), v: fn.count(), s: fn.min(p.s) }));
const where = (k) => p.where(({ p }) => p.k.eq(k));
const copy = (source, target) => from(source.as("p")).select(row).insertOverwrite(target);
const over = (query) => from(query.as("p"));
const positive = (query) =>
  over(query)
    .where(({ p }) => p.k.gt(0))
    .select(row);
const twice = (query, filter) =>
  over(query).where(filter).select(row).unionAll(over(query).select(row)).insertOverwrite(first);
const measured = (query, measure = fn.sum) => query.aggregate(({ p }) => ({ v: measure(p.j) }));
const joined = (source, kind, options) => from(source.as("p"))[kind](other.as("o"), onK, options).select(both);
const everyDay = from(daily.allPartitions("a test").as("p"));

const CASES = {
  "merge-inserts": {
    changes: [where(1).select(row).insertOverwrite(first), where(2).select(row).insertInto(second)],
    leaves: {
      "two inserts into one table": [copy(plain, first), copy(plain, first)],
      "an insert past a write of its source": [copy(plain, first), copy(tiny, plain), copy(plain, second)],
      "an insert past a reader of its target": [copy(plain, first), copy(second, skewed), copy(plain, second)],
      "targets whose databases may be one": [copy(plain, first.inDatabase("a")), copy(plain, first.inDatabase("b"))],
      "a view, which may read a target": [first, second].map((each) =>
        copy(table("seen", { columns, view: true }), each),
      ),
      "other settings": [copy(plain, first), copy(plain, second).withSettings({ "hive.exec.parallel": true })],
      "a separate scan": [copy(plain, first), copy(plain, second).separateScan("a test")],
      "other partitions": [first, second].map((each, i) => copy(daily.partition({ dt: `2031-03-0${i + 1}` }), each)),
    },
  },
  "subquery-to-join": {
    dialect: "spark",
    changes: p
      .where(({ p }) => p.k.in(from(tiny).select(({ tiny }) => pick(tiny, "k"))))
      .where(({ p }) => exists(from(other.as("o")).where(({ o }) => o.j.eq(p.j))).not())
      .select(keys),
    leaves: {
      "a scalar that Spark runs itself": p
        .where(({ p }) => p.j.lt(measured(from(other.as("p"))).scalar()))
        .select(keys),
    },
  },
  "fold-union": {
    changes: measured(where(1)).unionAll(measured(where(2), fn.count)),
    leaves: {
      "two tables": measured(p).unionAll(measured(from(other.as("p")))),
      "a distinct count": measured(where(1)).unionAll(measured(where(2), (j) => fn.count(j).distinct())),
      "a union that drops repeats": measured(where(1)).union(measured(where(2))),
    },
  },
  "fold-partitions": {
    changes: from(hourly.partitionRange(hour("2031123122"), hour("2032010101")).as("p")).select(keys),
    leaves: {
      "months held as text": from(textual.partitionRange(day("2031-01-30"), day("2031-02-02")).as("p")).select(keys),
    },
  },
  "push-filters": {
    changes: over(perKey)
      .leftJoin(other.as("o"), ({ p, o }) => p.k.eq(o.k).and(o.s.eq("a")).and(p.j.gt(1)))
      .where(({ p, o }) => p.k.gt(0).and(o.j.isNull()))
      .select(both),
    leaves: {
      "the optional side": p
        .leftJoin(other.as("o"), onK)
        .where(({ o }) => o.j.isNull())
        .select(both),
      "a side that a later join pads": p
        .rightJoin(other.as("o"), onK)
        .where(({ p }) => p.j.isNull())
        .select(both),
      "the kept side in ON": p.rightJoin(other.as("o"), (s) => onK(s).and(s.o.j.gt(1))).select(both),
      "a limit": positive(p.select(row).limit(3)),
      "a window": positive(p.select(({ p }) => ({ ...pick(p, "k", "j", "s"), v: fn.count().over({}) }))),
      "rand()": positive(p.where(() => fn.rand().lt(0.5)).select(row)),
      "a rollup": positive(
        p
          .groupBy(({ p }) => pick(p, "k", "j", "s"))
          .rollup()
          .aggregate(() => ({ v: fn.count() })),
      ),
      "a query with another reader": positive(perKey).unionAll(perKey),
    },
  },
  "partition-ranges": {
    changes: everyDay.where(({ p }) => p.dt.format("yyyy-MM").eq("2031-09").or(p.dt.year.eq(2029))).select(keys),
    leaves: {
      "a month of any year": everyDay.where(({ p }) => p.dt.month.eq(3)).select(keys),
      "a data column": everyDay.where(({ p }) => p.s.startsWith("a")).select(keys),
    },
  },
  "distinct-to-group-by": {
    changes: p.select(({ p }) => ({ k: p.k, again: p.k, one: 1 })).distinct(),
    leaves: { "constants alone, which give no row for no input": p.select(() => ({ one: 1 })).distinct() },
  },
  "two-stage-group-by": {
    changes: from(skewed.as("p"))
      .groupBy(keys)
      .aggregate(({ p }) => ({ kinds: fn.count(p.s).distinct(), n: fn.count() })),
    leaves: {
      "an average": from(skewed.as("p"))
        .groupBy(keys)
        .aggregate(({ p }) => ({ v: fn.avg(p.v) })),
    },
  },
  "two-stage-distinct": {
    changes: p.aggregate(({ p }) => ({ kinds: fn.count(p.s).distinct(), n: fn.count(), most: fn.max(p.v) })),
    leaves: { "two operands": p.aggregate(({ p }) => ({ a: fn.count(p.s).distinct(), b: fn.count(p.k).distinct() })) },
  },
  "order-joins": {
    changes: p
      .join(other.as("o"), onK)
      .join(skewed.as("s"), ({ p, s }) => p.v.eq(s.v))
      .join(other.as("o2"), ({ p, o2 }) => p.k.eq(o2.k))
      .mapJoin(tiny, ({ p, tiny }) => p.j.eq(tiny.j))
      .select(both),
    leaves: {
      "an outer join": p
        .fullJoin(other.as("o"), onK)
        .mapJoin(tiny, ({ p, tiny }) => p.j.eq(tiny.j))
        .select(both),
      "a join that reads the one before": p
        .join(other.as("o"), onK)
        .mapJoin(tiny, ({ o, tiny }) => o.j.eq(tiny.j))
        .select(both),
    },
  },
  "reduce-dimension": { changes: joined(plain, "leftJoin", { reduceByKeys: true }) },
  "parallel-cross-join": { changes: p.crossJoin(other.as("o"), "a test", { reducers: 4 }).select(both) },
  "slice-join": { changes: joined(plain, "leftJoin", { slices: 2 }) },
  "split-null-keys": {
    changes: joined(plain, "leftJoin", { hotKeys: [null] }),
    leaves: {
      "a key on which NULLs match": p
        .leftJoin(other.as("o"), ({ p, o }) => p.j.eqNullSafe(o.j), { hotKeys: [null] })
        .select(both),
    },
  },
  "salt-join": {
    changes: joined(skewed, "leftJoin"),
    leaves: {
      "a full join, which would keep the copies": joined(skewed, "fullJoin"),
      "a map join": from(skewed.as("p")).leftJoin(tiny.as("o"), onK).select(both),
    },
  },
  "map-join": {
    changes: from(tiny.as("p"))
      .join(other.as("o"), onK)
      .leftJoin(tiny, ({ o, tiny }) => o.j.eq(tiny.j))
      .select(both),
    leaves: {
      "a small side whose rows are kept": p.rightJoin(tiny.as("o"), onK).select(both),
      "a join that opted out": p.leftJoin(tiny.as("o"), onK, { mapJoin: false }).select(both),
    },
  },
  "bucket-map-join": {
    changes: from(bucketed("a", 8).as("p")).join(bucketed("b", 4).as("o"), onK).select(both),
    leaves: {
      "counts that do not divide": from(bucketed("a", 8).as("p")).join(bucketed("b", 3).as("o"), onK).select(both),
      "buckets on another column": from(bucketed("a", 8).as("p"))
        .join(bucketed("b", 4, "j").as("o"), onK)
        .select(both),
    },
  },
  "skip-null-keys": {
    changes: p.join(skewed.as("o"), onK).select(both),
    leaves: {
      "rows that an outer join keeps": joined(plain, "leftJoin"),
      "rows that an anti join keeps": p.antiJoin(other.as("o"), onK).select(keys),
      "a key on which NULLs match": p.join(other.as("o"), ({ p, o }) => p.j.eqNullSafe(o.j)).select(both),
    },
  },
  "prune-columns": {
    changes: over(perKey.unionAll(p.select(row))).select(({ p }) => pick(p, "v")),
    leaves: {
      DISTINCT: over(p.select(row).distinct()).select(keys),
      UNION: over(p.select(row).union(perKey)).select(keys),
      "the aggregate that makes one row": over(p.aggregate(() => ({ k: 1, n: fn.count() }))).select(keys),
    },
  },
  "share-cte": {
    changes: twice(perKey, ({ p }) => p.v.gt(1)),
    leaves: {
      "a grouping that a reader filters by key": twice(perKey, ({ p }) => p.k.eq(1)),
      "a plain scan": twice(p.select(row), ({ p }) => p.v.gt(1)),
    },
  },
};

const only = (name, on) => Object.fromEntries(REWRITE_NAMES.map((each) => [each, on && each === name]));
const asJob = (subject) => job({}, () => [subject].flat());

describe.each(REWRITE_NAMES)("%s", (name) => {
  const { changes, leaves = {}, dialect = "hive3" } = CASES[name];
  const options = (on) => ({ dialect, overflow: "wrap", optimize: only(name, on) });

  test("writes its fixture, and is named only when switched on", async () => {
    const subject = asJob(changes);
    expect([true, false].map((on) => compile(subject, options(on)).rewrites)).toEqual([[name], []]);
    const text = `-- Before\n${subject.toHql(options(false))}\n-- After\n${subject.toHql(options(true))}`;
    await expect(text).toMatchFileSnapshot(`fixtures/${name}.hql`);
  });

  for (const [shape, subject] of Object.entries(leaves)) {
    test(`leaves ${shape}`, () => {
      // Spark lowers every subquery on request, so that case takes the default.
      const optimize = dialect === "spark" ? true : only(name, true);
      expect(compile(asJob(subject), { dialect, optimize }).rewrites).not.toContain(name);
    });
  }
});

test("a switch must name a rewrite and be boolean", () => {
  const query = p.select(keys);
  expect(() => query.toHql({ optimize: { mapjoin: false } })).toThrow(/no rewrite "mapjoin".*map-join/);
  expect(() => query.toHql({ optimize: { "map-join": "off" } })).toThrow(/must be true or false/);
});

test("toHql stays one statement where a script would store a shared query", () => {
  const insert = CASES["share-cte"].changes;
  expect(insert.toScript()).toContain("CREATE TEMPORARY TABLE");
  expect(insert.toHql()).toMatch(/^WITH /);
});

test("a folded span covers exactly its hours", () => {
  const start = Date.UTC(2031, 10, 29);
  const parts = (n) => {
    const at = new Date(start + n * 3_600_000);
    return { year: at.getUTCFullYear(), month: at.getUTCMonth() + 1, day: at.getUTCDate(), hour: at.getUTCHours() };
  };
  const end = (n) => hour(new Date(start + n * 3_600_000).toISOString().replace(/\D/g, "").slice(0, 10));
  const all = Array.from({ length: 11_000 }, (_, n) => parts(n));
  for (const [a, b] of [
    [5, 5],
    [3, 20],
    [20, 30],
    [1, 100],
    [47, 48],
    [30, 900],
    [700, 10_500],
    [50, 10],
  ]) {
    const hql = from(hourly.partitionRange(end(a), end(b)).as("p"))
      .select(keys)
      .toHql();
    const condition = hql
      .split("WHERE")[1]
      .replace(/(p\.\S+) BETWEEN (\d+) AND (\d+)/g, "$1 >= $2 AND $1 <= $3")
      .replaceAll("AND", "&&")
      .replaceAll("OR", "||")
      .replaceAll(" = ", " === ")
      .replaceAll("`", "");
    const matches = new Function("p", `return (${condition})`);
    expect(all.flatMap((each, n) => (matches(each) ? n : []))).toEqual(
      Array.from({ length: Math.max(b - a + 1, 0) }, (_, i) => a + i),
    );
  }
});

test("random queries compile on every dialect, with the same columns", () => {
  for (const dialect of ["hive2", "hive3", "hive4", "spark"]) {
    for (let seed = 0; seed < 250; seed++) {
      const { naive, optimized } = randomCase(seed, dialect);
      const shape = ({ statements }) => statements.at(-1).columns?.map(({ name, type }) => [name, type]);
      expect(shape(optimized), `seed ${seed}`).toEqual(shape(naive));
    }
  }
});
