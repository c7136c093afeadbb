// Arithmetic on small number literals, for decimal precision. The compiler can only count the items of a tuple.

type Units<N extends number, Made extends 0[] = []> = Made["length"] extends N ? Made : Units<N, [...Made, 0]>;

export type Plus<A extends number, B extends number> = [...Units<A>, ...Units<B>]["length"] & number;

/** Never below zero. */
export type Minus<A extends number, B extends number> =
  Units<A> extends [...Units<B>, ...infer Rest] ? Rest["length"] : 0;

export type AtMost<A extends number, B extends number> = Minus<A, B> extends 0 ? true : false;

export type Max<A extends number, B extends number> = AtMost<A, B> extends true ? B : A;

export type Min<A extends number, B extends number> = AtMost<A, B> extends true ? A : B;

type Digits<Text, Made extends number[] = []> = Text extends `${infer D extends number}${infer Rest}`
  ? Digits<Rest, [...Made, D]>
  : Made;

export type DigitCount<Text> = Digits<Text>["length"];

type DigitsAtMost<A, B> = [A, B] extends [
  [infer X extends number, ...infer RestA],
  [infer Y extends number, ...infer RestB],
]
  ? X extends Y
    ? DigitsAtMost<RestA, RestB>
    : AtMost<X, Y>
  : true;

/** {@link AtMost} for numbers too large to count, such as a varchar's length. */
export type LargeAtMost<A extends number, B extends number> = Digits<`${A}`>["length"] extends Digits<`${B}`>["length"]
  ? DigitsAtMost<Digits<`${A}`>, Digits<`${B}`>>
  : AtMost<Digits<`${A}`>["length"], Digits<`${B}`>["length"]>;
