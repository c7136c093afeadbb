import { from, t, table } from "typed-hql";
import { expect, test } from "vitest";
import { testHive } from "../support/hive.js";

test("an overwrite of an Iceberg table replaces only the partitions that it writes", async () => {
  const hive = await testHive({ iceberg: true });
  const staged = table("lab.staged", { columns: { id: t.int, region: t.string.notNull() } });
  const sales = table("lab.sales", {
    columns: { id: t.int },
    partitionBy: { region: t.string },
    storage: { handler: "iceberg" },
  });
  await hive.load(sales, [
    { id: 1, region: "north" },
    { id: 2, region: "south" },
  ]);
  await hive.load(staged, [{ id: 3, region: "south" }]);
  await hive.run(
    from(staged)
      .select(({ staged }) => ({ id: staged.id, region: staged.region }))
      .insertOverwrite(sales),
  );

  const { rows } = await hive.execute("SELECT id, region FROM lab.sales ORDER BY id");
  expect(rows).toEqual([
    { id: 1, region: "north" },
    { id: 3, region: "south" },
  ]);
  expect((await hive.execute("SELECT count(*) AS n FROM lab.sales.snapshots")).rows).toEqual([{ n: 2n }]);
});
