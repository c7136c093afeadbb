// Only compiled, by static-types.test.ts.

import { expectTypeOf } from "expect-type";
import { type Aggregate, type Expr, fn, type Operand, t, udaf, udf } from "typed-hql";

declare const name: Expr<"string", never, "row">;
declare const note: Expr<"string", null, "row">;
declare const id: Expr<"bigint", never, "row">;
declare const price: Expr<"decimal(12,2)", never, "row">;
declare const day: Expr<"day(yyyyMMdd)", never, never>;

expectTypeOf(fn.lower(note)).toEqualTypeOf<Expr<"string", null, "row">>();
expectTypeOf(fn.lower("A")).toEqualTypeOf<Expr<"string", never, never>>();
expectTypeOf(fn.concat(fn.max(name), note)).toEqualTypeOf<Expr<"string", null | "empty", "aggregate" | "row">>();
expectTypeOf(fn.sum(price)).toEqualTypeOf<Aggregate<"decimal(22,2)", "empty">>();
expectTypeOf(fn.coalesce(fn.sum(price), 0)).toEqualTypeOf<Expr<"decimal(22,2)", never, "aggregate">>();
expectTypeOf(fn.coalesce(fn.max(note), fn.max(name))).toEqualTypeOf<Expr<"string", "empty", "aggregate">>();
expectTypeOf(fn.coalesce(note, note, name)).toEqualTypeOf<Expr<"string", never, "row">>();
expectTypeOf(fn.date_add(day, 1)).toEqualTypeOf<Expr<"date", never, never>>();
expectTypeOf(fn.datediff(day, name)).toEqualTypeOf<Expr<"int", null, "row">>();

export const total = (amount: Operand<"decimal(12,2)", null, "row">) => fn.round(fn.sum(amount), 1);
export const tidy = <N extends null>(text: Expr<"string", N, "row">) => fn.lower(fn.trim(text));

// @ts-expect-error: a number is not text
fn.lower(id);
// @ts-expect-error: text is not a number
fn.sum(name);
// @ts-expect-error: the start is missing
fn.substr(name);
// @ts-expect-error: a bigint does not fit a position
fn.substr(name, id);
// @ts-expect-error: the fallback is of another family
fn.coalesce(id, "none");
// @ts-expect-error: the branches are of different families
fn.if(id.gt(0), name, 0);
// @ts-expect-error: a window cannot be aggregated
fn.max(fn.row_number().over({}));
// @ts-expect-error: a window function needs .over
fn.abs(fn.row_number());
// @ts-expect-error: there is no such period
fn.trunc(day, "WEEK");
// @ts-expect-error: a pattern cannot be a column
fn.date_format(day, name);
// @ts-expect-error: text is no collection
fn.explode(name);

const section = udf("section", { args: [t.string.notNull(), t.int], returns: t.string.notNull() });
const median = udaf("median", { args: [t.double], returns: t.double.notNull() });
expectTypeOf(section(name, null)).toEqualTypeOf<Expr<"string", never, "row">>();
expectTypeOf(median(price)).toEqualTypeOf<Aggregate<"double", "empty">>();
// @ts-expect-error: the first operand must never be NULL
section(note, 1);
// @ts-expect-error: a bigint does not fit an int
section(name, id);
// @ts-expect-error: an operand is missing
section(name);
