// Each example job against a plain TypeScript computation of its description. The tests build on one another.

import { allColumns, compile, from } from "typed-hql";
import { beforeAll, expect, test } from "vitest";
import { hourlyEvents } from "../../../examples/jobs/hourly-events.js";
import { orderLines } from "../../../examples/jobs/order-lines.js";
import { salesCube } from "../../../examples/jobs/sales-cube.js";
import { sessions } from "../../../examples/jobs/sessions.js";
import { skuSnapshot } from "../../../examples/jobs/sku-snapshot.js";
import { topSkus } from "../../../examples/jobs/top-skus.js";
import { unpackEvents } from "../../../examples/jobs/unpack-events.js";
import { userMetrics } from "../../../examples/jobs/user-metrics.js";
import { ads, dim, dwd, dws, raw } from "../../../examples/schema/index.js";
import { dialect, testHive } from "../support/hive.js";
import { groupsOf, sorted } from "../support/rows.js";
import * as data from "./shop-data.js";
import { cents, DAY, money, YESTERDAY } from "./shop-data.js";

const hive = await testHive();

beforeAll(async () => {
  await hive.load(dim.region, data.regions);
  await hive.load(dim.category, data.categories);
  await hive.load(dim.blocked_visitors, data.blockedVisitors);
  await hive.load(dim.user_segments, data.segments);
  await hive.load(dim.sku_snapshot, data.snapshots);
  await hive.load(raw.sku_changes, data.skuChanges);
  await hive.load(raw.order_lines, data.rawLines);
  await hive.load(raw.payments, data.payments);
  await hive.load(raw.refunds, data.refunds);
  await hive.load(raw.web_events, data.events);
  await hive.load(dwd.order_lines, data.orderLines);
  const targets = [dwd.page_views, dwd.searches, dwd.sessions, dwd.impressions, dwd.cart_items, dws.error_counts];
  for (const table of [...targets, dws.campaign_params, dws.user_metrics, ads.sales_cube, ads.top_skus])
    await hive.load(table, []);
  if (dialect !== "spark") await hive.execute("SET hive.mapred.mode=strict");
});

/** Checks all of a table, so that a write to another partition shows too. */
async function expectRows(table, expected: object[]) {
  const all = from(table.allPartitions("a test").as("x")).select(({ x }) => allColumns(x, "a test"));
  expect(expected.length).toBeGreaterThan(1);
  expect(sorted(await hive.query(all))).toEqual(sorted(expected));
}

const greatest = <Row>(rows: Row[], by: (row: Row) => bigint) => rows.reduce((a, b) => (by(b) > by(a) ? b : a));
const distinct = (values: unknown[]) => BigInt(new Set(values.filter((value) => value !== null)).size);
const sum = (amounts: string[]) => amounts.reduce((total, amount) => total + cents(amount), 0n);
const today = data.events.filter((e) => e.month === 3 && e.day === 1);
const isHuman = (e: (typeof today)[number]) => e.device?.is_bot !== true;

const lastChanges = groupsOf(
  data.skuChanges.filter((c) => c.dt === DAY),
  (c) => c.sku_id,
).map((changes) => greatest(changes, (c) => c.change_seq));
const oldSkus = data.snapshots.filter((s) => s.dt === YESTERDAY);
const newSkus = [
  ...oldSkus.filter((s) => !lastChanges.some((c) => c.sku_id === s.sku_id)).map((s) => ({ ...s, dt: DAY })),
  ...lastChanges
    .filter((c) => c.op !== "D")
    .map(({ change_seq, op, ...c }) => ({
      ...c,
      first_seen: oldSkus.find((s) => s.sku_id === c.sku_id)?.first_seen ?? DAY,
      last_changed: DAY,
    })),
];

const newLines = groupsOf(
  data.rawLines.filter((l) => l.dt === DAY),
  (l) => l.line_id,
)
  .map((versions) => greatest(versions, (l) => l.load_seq))
  .filter((l) => l.status !== "cancelled")
  .map(({ load_seq, region_id, unit_price, discount, status, ...line }) => {
    const sku = newSkus.find((s) => s.sku_id === line.sku_id);
    const region = data.regions.find((r) => r.region_id === region_id);
    return {
      ...line,
      brand: sku?.brand ?? null,
      category_name: data.categories.find((c) => c.category_id === sku?.category_id)?.category_name ?? "unknown",
      region_name: region?.region_name ?? "unknown",
      country: region?.country ?? null,
      net_amount: money(BigInt(line.qty) * cents(unit_price) - cents(discount)),
    };
  });
const allLines = [...data.orderLines.filter((l) => l.dt !== DAY), ...newLines];

test("the SKU snapshot is yesterday's with today's changes, however often it runs", async () => {
  await hive.run(skuSnapshot, { day: DAY });
  await hive.run(skuSnapshot, { day: DAY });
  await expectRows(dim.sku_snapshot, [...data.snapshots.filter((s) => s.dt !== DAY), ...newSkus]);
});

