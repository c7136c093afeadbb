// The compiler's copy of functions/parameters.ts and functions/results.ts.

import type { RuleMessage } from "../plan/rules.js";
import type {
  ArrayOf,
  CalendarTag,
  DecimalTag,
  IntegerTag,
  IntervalTag,
  MapOf,
  NumberTag,
  ScalarTag,
  StructOf,
  TextTag,
} from "../schema/type-tags.js";
import type { Min, Minus, Plus } from "./counting.js";
import type { Operand } from "./operand.js";

/** An operand whose nullability and level a signature infers. The first type argument is for the error message. */
export interface Argument<_Rule, out T, out N, out L> extends Operand<T, N, L> {}

export type Mismatch = RuleMessage<"type-mismatch">;

export type MomentTag = TextTag | CalendarTag | "date" | "timestamp";
export type ValueTag = Exclude<ScalarTag, IntervalTag>;
type PrintableTag = Exclude<ValueTag, "binary">;
type IntTag = "tinyint" | "smallint" | "int";
type Period = "MM" | "MON" | "MONTH" | "Q" | "QUARTER" | "YY" | "YYYY" | "YEAR";
type Weekday = "MON" | "TUE" | "WED" | "THU" | "FRI" | "SAT" | "SUN";
type UrlPart = "HOST" | "PATH" | "QUERY" | "REF" | "PROTOCOL" | "AUTHORITY" | "FILE" | "USERINFO";

/** Each kind of parameter as a labelled tuple. `M` collects the types of the dates, which may be text to parse. */
export interface Slots<M, N, L> {
  any: [value: Argument<Mismatch, unknown, N, L> | string | number | bigint | boolean];
  scalar: [value: Argument<Mismatch, ValueTag, N, L> | string | number | bigint | boolean];
  boolean: [condition: Argument<Mismatch, "boolean", N, L>];
  int: [n: Argument<Mismatch, IntTag, N, L> | number];
  integer: [n: Argument<Mismatch, IntegerTag, N, L> | number | bigint];
  wideNumber: [x: Argument<Mismatch, NumberTag, N, L> | number | bigint];
  number: [x: Argument<Mismatch, NumberTag, N, L> | number | bigint];
  double: [x: Argument<Mismatch, NumberTag, N, L> | number];
  text: [text: Argument<Mismatch, TextTag, N, L> | string];
  printable: [value: Argument<Mismatch, PrintableTag, N, L> | string | number | bigint];
  piece: [piece: Argument<Mismatch, PrintableTag | ArrayOf<"string">, N, L> | string];
  binary: [bytes: Argument<Mismatch, "binary", N, L> | Uint8Array];
  bytes: [value: Argument<Mismatch, TextTag | "binary", N, L> | string | Uint8Array];
  bytesOrInteger: [
    value: Argument<Mismatch, TextTag | "binary" | IntegerTag, N, L> | string | number | bigint | Uint8Array,
  ];
  day: [day: Argument<Mismatch, M, N, L> | string];
  time: [time: Argument<Mismatch, M, N, L> | string];
  dayOrTime: [time: Argument<Mismatch, M, N, L> | string];
  parsed: [time: Argument<Mismatch, M, N, L>];
  array: [array: Argument<Mismatch, ArrayOf<unknown>, N, L>];
  map: [map: Argument<Mismatch, MapOf<unknown, unknown>, N, L>];
  collection: [collection: Argument<Mismatch, ArrayOf<unknown> | MapOf<unknown, unknown>, N, L>];
  constant: [constant: Operand<"string", never, never> | string];
  nonEmpty: [text: string];
  pattern: [pattern: string];
  flag: [flag: boolean];
  count: [n: number];
  positive: [n: number];
  places: [places: number];
  fraction: [fraction: number];
  bits: [bits: 224 | 256 | 384 | 512 | 0];
  charset: [charset: "UTF-8" | "UTF-16BE" | "UTF-16LE" | "UTF-16" | "ISO-8859-1" | "US-ASCII"];
  period: [period: Period];
  weekday: [weekday: Weekday];
  urlPart: [part: UrlPart];
  unit: [unit: "year" | "month" | "day" | "hour" | "minute" | "second"];
}

type Kind = keyof Slots<never, never, never>;

type Slot<Spec, M, N, L> = Spec extends Kind
  ? Slots<M, N, L>[Spec]
  : Spec extends `${infer K extends Kind}?`
    ? Partial<Slots<M, N, L>[K]>
    : Spec extends `...${infer K extends Kind}`
      ? Slots<M, N, L>[K][0][]
      : [];

/** A catalogue entry's parameters as a parameter list. */
export type Arguments<Specs, M, N, L> = Specs extends readonly [infer First, ...infer Rest]
  ? [...Slot<First, M, N, L>, ...Arguments<Rest, M, N, L>]
  : [];

/** What a first operand may be, where the result's type follows from it. */
export interface Bounds {
  any: unknown;
  number: NumberTag;
  wideNumber: NumberTag;
  array: ArrayOf<unknown>;
  map: MapOf<unknown, unknown>;
}

export type Widened<T> = T extends "tinyint" | "smallint" ? "int" : T extends "float" ? "double" : T;
export type MemberOf<T> = T extends ArrayOf<infer E> ? E : T extends MapOf<unknown, infer V> ? V : never;
export type KeyOf<T> = T extends MapOf<infer K, unknown> ? K : never;

/** A decimal's precision and scale; `undefined` if only the run time knows them. */
export type Parts<T> = T extends `decimal(${infer P extends number},${infer S extends number})`
  ? number extends P | S
    ? undefined
    : [P, S]
  : undefined;

type Whole<T> =
  Parts<T> extends [infer P extends number, infer S extends number]
    ? `decimal(${Min<Plus<Minus<P, S>, 1>, 38>},0)`
    : DecimalTag;

type Sum<T> =
  Parts<T> extends [infer P extends number, infer S extends number]
    ? `decimal(${Min<Plus<P, 10>, 38>},${S})`
    : DecimalTag;

type Average<T> =
  Parts<T> extends [infer P extends number, infer S extends number]
    ? `decimal(${Min<Plus<P, 4>, 38>},${Plus<S, Min<4, Minus<38, P>>>})`
    : DecimalTag;

/** The results that follow from the first operand's type. */
export interface Derived<T> {
  same: T;
  widened: Widened<T>;
  list: ArrayOf<T>;
  element: MemberOf<T>;
  keys: ArrayOf<KeyOf<T>>;
  values: ArrayOf<MemberOf<T>>;
  whole: T extends DecimalTag ? Whole<T> : "bigint";
  sum: T extends DecimalTag ? Sum<T> : T extends IntegerTag ? "bigint" : "double";
  average: T extends DecimalTag ? Average<T> : "double";
}

interface Nested {
  "array<string>": ArrayOf<"string">;
  "array<array<string>>": ArrayOf<ArrayOf<"string">>;
  "map<string,string>": MapOf<"string", "string">;
  histogram: ArrayOf<StructOf<{ x: "double"; y: "double" }>>;
}

/** The tag of a result that is the same for any operands. */
export type Fixed<Result> = Result extends keyof Nested ? Nested[Result] : Result;
