import { join } from "node:path";
import { exportTo, t, values } from "typed-hql";
import { expect, test } from "vitest";
import { legacyBackfill } from "../../../examples/jobs/legacy-backfill.js";
import { dwd, raw } from "../../../examples/schema/index.js";
import { chooser, expectRows, scratchFolder } from "../statements/support.js";
import { dialect, testHive } from "../support/hive.js";

const hive = await testHive();
const directory = join(await scratchFolder(), "batch=3");
const { below, oneOf } = chooser(12);
const DAYS = ["20320227", "20320228", "20320229", "20320301", "20320302"];

const batch = (export_batch: number) =>
  Array.from({ length: 60 }, (_, i) => ({
    line_id: BigInt(i * export_batch),
    user_id: oneOf(null, BigInt(below(9))),
    sku_id: BigInt(below(9)),
    amount_cents: oneOf(BigInt(below(1000)), -5n, 900719925474099301n),
    order_day: oneOf(null, "", "2032-03-01", "2032030", "203203011", "20320301\n", "abcdefgh", ...DAYS, ...DAYS),
    export_batch,
  }));
const [first, second, delivered] = [batch(1), batch(2), batch(3)];
const archived = (origin: string, dt: string) => ({
  line_id: -1n,
  user_id: null,
  sku_id: 1n,
  amount: "1.00",
  origin,
  dt,
});
const untouched = [archived("shop", "2032-02-29"), archived("legacy", "2032-02-27")];

const kept = [...new Map([...first, ...second, ...delivered].map((line) => [line.line_id, line])).values()];
const money = (cents: bigint) =>
  String(cents).replace(/\d+/, (digits) => digits.padStart(3, "0").replace(/(?=..$)/, "."));
const archive = kept
  .filter(({ order_day }) => DAYS.slice(1, -1).includes(order_day ?? ""))
  .map(({ line_id, user_id, sku_id, amount_cents, order_day }) => {
    const dt = order_day?.replace(/(....)(..)/, "$1-$2-");
    return { line_id, user_id, sku_id, amount: money(amount_cents), origin: "legacy", dt };
  });
const rejects = kept
  .filter(({ order_day }) => !DAYS.includes(order_day ?? ""))
  .map(({ line_id, export_batch, order_day }) => ({ line_id, export_batch, order_day }));

test("registers the batch, files each day as one file and keeps the rejects, twice over", async () => {
  await hive.load(raw.legacy_lines, [...first, ...second]);
  await hive.load(dwd.order_archive, [...untouched, archived("legacy", "2032-02-29")]);
  await hive.load(dwd.legacy_rejects, [{ line_id: -1n, export_batch: 0 }]);
  const columns = {
    line_id: t.bigint,
    user_id: t.bigint,
    sku_id: t.bigint,
    amount_cents: t.bigint,
    order_day: t.string,
  };
  const lines = delivered.map(({ export_batch: _, ...line }) => line);
  await hive.run(exportTo(directory, values(columns, lines), { format: "orc" }));

  const several =
    dialect === "spark"
      ? { "spark.sql.adaptive.enabled": false, "spark.sql.shuffle.partitions": 3 }
      : { "mapreduce.job.reduces": 3, "hive.merge.mapfiles": false };
  for (const settings of [{}, several]) {
    await hive.run(legacyBackfill, { start: "2032-02-28", end: "2032-03-01", batch: 3, directory }, { settings });
    await expectRows(hive, dwd.order_archive, [...untouched, ...archive]);
    await expectRows(hive, dwd.legacy_rejects, rejects);
  }
  const file = dialect === "spark" ? "input_file_name()" : "INPUT__FILE__NAME";
  const { rows } = await hive.execute(`SELECT ${file} AS file FROM ${hive.database("dwd")}.order_archive`);
  expect(new Set(rows.map((row) => row.file)).size).toBe(untouched.length + 3);
});
