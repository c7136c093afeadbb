import { fn, from, pick, t, table } from "typed-hql";
import { type Cases, DAY, IDS, WIDE_COLUMNS } from "./cases.js";

const orders = table("shop.orders", {
  columns: { id: t.bigint, user_id: t.bigint, city_id: t.int, status: t.string, amount: t.double },
  partitionBy: { dt: t.day("yyyy-MM-dd") },
});
const users = table("shop.users", { columns: { id: t.bigint, name: t.string, tier: t.string } });
const cities = table("shop.cities", { columns: { id: t.int, name: t.string }, size: "small" });
const wide = table("shop.wide", {
  columns: { id: t.int, ...Object.fromEntries(WIDE_COLUMNS.map((name) => [name, t.int])) },
});

export const cases: Cases = {
  "simple filter": (n) =>
    from(orders.partition({ dt: DAY }))
      .where(({ orders }) => orders.amount.gt(n))
      .select(({ orders }) => ({ id: orders.id, amount: orders.amount }))
      .toHql(),
  "3-table join": (n) =>
    from(orders.partition({ dt: DAY }).as("o"))
      .join(users.as("u"), ({ o, u }) => o.user_id.eq(u.id))
      .mapJoin(cities.as("c"), ({ o, c }) => o.city_id.eq(c.id))
      .where(({ o }) => o.status.eq("paid"))
      .groupBy(({ c, u }) => ({ city: c.name, tier: u.tier }))
      .aggregate(({ o }) => ({ revenue: fn.sum(o.amount), orders: fn.count() }))
      .having((r) => r.orders.gt(n))
      .orderBy((r) => [r.revenue.desc()])
      .limit(10)
      .toHql(),
  "CTE + window + union": (n) => {
    const ranked = from(orders.partition({ dt: DAY }).as("o")).select(({ o }) => ({
      id: o.id,
      amount: o.amount,
      place: fn.row_number().over({ partitionBy: [o.user_id], orderBy: [o.amount.desc()] }),
    }));
    return from(ranked.as("r"))
      .where(({ r }) => r.place.eq(1))
      .select(({ r }) => ({ id: r.id, amount: r.amount }))
      .unionAll(
        from(ranked.as("r"))
          .where(({ r }) => r.amount.gt(n))
          .select(({ r }) => ({ id: r.id, amount: r.amount })),
      )
      .toHql();
  },
  "200 columns, IN of 1,000": () =>
    from(wide.as("w"))
      .where(({ w }) => w.id.in(IDS))
      .select(({ w }) => pick(w, ...(WIDE_COLUMNS as "id"[])))
      .toHql(),
};
