import type { RuleMessage } from "../plan/rules.js";
import type { DayFormat, HourFormat } from "../schema/calendar.js";
import type { ColumnType } from "../schema/column-type.js";
import type {
  ArrayOf,
  CalendarTag,
  DecimalTag,
  IntegerTag,
  IntervalTag,
  MapOf,
  NumberTag,
  StructOf,
  TextTag,
} from "../schema/type-tags.js";
import type {
  AnyOperand,
  Comparand,
  Expected,
  Level,
  LevelOf,
  Nullability,
  NullOf,
  Operand,
  Refused,
} from "./operand.js";
import type { ArithmeticType, CastFailure, DecimalOfValue, Overflow, TagOfValue } from "./result-types.js";

type Mismatch = RuleMessage<"type-mismatch">;

type Addend<T> = T extends NumberTag
  ? Expected<Mismatch, NumberTag> | number | bigint | (T extends DecimalTag ? string : never)
  : T extends "date" | "timestamp"
    ? Expected<Mismatch, IntervalTag>
    : Refused<Mismatch>;

/** Beside a decimal, a plain value is a decimal of its own digits. A `number` may or may not be whole. */
type AddendType<T, R> = R extends AnyOperand
  ? R["~type"]
  : T extends DecimalTag
    ? DecimalOfValue<R>
    : T extends "float" | "double"
      ? T
      : number extends R
        ? "int" | "double"
        : TagOfValue<R>;

type Calculated<Result, N, L> = Expr<Result, N | Overflow<Result>, L>;

/** Dividing by zero gives NULL, so only a literal other than zero is safe. */
type ByZero<R> = R extends number | bigint ? (0 extends R ? null : 0n extends R ? null : never) : null;

type Part<T, N, L> = T extends CalendarTag ? Expr<"int", N, L> : Refused<"only a t.day or a t.hour has parts">;

type Formatted<F> = F extends DayFormat ? `day(${F})` : F extends HourFormat ? `hour(${F})` : "string";

type Count = Expected<Mismatch, IntegerTag> | number;
type Text = Expected<Mismatch, TextTag> | string;

/** A query of one column, as the right side of `in`. */
export interface OneColumn<out T> {
  readonly "~columns": { readonly [name: string]: Expected<Mismatch, T> };
}

/** A sort key with its direction, from `.asc()` or `.desc()`. */
export interface SortKey<out L = Level> {
  readonly "~sorts": L;
  /** Puts NULLs first. Unless told, NULL sorts as the smallest value on every dialect. */
  nullsFirst(): SortKey<L>;
  /** Puts NULLs last. */
  nullsLast(): SortKey<L>;
}

/**
 * A Hive expression: its type `T`, whether it can be NULL (`null` or `never`), and its level.
 *
 * @example
 * const isLarge = (amount: Expr<"decimal(12,2)">) => amount.gt(1000);
 */
