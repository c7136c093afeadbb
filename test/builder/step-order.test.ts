// Each step sees the rows of the steps before it, whatever clause HQL has for it.

import { compile, exists, fn, from, pick, t, table } from "typed-hql";
import { describe, expect, test } from "vitest";
import { hqlOf } from "./hql.js";

const orders = table("shop.orders", { columns: { id: t.bigint, amount: t.double, tags: t.array(t.string) } });
const lines = table("shop.lines", { columns: { id: t.bigint, n: t.bigint } });
const ids = table("shop.ids", { columns: { id: t.bigint } });
const o = from(orders.as("o"));
const l = from(lines.as("l"));
const amounts = o.select(({ o }) => pick(o, "id", "amount"));

describe("a sort with no limit, which Hive drops from a subquery", () => {
  const sorted = amounts.orderBy((r) => r.amount.desc()).unlimited("few");

  test("stays outermost through having, distinct and select", () => {
    expect(hqlOf(sorted.having((r) => r.id.gt(1)).limit(3))).toMatch(
      /^SELECT .* WHERE o.id > 1 ORDER BY amount DESC NULLS LAST LIMIT 3$/,
    );
    expect(hqlOf(sorted.distinct(), { optimize: false })).toMatch(
      /^SELECT DISTINCT .* ORDER BY amount DESC NULLS LAST$/,
    );
    expect(hqlOf(sorted.select((r) => ({ id: r.amount, next: r.id.gt(1) })))).toMatch(
      /FROM q ORDER BY id DESC NULLS LAST$/,
    );
    const spread = amounts.distributeBy((r) => r.id).sortBy((r) => r.amount);
    expect(hqlOf(spread.select((r) => ({ a: r.amount, b: r.id })))).toMatch(
      /AS o DISTRIBUTE BY b SORT BY a ASC NULLS FIRST$/,
    );
  });

  test("moves outside a window that having filters", () => {
    const numbered = o.select(({ o }) => ({ n: fn.row_number().over({ orderBy: [o.id] }) }));
    const query = numbered
      .orderBy((r) => r.n)
      .unlimited("few")
      .having((r) => r.n.gt(1));
    expect(hqlOf(query)).toMatch(/FROM q WHERE q.n > 1 ORDER BY n ASC NULLS FIRST$/);
  });

  test("is kept by a setting where it has to stay inside", () => {
    const required = (query, dialect) =>
      compile(query, { dialect })
        .statements[0]?.settings.filter((each) => each.required)
        .map((each) => each.key);
    const keyless = sorted.select((r) => pick(r, "id"));
    const firstThree = from(keyless.limit(3).as("f")).aggregate(() => ({ n: fn.count() }));
    for (const query of [keyless, firstThree]) {
      expect(required(query, "hive3")).toEqual(["hive.remove.orderby.in.subquery"]);
      expect(required(query, "spark")).toEqual([]);
    }
    expect(required(sorted.unionAll(amounts), "hive3")).toEqual([]);
  });
});

describe("a filter on rand()", () => {
  const sample = o.where(() => fn.rand().lt(0.1));

  test("picks among the rows before a join or a lateral view repeats them", () => {
    const joined = sample.join(lines.as("l"), ({ o, l }) => o.id.eq(l.id)).select(({ l }) => pick(l, "n"));
    expect(hqlOf(joined)).toMatch(/FROM shop.orders AS o WHERE rand\(\) < 0.1D \) SELECT .* ON o.id = l.id$/);
    const tags = sample.lateralView("t", ({ o }) => fn.explode(o.tags)).select(({ t }) => pick(t, "col"));
    expect(hqlOf(tags)).toMatch(/WHERE rand\(\) < 0.1D \) SELECT .* t AS col$/);
  });

  test("picks among distinct rows after distinct", () => {
    expect(hqlOf(amounts.distinct().having(() => fn.rand().lt(0.1)))).toMatch(/FROM q WHERE rand\(\) < 0.1D$/);
  });
});

