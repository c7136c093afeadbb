import { fn, from, job, pick, t } from "typed-hql";
import { dim, dwd, raw } from "../schema/index.js";

/** The day's order lines in their last version, with brand, category and region looked up. */
export const orderLines = job({ day: t.day("yyyy-MM-dd") }, ({ day }) => [
  from(raw.order_lines.partition({ dt: day }).as("l"))
    .latestBy(({ l }) => ({ key: l.line_id, version: l.load_seq }))
    .where(({ l }) => l.status.ne("cancelled"))
    .leftMapJoin(dim.sku_snapshot.partition({ dt: day }).as("s"), ({ l, s }) => l.sku_id.eq(s.sku_id))
    .leftMapJoin(dim.category.as("c"), ({ s, c }) => s.category_id.eq(c.category_id))
    .leftMapJoin(dim.region.as("r"), ({ l, r }) => l.region_id.eq(r.region_id))
    .select(({ l, s, c, r }) => ({
      ...pick(l, "line_id", "order_id", "user_id", "sku_id", "qty", "ordered_at"),
      brand: s.brand,
      category_name: fn.coalesce(c.category_name, "unknown"),
      region_name: fn.coalesce(r.region_name, "unknown"),
      country: r.country,
      net_amount: l.unit_price
        .mul(l.qty)
        .sub(fn.coalesce(l.discount, 0))
        .cast(t.decimal(18, 2))
        .assumeNotNull("one line is worth far less than 10^16"),
    }))
    .insertOverwrite(dwd.order_lines, { dt: day }),
]);
