import { fn, from, t, table } from "typed-hql";
import { expect, test } from "vitest";
import { testHive } from "../support/hive.js";

test("a table declared transactional takes UPDATE", async () => {
  const hive = await testHive();
  const stock = table("stock", {
    columns: { id: t.int, n: t.int },
    buckets: { by: ["id"], count: 1 },
    storage: { transactional: true },
  });
  await hive.load(stock, [
    { id: 1, n: 5 },
    { id: 2, n: 7 },
  ]);
  await hive.execute("UPDATE stock SET n = 0 WHERE id = 1");
  expect(await hive.query(from(stock).aggregate(({ stock }) => ({ n: fn.sum(stock.n) })))).toEqual([{ n: 7n }]);
});

test("loads Parquet and union types", async () => {
  const hive = await testHive();
  const columnar = table("columnar", { columns: { id: t.int }, storage: { format: "parquet" } });
  const mixed = table("mixed", { columns: { u: t.uniontype(t.int, t.string) } });
  await hive.load(columnar, [{ id: 1 }]);
  await hive.load(mixed, [{ u: { tag: 1, value: "a" } }]);
  expect(await hive.query(from(columnar).select(({ columnar }) => ({ id: columnar.id })))).toEqual([{ id: 1 }]);
  expect(await hive.query(from(mixed).select(({ mixed }) => ({ u: mixed.u })))).toEqual([
    { u: { tag: 1, value: "a" } },
  ]);
});
