// The benchmark's tables, filled inside Hive from a row number so that every run sees the same data.

import { t, table } from "../../src/index.js";

const eventColumns = {
  event_id: t.bigint.notNull(),
  /** 55% NULL and 10% user 1. */
  user_id: t.bigint,
  /** 80% NULL. */
  buyer_id: t.bigint,
  /** Evenly spread over all users. */
  viewer_id: t.bigint,
  /** 20,000 of the users. */
  seller_id: t.bigint,
  sku_id: t.int,
  region_id: t.int,
  kind: t.string,
  cents: t.int,
  url: t.string,
};

export const events = table("events", { columns: eventColumns, key: ["event_id"] });

/** The same rows as delimited text, as a raw layer often holds them. */
export const textEvents = table("text_events", { columns: eventColumns }) as unknown as typeof events;

/** The same table as its owner would declare it, knowing the skew. */
export const skewedEvents = table("events", {
  columns: eventColumns,
  key: ["event_id"],
  hotKeys: { user_id: [1, null] },
  junkKeys: { buyer_id: [null] },
});

const userColumns = { user_id: t.bigint, segment: t.string, token: t.string };

/** Its files are past every limit for a map join. */
export const users = table("users", { columns: userColumns, key: ["user_id"] });
export const scores = table("scores", { columns: { user_id: t.bigint, score: t.int, token: t.string } });

/** Past the 25 MB up to which Hive chooses a map join by itself, yet fit for memory. */
export const skus = table("skus", { columns: { sku_id: t.int, brand: t.string, notes: t.string }, size: "small" });
export const regions = table("regions", { columns: { region_id: t.int, name: t.string }, size: "small" });

const buckets = { by: ["user_id"], count: 4, sortedBy: ["user_id"] } as const;
export const bucketedUsers = table("bucketed_users", { columns: userColumns, buckets });
export const bucketedViews = table("bucketed_views", {
  columns: { user_id: t.bigint, cents: t.int, url: t.string },
  buckets,
});

export const hourly = table("hourly", {
  columns: { cents: t.int },
  partitionBy: { year: t.int, month: t.int, day: t.int, hour: t.int },
});
export const daily = table("daily", { columns: { cents: t.int }, partitionBy: { dt: t.day("yyyy-MM-dd") } });

const fact = { id: t.bigint, user_id: t.bigint };
export const [orders, payments, refunds] = [
  table("orders", { columns: fact }),
  table("payments", { columns: fact }),
  table("refunds", { columns: fact }),
];

export const KINDS = ["view", "search", "cart", "checkout", "refund"];
export const byKind = table("by_kind", {
  columns: { event_id: t.bigint, cents: t.int },
  partitionBy: { kind: t.string },
});
export const totals = table("totals", { columns: { id: t.int, cents: t.bigint }, partitionBy: { kind: t.string } });
export const unioned = table("unioned", { columns: { id: t.int, kind: t.string, cents: t.bigint } });

/** Rows numbered `n` from 0, with `r(salt)` for a scrambled number. */
function numbers(count: number): string {
  const width = Math.min(count, 1000);
  const positions = (length: number): string => `posexplode(split(space(${length - 1}), ' '))`;
  return `(SELECT cast(a.i * ${width} + b.i AS bigint) AS n FROM (SELECT 1) one
    LATERAL VIEW ${positions(count / width)} a AS i, pad LATERAL VIEW ${positions(width)} b AS i, pad) numbers`;
}

const r = (salt: string, below: number): string => `cast(pmod(crc32(md5(concat('${salt}', n))), ${below}) AS int)`;
const noise = (...salts: string[]): string =>
  `concat(${salts.map((salt) => `sha2(concat('${salt}', n), 256)`).join(", ")})`;
const stored = (name: string, columns: string, count: number): string =>
  `CREATE TABLE ${name} STORED AS ORC AS SELECT ${columns} FROM ${numbers(count)}`;
const BUCKETED = "CLUSTERED BY (user_id) SORTED BY (user_id) INTO 4 BUCKETS STORED AS ORC";

export const SETUP: readonly string[] = [
  stored(
    "events",
    `n AS event_id,
    cast(CASE WHEN n % 20 < 11 THEN NULL WHEN n % 20 < 13 THEN 1 ELSE ${r("u", 500_000)} END AS bigint) AS user_id,
    cast(IF(n % 5 > 0, NULL, ${r("b", 500_000)}) AS bigint) AS buyer_id,
    cast(${r("v", 500_000)} AS bigint) AS viewer_id, cast(${r("e", 20_000)} * 25 AS bigint) AS seller_id,
    ${r("s", 100_000)} AS sku_id, ${r("r", 400)} AS region_id,
    array(${KINDS.map((kind) => `'${kind}'`).join(", ")})[${r("k", KINDS.length)}] AS kind,
    ${r("c", 10_000)} AS cents, concat('/p/', md5(cast(n AS string))) AS url`,
    2_000_000,
  ),
  "CREATE TABLE text_events STORED AS TEXTFILE AS SELECT * FROM events",
  stored("users", `n AS user_id, concat('segment', n % 12) AS segment, ${noise(..."abmnopq")} AS token`, 500_000),
  stored("scores", `n AS user_id, ${r("s", 100)} AS score, ${noise(..."cdrstuv")} AS token`, 500_000),
  stored(
    "skus",
    `cast(n AS int) AS sku_id, concat('brand', n % 50) AS brand, ${noise(..."efghijkl")} AS notes`,
    100_000,
  ),
  stored("regions", "cast(n AS int) AS region_id, concat('region', n) AS name", 400),
  // Twenty users with 50 rows in each fact, so that joining the three gives 2.5 million rows.
  ...["orders", "payments", "refunds"].map((name) => stored(name, "n AS id, n % 20 AS user_id", 1000)),
  `CREATE TABLE bucketed_users (user_id bigint, segment string, token string) ${BUCKETED}`,
  "INSERT OVERWRITE TABLE bucketed_users SELECT user_id, segment, token FROM users",
  `CREATE TABLE bucketed_views (user_id bigint, cents int, url string) ${BUCKETED}`,
  "INSERT OVERWRITE TABLE bucketed_views SELECT viewer_id, cents, url FROM events",
  "CREATE TABLE hourly (cents int) PARTITIONED BY (year int, month int, day int, hour int) STORED AS ORC",
  "INSERT OVERWRITE TABLE hourly PARTITION (year, month, day, hour) SELECT cents, 2031, 3, 1 + region_id % 2, sku_id % 24 FROM events",
  "CREATE TABLE daily (cents int) PARTITIONED BY (dt string) STORED AS ORC",
  "INSERT OVERWRITE TABLE daily PARTITION (dt) SELECT cents, cast(date_add('2031-02-10', region_id % 40) AS string) FROM events",
  "CREATE TABLE by_kind (event_id bigint, cents int) PARTITIONED BY (kind string) STORED AS ORC",
  "CREATE TABLE totals (id int, cents bigint) PARTITIONED BY (kind string) STORED AS ORC",
  "CREATE TABLE unioned (id int, kind string, cents bigint) STORED AS ORC",
];