test("order lines keep their last version and their lookups", async () => {
  await hive.run(orderLines, { day: DAY });
  await expectRows(dwd.order_lines, allLines);
});

test("an hour of events fans out to three tables", async () => {
  await hive.run(hourlyEvents, { day: DAY, hour: 5 });
  // An hour with no events replaces its own partitions with nothing.
  await hive.run(hourlyEvents, { day: DAY, hour: 23 });
  const hour = today.filter((e) => e.hour === 5);
  const at = { dt: DAY, hr: "05" };
  const views = hour.filter((e) => isHuman(e) && e.event_type === "view" && e.status_code < 400);
  await expectRows(
    dwd.page_views,
    views.map(({ event_id, site, visitor_id, url, ts, device }) => ({
      event_id,
      site,
      visitor_id,
      url,
      ts,
      os: device?.os?.toLowerCase() ?? "other",
      ...at,
    })),
  );
  const searches = hour.filter((e) => isHuman(e) && e.event_type === "search" && e.params?.get("q")?.trim());
  await expectRows(
    dwd.searches,
    searches.map(({ event_id, visitor_id, params, shown_skus }) => ({
      event_id,
      visitor_id,
      term: params?.get("q")?.trim().toLowerCase(),
      result_count: shown_skus?.length ?? 0,
      ...at,
    })),
  );
  const errors = groupsOf(
    hour.filter((e) => e.status_code >= 400),
    (e) => [e.site, e.status_code],
  );
  await expectRows(
    dws.error_counts,
    errors.map((all) => ({
      site: all[0].site,
      status_code: all[0].status_code,
      events: BigInt(all.length),
      visitors: distinct(all.map((e) => e.visitor_id)),
      ...at,
    })),
  );
});

test("user metrics cover every user of any of three facts", async () => {
  await hive.run(userMetrics, { day: DAY });
  const counts = (row: { dt: string; user_id: bigint | null }) =>
    row.dt >= "2032-02-01" && row.dt <= DAY && row.user_id !== null;
  const [lines, paid, refunds] = [
    allLines.filter(counts),
    data.payments.filter((p) => counts(p) && p.succeeded),
    data.refunds.filter(counts),
  ];
  const expected = [...new Set([...lines, ...paid, ...refunds].map((row) => row.user_id))].map((user_id) => {
    const own = lines.filter((l) => l.user_id === user_id);
    const total = (rows: typeof refunds | typeof paid) =>
      money(sum(rows.filter((row) => row.user_id === user_id).map((row) => row.amount)));
    return {
      user_id,
      orders_1d: distinct(own.filter((l) => l.dt === DAY).map((l) => l.order_id)),
      orders_30d: distinct(own.map((l) => l.order_id)),
      spend_30d: money(sum(own.map((l) => l.net_amount))),
      paid_30d: total(paid),
      refunded_30d: total(refunds),
      last_order_date:
        own
          .map((l) => l.dt)
          .sort()
          .at(-1) ?? null,
      dt: DAY,
    };
  });
  await expectRows(dws.user_metrics, expected);
});

test("sessions end at a pause of more than half an hour", async () => {
  await hive.run(sessions, { day: DAY });
  const visitors = groupsOf(
    today.filter((e) => e.site === "shop" && isHuman(e)),
    (e) => e.visitor_id,
  );
  const expected = visitors.flatMap((events) => {
    const runs: (typeof events)[] = [];
    for (const e of events.toSorted((a, b) => Number(a.ts - b.ts) || (a.event_id < b.event_id ? -1 : 1))) {
      const last = runs.at(-1)?.at(-1);
      if (last === undefined || e.ts - last.ts > 1800n) runs.push([]);
      runs.at(-1)?.push(e);
    }
    return runs.map((run, i) => ({
      visitor_id: run[0].visitor_id,
      session_no: i + 1,
      start_ts: run[0].ts,
      end_ts: run.at(-1)?.ts,
      events: BigInt(run.length),
      entry_url: run[0].url,
      exit_url: run.at(-1)?.url,
      user_id: run.findLast((e) => e.user_id !== null)?.user_id ?? null,
      dt: DAY,
    }));
  });
  await expectRows(dwd.sessions, expected);
});

