// Practices that are no rewrite or tool of ours, and second looks at some that are. They stay out of the mean.

import { fn, from, pick, presets } from "../../src/index.js";
import type { Case } from "./case.js";
import { rescans } from "./rewrite-cases.js";
import { byKind, events, skewedEvents, textEvents, users } from "./warehouse.js";

const e = from(events.as("e"));

export const PRACTICE_CASES: readonly Case[] = [
  ...rescans(textEvents, "-over-text"),
  {
    // The users' tokens keep their side too big for memory, so the salted join is a shuffle and has reducers to compare.
    name: "salt-join-shuffled",
    rewrite: "salt-join",
    reducers: 8,
    naive:
      "SELECT count(*) FROM events e LEFT JOIN users u ON e.user_id = u.user_id WHERE u.token IS NULL OR u.token > e.url",
    ours: from(skewedEvents.as("e"))
      .leftJoin(users.as("u"), ({ e, u }) => e.user_id.eq(u.user_id))
      .where(({ e, u }) => u.token.isNull().or(u.token.gt(e.url)))
      .aggregate(() => ({ n: fn.count() })),
  },
  {
    name: "skew-settings",
    reducers: 8,
    naive: "SELECT u.segment, sum(e.cents) FROM events e JOIN users u ON e.user_id = u.user_id GROUP BY u.segment",
    ours: e
      .join(users.as("u"), ({ e, u }) => e.user_id.eq(u.user_id))
      .groupBy(({ u }) => pick(u, "segment"))
      .aggregate(({ e }) => ({ cents: fn.sum(e.cents) }))
      .withSettings(presets.skew()),
  },
  {
    name: "cluster-by",
    reducers: 8,
    naive: "INSERT OVERWRITE TABLE by_kind PARTITION (kind = 'all') SELECT event_id, cents FROM events ORDER BY cents",
    ours: e
      .select(({ e }) => pick(e, "event_id", "cents"))
      .clusterBy((r) => r.cents)
      .insertOverwrite(byKind, { kind: "all" }),
    check: "SELECT count(*), sum(event_id), sum(cents) FROM by_kind WHERE kind = 'all'",
    clear: "TRUNCATE TABLE by_kind",
  },
];
