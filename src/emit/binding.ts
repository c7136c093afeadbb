import { isConstant } from "../plan/constants.js";
import type { Expression, Operator } from "../plan/expression.js";
import type { Context } from "./context.js";

/** How tightly an expression holds together. An operand that holds less than its place needs gets brackets. */
export const Binding = { any: 0, or: 1, and: 2, not: 3, comparison: 4, sum: 5, product: 6, sign: 7, atom: 8 } as const;

export const BINDINGS: Readonly<Record<Operator, number>> = {
  or: Binding.or,
  and: Binding.and,
  not: Binding.not,
  "=": Binding.comparison,
  "<>": Binding.comparison,
  "<": Binding.comparison,
  "<=": Binding.comparison,
  ">": Binding.comparison,
  ">=": Binding.comparison,
  "<=>": Binding.comparison,
  isNull: Binding.comparison,
  isNotNull: Binding.comparison,
  between: Binding.comparison,
  in: Binding.comparison,
  like: Binding.comparison,
  rlike: Binding.comparison,
  contains: Binding.comparison,
  startsWith: Binding.comparison,
  endsWith: Binding.comparison,
  isBlank: Binding.comparison,
  "+": Binding.sum,
  "-": Binding.sum,
  "*": Binding.product,
  "/": Binding.product,
  "%": Binding.product,
  div: Binding.product,
  negate: Binding.sign,
  case: Binding.atom,
  cast: Binding.atom,
  index: Binding.atom,
  array: Binding.atom,
  map: Binding.atom,
  struct: Binding.atom,
  grouping: Binding.atom,
};

export function bindingOf(node: Expression): number {
  switch (node.kind) {
    case "operation":
      return isConstant(node) ? Binding.atom : BINDINGS[node.operator];
    case "assumption":
      return bindingOf(node.args[0] as Expression);
    case "subquery":
      return node.form === "scalar" ? Binding.atom : Binding.comparison;
    case "raw":
      return Binding.any;
    default:
      return Binding.atom;
  }
}

/** Prints an operand, bracketed if it binds less tightly than `needed`. */
export type Print = (node: Expression, needed: number, context: Context) => string;
