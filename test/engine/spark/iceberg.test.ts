import { createTable, job, t, table, values } from "typed-hql";
import { test } from "vitest";
import { testChanges } from "../statements/changes.js";
import { expectRows } from "../statements/support.js";
import { testHive } from "../support/hive.js";

const hive = await testHive({ iceberg: true });

testChanges(hive, { storage: { handler: "iceberg" } });

test("an overwrite replaces only the hidden partitions that get rows", async () => {
  const columns = { day: t.date, n: t.int };
  const transforms = [{ transform: "month", column: "day" }] as const;
  const sales = table("lab.sales", { columns, storage: { handler: "iceberg", format: "orc", transforms } });
  const [february, march, later] = ["2032-02-29", "2032-03-01", "2032-03-02"].map((day, n) => ({ day, n }));
  await hive.run(
    job({}, () => [
      createTable(sales),
      values(columns, [february, march] as never[]).insertInto(sales),
      values(columns, [later] as never[]).insertOverwrite(sales),
    ]),
  );
  await expectRows(hive, sales, [february, later] as object[]);
});

test("an overwrite with no rows empties the partition that it names", async () => {
  const days = table("lab.days", {
    columns: { n: t.int },
    partitionBy: { k: t.string },
    storage: { handler: "iceberg" },
  });
  const one = values({ n: t.int }, [{ n: 1 }]);
  await hive.run(
    job({}, () => [
      createTable(days),
      one.insertOverwrite(days, { k: "a" }),
      one.insertOverwrite(days, { k: "b" }),
      values({ n: t.int }, []).insertOverwrite(days, { k: "a" }),
    ]),
  );
  await expectRows(hive, days, [{ n: 1, k: "b" }]);
});
