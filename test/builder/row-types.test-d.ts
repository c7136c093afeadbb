import { expectTypeOf } from "expect-type";
import { fn, from, type Job, job, lit, pick, type Row, t, table, when } from "typed-hql";
import { test } from "vitest";

const orders = table("shop.orders", {
  columns: {
    id: t.bigint.notNull(),
    city: t.int,
    qty: t.int.notNull(),
    amount: t.decimal(12, 2).notNull(),
    note: t.string.notNull(),
    at: t.timestamp,
    blob: t.binary,
    tags: t.map(t.int, t.array(t.struct({ label: t.string }))),
  },
  partitionBy: { dt: t.day("yyyyMMdd", t.int) },
});
const cities = table("shop.cities", { columns: { id: t.int.notNull(), name: t.string.notNull() }, size: "small" });
const o = from(orders.partition({ dt: 20310301 }).as("o"));

test("each Hive type is read as a value that loses nothing", () => {
  const query = o.select(({ o }) => pick(o, "id", "city", "amount", "at", "blob", "tags", "dt"));
  expectTypeOf<Row<typeof query>>().toEqualTypeOf<{
    id: bigint;
    city: number | null;
    amount: string;
    at: string | null;
    blob: Uint8Array | null;
    tags: Map<number, ({ label: string | null } | null)[] | null> | null;
    dt: number;
  }>();
});

test("outer joins make the optional side nullable, through subqueries too", () => {
  const counts = o
    .groupBy(({ o }) => pick(o, "city"))
    .aggregate(() => ({ n: fn.count() }))
    .as("counts");
  const left = from(cities)
    .leftJoin(counts, ({ cities, counts }) => cities.id.eq(counts.city))
    .select(({ cities, counts }) => ({ id: cities.id, n: counts.n }));
  const right = from(cities)
    .rightJoin(counts, ({ cities, counts }) => cities.id.eq(counts.city))
    .select(({ cities, counts }) => ({ id: cities.id, n: counts.n }));
  const outer = from(left.as("l")).select(({ l }) => l);
  expectTypeOf<Row<typeof outer>>().toEqualTypeOf<{ id: number; n: bigint | null }>();
  expectTypeOf<Row<typeof right>>().toEqualTypeOf<{ id: number | null; n: bigint }>();
});

test("a sum is NULL only where its group can be empty", () => {
  const grouped = o.groupBy(({ o }) => pick(o, "note"));
  const some = grouped.aggregate(({ o }) => ({ total: fn.sum(o.qty) }));
  const sets = grouped.rollup().aggregate(({ o }) => ({ total: fn.sum(o.qty) }));
  const all = o.aggregate(({ o }) => ({ total: fn.sum(o.qty), n: fn.count() }));
  expectTypeOf<Row<typeof some>>().toEqualTypeOf<{ note: string; total: bigint }>();
  expectTypeOf<Row<typeof sets>>().toEqualTypeOf<{ note: string | null; total: bigint }>();
  expectTypeOf<Row<typeof all>>().toEqualTypeOf<{ total: bigint | null; n: bigint }>();
});

test("division, failing casts and an open CASE are nullable, and a filter or a reason narrows", () => {
  const query = o
    .whereNotNull(({ o }) => o.city)
    .select(({ o }) => ({
      city: o.city,
      ratio: o.qty.div(o.qty),
      half: o.qty.div(2),
      parsed: o.note.cast(t.int),
      widened: o.qty.cast(t.bigint),
      trusted: o.note.cast(t.int).assumeNotNull("always digits"),
      open: when(o.qty.gt(1), "many"),
      closed: when(o.qty.gt(1), "many").otherwise("one"),
    }));
  expectTypeOf<Row<typeof query>>().toEqualTypeOf<{
    city: number;
    ratio: number | null;
    half: number;
    parsed: number | null;
    widened: bigint;
    trusted: number;
    open: string | null;
    closed: string;
  }>();
});

test("a union takes the wider type and the weaker promise", () => {
  const union = o.select(({ o }) => ({ a: o.qty, b: lit("x") })).unionAll(o.select(({ o }) => ({ b: null, a: o.id })));
  expectTypeOf<Row<typeof union>>().toEqualTypeOf<{ a: bigint; b: string | null }>();
});

test("a job asks for the values of its parameters", () => {
  const daily = job({ day: t.day("yyyy-MM-dd"), top: t.int }, () => []);
  expectTypeOf(daily).toExtend<Job<{ day: string; top: number }>>();
  expectTypeOf(daily).not.toExtend<Job<{ day: string }>>();
});
