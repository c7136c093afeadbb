// The signatures of the functions whose operands depend on each other, by the `shape` of their catalogue entry.

import type { RuleMessage } from "../plan/rules.js";
import type { ArrayOf, DecimalTag, IntegerTag, MapOf, NumberTag, StructOf, TextTag } from "../schema/type-tags.js";
import type { Joined, Result } from "./constructors.js";
import type { AtMost, Min, Minus, Plus } from "./counting.js";
import type { Aggregate, Expr, TableFunction, WindowFunction } from "./expr.js";
import type { Argument, Mismatch, Parts, Slots, ValueTag, Widened } from "./fn-operands.js";
import type { Comparand, Expected, Level, LevelOf, Nullability, NullOf, Operand, Plain, TypeOf } from "./operand.js";

type Value = Operand | Plain;

/** A plain value takes the type of the expression beside it, on whichever side that is. */
type Either<A, B> = A extends Operand
  ? Joined<A["~type"], B>
  : B extends Operand
    ? Joined<B["~type"], A>
    : Joined<TypeOf<A>, B>;

type JoinedAll<T, Rest> = Rest extends readonly [infer Next, ...infer Others]
  ? JoinedAll<Joined<T, Next>, Others>
  : Rest extends readonly []
    ? T
    : Rest extends readonly (infer Each)[]
      ? Joined<T, Each>
      : T;

/** The type that holds all the items of a tuple. */
type TypeOfAll<Items> = Items extends readonly [infer A, infer B, ...infer Rest]
  ? JoinedAll<Either<A, B>, Rest>
  : Items extends readonly (infer Each)[]
    ? TypeOf<Each>
    : never;

/** NULL only if both are. */
type BothNull<A, B> = [A] extends [never] ? never : [B] extends [never] ? never : (A & B) | ((A | B) & "empty");

type AllNull<N, Rest> = Rest extends readonly [infer Next, ...infer Others]
  ? AllNull<BothNull<N, NullOf<Next>>, Others>
  : N;

type RoundedDecimal<P extends number, S extends number, D extends number> = `${D}` extends `-${string}`
  ? `decimal(${Min<Plus<Minus<P, S>, 1>, 38>},0)`
  : `decimal(${Min<Plus<Plus<Minus<P, S>, AtMost<S, D> extends true ? 0 : 1>, D>, 38>},${D})`;

type Rounded<T, D extends number> = T extends DecimalTag
  ? [Parts<T>, `${D}`] extends [[infer P extends number, infer S extends number], `${bigint}`]
    ? RoundedDecimal<P, S, D>
    : DecimalTag
  : Widened<T>;

type Bits<T> = "bigint" extends T ? "bigint" : "int";
type Whole = Expected<Mismatch, IntegerTag> | number | bigint;
type ByZero<R> = R extends number | bigint ? (0 extends R ? null : 0n extends R ? null : never) : null;

type Alternate<Items, Skip extends boolean> = Items extends readonly [infer Head, ...infer Rest]
  ? Skip extends true
    ? Alternate<Rest, false>
    : [Head, ...Alternate<Rest, true>]
  : [];

type Column<T> = Expr<T, null, "row">;
type Positions<Items> = keyof Items & `${number}`;
type Next<Position> = Position extends `${infer I extends number}` ? Plus<I, 1> : never;
type AtPosition<Rows, P> = { [R in keyof Rows]: Rows[R][P & keyof Rows[R]] };

type Exploded<T> =
  T extends MapOf<infer K, infer V>
    ? { readonly key: Expr<K, never, "row">; readonly value: Column<V> }
    : { readonly col: Column<(T & ArrayOf<unknown>)["element"]> };

type Inlined<F> = { readonly [Name in keyof F]: Column<F[Name]> } & {};

type OfRows<T> = Operand<T, Nullability, "row">;

export interface Shapes {
  count: (
    ...values: (Expected<RuleMessage<"not-aggregated">, unknown, "row" | "aggregate"> | Exclude<Plain, string>)[]
  ) => Aggregate<"bigint", never>;
  grouping: (key: Operand) => Expr<"tinyint", never, "aggregate">;
  neighbour: <
    A extends Expected<RuleMessage<"not-aggregated">, unknown, "row" | "aggregate">,
    F extends Result<A["~type"]> | null = null,
  >(
    value: A,
    rows?: number,
    fallback?: F,
  ) => WindowFunction<Joined<A["~type"], F>, A["~null"] | NullOf<F>>;

  if: <C extends Expected<Mismatch, "boolean">, A extends Value, B extends Result<TypeOf<A>>>(
    condition: C,
    whenTrue: A,
    otherwise: B,
  ) => Expr<Either<A, B>, NullOf<A | B>, C["~level"] | LevelOf<A | B>>;
  coalesce: <A extends Operand, B extends Result<A["~type"]>, More extends readonly Result<A["~type"]>[]>(
    value: A,
    fallback: B,
    ...more: More
  ) => Expr<
    JoinedAll<Joined<A["~type"], B>, More>,
    AllNull<BothNull<A["~null"], NullOf<B>>, More>,
    A["~level"] | LevelOf<B | More[number]>
  >;
  nvl: <A extends Operand, B extends Result<A["~type"]>>(
    value: A,
    fallback: B,
  ) => Expr<Joined<A["~type"], B>, BothNull<A["~null"], NullOf<B>>, A["~level"] | LevelOf<B>>;
  nullif: <A extends Expected<Mismatch, ValueTag>, B extends Comparand<A["~type"]>>(
    value: A,
    unwanted: B,
  ) => Expr<A["~type"], null, A["~level"] | LevelOf<B>>;
  extreme: <
    A extends Expected<Mismatch, ValueTag> | Plain,
    More extends readonly [Result<TypeOf<A>>, ...Result<TypeOf<A>>[]],
  >(
    value: A,
    ...more: More
  ) => Expr<TypeOfAll<[A, ...More]>, NullOf<A | More[number]>, LevelOf<A | More[number]>>;

