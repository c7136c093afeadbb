import knex from "knex";
import { type Cases, DAY, IDS, WIDE_COLUMNS } from "./cases.js";

const db = knex({ client: "pg" });

export const cases: Cases = {
  "simple filter": (n) => db("shop.orders").select("id", "amount").where("dt", DAY).where("amount", ">", n).toSQL().sql,
  "3-table join": (n) =>
    db("shop.orders as o")
      .join("shop.users as u", "o.user_id", "u.id")
      .join("shop.cities as c", "o.city_id", "c.id")
      .where("o.dt", DAY)
      .where("o.status", "paid")
      .select("c.name as city", "u.tier")
      .sum("o.amount as revenue")
      .count("* as orders")
      .groupBy("c.name", "u.tier")
      .havingRaw("count(*) > ?", [n])
      .orderBy("revenue", "desc")
      .limit(10)
      .toSQL().sql,
  "CTE + window + union": (n) =>
    db
      .with(
        "r",
        db("shop.orders as o")
          .select("o.id", "o.amount")
          .rowNumber("place", { column: "o.amount", order: "desc" }, "o.user_id")
          .where("o.dt", DAY),
      )
      .from("r")
      .select("id", "amount")
      .where("place", 1)
      .unionAll(db("r").select("id", "amount").where("amount", ">", n))
      .toSQL().sql,
  "200 columns, IN of 1,000": () => db("shop.wide").select(WIDE_COLUMNS).whereIn("id", IDS).toSQL().sql,
};