test("arrays, maps and JSON become rows", async () => {
  await hive.run(unpackEvents, { day: DAY });
  const shop = today.filter((e) => e.site === "shop");
  const impressions = shop
    .filter((e) => e.event_type === "search")
    .flatMap(({ event_id, shown_skus }): object[] =>
      shown_skus?.length
        ? shown_skus.map((sku_id, i) => ({ event_id, slot: i + 1, sku_id, dt: DAY }))
        : [{ event_id, slot: null, sku_id: null, dt: DAY }],
    );
  await expectRows(dwd.impressions, impressions);
  const pairs = groupsOf(
    shop.flatMap((e) => [...(e.params ?? [])]).filter(([key]) => key.startsWith("cmp_")),
    (pair) => pair,
  );
  await expectRows(
    dws.campaign_params,
    pairs.map((all) => ({ param_key: all[0][0], param_value: all[0][1], events: BigInt(all.length), dt: DAY })),
  );
  const items = shop
    .filter((e) => e.event_type === "cart" && e.payload?.startsWith("{"))
    .flatMap(({ event_id, payload }) => {
      const { items = [], coupon = null } = JSON.parse(payload ?? "");
      return items.map(({ sku, qty }, i) => ({ event_id, item_no: i + 1, sku_id: BigInt(sku), qty, coupon, dt: DAY }));
    });
  await expectRows(dwd.cart_items, items);
});

test("the sales cube tells a NULL in the data from a subtotal", async () => {
  await hive.run(salesCube, { day: DAY });
  const week = allLines.filter((l) => l.dt >= "2032-02-24" && l.dt <= DAY);
  const total = sum(week.map((l) => l.net_amount));
  const grains = {
    detail: ["country", "category_name", "brand"],
    country_category: ["country", "category_name"],
    country: ["country"],
    category: ["category_name"],
    total: [],
  };
  const expected = Object.entries(grains).flatMap(([grain, keys]) =>
    groupsOf(week, (l) => keys.map((key) => l[key])).map((lines) => {
      const revenue = sum(lines.map((l) => l.net_amount));
      return {
        ...{ grain, country: null, category_name: null, brand: null, dt: DAY },
        ...Object.fromEntries(keys.map((key) => [key, lines[0][key]])),
        orders: distinct(lines.map((l) => l.order_id)),
        buyers: distinct(lines.map((l) => l.user_id)),
        revenue: money(revenue),
        revenue_share: (Number((revenue * 20000n + total) / (2n * total)) / 10000).toFixed(4),
      };
    }),
  );
  await expectRows(ads.sales_cube, expected);
});

test("the top SKUs use the newest snapshot that is not in the future", async () => {
  await hive.run(topSkus, { day: DAY });
  const segmentOf = (user: bigint | null) =>
    user === null
      ? "guest"
      : (data.segments.find((s) => s.snapshot === YESTERDAY && s.user_id === user)?.segment ?? "unassigned");
  const views = today.filter(
    (e) => isHuman(e) && e.event_type === "view" && e.sku_id !== null && e.visitor_id !== "v1",
  );
  const expected = groupsOf(views, (e) => segmentOf(e.user_id)).flatMap((events) =>
    groupsOf(events, (e) => e.sku_id)
      .map((all) => ({ segment: segmentOf(all[0].user_id), sku_id: all[0].sku_id, views: BigInt(all.length), dt: DAY }))
      .sort((a, b) => Number(b.views - a.views) || Number(a.sku_id) - Number(b.sku_id))
      .slice(0, 3)
      .map((row, i) => ({ ...row, place: i + 1 })),
  );
  await expectRows(ads.top_skus, expected);
});

test("the plans read only the named partitions, and map-join every small source", async () => {
  const plan = await hive.explain(orderLines, { params: { day: DAY } });
  if (dialect === "spark") {
    expect(plan.match(/BroadcastHashJoin/g)).toHaveLength(3);
    expect(plan.match(/PartitionFilters: \[[^\]]*= 2032-03-01\)\]/g)).toHaveLength(2);
    return;
  }
  // MapReduce and Tez each print a map join in their own way.
  const mapJoins =
    plan.match(/Map Join Operator(\s+condition map:(\s+Left Outer Join ?\d to \d)+| .*\s+Conds:.*)/g) ?? [];
  expect(mapJoins.join().match(/Left Outer/g)?.length).toBeGreaterThanOrEqual(3);
  const opened = async (job, params) => {
    const [{ hql }] = compile(job, { dialect, databases: hive.databases, params }).statements;
    const { rows } = await hive.execute(`EXPLAIN DEPENDENCY ${hql}`);
    const { input_partitions } = JSON.parse(String(Object.values(rows[0])[0]));
    return input_partitions.map(({ partitionName }) => partitionName.replace(/^.*?@/, "")).sort();
  };
  expect(await opened(orderLines, { day: DAY })).toEqual([`order_lines@dt=${DAY}`, `sku_snapshot@dt=${DAY}`]);
  expect(await opened(skuSnapshot, { day: DAY })).toEqual([`sku_changes@dt=${DAY}`, `sku_snapshot@dt=${YESTERDAY}`]);
  expect(await opened(hourlyEvents, { day: DAY, hour: 5 })).toEqual(
    ["app", "shop"].map((site) => `web_events@site=${site}/year=2032/month=3/day=1/hour=5`),
  );
});
