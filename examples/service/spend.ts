import { fn, from, job, pick, t, table } from "typed-hql";
import { raw } from "../schema/index.js";

const day = t.day("yyyy-MM-dd");

export const weekly_spend = table("ads.weekly_spend", {
  columns: { user_id: t.bigint.notNull(), payments: t.bigint.notNull(), spend: t.decimal(22, 2) },
  partitionBy: { dt: day },
  key: ["user_id"],
});

/** What each user paid in the seven days up to `day`. */
export const weeklySpend = job({ day }, ({ day }) => [
  from(raw.payments.partition({ dt: { from: day.minusDays(6), to: day } }).as("p"))
    .where(({ p }) => p.succeeded)
    .whereNotNull(({ p }) => p.user_id)
    .groupBy(({ p }) => ({ user_id: p.user_id }))
    .aggregate(({ p }) => ({ payments: fn.count(), spend: fn.sum(p.amount) }))
    .insertOverwrite(weekly_spend, { dt: day }),
]);

export function spendOn(dt: string) {
  return from(weekly_spend.partition({ dt }).as("s")).select(({ s }) => pick(s, "user_id", "payments", "spend"));
}
