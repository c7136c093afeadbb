import { addPartition, from, job, pick, presets, t } from "typed-hql";
import { dwd, raw } from "../schema/index.js";

const parameters = { start: t.day("yyyy-MM-dd"), end: t.day("yyyy-MM-dd"), batch: t.int, directory: t.string };

// Java's $ would let a final line break through.
const EIGHT_DIGITS = "^[0-9]{8}\\z";

/** Registers a batch from the old system, then files the newest version of every line under its order date. */
export const legacyBackfill = job(parameters, ({ start, end, batch, directory }) => {
  const lines = from(raw.legacy_lines.allPartitions("the batch number says nothing about order dates").as("l"))
    .latestBy(({ l }) => ({ key: l.line_id, version: l.export_batch }))
    .select(({ l }) => ({
      ...pick(l, "line_id", "user_id", "sku_id", "amount_cents", "export_batch", "order_day"),
      valid: l.order_day.rlike(EIGHT_DIGITS).isTrue(),
      dt: l.order_day.cast(t.day("yyyyMMdd")).format("yyyy-MM-dd"),
    }));

  const backfill = from(lines.as("line")).multiInsert((rows) => [
    rows
      .where(({ line }) => line.valid.and(line.dt.between(start, end)))
      .select(({ line }) => ({
        ...pick(line, "line_id", "user_id", "sku_id"),
        amount: line.amount_cents
          .cast(t.decimal(19))
          .mul("0.01")
          .cast(t.decimal(18, 2))
          .assumeNotNull("no line is worth 10^16"),
        dt: line.dt.assumeNotNull("eight digits are always a real date"),
      }))
      .distributeBy((r) => r.dt)
      .insertOverwrite(dwd.order_archive, { origin: "legacy" }),
    rows
      .where(({ line }) => line.valid.not())
      .select(({ line }) => pick(line, "line_id", "export_batch", "order_day"))
      .insertOverwrite(dwd.legacy_rejects),
  ]);

  return [
    addPartition(raw.legacy_lines, { export_batch: batch }, { location: directory }),
    backfill.withSettings(presets.dynamicPartitions(2_001)),
  ];
});
