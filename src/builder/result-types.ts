// The compiler's copy of plan/type-rules.ts. One table of cases tests both.

import type {
  CalendarTag,
  DecimalTag,
  FloatingTag,
  IntCalendarTag,
  IntegerTag,
  IntervalTag,
  NumberTag,
  PlainTextTag,
  TextCalendarTag,
  TextTag,
  TimeTag,
} from "../schema/type-tags.js";
import type { AtMost, DigitCount, LargeAtMost, Max, Min, Minus, Plus } from "./counting.js";

/** The tags that `T` can be compared or united with. A day meets only plain values and its own format. */
export type Family<T> = T extends NumberTag
  ? NumberTag | IntCalendarTag
  : T extends PlainTextTag
    ? TextTag
    : T extends TextCalendarTag
      ? T | PlainTextTag
      : T extends IntCalendarTag
        ? T | NumberTag
        : T extends "void"
          ? unknown
          : T;

/** The JavaScript values that can stand beside an expression of this type. */
export type PlainFor<T> = T extends DecimalTag
  ? number | bigint | string
  : T extends IntCalendarTag
    ? number
    : T extends NumberTag
      ? number | bigint
      : T extends TextTag | TimeTag
        ? string
        : T extends "boolean"
          ? boolean
          : T extends "binary"
            ? Uint8Array
            : never;

/** The type that a JavaScript value has on its own. A generic helper's declaration may name it. */
export type TagOfValue<V> = V extends string
  ? "string"
  : V extends number
    ? `${V}` extends `${bigint}`
      ? "int"
      : number extends V
        ? "int" | "double"
        : "double"
    : V extends bigint
      ? "bigint"
      : V extends boolean
        ? "boolean"
        : V extends Uint8Array
          ? "binary"
          : "void";

type WithoutLeading<Text> = Text extends `${"-" | "0"}${infer Rest}` ? WithoutLeading<Rest> : Text;
type WithoutTrailing<Text> = Text extends `${infer Rest}0` ? WithoutTrailing<Rest> : Text;

type DecimalOfDigits<Whole, Fraction> = [
  DigitCount<WithoutLeading<Whole>>,
  DigitCount<WithoutTrailing<Fraction>>,
] extends [infer W extends number, infer S extends number]
  ? `decimal(${Max<Plus<W, S>, 1>},${S})`
  : DecimalTag;

/** The smallest decimal that holds a plain value; any decimal if only the run time knows the value. */
export type DecimalOfValue<V> = V extends string | number | bigint
  ? `${V}` extends infer Text
    ? bigint extends V
      ? DecimalTag
      : Text extends `${string}e${string}`
        ? DecimalTag
        : Text extends `${infer Whole}.${infer Fraction}`
          ? DecimalOfDigits<Whole, Fraction>
          : Text extends `${bigint}`
            ? DecimalOfDigits<Text, "">
            : DecimalTag
    : never
  : never;

interface IntegerDigits {
  tinyint: 3;
  smallint: 5;
  int: 10;
  bigint: 19;
}

/** An exact number type as its digits before and after the point; `undefined` if only the run time knows them. */
export type Digits<T> = T extends IntegerTag
  ? [IntegerDigits[T], 0]
  : T extends `decimal(${infer P extends number},${infer S extends number})`
    ? number extends P | S
      ? undefined
      : [Minus<P, S>, S]
    : T extends IntCalendarTag
      ? [10, 0]
      : undefined;

/** The decimal with these digits before and after the point, cut to 38 as Hive cuts it. */
export type BoundedDecimal<Whole extends number, Scale extends number> =
  AtMost<Plus<Whole, Scale>, 38> extends true
    ? `decimal(${Plus<Whole, Scale>},${Scale})`
    : `decimal(38,${Max<Minus<38, Whole>, Min<Scale, 6>>})`;

type BothDigits<W1 extends number, S1 extends number, W2 extends number, S2 extends number> = [[W1, S1], [W2, S2]];