export interface Expr<in out T, out N = null, out L = "row"> extends Operand<T, N, L> {
  /**
   * `=`. For NULL use {@link isNull}.
   * @example o.status.eq("paid") // o.status = 'paid'
   */
  eq<R extends Comparand<T> | Operand<T>>(other: R): Expr<"boolean", N | NullOf<R>, L | LevelOf<R>>;
  /**
   * `<>`, which is not true when either side is NULL.
   * @example o.status.ne("cancelled")
   */
  ne<R extends Comparand<T> | Operand<T>>(other: R): Expr<"boolean", N | NullOf<R>, L | LevelOf<R>>;
  /**
   * `<=>`: two NULLs are equal, and the result is never NULL.
   * @example old.tier.eqNullSafe(next.tier)
   */
  eqNullSafe<R extends Comparand<T> | Operand<T> | null>(other: R): Expr<"boolean", never, L | LevelOf<R>>;
  /** @example o.amount.gt(100) // o.amount > 100 */
  gt<R extends Comparand<T> | Operand<T>>(other: R): Expr<"boolean", N | NullOf<R>, L | LevelOf<R>>;
  /** @example o.amount.gte(100) // o.amount >= 100 */
  gte<R extends Comparand<T> | Operand<T>>(other: R): Expr<"boolean", N | NullOf<R>, L | LevelOf<R>>;
  /** @example o.amount.lt(100) // o.amount < 100 */
  lt<R extends Comparand<T> | Operand<T>>(other: R): Expr<"boolean", N | NullOf<R>, L | LevelOf<R>>;
  /** @example o.amount.lte(100) // o.amount <= 100 */
  lte<R extends Comparand<T> | Operand<T>>(other: R): Expr<"boolean", N | NullOf<R>, L | LevelOf<R>>;
  /**
   * Both ends are included.
   * @example e.status_code.between(400, 499)
   */
  between<A extends Comparand<T> | Operand<T>, B extends Comparand<T> | Operand<T>>(
    low: A,
    high: B,
  ): Expr<"boolean", N | NullOf<A | B>, L | LevelOf<A | B>>;
  /**
   * In a list, or among a one-column query's rows. An empty list matches nothing.
   * @example o.status.in(["placed", "paid"])
   */
  in<R extends readonly (Comparand<T> | Operand<T>)[] | OneColumn<Kin<T>>>(
    list: R,
  ): Expr<"boolean", N | NullOf<ItemOf<R>>, L | (R extends readonly unknown[] ? LevelOf<R[number]> : never)>;
  /**
   * The opposite of {@link in}. A query's column must not be nullable, since one NULL would match no row at all.
   * @example o.status.notIn(["cancelled"])
   */
  notIn<R extends readonly (Comparand<T> | Operand<T>)[] | NoNulls<Kin<T>>>(
    list: R,
  ): Expr<"boolean", N | NullOf<ItemOf<R>>, L | (R extends readonly unknown[] ? LevelOf<R[number]> : never)>;
  /** @example o.user_id.isNull() */
  isNull(): Expr<"boolean", never, L>;
  /** @example o.user_id.isNotNull() */
  isNotNull(): Expr<"boolean", never, L>;

  /** @example o.qty.gt(0).and(o.status.eq("paid")) */
  and<R extends Expected<Mismatch, "boolean">>(
    this: Expected<Mismatch, "boolean">,
    other: R,
  ): Expr<"boolean", N | R["~null"], L | LevelOf<R>>;
  /** @example o.qty.gt(9).or(o.amount.gt(500)) */
  or<R extends Expected<Mismatch, "boolean">>(
    this: Expected<Mismatch, "boolean">,
    other: R,
  ): Expr<"boolean", N | R["~null"], L | LevelOf<R>>;
  /** @example o.status.eq("paid").not() */
  not(this: Expected<Mismatch, "boolean">): Expr<"boolean", N, L>;
  /**
   * True for true; false for false and for NULL.
   * @example e.device.field("is_bot").isTrue().not()
   */
  isTrue(this: Expected<Mismatch, "boolean">): Expr<"boolean", never, L>;

  /**
   * A pattern with `%` and `_`. For text that is not a pattern use {@link contains} or {@link startsWith}.
   * @example e.url.like("/shop/%")
   */
  like<R extends Text>(this: Expected<Mismatch, TextTag>, pattern: R): Expr<"boolean", N | NullOf<R>, L | LevelOf<R>>;
  /**
   * Whether a Java regular expression matches anywhere in the text.
   * @example l.order_day.rlike("^\\d{8}$")
   */
  rlike<R extends Text>(this: Expected<Mismatch, TextTag>, pattern: R): Expr<"boolean", N | NullOf<R>, L | LevelOf<R>>;
  /** @example e.url.contains("100%") // no character is special */
  contains<R extends Text>(this: Expected<Mismatch, TextTag>, part: R): Expr<"boolean", N | NullOf<R>, L | LevelOf<R>>;
  /** @example p.key.startsWith("cmp_") // no character is special */
  startsWith<R extends Text>(
    this: Expected<Mismatch, TextTag>,
    start: R,
  ): Expr<"boolean", N | NullOf<R>, L | LevelOf<R>>;
  /** @example e.url.endsWith(".png") // no character is special */
  endsWith<R extends Text>(this: Expected<Mismatch, TextTag>, end: R): Expr<"boolean", N | NullOf<R>, L | LevelOf<R>>;
  /**
   * NULL, empty or only spaces. The empty string is not NULL in Hive.
   * @example u.email.isBlank()
   */
  isBlank(this: Expected<Mismatch, TextTag>): Expr<"boolean", never, L>;

