import { fn, from, job, pick, t } from "typed-hql";
import { dwd, dws } from "../schema/index.js";
import { eventsOn, isHuman } from "./events.js";

/** One hour of events, read once and fanned out to page views, searches and error counts. */
export const hourlyEvents = job({ day: t.day("yyyy-MM-dd"), hour: t.int }, ({ day, hour }) => {
  const target = { dt: day, hr: day.atHour(hour).format("HH") };
  return [
    from(eventsOn(day).partition({ hour }).as("e")).multiInsert((events) => [
      events
        .where(({ e }) => isHuman(e).and(e.event_type.eq("view")).and(e.status_code.lt(400)))
        .select(({ e }) => ({
          ...pick(e, "event_id", "site", "visitor_id", "url", "ts"),
          os: fn.coalesce(fn.lower(e.device.field("os")), "other"),
        }))
        .insertOverwrite(dwd.page_views, target),

      events
        .where(({ e }) => isHuman(e).and(e.event_type.eq("search")).and(e.params.get("q").isBlank().not()))
        .select(({ e }) => ({
          ...pick(e, "event_id", "visitor_id"),
          term: fn.lower(fn.trim(e.params.get("q"))).assumeNotNull("blank terms are filtered out"),
          result_count: fn.coalesce(fn.size(e.shown_skus), 0),
        }))
        .insertOverwrite(dwd.searches, target),

      events
        .where(({ e }) => e.status_code.gte(400))
        .groupBy(({ e }) => pick(e, "site", "status_code"))
        .aggregate(({ e }) => ({ events: fn.count(), visitors: fn.count(e.visitor_id).distinct() }))
        .insertOverwrite(dws.error_counts, target),
    ]),
  ];
});
