import { fn, from, job, pick, t } from "typed-hql";
import { dim, raw } from "../schema/index.js";

const DETAILS = ["sku_id", "title", "category_id", "brand", "list_price"] as const;

/** Yesterday's snapshot with each SKU's last change of today applied. */
export const skuSnapshot = job({ day: t.day("yyyy-MM-dd") }, ({ day }) => {
  const yesterday = dim.sku_snapshot.partition({ dt: day.minusDays(1) }).as("y");
  const changes = from(raw.sku_changes.partition({ dt: day }).as("c"))
    .latestBy(({ c }) => ({ key: c.sku_id, version: c.change_seq }))
    .select(({ c }) => pick(c, "op", ...DETAILS))
    .as("changes");

  const unchanged = from(yesterday)
    .antiJoin(changes, ({ y, changes }) => y.sku_id.eq(changes.sku_id))
    .select(({ y }) => pick(y, ...DETAILS, "first_seen", "last_changed"));
  const changed = from(changes)
    .where(({ changes }) => changes.op.ne("D"))
    .leftMapJoin(yesterday, ({ changes, y }) => changes.sku_id.eq(y.sku_id))
    .select(({ changes, y }) => ({
      ...pick(changes, ...DETAILS),
      first_seen: fn.coalesce(y.first_seen, day),
      last_changed: day,
    }));

  return [unchanged.unionAll(changed).insertOverwrite(dim.sku_snapshot, { dt: day })];
});
