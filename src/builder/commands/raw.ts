import { isConstant } from "../../plan/constants.js";
import type { Expression } from "../../plan/expression.js";
import { describe } from "../../plan/operators.js";
import { waiver } from "../../plan/rules.js";
import { HqlError, showValue } from "../../schema/error.js";
import type { TableDefinition } from "../../schema/table-definition.js";
import { checkFragment } from "../constructors.js";
import { nodeOf } from "../expr-builder.js";
import type { Operand, Plain } from "../operand.js";
import type { Target } from "../source.js";
import { TableBuilder } from "../source-builder.js";
import type { Statement } from "../statement.js";
import { statementOf } from "./options.js";

type Interpolated = Target<string, unknown, unknown> | Operand<unknown, never, never> | Plain;

function operandOf(value: unknown): Expression | TableDefinition {
  if (value instanceof TableBuilder) return value.definition;
  const node = nodeOf(value);
  if (isConstant(node)) return node;
  throw new HqlError(`A raw statement takes tables, plain values and parameters, but got ${describe(node)}.`);
}

/**
 * One statement that the builder cannot say. Values are escaped, tables follow renames, and review lists the reason.
 *
 * @example
 * rawStatement("compacts the day's files")`ALTER TABLE ${dwd.sessions} PARTITION (dt = ${day}) CONCATENATE`;
 */
export function rawStatement(
  reason: string,
): (parts: TemplateStringsArray, ...values: readonly Interpolated[]) => Statement {
  const allowed = waiver("raw", reason);
  return (parts, ...values) => {
    if (!Array.isArray(parts?.raw)) {
      throw new HqlError(`rawStatement takes a template literal, but got ${showValue(parts)}.`);
    }
    checkFragment(parts);
    return statementOf({ kind: "raw", parts, operands: values.map(operandOf), waiver: allowed });
  };
}
