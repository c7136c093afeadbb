import { compile, from, job, pick, t, table } from "typed-hql";
import { describe, expect, test } from "vitest";
import { hqlOf } from "./hql.js";

const columns = { id: t.bigint };
const day = t.day("yyyy-MM-dd");
const hour = t.hour("yyyyMMddHH");

describe("partitionRange", () => {
  const hourly = table("shop.hourly", { columns, partitionBy: { h: hour } });

  test("reads every hour of its last day", () => {
    const query = from(hourly.partitionRange("2031-03-01", "2031-03-02").as("x")).select(({ x }) => pick(x, "id"));
    expect(hqlOf(query)).toMatch(/WHERE x.h BETWEEN '2031030100' AND '2031030223'$/);
    const daily = job({ day }, ({ day }) => [
      from(hourly.partitionRange(day, day).as("x")).select(({ x }) => pick(x, "id")),
    ]);
    expect(Object.values(daily.variables({ day: "2031-03-01" }))).toEqual(["2031030100", "2031030123"]);
  });

  test("compares a t.hour key beside a day key as a whole hour", () => {
    const both = table("shop.both", { columns, partitionBy: { dt: day, hr: hour } });
    const upTo = (last: string) =>
      from(both.partitionRange("2031-03-01 22", last).as("x")).select(({ x }) => pick(x, "id"));
    expect(hqlOf(upTo("2031-03-02 03"))).toMatch(/x.hr >= '2031030122'.*x.hr <= '2031030203'/);
    expect(hqlOf(upTo("2031-03-01 23"))).toMatch(/x.dt = '2031-03-01' AND x.hr BETWEEN '2031030122' AND '2031030123'$/);
  });
});

describe("latestPartition", () => {
  const stock = table("shop.stock", { columns, partitionBy: { city: t.string, dt: day } });
  const newest = (city: string) =>
    from(stock.latestPartition({ city, dt: "latest" }).as("s")).select(({ s }) => pick(s, "id"));

  test.each([
    ["北京", "上海"],
    ["a-b", "ab"],
    ["a-b", "a/b"],
  ])("looks %s and %s up apart", (one, other) => {
    const { lookups, variables } = compile(newest(one).unionAll(newest(other)).unionAll(newest(one)));
    expect(lookups).toHaveLength(2);
    expect(variables).toEqual(lookups.map((each) => each.variable));
  });

  test("has a plain name for plain values", () => {
    expect(compile(newest("oslo")).variables).toEqual(["shop_stock_latest_dt_city_oslo"]);
  });
});

test("a join that compiles is not refused when its source turns out to be one small partition", () => {
  const orders = table("shop.orders", { columns });
  const rates = table("shop.rates", { columns, partitionBy: { dt: day, zone: t.string }, size: "small" }).as("r");
  const days: string[] = ["2031-03-01"];
  for (const source of [
    rates.partition({ dt: days, zone: "eu" }),
    rates.partition([{ dt: "2031-03-01", zone: "eu" }]),
    rates.partition({ dt: "2031-03-01" }).partition({ zone: "eu" }),
  ]) {
    const query = from(orders.as("o"))
      .join(source, ({ o, r }) => o.id.eq(r.id))
      .select(({ o }) => pick(o, "id"));
    expect(hqlOf(query)).toContain("MAPJOIN(r)");
  }
});

test("a static value after a dynamic key is checked like any other", () => {
  const source = table("shop.source", { columns, partitionBy: { dt: day } });
  const target = table("shop.target", { columns, partitionBy: { dt: day, shard: t.int } });
  const copy = job({ shard: t.bigint }, ({ shard }) => [
    from(source.partition({ dt: "2031-03-01" }).as("s"))
      .select(({ s }) => pick(s, "id", "dt"))
      .insertOverwrite(target, { shard }),
  ]);
  expect(copy.toHql({ params: { shard: 7n } })).toContain("PARTITION (dt, shard)");
  expect(() => copy.toHql({ params: { shard: 2n ** 32n } })).toThrow(/partition value for shard/);
});
