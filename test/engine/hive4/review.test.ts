import { statSync } from "node:fs";
import { t, table } from "typed-hql";
import { expect, test } from "vitest";
import { inProject } from "../../cli/run.js";
import { reviewed } from "../../review/project.js";
import { testHive } from "../support/hive.js";

const hive = await testHive();

const TABLES = `
const daily = { dt: t.day("yyyy-MM-dd") };
const visits = table("shop.visits", { columns: { id: t.int }, partitionBy: { ...daily, site: t.string } });
const tiers = table("shop.tiers", { columns: { id: t.int }, partitionBy: daily });
const cities = table("shop.cities", { columns: { id: t.int }, size: "small" });
const planned = table("shop.planned", { columns: { id: t.int } });`;

const JOB = `import { from, job, t, table } from "typed-hql";${TABLES}
export const daily_ids = job({ day: daily.dt }, ({ day }) => [
  from(visits.partition({ dt: { from: day.minusDays(1), to: day } }).as("v"))
    .join(tiers.latestPartition({ dt: { to: day } }).as("t"), ({ v, t }) => v.id.eq(t.id))
    .mapJoin(cities.as("c"), ({ v, c }) => v.id.eq(c.id))
    .join(planned.as("p"), ({ v, p }) => v.id.eq(p.id))
    .select(({ v }) => ({ id: v.id })),
]);`;

test("--url counts the partitions and bytes that a job would read, and finds a table that is not small", async () => {
  const columns = { id: t.int };
  const visits = table("shop.visits", { columns, partitionBy: { dt: t.string, site: t.string } });
  await hive.load(visits, [
    { id: 1, dt: "2031-02-27", site: "web" },
    { id: 2, dt: "2031-02-28", site: "it's a/b" },
    { id: 3, dt: "2031-03-01", site: "web" },
  ]);
  await hive.load(table("shop.tiers", { columns, partitionBy: { dt: t.string } }), [
    { id: 1, dt: "2031-02-01" },
    { id: 1, dt: "2031-03-02" },
  ]);
  await hive.load(table("shop.cities", { columns }), [{ id: 1 }]);
  const shop = hive.database("shop");
  await hive.execute(
    `ALTER TABLE ${shop}.cities UPDATE STATISTICS SET ('numRows'='9000000', 'rawDataSize'='2000000000')`,
  );
  const { rows } = await hive.execute(`SELECT DISTINCT input__file__name AS path FROM ${shop}.visits WHERE id > 1`);
  const onDisk = rows.reduce((sum, { path }) => sum + statSync(String(path).replace(/^file:/, "")).size, 0);

  inProject({ "job.js": JOB });
  const flags = ["job.js", "--url", hive.url, "--database", `shop=${shop}`];
  const { jobs, findings } = await reviewed(...flags, "--param", "day=2031-03-01");
  expect(jobs[0]?.reads.map(({ measure }) => measure)).toEqual([
    { partitions: 2, ofPartitions: 3, bytes: onDisk, estimated: false },
    expect.objectContaining({ partitions: 1, ofPartitions: 2 }),
    { bytes: expect.any(Number) },
    { problem: expect.stringMatching(/not found/i) },
  ]);
  expect(findings).toMatchObject([{ rule: "not-small", line: 10, cause: expect.stringContaining("2 GB unpacked") }]);
  expect((await reviewed(...flags)).jobs[0]?.reads[0]?.measure).toEqual({ problem: "needs --param day" });
});