  round: <T extends NumberTag, N extends Nullability, L extends Level, D extends number = 0>(
    x: Argument<Mismatch, T, N, L>,
    places?: D,
  ) => Expr<Rounded<T, D>, NoInfer<N>, NoInfer<L>>;
  pmod: <A extends Expected<Mismatch, NumberTag>, B extends Expected<Mismatch, NumberTag> | number | bigint>(
    a: A,
    b: B,
  ) => Expr<Widened<Joined<Widened<A["~type"]>, B>>, A["~null"] | ByZero<B>, A["~level"] | LevelOf<B>>;
  shift: <A extends Whole, B extends Expected<Mismatch, "tinyint" | "smallint" | "int"> | number>(
    x: A,
    bits: B,
  ) => Expr<Bits<TypeOf<A>>, NullOf<A | B>, LevelOf<A | B>>;
  bitwise: <A extends Whole, B extends Whole>(a: A, b: B) => Expr<Bits<TypeOf<A | B>>, NullOf<A | B>, LevelOf<A | B>>;
  interval: <
    A extends Expected<Mismatch, "tinyint" | "smallint" | "int"> | number,
    U extends Slots<never, never, never>["unit"][0],
  >(
    n: A,
    unit: U,
  ) => Expr<U extends "year" | "month" ? "interval_year_month" : "interval_day_time", NullOf<A>, LevelOf<A>>;

  array: <A extends Value, More extends readonly Result<TypeOf<A>>[]>(
    first: A,
    ...more: More
  ) => Expr<ArrayOf<TypeOfAll<[A, ...More]>>, never, LevelOf<A | More[number]>>;
  map: <Items extends readonly [Value, Value, ...Value[]]>(
    ...keysAndValues: Items
  ) => Expr<
    MapOf<TypeOfAll<Alternate<Items, false>>, TypeOfAll<Alternate<Items, true>>>,
    never,
    LevelOf<Items[number]>
  >;
  namedStruct: <const Fields extends Readonly<Record<string, Value>>>(
    fields: Fields,
  ) => Expr<StructOf<{ -readonly [Name in keyof Fields]: TypeOf<Fields[Name]> }>, never, LevelOf<Fields[keyof Fields]>>;
  struct: <Items extends readonly [Value, ...Value[]]>(
    ...values: Items
  ) => Expr<StructOf<{ [P in Positions<Items> as `col${Next<P>}`]: TypeOf<Items[P]> }>, never, LevelOf<Items[number]>>;
  contains: <A extends Expected<Mismatch, ArrayOf<unknown>>, B extends Comparand<A["~type"]["element"]>>(
    array: A,
    value: B,
  ) => Expr<"boolean", A["~null"] | NullOf<B>, A["~level"] | LevelOf<B>>;
  containsKey: <A extends Expected<Mismatch, MapOf<unknown, unknown>>, B extends Comparand<A["~type"]["key"]>>(
    map: A,
    key: B,
  ) => Expr<"boolean", A["~null"] | NullOf<B>, A["~level"] | LevelOf<B>>;
  remove: <A extends Expected<Mismatch, ArrayOf<unknown>>, B extends Comparand<A["~type"]["element"]>>(
    array: A,
    value: B,
  ) => Expr<A["~type"], A["~null"] | NullOf<B>, A["~level"] | LevelOf<B>>;
  twoArrays: <A extends Expected<Mismatch, ArrayOf<unknown>>, B extends Expected<Mismatch, A["~type"]>>(
    a: A,
    b: B,
  ) => Expr<A["~type"], A["~null"] | B["~null"], A["~level"] | B["~level"]>;

  explode: <A extends OfRows<ArrayOf<unknown> | MapOf<unknown, unknown>>>(
    collection: A,
  ) => TableFunction<Exploded<A["~type"]>>;
  posexplode: <A extends OfRows<ArrayOf<unknown>>>(
    array: A,
  ) => TableFunction<{ readonly pos: Expr<"int", never, "row">; readonly val: Column<A["~type"]["element"]> }>;
  inline: <A extends OfRows<ArrayOf<StructOf<unknown>>>>(
    array: A,
  ) => TableFunction<Inlined<A["~type"]["element"]["fields"]>>;
  tuple: <Names extends readonly [string, ...string[]]>(
    text: OfRows<TextTag>,
    ...names: Names
  ) => TableFunction<{ readonly [P in Positions<Names> as `c${P}`]: Column<"string"> }>;
  stack: <const Rows extends readonly [readonly Value[], ...(readonly Value[])[]]>(
    ...rows: Rows
  ) => TableFunction<{ readonly [P in Positions<Rows[0]> as `col${P}`]: Column<TypeOfAll<AtPosition<Rows, P>>> }>;
}
