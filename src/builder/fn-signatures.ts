// From a catalogue entry to its TypeScript signature. Each function gets one signature, with no overloads.

import type { Irregular, Nulls, Regular } from "../functions/entry.js";
import type { PlainTextTag } from "../schema/type-tags.js";
import type { Aggregate, Expr, WindowFunction } from "./expr.js";
import type { Argument, Arguments, Bounds, Derived, Fixed, Mismatch, MomentTag } from "./fn-operands.js";
import type { Shapes } from "./fn-shapes.js";
import type { Level, Nullability } from "./operand.js";

type NullWhen<When, N> = When extends "strict"
  ? N
  : When extends "empty"
    ? N | "empty"
    : When extends "never"
      ? never
      : null;

type Returned<Kind, T, N, L> = Kind extends "scalar"
  ? Expr<T, N, L>
  : Kind extends "aggregate"
    ? Aggregate<T, N>
    : WindowFunction<T, N>;

/** An aggregate of an aggregate is legal under a window, so only a window is refused outright. */
type LevelIn<Kind> = Kind extends "scalar" ? Level : "row" | "aggregate";

// NoInfer keeps the place where a result is used from deciding what plain operands leave open.
type Simple<Kind, Specs, T, When> = <N extends Nullability = never, L extends LevelIn<Kind> = never>(
  ...operands: Arguments<Specs, never, N, L>
) => Returned<Kind, T, NullWhen<When, NoInfer<N>>, NoInfer<L>>;

/** Plain text may hold no date, which gives NULL. */
type OfMoments<Specs, T> = <M extends MomentTag = never, N extends Nullability = never, L extends Level = never>(
  ...operands: Arguments<Specs, M, N, L>
) => Expr<T, NoInfer<N> | (M extends PlainTextTag ? null : never), NoInfer<L>>;

type OfFirst<Kind, Bound, Rest, Result extends keyof Derived<never>, When> = <
  T extends Bound,
  N extends Nullability,
  L extends LevelIn<Kind>,
>(
  value: Argument<Mismatch, T, N, L>,
  ...options: Arguments<Rest, never, never, never>
) => Returned<Kind, Derived<T>[Result], NullWhen<When, NoInfer<N>>, NoInfer<L>>;

type MomentKind = "day" | "time" | "dayOrTime" | "parsed" | "parsed?";

export type Signature<Entry> =
  Entry extends Regular<infer Kind, infer Specs, infer Result, infer When extends Nulls>
    ? [Result, Specs] extends [
        infer R extends keyof Derived<never>,
        readonly [infer First extends keyof Bounds, ...infer Rest],
      ]
      ? OfFirst<Kind, Bounds[First], Rest, R, When>
      : Specs extends readonly [MomentKind, ...unknown[]]
        ? OfMoments<Specs, Fixed<Result>>
        : Simple<Kind, Specs, Fixed<Result>, When>
    : Entry extends Irregular<infer Shape extends keyof Shapes>
      ? Shapes[Shape]
      : never;
