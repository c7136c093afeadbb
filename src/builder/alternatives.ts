import type { Expression } from "../plan/expression.js";
import { commonType } from "../plan/type-rules.js";
import { type HiveType, isComplex, VOID } from "../schema/hive-type.js";
import { ExprBuilder, nodeOf } from "./expr-builder.js";

/** A string beside a day or a decimal is one too, and so is a number beside a decimal or, if whole, a bigint. */
export function nodeBeside(value: unknown, type: HiveType): Expression {
  const exact = type.kind === "decimal" || (type.kind === "bigint" && Number.isInteger(value));
  const adapts = typeof value === "string" ? !isComplex(type) : typeof value === "number" && exact;
  return nodeOf(value, adapts ? type : undefined);
}

/** Values that are alternatives to each other, the plain ones in the type of the expressions. */
export function nodesAlike(values: readonly unknown[]): Expression[] {
  let type: HiveType = VOID;
  for (const value of values) if (value instanceof ExprBuilder) type = commonType(type, value.node.type) ?? type;
  return values.map((value) => nodeBeside(value, type));
}
