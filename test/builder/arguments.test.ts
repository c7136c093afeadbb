// What JavaScript callers can pass and the compiler would refuse.

import { from, HqlError, job, pick, t, table } from "typed-hql";
import { expect, test } from "vitest";

const orders = table("shop.orders", { columns: { id: t.bigint } });
const ids = from(orders.as("o")).select(({ o }) => pick(o, "id"));
const missing = undefined as never;

test.each([
  ["table options", () => table("shop.t", missing), /needs at least one column/],
  ["job parameters", () => job(missing, () => []), /parameters must be a plain object/],
  ["sample", () => orders.sample(missing), /A sample takes a bucket/],
  ["params", () => ids.toHql({ params: null as never }), /Parameters are given as/],
  ["options", () => ids.toHql("spark" as never), /Options are an object/],
])("wrong %s get a message", (_, run, message) => {
  expect(run).toThrow(HqlError);
  expect(run).toThrow(message);
});
