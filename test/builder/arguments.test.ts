// What JavaScript callers can pass and the compiler would refuse.

import { fn, from, HqlError, job, lit, pick, t, table } from "typed-hql";
import { expect, test } from "vitest";

const orders = table("shop.orders", { columns: { id: t.bigint } });
const daily = table("shop.daily", { columns: { id: t.bigint }, partitionBy: { dt: t.day("yyyyMMdd") } });
const ids = from(orders.as("o")).select(({ o }) => pick(o, "id"));
const missing = undefined as never;

test.each([
  ["table options", () => table("shop.t", missing), /needs at least one column/],
  ["job parameters", () => job(missing, () => []), /parameters must be a plain object/],
  ["sample", () => orders.sample(missing), /A sample takes a bucket/],
  ["params", () => ids.toHql({ params: null as never }), /Parameters are given as/],
  ["names in count", () => fn.count("id" as never), /count got the text "id".* o\.id/],
  ["names in max", () => fn.max("id" as never), /max got the text "id"/],
  ["names in a window", () => fn.rank().over({ partitionBy: ["id" as never] }), /partitionBy got the text "id"/],
  ["names in latestBy", () => ids.latestBy((r) => ({ key: "id" as never, version: r.id })), /got the text "id"/],
  ["steps after select", () => ids.where(), /filter with \.having/],
  ["formats", () => daily.partition({ dt: lit("2031-03-01", t.day("yyyy-MM-dd")) as never }), /\.format\("yyyyMMdd"\)/],
  ["options", () => ids.toHql("spark" as never), /Options are an object/],
])("wrong %s get a message", (_, run, message) => {
  expect(run).toThrow(HqlError);
  expect(run).toThrow(message);
});