test("a subquery in having reads the finished aggregate", () => {
  const counts = o.groupBy(({ o }) => pick(o, "id")).aggregate(() => ({ n: fn.count() }));
  const query = counts.having((r) => exists(l.where(({ l }) => l.n.eq(r.n))));
  expect(hqlOf(query)).toMatch(/SEMI JOIN .* ON q.n = matching.n$/);
  expect(hqlOf(query, { dialect: "spark", optimize: false })).toMatch(/WHERE l.n = q.n \)$/);
});

test("a subquery beside a window over aggregates keeps its own aggregates", () => {
  const total = l.aggregate(() => ({ n: fn.count() })).scalar();
  const query = o
    .groupBy(({ o }) => pick(o, "id"))
    .aggregate(() => ({ place: fn.rank().over({ orderBy: [fn.count()] }), total }));
  expect(hqlOf(query, { dialect: "spark", optimize: false })).toContain(
    "( SELECT count(*) AS n FROM shop.lines AS l )",
  );
});

test("a multi-insert refuses a branch that starts before its own filter", () => {
  const large = o.where(({ o }) => o.amount.gt(100));
  expect(() => large.multiInsert(() => [o.select(({ o }) => pick(o, "id")).insertOverwrite(ids)])).toThrow(
    /over the rows that multiInsert gives its callback/,
  );
});

test("a callback that gives undefined is refused, not read as no keys", () => {
  const nothing = (() => undefined) as never;
  expect(() => amounts.orderBy(nothing)).toThrow(/gave undefined/);
  expect(() => amounts.distributeBy(nothing)).toThrow(/gave undefined/);
  expect(() => o.whereNotNull(nothing)).toThrow(/gave undefined/);
});

test("rows cannot be ranked by an aggregate", () => {
  expect(() => o.latestBy(({ o }) => ({ key: o.id, version: fn.max(o.amount) as never }))).toThrow(/not-aggregated/);
});

describe("a subquery built on the query around it", () => {
  const grouped = o.groupBy(({ o }) => pick(o, "id"));
  const maxima = grouped.aggregate(({ o }) => ({ most: fn.max(o.amount) }));

  test("reads the outer row in having", () => {
    const query = o
      .where(({ o }) => exists(maxima.having((r) => r.most.eq(o.amount))))
      .select(({ o }) => pick(o, "id"));
    expect(hqlOf(query)).toContain("HAVING max(o.amount) = outer_values.amount )");
  });

  test("reads the outer row in a second select", () => {
    const query = o
      .where(({ o }) => o.amount.in(amounts.select(() => ({ x: o.amount }))))
      .select(({ o }) => pick(o, "id"));
    expect(hqlOf(query)).toContain("CROSS JOIN outer_values");
  });

  test("reads the outer row in aggregate", () => {
    const gaps = (outer) => grouped.aggregate(({ o }) => ({ gap: fn.max(o.amount.sub(outer.amount)) }));
    const query = o.where(({ o }) => exists(gaps(o).having((r) => r.gap.gt(1)))).select(({ o }) => pick(o, "id"));
    expect(hqlOf(query)).toContain("max(o.amount - outer_values.amount)");
  });

  test("still selects something when only its rows count", () => {
    const query = o
      .where(({ o: outer }) => exists(grouped.aggregate(({ o }) => ({ gap: fn.max(o.amount.sub(outer.amount)) }))))
      .select(({ o }) => pick(o, "id"));
    expect(hqlOf(query, { optimize: false })).toContain("SELECT true AS present FROM shop.orders AS o GROUP BY o.id");
  });
});

test("a sort key that holds a subquery is refused, not dropped", () => {
  const lineCount = (id) =>
    l
      .where(({ l }) => l.id.eq(id))
      .aggregate(() => ({ n: fn.count() }))
      .scalar();
  expect(() => amounts.orderBy((r) => lineCount(r.id))).toThrow(/Select it as a column/);
});

test("grouping sets refuse to leave out a key that HQL cannot make NULL", () => {
  const labelled = o.groupBy(({ o }) => ({ label: "all", id: o.id }));
  expect(() => labelled.rollup()).toThrow(/label is a constant/);
  expect(() => labelled.groupingSets([["label", "id"], ["label"]])).not.toThrow();
  expect(() => o.groupBy(({ o }) => ({ a: o.id, b: o.id })).cube()).toThrow(/cannot tell the keys a and b apart/);
});