  /** @example o.amount.add(o.tax) */
  add<R extends Addend<T>>(
    other: R,
  ): Calculated<ArithmeticType<"+", T, AddendType<T, R>>, N | NullOf<R>, L | LevelOf<R>>;
  /** @example o.amount.sub(o.discount) */
  sub<R extends Addend<T>>(
    other: R,
  ): Calculated<ArithmeticType<"-", T, AddendType<T, R>>, N | NullOf<R>, L | LevelOf<R>>;
  /** @example o.unit_price.mul(o.qty) */
  mul<R extends Addend<T>>(
    other: R,
  ): Calculated<ArithmeticType<"*", T, AddendType<T, R>>, N | NullOf<R>, L | LevelOf<R>>;
  /**
   * `/`. Whole numbers give a double, and dividing by zero gives NULL.
   * @example r.returned.div(r.cohort_size)
   */
  div<R extends Addend<T>>(
    other: R,
  ): Calculated<ArithmeticType<"/", T, AddendType<T, R>>, N | ByZero<R>, L | LevelOf<R>>;
  /**
   * `%`, with the sign of this number.
   * @example o.user_id.mod(10)
   */
  mod<R extends Addend<T>>(
    other: R,
  ): Calculated<ArithmeticType<"%", T, AddendType<T, R>>, N | ByZero<R>, L | LevelOf<R>>;
  /**
   * `DIV`: whole-number division, towards zero.
   * @example e.ts.intDiv(3600)
   */
  intDiv<R extends Count | bigint>(
    this: Expected<Mismatch, IntegerTag>,
    other: R,
  ): Expr<"bigint", N | ByZero<R>, L | LevelOf<R>>;
  /** @example r.amount.neg() // -r.amount */
  neg(this: Expected<Mismatch, NumberTag>): Expr<T, N, L>;

  /**
   * Converts. A value that the type cannot hold becomes NULL on every dialect, so such a cast is nullable.
   * @example l.order_day.cast(t.day("yyyyMMdd"))
   */
  cast<To>(type: ColumnType<To>): Expr<To, N | CastFailure<T, To>, L>;
  /**
   * Tells the compiler that this is never NULL. Review lists the reason.
   * @example total.cast(t.decimal(18, 2)).assumeNotNull("a line is worth far less than 10^16")
   */
  assumeNotNull(reason: string): Expr<T, never, L>;

  /** @example e.device.field("os") // e.device.os */
  field<F, Name extends keyof F & string>(this: Expected<Mismatch, StructOf<F>>, name: Name): Expr<F[Name], null, L>;
  /**
   * An array's element, counting from 0; NULL if there is none.
   * @example e.shown_skus.at(0)
   */
  at<E, R extends Count>(this: Expected<Mismatch, ArrayOf<E>>, index: R): Expr<E, null, L | LevelOf<R>>;
  /**
   * A map's value; NULL if there is none.
   * @example e.params.get("q")
   */
  get<K, V, R extends Comparand<K>>(this: Expected<Mismatch, MapOf<K, V>>, key: R): Expr<V, null, L | LevelOf<R>>;

  /** @example day.plusDays(1) // keeps the format */
  plusDays<R extends Count>(this: Expected<Mismatch, CalendarTag>, days: R): Expr<T, N | NullOf<R>, L | LevelOf<R>>;
  /** @example day.minusDays(6) // keeps the format */
  minusDays<R extends Count>(this: Expected<Mismatch, CalendarTag>, days: R): Expr<T, N | NullOf<R>, L | LevelOf<R>>;
  /** @example day.plusMonths(1) // 31 January gives the last of February */
  plusMonths<R extends Count>(this: Expected<Mismatch, CalendarTag>, months: R): Expr<T, N | NullOf<R>, L | LevelOf<R>>;
  /** @example day.minusMonths(12) */
  minusMonths<R extends Count>(
    this: Expected<Mismatch, CalendarTag>,
    months: R,
  ): Expr<T, N | NullOf<R>, L | LevelOf<R>>;
  /** @example hour.plusHours(1) */
  plusHours<R extends Count>(this: Expected<Mismatch, HourTag>, hours: R): Expr<T, N | NullOf<R>, L | LevelOf<R>>;
  /** @example end.minusHours(3) // crosses midnight, month and year */
  minusHours<R extends Count>(this: Expected<Mismatch, HourTag>, hours: R): Expr<T, N | NullOf<R>, L | LevelOf<R>>;
  /** @example orders.partition({ dt: { from: day.startOfMonth(), to: day } }) */
  startOfMonth(this: Expected<Mismatch, CalendarTag>): Expr<T, N, L>;
  /** @example day.minusMonths(1).endOfMonth() */
  endOfMonth(this: Expected<Mismatch, CalendarTag>): Expr<T, N, L>;
  /**
   * This day at an hour from 0 to 23.
   * @example day.atHour(hour).format("HH")
   */
  atHour<R extends Count>(
    this: Expected<Mismatch, CalendarTag>,
    hour: R,
  ): Expr<"hour(yyyyMMddHH)", N | NullOf<R>, L | LevelOf<R>>;
  /**
   * The day or hour in another pattern of `yyyy`, `MM`, `dd` and `HH`.
   * @example day.format("yyyyMMdd")
   */
  format<F extends string>(this: Expected<Mismatch, CalendarTag>, pattern: F): Expr<Formatted<F>, N, L>;
  /** @example events.partition({ year: day.year, month: day.month, day: day.day }) */
  readonly year: Part<T, N, L>;
  /** The month of a day or hour, from 1. */
  readonly month: Part<T, N, L>;
  /** The day of the month of a day or hour, from 1. */
  readonly day: Part<T, N, L>;
  /** The hour of a `t.hour`, from 0. */
  readonly hour: Part<T, N, L>;

