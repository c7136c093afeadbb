// The queries whose columns are declared: rows written out, and rows that a script prints.

import { isConstant } from "../../plan/constants.js";
import type { Expression } from "../../plan/expression.js";
import { constant, describe, widen } from "../../plan/operators.js";
import { traced } from "../../plan/origin.js";
import { values as valuesNode } from "../../plan/query.js";
import { ruleError } from "../../plan/rules.js";
import { fitsInto } from "../../plan/type-rules.js";
import { HqlError, showValue } from "../../schema/error.js";
import { describeType } from "../../schema/hive-type.js";
import type { ColumnDefinition } from "../../schema/table-definition.js";
import type { InputOf } from "../../schema/type-tags.js";
import { ExprBuilder, nodeOf } from "../expr-builder.js";
import type { Operand } from "../operand.js";
import type { Declared, Select } from "../select.js";
import { SelectBuilder } from "../select-builder.js";
import type { ColumnTypes } from "../source.js";
import { declaredColumns } from "./transform.js";

type Written<C extends ColumnTypes> = {
  readonly [Name in keyof C]: InputOf<C[Name]["~type"]> | C[Name]["~null"] | Operand<C[Name]["~type"], never, never>;
};

function cellOf(value: unknown, { name, type, nullable }: ColumnDefinition, row: number): Expression {
  const place = `In row ${row + 1} of values, ${name}`;
  if (value === null && !nullable) throw ruleError("type-mismatch", `${place} is null, but is declared notNull().`);
  if (!(value instanceof ExprBuilder)) return constant(value, type, place);
  const node = nodeOf(value);
  if (isConstant(node) && fitsInto(node.type, type) && (nullable || !node.nullable)) return widen(node, type);
  throw ruleError("type-mismatch", `${place} must be a constant ${describeType(type)}, but is ${describe(node)}.`);
}

/**
 * A query of rows written out. A value may be a job's parameter.
 *
 * @example
 * values({ code: t.int.notNull(), label: t.string }, [{ code: 404, label: "not found" }, { code: 418, label: null }]);
 */
export function values<C extends ColumnTypes>(
  types: C,
  rows: readonly NoInfer<Written<C>>[],
): NoInfer<Select<Declared<C>, "small", never>> {
  const columns = declaredColumns(types, "values");
  if (!Array.isArray(rows)) throw new HqlError(`values takes a list of rows, but got ${showValue(rows)}.`);
  const cells = Array.from(rows, (row: Readonly<Record<string, unknown>>, i) => {
    if (typeof row !== "object" || row === null) {
      throw new HqlError(`Row ${i + 1} of values must be an object, but is ${showValue(row)}.`);
    }
    const extra = Object.keys(row).find((name) => !Object.hasOwn(types, name));
    if (extra !== undefined) throw new HqlError(`Row ${i + 1} of values has ${showValue(extra)}, which is no column.`);
    return columns.map((each) => cellOf(row[each.name], each, i));
  });
  return new SelectBuilder(traced(valuesNode(columns, cells))) as never;
}
