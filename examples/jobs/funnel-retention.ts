import { appendByOverwrite, fn, from, job, pick, t, values, when } from "typed-hql";
import { ads, dim } from "../schema/index.js";
import { eventsOn, isHuman } from "./events.js";
import { OPEN } from "./user-history.js";

const steps = values({ step_no: t.int.notNull(), step: t.string.notNull() }, [
  { step_no: 1, step: "view" },
  { step_no: 2, step: "cart" },
  { step_no: 3, step: "checkout" },
]);

/** How far the day's visitors got, and how many of the last week's new users came back. */
export const funnelAndRetention = job({ day: t.day("yyyy-MM-dd") }, ({ day }) => {
  const events = from(
    eventsOn(day)
      .partition({ site: ["shop", "app"] })
      .as("e"),
  ).where(({ e }) => isHuman(e));

  const viewed = events.select(({ e }) => ({
    ...pick(e, "visitor_id", "event_type", "ts"),
    viewed_at: fn.min(when(e.event_type.eq("view"), e.ts)).over({ partitionBy: [e.visitor_id] }),
  }));
  const carted = from(viewed.as("v")).select(({ v }) => ({
    ...v,
    carted_at: fn
      .min(when(v.event_type.eq("cart").and(v.ts.gt(v.viewed_at)), v.ts))
      .over({ partitionBy: [v.visitor_id] }),
  }));
  const visitors = from(carted.as("c"))
    .groupBy(({ c }) => pick(c, "visitor_id", "viewed_at", "carted_at"))
    .aggregate(({ c }) => ({
      checked_out_at: fn.min(when(c.event_type.eq("checkout").and(c.ts.gt(c.carted_at)), c.ts)),
    }));
  const reached = from(visitors.as("visitors")).aggregate(({ visitors }) => ({
    views: fn.count(visitors.viewed_at),
    carts: fn.count(visitors.carted_at),
    checkouts: fn.count(visitors.checked_out_at),
  }));
  const funnel = from(reached.as("reached"))
    .crossJoin(steps.as("steps"))
    .select(({ steps, reached }) => ({
      ...steps,
      visitors: when(steps.step.eq("view"), reached.views)
        .when(steps.step.eq("cart"), reached.carts)
        .otherwise(reached.checkouts),
    }));

  const active = events.select(({ e }) => pick(e, "user_id")).distinct();
  const cohorts = from(dim.user_history.partition({ end_date: OPEN }).as("h"))
    .where(({ h }) => h.signup_date.between(day.minusDays(7), day.minusDays(1)))
    .leftJoin(active.as("active"), ({ h, active }) => h.user_id.eq(active.user_id))
    .groupBy(({ h }) => ({ cohort_date: h.signup_date }))
    .aggregate(({ active }) => ({ cohort_size: fn.count(), returned: fn.count(active.user_id) }));
  const retention = from(cohorts.as("cohort")).select(({ cohort }) => ({
    ...cohort,
    report_date: day,
    age_days: fn.datediff(day, cohort.cohort_date).assumeNotNull("both are days"),
    rate: cohort.returned
      .cast(t.decimal(19))
      .div(cohort.cohort_size)
      .cast(t.decimal(5, 4))
      .assumeNotNull("a cohort is never empty, and at most all of it returns"),
  }));

  return [
    funnel.insertOverwrite(ads.funnel, { dt: day }),
    appendByOverwrite(ads.retention, retention, { replacing: (stored) => stored.report_date.eq(day) }),
  ];
});
