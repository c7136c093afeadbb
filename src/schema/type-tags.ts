// The compiler's view of Hive types. A scalar is a string tag, so that a hover reads `Expr<"decimal(12,2)">`.

export type IntegerTag = "tinyint" | "smallint" | "int" | "bigint";
export type FloatingTag = "float" | "double";
export type DecimalTag = `decimal(${number},${number})`;
/**
 * Every number type.
 *
 * @example
 * const root = (n: Operand<NumberTag, null, "row">) => fn.sqrt(n);
 */
export type NumberTag = IntegerTag | FloatingTag | DecimalTag;
/** A string that holds a day or an hour. */
export type TextCalendarTag = `${"day" | "hour"}(${string})`;
/** An int that holds a day or an hour. */
export type IntCalendarTag = `int ${"day" | "hour"}(${string})`;
export type CalendarTag = TextCalendarTag | IntCalendarTag;
export type PlainTextTag = "string" | `varchar(${number})` | `char(${number})`;
/**
 * Every text type, days and hours among them.
 *
 * @example
 * const tidy = (text: Operand<TextTag, null, "row">) => fn.lower(fn.trim(text));
 */
export type TextTag = PlainTextTag | TextCalendarTag;
export type TimeTag = "date" | "timestamp" | "timestamptz";
export type IntervalTag = "interval_year_month" | "interval_day_time";
export type ScalarTag = NumberTag | TextTag | IntCalendarTag | TimeTag | IntervalTag | "boolean" | "binary" | "void";

/** The tag of `array<E>`. */
export interface ArrayOf<out E> {
  readonly element: E;
}
/** The tag of `map<K, V>`. */
export interface MapOf<out K, out V> {
  readonly key: K;
  readonly value: V;
}
/** The tag of a struct; `F` maps field names to tags. */
export interface StructOf<out F> {
  readonly fields: F;
}
/** The tag of `uniontype`; `M` is a tuple of tags. */
export interface UnionOf<out M> {
  readonly members: M;
}

/** Any Hive type, as the compiler sees it. */
export type TypeTag = ScalarTag | ArrayOf<unknown> | MapOf<unknown, unknown> | StructOf<unknown> | UnionOf<unknown>;

/** What column types and expressions share. `N` is `null` when the value can be NULL, else `never`. */
export interface Typed<out T = unknown, out N = null> {
  readonly "~type": T;
  readonly "~null": N;
}

/** The JavaScript value that a Hive type is read as. Nothing is rounded on the way. */
export type ValueOf<T> = T extends "bigint"
  ? bigint
  : T extends IntegerTag | FloatingTag | IntCalendarTag
    ? number
    : T extends "boolean"
      ? boolean
      : T extends "binary"
        ? Uint8Array
        : T extends "void"
          ? never
          : T extends string
            ? string
            : NestedValue<T, "read">;

/** The JavaScript values accepted for a Hive type: {@link ValueOf}, and numbers for BIGINT and DECIMAL. */
export type InputOf<T> = T extends "bigint"
  ? bigint | number
  : T extends DecimalTag
    ? string | number | bigint
    : T extends string
      ? ValueOf<T>
      : NestedValue<T, "write">;

type Member<T, Way> = (Way extends "read" ? ValueOf<T> : InputOf<T>) | null;

// Hive has no NOT NULL inside a nested type, so every member can be NULL.
type NestedValue<T, Way> =
  T extends ArrayOf<infer E>
    ? Way extends "read"
      ? Member<E, Way>[]
      : readonly Member<E, Way>[]
    : T extends MapOf<infer K, infer V>
      ? Way extends "read"
        ? Map<ValueOf<K>, Member<V, Way>>
        : ReadonlyMap<InputOf<K>, Member<V, Way>>
      : T extends StructOf<infer F>
        ? { -readonly [Name in keyof F]: Member<F[Name], Way> }
        : T extends UnionOf<infer M extends readonly unknown[]>
          ? { tag: number; value: Member<M[number], Way> }
          : unknown;
