import type { RuleMessage } from "../plan/rules.js";
import type { Typed } from "../schema/type-tags.js";
import type { Family, PlainFor, TagOfValue } from "./result-types.js";

/** Where an expression may stand. A constant has no level, `never`, and may stand anywhere. */
export type Level = "row" | "aggregate" | "window";

/** `null` if it can be NULL, `"empty"` if only when it aggregates no rows, and `never` if it cannot. */
export type Nullability = null | "empty";

/**
 * Any expression of these types, without its methods: the parameter type for a helper that only passes it on.
 *
 * @example
 * const total = (amount: Operand<"decimal(12,2)", null, "row">) => fn.sum(amount);
 */
export interface Operand<out T = unknown, out N = Nullability, out L = Level> extends Typed<T, N> {
  readonly "~level": L;
}

/** An operand whose first type argument puts a rule's words into the compiler's error. */
export interface Expected<_Rule, out T = unknown, out L = Level> extends Operand<T, Nullability, L> {}

/** Stands where a method would be, so that calling it shows a rule's words. */
export interface Refused<out Rule> {
  readonly "~refused": Rule;
}

/** A JavaScript value that stands for a constant. */
export type Plain = string | number | bigint | boolean | Uint8Array | null;

/** To test against in a conditional type. A narrower bound would leave a generic helper's types unresolved. */
export type AnyOperand = Operand<unknown, unknown, unknown>;

/** The Hive type of an expression or a plain value. */
export type TypeOf<X> = X extends AnyOperand ? X["~type"] : TagOfValue<X>;

/** Whether an expression or a plain value can be NULL. A generic helper's declaration may name it. */
export type NullOf<X> = X extends AnyOperand ? X["~null"] : X extends null ? null : never;

/**
 * The level of an expression, which a generic helper's declaration may name. A refused argument is given every level at
 * once. Ignoring that keeps one mistake from raising a second error.
 */
export type LevelOf<X> = X extends Operand ? (Level extends X["~level"] ? never : X["~level"]) : never;

/** What `T` can be compared with. It is a conditional so that errors print the union and not this name. */
export type Comparand<T> = T extends unknown ? Expected<RuleMessage<"type-mismatch">, Family<T>> | PlainFor<T> : never;

/** A predicate on one row. */
export type RowPredicate = Expected<RuleMessage<"not-aggregated">, unknown, "row"> & Operand<"boolean">;
