import { exists, fn, from, lit, pick, t } from "../../src/index.js";
import type { Case } from "./case.js";
import {
  bucketedUsers,
  bucketedViews,
  byKind,
  daily,
  events,
  hourly,
  KINDS,
  regions,
  scores,
  skus,
  totals,
  unioned,
  users,
} from "./warehouse.js";

const e = from(events.as("e"));
const withUsers = e.join(users.as("u"), ({ e, u }) => e.viewer_id.eq(u.user_id));

const perViewer = e
  .groupBy(({ e }) => ({ id: e.viewer_id }))
  .aggregate(({ e }) => ({ cents: fn.sum(e.cents), url: fn.max(e.url) }));
const perSeller = e
  .groupBy(({ e }) => ({ id: e.seller_id }))
  .aggregate(({ e }) => ({ viewers: fn.count(e.viewer_id).distinct() }));
const sellers = (kind: string, least: number) =>
  from(perSeller.as("s"))
    .where(({ s }) => s.viewers.gt(least))
    .select(({ s }) => ({ id: s.id.cast(t.int), kind, cents: s.viewers }));

const firstSegment = from(users.as("u")).where(({ u }) => u.segment.eq("segment1"));

/** The cases that read one table five times. What they gain depends on what a scan of it costs. */
export function rescans(source: typeof events, suffix: string): Case[] {
  const ofKind = (kind: string) => from(source.as("e")).where(({ e }) => e.kind.eq(kind));
  return [
    {
      name: `merge-inserts${suffix}`,
      rewrite: "merge-inserts",
      naive: KINDS.map(
        (kind) =>
          `INSERT OVERWRITE TABLE by_kind PARTITION (kind = '${kind}') SELECT event_id, cents FROM ${source.definition.name} WHERE kind = '${kind}'`,
      ),
      ours: KINDS.map((kind) =>
        ofKind(kind)
          .select(({ e }) => pick(e, "event_id", "cents"))
          .insertOverwrite(byKind, { kind }),
      ),
      check: "SELECT kind, count(*), sum(event_id), sum(cents) FROM by_kind GROUP BY kind",
      clear: "TRUNCATE TABLE by_kind",
    },
    {
      name: `merge-aggregating-inserts${suffix}`,
      rewrite: "merge-inserts",
      naive: KINDS.map(
        (kind) =>
          `INSERT OVERWRITE TABLE totals PARTITION (kind = '${kind}') SELECT region_id, sum(cents) FROM ${source.definition.name} WHERE kind = '${kind}' GROUP BY region_id`,
      ),
      ours: KINDS.map((kind) =>
        ofKind(kind)
          .groupBy(({ e }) => ({ id: e.region_id }))
          .aggregate(({ e }) => ({ cents: fn.sum(e.cents) }))
          .insertOverwrite(totals, { kind }),
      ),
      check: "SELECT kind, id, cents FROM totals",
      clear: "TRUNCATE TABLE totals",
    },
    {
      name: `fold-union${suffix}`,
      rewrite: "fold-union",
      naive: KINDS.map(
        (kind) =>
          `SELECT '${kind}' AS kind, count(*) AS n, sum(cents) AS cents FROM ${source.definition.name} WHERE kind = '${kind}'`,
      ).join(" UNION ALL "),
      ours: KINDS.map((kind) =>
        ofKind(kind).aggregate(({ e }) => ({ kind, n: fn.count(), cents: fn.sum(e.cents) })),
      ).reduce((all, each) => all.unionAll(each)),
    },
  ];
}

