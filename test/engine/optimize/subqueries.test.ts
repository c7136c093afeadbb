// Subqueries that are turned into joins give the rows of standard SQL, which plain JavaScript works out here.

import { exists, fn, from, pick, t, table } from "typed-hql";
import { expect, test } from "vitest";
import { testHive } from "../support/hive.js";

const columns = { id: t.int, k: t.int, v: t.int };
const [outer, inner] = [table("outers", { columns }), table("inners", { columns })];
const numbered = (keys, values) => keys.map((k, id) => ({ id, k, v: values[id] }));
const OUTER = numbered([1, 1, 1, 2, 2, 3, 3, null], [10, 11, null, 20, 21, 30, null, 10]);
const INNER = numbered([1, 1, 1, 2, 2, null], [10, 10, 12, 20, null, 30]);

const hive = await testHive();
await hive.load(outer, OUTER);
await hive.load(inner, INNER);

const o = from(outer.as("o"));
const all = from(inner.as("i"));
const sameKey = (o) => all.where(({ i }) => i.k.eq(o.k));
const values = (query) => query.select(({ i }) => pick(i, "v"));
const size = (query) => query.aggregate(() => ({ n: fn.count() })).scalar();
const matching = (row) => INNER.filter(({ k }) => k !== null && k === row.k).map(({ v }) => v);
const isIn = (value, list) => {
  if (value !== null && list.includes(value)) return true;
  return list.length > 0 && (value === null || list.includes(null)) ? null : false;
};
const rowsOf = async (query) =>
  (await hive.query(query, { optimize: { "subquery-to-join": true } })).toSorted((a, b) => a.id - b.id);
const ids = async (test) =>
  (await rowsOf(o.where(({ o }) => test(o)).select(({ o }) => pick(o, "id")))).map(({ id }) => id);

test("a correlated IN is true, false or NULL", async () => {
  const query = o.select(({ o }) => ({ id: o.id, found: o.v.in(values(sameKey(o))) }));
  expect(await rowsOf(query)).toEqual(OUTER.map((row) => ({ id: row.id, found: isIn(row.v, matching(row)) })));
});

test("NOT IN drops an outer NULL, and everything once the list has a NULL", async () => {
  expect(await ids((o) => o.v.in(values(all.where(({ i }) => i.v.isNotNull()))).not())).toEqual([1, 4]);
  expect(await ids((o) => o.v.in(values(all)).not())).toEqual([]);
});

test("a correlated count of no rows is 0, and a limit holds for each outer row", async () => {
  const query = o.select(({ o }) => ({
    id: o.id,
    n: size(sameKey(o)),
    top: values(sameKey(o))
      .orderBy((r) => [r.v.desc()])
      .limit(1)
      .scalar(),
  }));
  const top = { 1: 12, 2: 20 };
  expect(await rowsOf(query)).toEqual(
    OUTER.map((row) => ({ id: row.id, n: BigInt(matching(row).length), top: top[row.k] ?? null })),
  );
});

test("EXISTS may compare by more than equality, and stand under OR", async () => {
  const greater = (o) => exists(sameKey(o).where(({ i }) => i.v.gt(o.v)));
  expect(await ids(greater)).toEqual([0, 1]);
  expect(await ids((o) => greater(o).not())).toEqual([2, 3, 4, 5, 6, 7]);
  expect(await ids((o) => greater(o).or(o.v.eq(30)))).toEqual([0, 1, 5]);
});

test("HAVING may ask about the group's key", async () => {
  const query = o
    .groupBy(({ o }) => ({ id: o.k }))
    .aggregate(() => ({ n: fn.count() }))
    .having((r) => r.n.eq(size(sameKey({ k: r.id }))));
  expect(await rowsOf(query)).toEqual([
    { id: 1, n: 3n },
    { id: 2, n: 2n },
  ]);
});

test("a scalar with two rows fails, and with one or none does not", async () => {
  const lookup = (key) =>
    o.select(({ o }) => ({ id: o.id, v: values(all.where(({ i }) => i[key].eq(o[key]))).scalar() }));
  expect(await rowsOf(lookup("id"))).toEqual(OUTER.map(({ id }) => ({ id, v: INNER[id]?.v ?? null })));
  await expect(rowsOf(lookup("k"))).rejects.toThrow();
});
