import { combine, fn, from, job, pick, t, when } from "typed-hql";
import { dwd, dws, raw } from "../schema/index.js";

/** Thirty days of orders, payments and refunds for each user. A join of the three would multiply their rows. */
export const userMetrics = job({ day: t.day("yyyy-MM-dd") }, ({ day }) => {
  const month = { dt: { from: day.minusDays(29), to: day } };
  const lines = from(dwd.order_lines.partition(month).as("l"))
    .whereNotNull(({ l }) => l.user_id)
    .select(({ l }) => pick(l, "user_id", "order_id", "net_amount", "dt"));
  const payments = from(raw.payments.partition(month).as("p"))
    .whereNotNull(({ p }) => p.user_id)
    .where(({ p }) => p.succeeded)
    .select(({ p }) => pick(p, "user_id", "amount"));
  const refunds = from(raw.refunds.partition(month).as("r"))
    .whereNotNull(({ r }) => r.user_id)
    .select(({ r }) => pick(r, "user_id", "amount"));

  return [
    combine({ lines, payments, refunds })
      .groupBy("user_id")
      .aggregate(({ lines, payments, refunds }) => ({
        orders_1d: fn.count(when(lines.dt.eq(day), lines.order_id)).distinct(),
        orders_30d: fn.count(lines.order_id).distinct(),
        spend_30d: fn.coalesce(fn.sum(lines.net_amount), 0),
        paid_30d: fn.coalesce(fn.sum(payments.amount), 0),
        refunded_30d: fn.coalesce(fn.sum(refunds.amount), 0),
        last_order_date: fn.max(lines.dt),
      }))
      .insertOverwrite(dws.user_metrics, { dt: day }),
  ];
});