export const REWRITE_CASES: readonly Case[] = [
  {
    name: "prune-columns",
    rewrite: "prune-columns",
    naive:
      "SELECT max(v.cents) FROM (SELECT viewer_id, sum(cents) AS cents, max(url) AS url FROM events GROUP BY viewer_id) v",
    ours: from(perViewer.as("v")).aggregate(({ v }) => ({ most: fn.max(v.cents) })),
  },
  {
    name: "push-filters",
    rewrite: "push-filters",
    naive:
      "SELECT u.segment, sum(e.cents) FROM events e JOIN users u ON e.viewer_id = u.user_id WHERE e.kind = 'cart' GROUP BY u.segment",
    ours: withUsers
      .where(({ e }) => e.kind.eq("cart"))
      .groupBy(({ u }) => pick(u, "segment"))
      .aggregate(({ e }) => ({ cents: fn.sum(e.cents) })),
  },
  {
    name: "distinct-to-group-by",
    rewrite: "distinct-to-group-by",
    naive: "SELECT DISTINCT region_id, kind FROM events",
    ours: e.select(({ e }) => pick(e, "region_id", "kind")).distinct(),
  },
  {
    name: "two-stage-distinct",
    rewrite: "two-stage-distinct",
    reducers: 4,
    naive: "SELECT count(DISTINCT viewer_id) FROM events",
    ours: e.aggregate(({ e }) => ({ viewers: fn.count(e.viewer_id).distinct() })),
  },
  {
    name: "in-to-semi-join",
    rewrite: "subquery-to-join",
    naive: "SELECT count(*) FROM events WHERE viewer_id IN (SELECT user_id FROM users WHERE segment = 'segment1')",
    ours: e
      .where(({ e }) => e.viewer_id.in(firstSegment.select(({ u }) => pick(u, "user_id"))))
      .aggregate(() => ({ n: fn.count() })),
  },
  {
    name: "not-exists-to-anti-join",
    rewrite: "subquery-to-join",
    naive:
      "SELECT count(*) FROM events e WHERE NOT EXISTS (SELECT 1 FROM users u WHERE u.segment = 'segment1' AND u.user_id = e.viewer_id)",
    ours: e
      .where(({ e }) => exists(firstSegment.where(({ u }) => u.user_id.eq(e.viewer_id))).not())
      .aggregate(() => ({ n: fn.count() })),
  },
  {
    name: "order-joins",
    rewrite: "order-joins",
    naive: `SELECT u.segment, sum(s.score) FROM events e JOIN users u ON e.viewer_id = u.user_id
      JOIN regions r ON e.region_id = r.region_id JOIN scores s ON e.viewer_id = s.user_id WHERE r.name LIKE '%7' GROUP BY u.segment`,
    ours: withUsers
      .mapJoin(regions.as("r"), ({ e, r }) => e.region_id.eq(r.region_id))
      .join(scores.as("s"), ({ e, s }) => e.viewer_id.eq(s.user_id))
      .where(({ r }) => r.name.like("%7"))
      .groupBy(({ u }) => pick(u, "segment"))
      .aggregate(({ s }) => ({ score: fn.sum(s.score) })),
  },
  {
    name: "skip-null-keys",
    rewrite: "skip-null-keys",
    naive: "SELECT u.segment, count(*) FROM events e JOIN users u ON e.buyer_id = u.user_id GROUP BY u.segment",
    ours: e
      .join(users.as("u"), ({ e, u }) => e.buyer_id.eq(u.user_id))
      .groupBy(({ u }) => pick(u, "segment"))
      .aggregate(() => ({ n: fn.count() })),
  },
  {
    name: "map-join",
    rewrite: "map-join",
    naive: "SELECT s.brand, sum(e.cents) FROM events e LEFT JOIN skus s ON e.sku_id = s.sku_id GROUP BY s.brand",
    ours: e
      .leftJoin(skus.as("s"), ({ e, s }) => e.sku_id.eq(s.sku_id))
      .groupBy(({ s }) => pick(s, "brand"))
      .aggregate(({ e }) => ({ cents: fn.sum(e.cents) })),
  },
  {
    name: "bucket-map-join",
    rewrite: "bucket-map-join",
    optIn: true,
    naive:
      "SELECT u.segment, sum(v.cents) FROM bucketed_views v JOIN bucketed_users u ON v.user_id = u.user_id GROUP BY u.segment",
    ours: from(bucketedViews.as("v"))
      .join(bucketedUsers.as("u"), ({ v, u }) => v.user_id.eq(u.user_id))
      .groupBy(({ u }) => pick(u, "segment"))
      .aggregate(({ v }) => ({ cents: fn.sum(v.cents) })),
  },
  ...rescans(events, ""),
  {
    name: "share-cte",
    rewrite: "share-cte",
    naive: `WITH s AS (SELECT seller_id AS id, count(DISTINCT viewer_id) AS viewers FROM events GROUP BY seller_id)
      INSERT OVERWRITE TABLE unioned SELECT cast(id AS int) AS id, 'busy' AS kind, viewers FROM s WHERE viewers > 120
      UNION ALL SELECT cast(id AS int) AS id, 'busiest' AS kind, viewers FROM s WHERE viewers > 130`,
    ours: sellers("busy", 120).unionAll(sellers("busiest", 130)).insertOverwrite(unioned),
    check: "SELECT id, kind, cents FROM unioned",
    clear: "TRUNCATE TABLE unioned",
  },
  {
    name: "fold-partitions",
    rewrite: "fold-partitions",
    naive:
      "SELECT sum(cents) FROM hourly WHERE year * 1000000 + month * 10000 + day * 100 + hour BETWEEN 2031030120 AND 2031030203",
    ours: from(
      hourly.partitionRange(lit("2031030120", t.hour("yyyyMMddHH")), lit("2031030203", t.hour("yyyyMMddHH"))).as("h"),
    ).aggregate(({ h }) => ({
      cents: fn.sum(h.cents),
    })),
  },
  {
    name: "partition-ranges",
    rewrite: "partition-ranges",
    naive: "SELECT sum(cents) FROM daily WHERE substr(dt, 1, 7) = '2031-03'",
    ours: from(daily.allPartitions("the filter bounds it").as("d"))
      .where(({ d }) => d.dt.format("yyyy-MM").eq("2031-03"))
      .aggregate(({ d }) => ({ cents: fn.sum(d.cents) })),
  },
];