  /** @example r.name.asc() // r.name ASC NULLS FIRST */
  asc(): SortKey<L>;
  /** @example r.views.desc() // r.views DESC NULLS LAST */
  desc(): SortKey<L>;
}

type HourTag = `${"" | "int "}hour(${string})`;

type Kin<T> = Extract<Comparand<T>, Operand>["~type"];

type ItemOf<R> = R extends readonly (infer Item)[]
  ? Item
  : R extends OneColumn<unknown>
    ? R["~columns"][keyof R["~columns"]]
    : never;

interface NoNulls<out T> {
  readonly "~columns": { readonly [name: string]: Operand<T, never> };
}

/** The rows that a window function sees. A frame is offsets from the current row: `[-6, 0]`, `["unbounded", 0]`. */
export interface WindowSpec {
  readonly partitionBy?: readonly Expected<RuleMessage<"not-aggregated">, unknown, "row" | "aggregate">[];
  readonly orderBy?: readonly (
    | SortKey<"row" | "aggregate">
    | Expected<RuleMessage<"not-aggregated">, unknown, "row" | "aggregate">
  )[];
  /** A frame counted in rows. */
  readonly rows?: readonly [from: number | "unbounded", to: number | "unbounded"];
  /** A frame counted in values of the one sort key. */
  readonly range?: readonly [from: number | "unbounded", to: number | "unbounded"];
}

/** The result of an aggregate function. */
export interface Aggregate<in out T, out N = Nullability> extends Expr<T, N, "aggregate"> {
  /** @example fn.count(o.user_id).distinct() // count(DISTINCT o.user_id) */
  distinct(): Aggregate<T, N>;
  /**
   * Computes it over a window. Only a frame that leaves out its own row can be empty, which makes a sum NULL.
   * @example fn.sum(o.amount).over({ partitionBy: [o.user_id] })
   */
  over<const Spec extends WindowSpec>(window: Spec): Expr<T, OverWindow<N, Spec>, "window">;
}

type OverWindow<N, Spec> = N extends "empty" ? EmptyFrame<Spec[keyof Spec & ("rows" | "range")]> : N;

type EmptyFrame<Frame> = Frame extends readonly [infer From extends number | string, infer To extends number | string]
  ? [`${From}`, Extract<`${To}`, `-${string}`>] extends ["unbounded" | "0" | `-${string}`, never]
    ? number extends To
      ? null
      : never
    : null
  : never;

/** A function that means nothing until `.over` gives it a window. */
export interface WindowFunction<in out T, out N = Nullability> {
  /** @example fn.row_number().over({ partitionBy: [o.user_id], orderBy: [o.amount.desc()] }) */
  over<const Spec extends WindowSpec>(window: Spec): Expr<T, OverWindow<N, Spec>, "window">;
}

/** A function that gives rows, for `.lateralView`. `Columns` maps each name to an `Expr` of level `"row"`. */
export interface TableFunction<out Columns> {
  readonly "~gives": Columns;
}
