// The types of what queries select.

import type { Simplify } from "type-fest";
import type { RuleMessage } from "../plan/rules.js";
import type { ValueOf } from "../schema/type-tags.js";
import type { Expr } from "./expr.js";
import type { Expected, Operand, Plain } from "./operand.js";
import type { Common, Family, TagOfValue } from "./result-types.js";
import type { WHOLE_ROW } from "./source.js";

/** Any number. The `0` makes the compiler keep a literal as written, so that `{ n: 1 }` is an int and not a double. */
type WrittenNumber = 0 | (number & {});

/** Named expressions of these levels. The first type argument puts the rule's words into the compiler's error. */
export interface Outputs<_Rule, out L> {
  readonly [name: string]: Expected<RuleMessage<"not-aggregated">, unknown, L> | Exclude<Plain, number> | WrittenNumber;
  readonly [WHOLE_ROW]?: never;
}

type Column<X> = X extends Operand ? Expr<X["~type"], X["~null"] & null, "row"> : Expr<TagOfValue<X>, X & null, "row">;

/** Outputs as the columns that the next step sees. `& {}` makes hovers show the columns and not this name. */
export type Columns<O> = { readonly [Name in keyof O]: Column<O[Name]> } & {};

type ColumnOverNoRows<X> = X extends Operand<unknown, never> | Plain ? Column<X> : Optional<X>;

/** {@link Columns} where a group can be empty, so that a sum of non-null values can be NULL. */
export type ColumnsOverNoRows<O> = { readonly [Name in keyof O]: ColumnOverNoRows<O[Name]> } & {};

type Optional<X> = X extends Operand ? Expr<X["~type"], null, "row"> : X;

/** A row on the optional side of an outer join. */
export type Nullable<Row> = { readonly [Name in keyof Row]: Optional<Row[Name]> };

/** The rows before a right or full join. A generic helper's declaration may name it. */
export type NullableScope<S> = { readonly [Alias in keyof S]: Nullable<S[Alias]> };

/** Group keys as `aggregate` sees them: one value for each group, so they may stand beside aggregates. */
export type Keys<K> = {
  readonly [Name in keyof K]: K[Name] extends Operand ? Expr<K[Name]["~type"], K[Name]["~null"], "aggregate"> : never;
};

/** A column that `whereNotNull` can narrow. */
export interface ColumnPath<out Alias = PropertyKey, out Name = PropertyKey> {
  readonly "~path": readonly [Alias, Name];
}

export type ColumnPaths<S> = {
  readonly [Alias in keyof S]: { readonly [Name in keyof S[Alias]]: ColumnPath<Alias, Name> };
};

/** A row with some columns known not to be NULL. */
export type Narrowed<Row, Names> = {
  readonly [Name in keyof Row]: Name extends Names
    ? Row[Name] extends Operand
      ? Expr<Row[Name]["~type"], never, "row">
      : never
    : Row[Name];
};

/** A query's rows with some `[alias, column]` pairs known not to be NULL. */
export type NarrowedScope<S, Pairs extends readonly unknown[]> = {
  readonly [Alias in keyof S]: Alias extends Pairs[0]
    ? Narrowed<S[Alias], Extract<Pairs, readonly [Alias, unknown]>[1]>
    : S[Alias];
};

type Unite<A, B> = A extends Operand
  ? B extends Operand
    ? Expr<Common<A["~type"], B["~type"]>, A["~null"] | B["~null"], "row">
    : never
  : never;

/** The columns of a set operation. */
export type United<A, B> = B extends A ? A : { readonly [Name in keyof A]: Unite<A[Name], B[Name & keyof B]> } & {};

type Clashing<A, B> = {
  [Name in keyof A & keyof B]: A[Name] extends Operand
    ? B[Name] extends Operand<Family<A[Name]["~type"]> | "void">
      ? never
      : Name
    : Name;
}[keyof A & keyof B];

type Unlike<A, B> = Exclude<keyof A, keyof B> | Exclude<keyof B, keyof A> | Clashing<A, B>;

/** `Accepted` if two rows have the same names and like types, else the rule's words. */
export type Alike<A, B, Accepted> = [Unlike<A, B>] extends [never]
  ? Accepted
  : `type-mismatch: select ${Unlike<A, B> & (string | number)} on both sides, and use .cast(type) if its types differ.`;

/**
 * A query's result row. BIGINT is a `bigint`; DECIMAL, DATE and TIMESTAMP are strings; BINARY is a `Uint8Array`.
 *
 * @example
 * type Revenue = Row<typeof revenueByCity>; // { city: string | null; revenue: string | null }
 */
export type Row<Q extends { readonly "~columns": unknown }> = Simplify<{
  -readonly [Name in keyof Q["~columns"]]: Q["~columns"][Name] extends Operand<infer T, infer N>
    ? ValueOf<T> | (N & null)
    : never;
}>;
