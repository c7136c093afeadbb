// A quick sample of what `npm run fuzz` does at length.

import { combine, fn, from, pick, stagedUnion } from "typed-hql";
import { expect, test } from "vitest";
import { bothSides, loadWarehouse, randomCase } from "../../optimize/random/differential.js";
import { contents, other, plain, targets } from "../../optimize/random/warehouse.js";
import { dialect, testHive } from "../support/hive.js";

const hive = await testHive();
await loadWarehouse(hive);

const COUNTS = { hive4: 16, hive3: 4, hive2: 4, spark: 16 };
const cases = Array.from({ length: 40 }, (_, seed) => randomCase(seed, dialect)).filter(({ changed }) => changed);

/** Seeds on which an engine once failed. */
const REGRESSIONS = {
  hive4: [51, 170, 349, 375, 436, 511],
  hive3: [26],
  hive2: [26, 53],
  spark: [248, 565, 695, 2302],
};
const chosen = [...cases.slice(0, COUNTS[dialect]), ...REGRESSIONS[dialect].map((seed) => randomCase(seed, dialect))];

test.each(chosen)("seed $seed gives the same rows when optimized", async (each) => {
  const { naive, optimized } = await bothSides(hive, each);
  expect(optimized).toEqual(naive);
});

const rows = (table) => from(table.as("t")).select(({ t }) => pick(t, "k", "j", "v", "s"));

test("combine counts each fact's rows once, for every key of any fact", async () => {
  const query = combine({ a: rows(plain), b: rows(other) })
    .groupBy("k")
    .aggregate(({ a, b }) => ({ a: fn.count(a.j), b: fn.count(b.j) }));
  const count = (table, key) => BigInt(contents.get(table).filter(({ k, j }) => k === key && j !== null).length);
  const keys = new Set([plain, other].flatMap((table) => contents.get(table).map(({ k }) => k)));
  expect(new Set(await hive.query(query))).toEqual(
    new Set([...keys].map((k) => ({ k, a: count(plain, k), b: count(other, k) }))),
  );
});

test("stagedUnion writes every branch and leaves no table behind", async () => {
  await hive.run(stagedUnion(rows(plain).unionAll(rows(plain)).insertOverwrite(targets[0]), "stage"));
  expect(await hive.query(rows(targets[0]))).toHaveLength(2 * contents.get(plain).length);
  expect((await hive.execute("SHOW TABLES LIKE 'stage*'")).rows).toEqual([]);
});
