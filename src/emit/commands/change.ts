import { TRUST_NOT_NULL } from "../../dialect/needs.js";
// UPDATE, DELETE and MERGE.

import { unsupported } from "../../dialect/dialects.js";
import type { Delete, Merge, MergeClause, Update } from "../../plan/commands.js";
import { type Expression, isOperation } from "../../plan/expression.js";
import { both, conjuncts } from "../../plan/operators.js";
import { derived, type Output, type Select, type Source } from "../../plan/query.js";
import { isIceberg, type TableDefinition } from "../../schema/table-definition.js";
import { printTableName } from "../constant.js";
import type { Context } from "../context.js";
import { printCondition, printExpression, printList } from "../expression.js";
import { quote } from "../names.js";
import { reveal } from "../select.js";
import { printRelation, sourceFilter } from "../source.js";

function checkEngine(verb: string, table: TableDefinition, { dialect }: Context): void {
  if (isIceberg(table) ? dialect.name === "hive4" || dialect.name === "spark" : dialect.engine === "hive") return;
  const kind = isIceberg(table) ? "an Iceberg" : "an ACID";
  throw unsupported(`${verb} on ${kind} table`, dialect, "Rewrite the rows with upsert or insertOverwrite.");
}

function filterOf({ from, where }: Select, context: Context): Expression | undefined {
  return both(sourceFilter(from as Source, context), where);
}

/** UPDATE and DELETE take no alias, so columns go by the table's own name. */
function printWhere({ table, rows }: Update | Delete, context: Context): string {
  const { range } = rows.from as Source;
  const alias = quote(table.name);
  context.visible = { range, alias, prefix: `${alias}.`, read: undefined, next: undefined };
  const filter = filterOf(rows, context);
  return filter === undefined ? "" : `\nWHERE ${printCondition(filter, context)}`;
}

function printAssignments(values: readonly Output[], context: Context): string {
  return values.map(({ name, expression }) => `\n  ${quote(name)} = ${printExpression(expression, context)}`).join(",");
}

export function printUpdate(command: Update, context: Context): string {
  checkEngine("UPDATE", command.table, context);
  const where = printWhere(command, context);
  return `UPDATE ${printTableName(command.table, context)} SET${printAssignments(command.rows.columns, context)}${where}`;
}

export function printDelete(command: Delete, context: Context): string {
  checkEngine("DELETE", command.table, context);
  return `DELETE FROM ${printTableName(command.table, context)}${printWhere(command, context)}`;
}

function printClause({ action, condition, values }: MergeClause, context: Context): string {
  const only = condition === undefined ? "" : ` AND (${printExpression(condition, context)})`;
  if (action === "delete") return `WHEN MATCHED${only} THEN DELETE`;
  if (action === "update") return `WHEN MATCHED${only} THEN UPDATE SET${printAssignments(values, context)}`;
  const names = context.dialect.engine === "spark" ? ` (${values.map(({ name }) => quote(name)).join(", ")})` : "";
  const list = printList(
    values.map(({ expression }) => expression),
    context,
  );
  return `WHEN NOT MATCHED${only} THEN INSERT${names} VALUES (${list})`;
}

export function printMerge({ table, rows, query, range, on, clauses }: Merge, context: Context): string {
  checkEngine("MERGE", table, context);
  const matchesNulls = (term: Expression): boolean => isOperation(term, "<=>") && term.args.some((arg) => arg.nullable);
  if (context.dialect.engine === "hive" && conjuncts(on).some(matchesNulls)) {
    // Hive tells matched rows from new ones by whether the table's key is NULL.
    throw unsupported("MERGE on eqNullSafe", context.dialect, "Match with .eq, or use upsert.");
  }
  const does = (action: MergeClause["action"]): boolean => clauses.some((clause) => clause.action === action);
  if (
    context.dialect.name === "hive3" &&
    does("update") &&
    does("insert") &&
    table.columns.some((each) => !each.nullable)
  )
    context.set(TRUST_NOT_NULL);
  context.inlineCtes = true;
  const target = reveal((rows.from as Source).range, false, context);
  const source = reveal(range, false, context);
  return [
    `MERGE INTO ${printTableName(table, context)} AS ${target.alias}`,
    `USING ${printRelation(derived(query, range.alias), source.alias, context)}`,
    `ON ${printCondition(both(on, filterOf(rows, context)) as Expression, context)}`,
    ...clauses.map((clause) => printClause(clause, context)),
  ].join("\n");
}
