import { fn, from, job, t, when } from "typed-hql";
import { ads, dim } from "../schema/index.js";
import { eventsOn, isHuman } from "./events.js";

/**
 * The three most viewed SKUs of each user segment. The config declares NULL and user 1 as hot keys of the events,
 * so the join spreads their rows over many reducers.
 */
export const topSkus = job({ day: t.day("yyyy-MM-dd") }, ({ day }) => {
  const views = from(eventsOn(day).as("e"))
    .where(({ e }) => isHuman(e).and(e.event_type.eq("view")))
    .whereNotNull(({ e }) => e.sku_id)
    .antiJoin(dim.blocked_visitors.as("b"), ({ e, b }) => e.visitor_id.eq(b.visitor_id))
    .leftJoin(dim.user_segments.latestPartition({ snapshot: { to: day } }).as("s"), ({ e, s }) =>
      e.user_id.eq(s.user_id),
    )
    .groupBy(({ e, s }) => ({
      segment: when(e.user_id.isNull(), "guest").otherwise(fn.coalesce(s.segment, "unassigned")),
      sku_id: e.sku_id,
    }))
    .aggregate(() => ({ views: fn.count() }));

  return [
    from(views.as("v"))
      .select(({ v }) => ({
        ...v,
        place: fn.row_number().over({ partitionBy: [v.segment], orderBy: [v.views.desc(), v.sku_id] }),
      }))
      .having((r) => r.place.lte(3))
      .insertOverwrite(ads.top_skus, { dt: day }),
  ];
});
