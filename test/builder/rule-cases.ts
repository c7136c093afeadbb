// One table of cases for the compiler and for the run time. In a refused case, «…» marks where the error belongs.

const filler = Array.from({ length: 45 }, (_, i) => `a_long_column_name_${i}: t.string`).join(", ");

export const PRELUDE = `
import { allColumns, compile, exists, fn, from, job, lit, pick, t, table, when } from "typed-hql";
import type { Expr, Operand, Query, RowOf, Select, Size, Source } from "typed-hql";
const day = t.day("yyyy-MM-dd");
const orders = table("shop.orders", {
  columns: { id: t.bigint.notNull(), user_id: t.bigint, city_id: t.int, status: t.string, amount: t.decimal(12, 2), shipped: t.day("yyyyMMdd"), ${filler} },
  partitionBy: { dt: day },
});
const users = table("shop.users", { columns: { id: t.bigint.notNull(), name: t.string, ${filler} } });
const cities = table("shop.cities", { columns: { id: t.int, name: t.string, ${filler} }, size: "small" });
const rates = table("shop.rates", { columns: { city_id: t.int }, partitionBy: { dt: day }, size: "small" });
const events = table("log.events", { columns: { id: t.int }, partitionBy: { site: t.string, year: t.int, month: t.int, day: t.int, hour: t.int } });
const batches = table("log.batches", { columns: { id: t.int }, partitionBy: { batch: t.int } });
const totals = table("shop.totals", { columns: { id: t.bigint.notNull(), amount: t.decimal(12, 2) }, partitionBy: { dt: day } });
const ids = table("shop.ids", { columns: { id: t.bigint } });
const more = table("shop.more", { columns: { id: t.bigint } });
const dt = "2031-03-01";
const today = orders.partition({ dt }).as("o");
const o = from(today);
const orderIds = o.select(({ o }) => pick(o, "id"));
const userIds = from(users).select(({ users }) => pick(users, "id"));
const id = () => ({ id: lit(1) });
`;

export interface RuleCases {
  /** The start of the fix, which must stand beside the rule's name. */
  readonly fix: RegExp;
  readonly refused: readonly string[];
  readonly sound: readonly string[];
}

