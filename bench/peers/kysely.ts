import { DummyDriver, Kysely, PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler } from "kysely";
import { type Cases, DAY, IDS, WIDE_COLUMNS } from "./cases.js";

interface Database {
  "shop.orders": { id: number; user_id: number; city_id: number; status: string; amount: number; dt: string };
  "shop.users": { id: number; name: string; tier: string };
  "shop.cities": { id: number; name: string };
  "shop.wide": Record<string, number>;
}

const db = new Kysely<Database>({
  dialect: {
    createAdapter: () => new PostgresAdapter(),
    createDriver: () => new DummyDriver(),
    createIntrospector: (kysely) => new PostgresIntrospector(kysely),
    createQueryCompiler: () => new PostgresQueryCompiler(),
  },
});

export const cases: Cases = {
  "simple filter": (n) =>
    db.selectFrom("shop.orders").select(["id", "amount"]).where("dt", "=", DAY).where("amount", ">", n).compile().sql,
  "3-table join": (n) =>
    db
      .selectFrom("shop.orders as o")
      .innerJoin("shop.users as u", "o.user_id", "u.id")
      .innerJoin("shop.cities as c", "o.city_id", "c.id")
      .where("o.dt", "=", DAY)
      .where("o.status", "=", "paid")
      .select(({ fn }) => ["c.name as city", "u.tier", fn.sum("o.amount").as("revenue"), fn.countAll().as("orders")])
      .groupBy(["c.name", "u.tier"])
      .having(({ fn }) => fn.countAll(), ">", n)
      .orderBy("revenue", "desc")
      .limit(10)
      .compile().sql,
  "CTE + window + union": (n) => {
    const withRanked = db.with("r", (q) =>
      q
        .selectFrom("shop.orders as o")
        .select(({ fn }) => [
          "o.id",
          "o.amount",
          fn
            .agg<number>("row_number")
            .over((w) => w.partitionBy("o.user_id").orderBy("o.amount", "desc"))
            .as("place"),
        ])
        .where("o.dt", "=", DAY),
    );
    return withRanked
      .selectFrom("r")
      .select(["id", "amount"])
      .where("place", "=", 1)
      .unionAll((q) => q.selectFrom("r").select(["id", "amount"]).where("amount", ">", n))
      .compile().sql;
  },
  "200 columns, IN of 1,000": () =>
    db.selectFrom("shop.wide").select(WIDE_COLUMNS).where("id", "in", IDS).compile().sql,
};