type WiderInteger<A, B> = "bigint" extends A | B
  ? "bigint"
  : "int" extends A | B
    ? "int"
    : "smallint" extends A | B
      ? "smallint"
      : "tinyint";

type Stored<T> = T extends IntCalendarTag ? "int" : T;

/** The type that holds the values of both; `never` if they are of different families. */
export type Common<A, B> = [B] extends [A | "void"]
  ? A
  : A extends "void"
    ? B
    : B extends Family<A>
      ? A extends TextTag
        ? "string"
        : [Extract<A | B, FloatingTag>] extends [never]
          ? [Stored<A | B>] extends [IntegerTag]
            ? WiderInteger<Stored<A>, Stored<B>>
            : [Digits<A>, Digits<B>] extends BothDigits<infer W1, infer S1, infer W2, infer S2>
              ? AtMost<Plus<Max<W1, W2>, Max<S1, S2>>, 38> extends true
                ? BoundedDecimal<Max<W1, W2>, Max<S1, S2>>
                : never
              : DecimalTag
          : "double"
      : never;

type Length<T> = T extends `${"char" | "varchar"}(${infer L extends number})` ? L : undefined;

type NumberFits<From, To> = To extends "float"
  ? From extends "tinyint" | "smallint"
    ? true
    : false
  : From extends FloatingTag | (To extends DecimalTag ? never : DecimalTag)
    ? false
    : [Digits<From>, Digits<To>] extends BothDigits<infer W1, infer S1, infer W2, infer S2>
      ? AtMost<W1, W2> & AtMost<S1, S2> extends never
        ? false
        : AtMost<W1, W2>
      : true;

/** Whether every value of `From` is stored in `To` unchanged. */
export type Fits<From, To> = From extends To | "void"
  ? true
  : From extends Family<To>
    ? To extends "string" | "double" | TextCalendarTag
      ? true
      : To extends PlainTextTag
        ? [Length<From>, Length<To>] extends [infer A extends number, infer B extends number]
          ? LargeAtMost<A, B>
          : false
        : NumberFits<From, To>
    : false;

type DecimalResult<Operator, A, B> =
  [Digits<A>, Digits<B>] extends BothDigits<infer W1, infer S1, infer W2, infer S2>
    ? Operator extends "*"
      ? BoundedDecimal<Plus<Plus<W1, W2>, 1>, Plus<S1, S2>>
      : Operator extends "/"
        ? BoundedDecimal<Plus<W1, S2>, Max<6, Plus<Plus<S1, Plus<W2, S2>>, 1>>>
        : BoundedDecimal<Operator extends "%" ? Min<W1, W2> : Plus<Max<W1, W2>, 1>, Max<S1, S2>>
    : DecimalTag;

/** Hive's result type for an operator. */
export type ArithmeticType<Operator, A, B> = B extends IntervalTag
  ? [A, B] extends ["date", "interval_year_month"]
    ? "date"
    : "timestamp"
  : [A | B] extends [IntegerTag]
    ? Operator extends "/"
      ? "double"
      : WiderInteger<A, B>
    : [Extract<A | B, FloatingTag>] extends [never]
      ? DecimalResult<Operator, A, B>
      : [A | B, Operator] extends ["float", "+" | "-" | "*" | "%"]
        ? "float"
        : "double";

/** `null` where a decimal result is so wide that it can overflow, which gives NULL. */
export type Overflow<T> = T extends `decimal(38,${number})` ? null : never;

/** `null` where a cast can fail. */
export type CastFailure<From, To> = From extends To | "void"
  ? never
  : To extends CalendarTag | TimeTag
    ? From extends CalendarTag | TimeTag
      ? never
      : null
    : To extends PlainTextTag | "binary"
      ? never
      : From extends TextTag
        ? null
        : From extends "boolean"
          ? never
          : To extends "boolean" | FloatingTag
            ? never
            : Fits<From, To> extends true
              ? never
              : null;
