import { from, job, lit, pick, t, when } from "typed-hql";
import { dim, raw } from "../schema/index.js";

/** The end date of the rows that still hold. */
export const OPEN = lit("9999-12-31", t.day("yyyy-MM-dd"));

const DETAILS = ["user_id", "tier", "region_id", "signup_date"] as const;

/** A zipper table: a change closes the user's open row as of yesterday and, unless it is a delete, opens another. */
export const userHistory = job({ day: t.day("yyyy-MM-dd") }, ({ day }) => {
  const open = dim.user_history.partition({ end_date: OPEN }).as("h");
  const changes = from(raw.user_changes.partition({ dt: day }).as("c"))
    .latestBy(({ c }) => ({ key: c.user_id, version: c.change_seq }))
    .leftJoin(open, ({ c, h }) => c.user_id.eq(h.user_id))
    .where(({ c, h }) => {
      const same = c.tier
        .eqNullSafe(h.tier)
        .and(c.region_id.eqNullSafe(h.region_id))
        .and(c.signup_date.eqNullSafe(h.signup_date));
      return c.op.eq("D").or(same.not());
    })
    .select(({ c }) => pick(c, "op", ...DETAILS))
    .as("changes");

  const keptOrClosed = from(open)
    .leftJoin(changes, ({ h, changes }) => h.user_id.eq(changes.user_id))
    .select(({ h, changes }) => ({
      ...pick(h, ...DETAILS, "start_date"),
      end_date: when(changes.user_id.isNull(), OPEN).otherwise(day.minusDays(1)),
    }));
  const opened = from(changes)
    .where(({ changes }) => changes.op.ne("D"))
    .select(({ changes }) => ({ ...pick(changes, ...DETAILS), start_date: day, end_date: OPEN }));

  return [keptOrClosed.unionAll(opened).insertOverwrite(dim.user_history)];
});
