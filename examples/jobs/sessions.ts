import { fn, from, job, pick, t, when } from "typed-hql";
import { dwd } from "../schema/index.js";
import { eventsOn, isHuman } from "./events.js";

const LONGEST_PAUSE_SECONDS = 1800;

/** The shop's human events of one day, cut into sessions wherever a visitor pauses for more than half an hour. */
export const sessions = job({ day: t.day("yyyy-MM-dd") }, ({ day }) => {
  const paused = from(eventsOn(day).partition({ site: "shop" }).as("e"))
    .where(({ e }) => isHuman(e))
    .select(({ e }) => ({
      ...pick(e, "visitor_id", "event_id", "ts", "url", "user_id"),
      previous_ts: fn.lag(e.ts).over({ partitionBy: [e.visitor_id], orderBy: [e.ts, e.event_id] }),
    }));

  const numbered = from(paused.as("paused")).select(({ paused: e }) => ({
    ...e,
    session_no: fn
      .sum(when(e.ts.sub(e.previous_ts).lte(LONGEST_PAUSE_SECONDS), 0).otherwise(1))
      .over({ partitionBy: [e.visitor_id], orderBy: [e.ts, e.event_id] }),
  }));

  const framed = from(numbered.as("numbered")).select(({ numbered: e }) => {
    const session = [e.visitor_id, e.session_no];
    const whole = { partitionBy: session, orderBy: [e.ts, e.event_id], rows: ["unbounded", "unbounded"] } as const;
    return {
      ...pick(e, "visitor_id", "session_no", "ts"),
      entry_url: fn.first_value(e.url).over(whole),
      exit_url: fn.last_value(e.url).over(whole),
      user_id: fn.last_value(e.user_id, true).over(whole),
    };
  });

  return [
    from(framed.as("framed"))
      .groupBy(({ framed: e }) => ({
        ...pick(e, "visitor_id", "entry_url", "exit_url", "user_id"),
        session_no: e.session_no.cast(t.int).assumeNotNull("a day has room for 48 sessions"),
      }))
      .aggregate(({ framed: e }) => ({ start_ts: fn.min(e.ts), end_ts: fn.max(e.ts), events: fn.count() }))
      .insertOverwrite(dwd.sessions, { dt: day }),
  ];
});
