// What the jobs over the web log share.

import type { Expr, RowOf } from "typed-hql";
import { raw } from "../schema/index.js";

type Day = Expr<"day(yyyy-MM-dd)", never, never>;

/** All 24 hours of a day, on every site until `.partition({ site })` narrows it. */
export const eventsOn = (day: Day) => raw.web_events.partition({ year: day.year, month: day.month, day: day.day });

/** A missing device or a missing flag counts as human. */
export const isHuman = (e: Pick<RowOf<typeof raw.web_events>, "device">) => e.device.field("is_bot").isTrue().not();