export const CASES: Record<string, RuleCases> = {
  "no-select-star": {
    fix: /name the columns/,
    refused: [
      "o.select(({ o }) => «o»)",
      "o.select(({ o }) => «({ ...o, one: 1 })»)",
      "o.groupBy(({ o }) => «o»)",
      'o.leftJoin(users.as("u"), ({ o, u }) => o.user_id.eq(u.id)).select(({ u }) => «u»)',
      "o.«toHql»()",
      "o.«insertOverwrite»(ids)",
    ],
    sound: [
      'o.select(({ o }) => ({ ...pick(o, "id", "status"), total: o.amount }))',
      'o.select(({ o }) => allColumns(o, "an archive"))',
      'from(orderIds.as("s")).select(({ s }) => s)',
      'from(orderIds.as("s")).select(({ s }) => ({ ...s, one: 1 }))',
      "(<S extends { o: RowOf<typeof orders> }>(q: Query<S>) => q.select(({ o }) => ({ id: o.id })))(o)",
    ],
  },
  "partition-required": {
    fix: /add \.partition/,
    refused: [
      "from(«orders»)",
      'from(«orders.as("o")»)',
      "from(«orders.partition({})»)",
      "from(«batches»)",
      'from(«events.partition({ site: "shop", year: 2031, month: 3 })»)',
      "from(«events.partition([{ year: 2031, month: 3, day: 1 }, { year: 2030 }])»)",
      "from(users).join(«orders», ({ users, orders }) => users.id.eq(orders.user_id))",
      "from(users).leftJoin(«orders», ({ users, orders }) => users.id.eq(orders.user_id))",
      "from(users).semiJoin(«orders», ({ users, orders }) => users.id.eq(orders.user_id))",
    ],
    sound: [
      'from(orders.as("o").partition({ dt: [dt] })).select(id)',
      "from(orders.partition({ dt: { from: dt } })).select(id)",
      'from(orders.allPartitions("a backfill")).select(id)',
      "from(batches.partition({ batch: 7 })).select(id)",
      "from(events.partition({ year: 2031 }).partition({ month: 3, day: [1, 2] })).select(id)",
      "from(events.partition([{ year: 2031, month: 3, day: 1 }, { year: 2030, month: 1, day: 1, hour: 5 }])).select(id)",
      'from(events.partitionRange("2031-02-28 22", "2031-03-01 01")).select(id)',
      'from(orders.latestPartition({ dt: "latest" })).select(id)',
      "(<X extends Source>(source: X) => from(source).select(id))(today)",
      "(<A extends string, R>(source: Source<A, R>) => from(source).select(id))(today)",
    ],
  },
  "small-table-first": {
    fix: /use \.mapJoin/,
    refused: [
      "o.join(«cities», ({ o, cities }) => o.city_id.eq(cities.id))",
      'o.join(«rates.partition({ dt }).as("r")», ({ o, r }) => o.city_id.eq(r.city_id))',
      'from(cities).join(today, ({ cities, o }) => o.city_id.eq(cities.id)).join(«cities.as("c")», ({ o, c }) => o.city_id.eq(c.id))',
    ],
    sound: [
      "from(cities).join(today, ({ o, cities }) => o.city_id.eq(cities.id)).select(id)",
      'from(cities).join(cities.as("c"), ({ cities, c }) => c.id.eq(cities.id)).select(id)',
      "o.join(users, ({ o, users }) => o.user_id.eq(users.id)).select(id)",
      "o.leftJoin(cities, ({ o, cities }) => o.city_id.eq(cities.id)).select(id)",
      "(<S extends { o: RowOf<typeof orders> }, Z extends Size>(q: Query<S, Z>) => q.join(users, ({ o, users }) => o.user_id.eq(users.id)).select(id))(o)",
    ],
  },
  "mapjoin-small-only": {
    fix: /use \.join/,
    refused: [
      "o.mapJoin(«users», ({ o, users }) => o.user_id.eq(users.id))",
      "o.leftMapJoin(«users», ({ o, users }) => o.user_id.eq(users.id))",
      'o.mapJoin(«userIds.as("u")», ({ o, u }) => o.user_id.eq(u.id))',
      'o.mapJoin(«userIds.limit(100001).as("u")», ({ o, u }) => o.user_id.eq(u.id))',
      'o.mapJoin(«rates.partition({ dt: { to: dt } }).as("r")», ({ o, r }) => o.city_id.eq(r.city_id))',
    ],
    sound: [
      "o.mapJoin(cities, ({ o, cities }) => o.city_id.eq(cities.id)).select(id)",
      'o.mapJoin(users.assumeSmall("a pilot"), ({ o, users }) => o.user_id.eq(users.id)).select(id)',
      'o.mapJoin(userIds.limit(100000).as("u"), ({ o, u }) => o.user_id.eq(u.id)).select(id)',
      'o.mapJoin(from(users).aggregate(({ users }) => ({ id: fn.max(users.id) })).as("u"), ({ o, u }) => o.user_id.eq(u.id)).select(id)',
      'o.mapJoin(from(cities).groupBy(({ cities }) => pick(cities, "id")).aggregate(() => ({})).as("c"), ({ o, c }) => o.city_id.eq(c.id)).select(id)',
      '(<X extends Source<"c", RowOf<typeof cities>, "small">>(c: X) => o.mapJoin(c, ({ o, c }) => o.city_id.eq(c.id)).select(id))(cities.as("c"))',
    ],
  },
  "multi-insert": {
    fix: /use \.multiInsert, or insert\.separateScan/,
    refused: [
      "job({}, () => «[orderIds.insertOverwrite(ids), orderIds.insertInto(more)]»)",
      'job({}, () => «[orderIds.insertOverwrite(ids), userIds.insertInto(ids), from(orderIds.as("s")).select(({ s }) => s).insertInto(more)]»)',
    ],
    sound: [
      "job({}, () => [orderIds.insertOverwrite(ids), userIds.insertOverwrite(more)])",
      'job({}, () => [orderIds.insertOverwrite(ids), orderIds.insertOverwrite(more).separateScan("must commit apart")])',
      'job({}, () => [o.multiInsert((q) => [q.select(({ o }) => pick(o, "id")).insertOverwrite(ids), q.select(({ o }) => pick(o, "id")).insertOverwrite(more)])])',
      "job({}, () => [from(cities).select(id).insertOverwrite(ids), from(cities).select(id).insertOverwrite(more)])",
      "job({}, () => [from(ids).select(id).insertOverwrite(ids), from(ids).select(id).insertOverwrite(more)])",
      "job({}, () => [1, 2].map(() => orderIds.insertInto(ids)))",
      '(<Q extends Select<{ id: Expr<"bigint"> }>>(a: Q, b: Q) => job({}, () => [a.insertOverwrite(ids), b.insertOverwrite(more)]))(orderIds, orderIds)',
    ],
  },
  "order-by-needs-limit": {
    fix: /add \.limit/,
    refused: [
      "orderIds.orderBy((r) => r.id).«toHql»()",
      "orderIds.orderBy((r) => r.id).«insertOverwrite»(ids)",
      'orderIds.orderBy((r) => r.id).«as»("s")',
      "compile(«orderIds.orderBy((r) => r.id)»)",
      "userIds.unionAll(«orderIds.orderBy((r) => r.id)»)",
    ],
    sound: [
      "orderIds.orderBy((r) => [r.id.desc()]).limit(10)",
      'orderIds.orderBy((r) => r.id).unlimited("a few rows")',
      "orderIds.distributeBy((r) => r.id).sortBy((r) => r.id)",
      '(<R extends { id: Expr<"bigint", null, "row"> }>(q: Select<R>, n: number) => q.orderBy((r) => r.id).limit(n))(orderIds, 5)',
    ],
  },
  "no-cartesian": {
    fix: /join on a key/,
    refused: ["o.crossJoin(«users»)"],
    sound: [
      "o.crossJoin(cities).select(id)",
      'o.crossJoin(users, "every pair is scored").select(id)',
      "(<S extends { o: unknown }>(q: Query<S>) => q.crossJoin(cities).select(id))(o)",
    ],
  },
  "type-mismatch": {
    fix: /use \.cast/,
    refused: [
      "o.where(({ o }) => o.id.eq(«o.status»))",
      'o.where(({ o }) => o.id.eq(«"17"»))',
      "o.where(({ o }) => o.status.eq(«null»))",
      "o.where(({ o }) => o.status.in([«1»]))",
      "o.where(({ o }) => o.shipped.lt(«o.dt»))",
      "o.join(users, ({ o, users }) => o.user_id.eq(«users.name»))",
      "o.select(({ o }) => ({ n: o.amount.add(«o.status») }))",
      "orderIds.unionAll(«o.select(({ o }) => ({ id: o.status }))»)",
      "orderIds.unionAll(«o.select(({ o }) => ({ other: o.id }))»)",
    ],
    sound: [
      "o.where(({ o }) => o.id.eq(o.city_id).and(o.amount.gt(o.id)).and(o.status.isNull())).select(id)",
      'o.where(({ o }) => o.id.eq(o.status.cast(t.bigint)).or(o.shipped.eq(o.dt.format("yyyyMMdd")))).select(id)',
      "orderIds.unionAll(o.select(({ o }) => ({ id: o.city_id })))",
      'o.where(({ o }) => (<T>(a: Expr<T, null, "row">, b: Expr<T, null, "row">) => a.eq(b))(o.id, o.user_id)).select(id)',
    ],
  },
  "insert-shape": {
    fix: /is missing|is extra|needs \.cast|can be NULL/,
    refused: [
      "orderIds.insertOverwrite(«totals», { dt })",
      "orderIds.insertOverwrite(«users»)",
      'o.select(({ o }) => pick(o, "id", "amount")).insertOverwrite(«totals»)',
      'o.select(({ o }) => pick(o, "id", "amount", "dt")).insertInto(«totals», { dt })',
      "o.select(({ o }) => ({ id: o.user_id, amount: o.amount })).insertOverwrite(«totals», { dt })",
      "o.select(({ o }) => ({ id: o.id, amount: o.amount.add(o.amount) })).insertOverwrite(«totals», { dt })",
      "o.select(({ o }) => ({ id: o.status })).insertOverwrite(«ids»)",
      "o.select(({ o }) => ({ id: o.id, batch: o.id })).insertOverwrite(«batches»)",
      "o.select(({ o }) => ({ id: o.city_id, batch: o.city_id })).insertOverwrite(«batches»)",
      "o.aggregate(({ o }) => ({ id: fn.max(o.id), amount: null })).insertOverwrite(«totals», { dt })",
    ],
    sound: [
      'o.select(({ o }) => pick(o, "amount", "id")).insertOverwrite(totals, { dt })',
      'o.select(({ o }) => pick(o, "dt", "amount", "id")).insertOverwrite(totals)',
      "o.whereNotNull(({ o }) => o.user_id).select(({ o }) => ({ id: o.user_id, amount: null })).insertInto(totals, { dt })",
      'o.select(({ o }) => ({ id: o.city_id.assumeNotNull("checked upstream"), amount: o.id.cast(t.decimal(12, 2)) })).insertInto(totals, { dt })',
      'o.groupBy(({ o }) => pick(o, "amount")).aggregate(({ o }) => ({ id: fn.max(o.id) })).insertOverwrite(totals, { dt })',
      '(<R extends { id: Expr<"bigint", null, "row"> }>(q: Select<R>) => from(q.as("q")).select(({ q }) => ({ id: q.id })).insertOverwrite(ids))(orderIds)',
    ],
  },
  "not-aggregated": {
    fix: /group by it/,
    refused: [
      "o.aggregate(({ o }) => ({ «status»: o.status }))",
      'o.groupBy(({ o }) => pick(o, "status")).aggregate(({ o }) => ({ «n»: fn.count().add(o.id) }))',
      "o.select(() => ({ «n»: fn.count() }))",
      "o.where(({ o }) => «o.id.gt(fn.count())»)",
      "o.where(({ o }) => «fn.row_number().over({ orderBy: [o.id] }).eq(1)»)",
      "o.groupBy(() => ({ «n»: fn.count() }))",
    ],
    sound: [
      'o.groupBy(({ o }) => pick(o, "id")).aggregate((_, keys) => ({ n: fn.count().add(keys.id), grain: "order", one: lit(1) })).having((r) => r.n.gt(1))',
      "o.select(({ o }) => ({ n: fn.count().over({ partitionBy: [o.status] }) })).having((r) => r.n.gt(1))",
      'o.aggregate(({ o }) => ({ n: (<N extends null>(x: Expr<"bigint", N, "row">) => fn.count(x))(o.user_id) }))',
    ],
  },
  "duplicate-alias": {
    fix: /rename one with \.as/,
    refused: [
      "from(users).join(«users», ({ users }) => users.id.eq(users.id))",
      'o.leftJoin(«users.as("o")», ({ o }) => o.id.eq(o.id))',
      'o.lateralView(«"o"», ({ o }) => fn.explode(fn.split(o.status, ",")))',
    ],
    sound: [
      'from(users).join(users.as("friend"), ({ users, friend }) => users.id.eq(friend.id)).select(id)',
      '(<S extends { o: RowOf<typeof orders> }>(q: Query<S>) => q.leftJoin(users.as("u"), ({ o, u }) => o.user_id.eq(u.id)).select(({ u }) => ({ name: u.name })))(o)',
    ],
  },
};
