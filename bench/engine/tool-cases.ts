import { combine, fn, from, type JoinOptions, pick, stagedUnion } from "../../src/index.js";
import type { Case } from "./case.js";
import { events, orders, payments, refunds, skewedEvents, unioned, users } from "./warehouse.js";

type UserKey = "user_id" | "buyer_id" | "viewer_id" | "seller_id";

/** Revenue by the segment of the user in one of the events' four user columns. */
function bySegment(key: UserKey, source: typeof events, options?: JoinOptions): Pick<Case, "naive" | "ours"> {
  return {
    naive: `SELECT u.segment, sum(e.cents) FROM events e LEFT JOIN users u ON e.${key} = u.user_id GROUP BY u.segment`,
    ours: from(source.as("e"))
      .leftJoin(users.as("u"), ({ e, u }) => e[key].eq(u.user_id), options)
      .groupBy(({ u }) => pick(u, "segment"))
      .aggregate(({ e }) => ({ cents: fn.sum(e.cents) })),
  };
}

const perUser = from(skewedEvents.as("e")).groupBy(({ e }) => pick(e, "user_id"));
const firstUsers = (count: number) =>
  from(users.as("u"))
    .where(({ u }) => u.user_id.lt(count))
    .select(({ u }) => pick(u, "user_id"));

const totalsBy = (key: "sku_id" | "region_id") =>
  from(events.as("e"))
    .groupBy(({ e }) => ({ id: e[key], kind: e.kind }))
    .aggregate(({ e }) => ({ cents: fn.sum(e.cents) }));

export const TOOL_CASES: readonly Case[] = [
  {
    name: "combine",
    naive: `SELECT o.user_id, count(DISTINCT o.id), count(DISTINCT p.id), count(DISTINCT r.id) FROM orders o
      LEFT JOIN payments p ON o.user_id = p.user_id LEFT JOIN refunds r ON o.user_id = r.user_id GROUP BY o.user_id`,
    ours: combine({
      o: from(orders.as("o")).select(({ o }) => pick(o, "id", "user_id")),
      p: from(payments.as("p")).select(({ p }) => pick(p, "id", "user_id")),
      r: from(refunds.as("r")).select(({ r }) => pick(r, "id", "user_id")),
    })
      .groupBy("user_id")
      .aggregate(({ o, p, r }) => ({
        orders: fn.count(o.id).distinct(),
        payments: fn.count(p.id).distinct(),
        refunds: fn.count(r.id).distinct(),
      })),
  },
  { name: "split-null-keys", rewrite: "split-null-keys", reducers: 8, ...bySegment("buyer_id", skewedEvents) },
  { name: "salt-join", rewrite: "salt-join", reducers: 8, ...bySegment("user_id", skewedEvents) },
  {
    name: "two-stage-group-by",
    rewrite: "two-stage-group-by",
    reducers: 8,
    naive: "SELECT user_id, count(DISTINCT url) AS urls FROM events GROUP BY user_id HAVING count(DISTINCT url) > 7",
    ours: perUser.aggregate(({ e }) => ({ urls: fn.count(e.url).distinct() })).having((r) => r.urls.gt(7)),
  },
  {
    name: "salted-group-by",
    rewrite: "two-stage-group-by",
    optIn: true,
    reducers: 8,
    naive: "SELECT user_id, sum(cents) AS cents FROM events GROUP BY user_id HAVING sum(cents) > 50000",
    ours: perUser.aggregate(({ e }) => ({ cents: fn.sum(e.cents) })).having((r) => r.cents.gt(50_000)),
  },
  { name: "reduce-dimension", rewrite: "reduce-dimension", ...bySegment("seller_id", events, { reduceByKeys: true }) },
  { name: "slice-join", rewrite: "slice-join", ...bySegment("viewer_id", events, { slices: 2 }) },
  {
    name: "parallel-cross-join",
    rewrite: "parallel-cross-join",
    reducers: 8,
    naive: `SELECT sum(a.user_id * b.user_id % 7) FROM (SELECT user_id FROM users WHERE user_id < 40000) a
      CROSS JOIN (SELECT user_id FROM users WHERE user_id < 500) b`,
    ours: from(firstUsers(40_000).as("a"))
      .crossJoin(firstUsers(500).as("b"), "every pair counts", { reducers: 64 })
      .aggregate(({ a, b }) => ({ total: fn.sum(a.user_id.mul(b.user_id).mod(7)) })),
  },
  {
    name: "staged-union",
    naive: `INSERT OVERWRITE TABLE unioned SELECT sku_id AS id, kind, sum(cents) AS cents FROM events GROUP BY sku_id, kind
      UNION ALL SELECT region_id AS id, kind, sum(cents) AS cents FROM events GROUP BY region_id, kind`,
    ours: stagedUnion(totalsBy("sku_id").unionAll(totalsBy("region_id")).insertOverwrite(unioned), "staging"),
    check: "SELECT kind, count(*), sum(id), sum(cents) FROM unioned GROUP BY kind",
    clear: "TRUNCATE TABLE unioned",
  },
];
