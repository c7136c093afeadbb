import type { Expression } from "../plan/expression.js";
import { partitionPredicate } from "../plan/partitions.js";
import type { Source } from "../plan/query.js";
import { sameExpression } from "../plan/traverse.js";
import { sameTable } from "../schema/table-definition.js";
import { mapFreeColumns } from "./scope.js";

/** Points an expression over one source at another that has the same columns. */
export function moved(node: Expression, from: Source, to: Source): Expression {
  if (from.range === to.range) return node;
  return mapFreeColumns(node, (each) => (each.range === from.range ? { ...each, range: to.range } : each));
}

function alike(a: Expression | undefined, b: Expression | undefined): boolean {
  return a === undefined || b === undefined ? a === b : sameExpression(a, b);
}

/** Whether two sources give the same rows: one query, or the same partitions of one table, under one filter. */
export function sameRows(a: Source, b: Source): boolean {
  const [left, right] = [a.relation, b.relation];
  if (left !== right) {
    if (left.kind !== "scan" || right.kind !== "scan" || left.sample !== right.sample) return false;
    // Two definitions of one table may declare different columns.
    if (!sameTable(left.table, right.table) || left.table.columns !== right.table.columns) return false;
    if (!alike(partitionPredicate(left, a.range), partitionPredicate(right, a.range))) return false;
  }
  return alike(a.filter, b.filter && moved(b.filter, b, a));
}
