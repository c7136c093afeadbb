import { from, presets, t, table } from "typed-hql";
import { expect, test } from "vitest";
import { expectRows } from "../statements/support.js";
import { testHive } from "../support/hive.js";

const hive = await testHive();
const visits = table("lab.visits", { columns: { a: t.int.notNull(), b: t.int }, partitionBy: { k: t.int } });
const rows = [1, 2, 3].map((a) => ({ a, b: 1, k: 1 }));
await hive.load(visits, rows);

test("a limit on dynamic partitions holds for its own statement alone", async () => {
  const spread = table("lab.spread", {
    columns: { b: t.int },
    partitionBy: { k: t.int },
    storage: { format: "textfile" },
  });
  await hive.load(spread, []);
  const insert = from(visits.partition({ k: 1 }))
    .select(({ visits }) => ({ b: visits.b, k: visits.a }))
    .insertOverwrite(spread);
  await expect(hive.run(insert.withSettings(presets.dynamicPartitions(1)))).rejects.toThrow();
  await hive.run(insert);
  await expectRows(
    hive,
    spread,
    rows.map(({ a, b }) => ({ b, k: a })),
  );
});
