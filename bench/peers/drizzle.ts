import { and, count, desc, eq, gt, inArray, sql, sum } from "drizzle-orm";
import { doublePrecision, integer, pgSchema, QueryBuilder, text } from "drizzle-orm/pg-core";
import { type Cases, DAY, IDS, WIDE_COLUMNS } from "./cases.js";

const shop = pgSchema("shop");
const orders = shop.table("orders", {
  id: integer(),
  user_id: integer(),
  city_id: integer(),
  status: text(),
  amount: doublePrecision(),
  dt: text(),
});
const users = shop.table("users", { id: integer(), name: text(), tier: text() });
const cities = shop.table("cities", { id: integer(), name: text() });
const wide = shop.table("wide", {
  id: integer(),
  ...Object.fromEntries(WIDE_COLUMNS.map((name) => [name, integer()])),
});
const wideFields = Object.fromEntries(WIDE_COLUMNS.map((name) => [name, wide[name as "id"]]));
const db = new QueryBuilder();

export const cases: Cases = {
  "simple filter": (n) =>
    db
      .select({ id: orders.id, amount: orders.amount })
      .from(orders)
      .where(and(eq(orders.dt, DAY), gt(orders.amount, n)))
      .toSQL().sql,
  "3-table join": (n) =>
    db
      .select({ city: cities.name, tier: users.tier, revenue: sum(orders.amount).as("revenue"), orders: count() })
      .from(orders)
      .innerJoin(users, eq(orders.user_id, users.id))
      .innerJoin(cities, eq(orders.city_id, cities.id))
      .where(and(eq(orders.dt, DAY), eq(orders.status, "paid")))
      .groupBy(cities.name, users.tier)
      .having((r) => gt(r.orders, n))
      .orderBy((r) => desc(r.revenue))
      .limit(10)
      .toSQL().sql,
  "CTE + window + union": (n) => {
    const place = sql<number>`row_number() over (partition by ${orders.user_id} order by ${orders.amount} desc)`;
    const r = db.$with("r").as(
      db
        .select({ id: orders.id, amount: orders.amount, place: place.as("place") })
        .from(orders)
        .where(eq(orders.dt, DAY)),
    );
    return db
      .with(r)
      .select({ id: r.id, amount: r.amount })
      .from(r)
      .where(eq(r.place, 1))
      .unionAll(db.select({ id: r.id, amount: r.amount }).from(r).where(gt(r.amount, n)))
      .toSQL().sql;
  },
  "200 columns, IN of 1,000": () => db.select(wideFields).from(wide).where(inArray(wide.id, IDS)).toSQL().sql,
};
