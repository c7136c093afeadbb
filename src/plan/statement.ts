import type { Setting } from "../dialect/setting.js";
import { type ColumnDefinition, sameTable, type TableDefinition } from "../schema/table-definition.js";
import type { Command, PartitionValue } from "./commands.js";
import type { Parameter } from "./expression.js";
import type { Query, Select, Source } from "./query.js";
import type { Waiver } from "./rules.js";

export type { PartitionValue };

/** The query's columns are matched to the table's by name. Keys with no static value come from the query. */
export interface Insert<Body extends Query = Query> {
  readonly kind: "insert";
  readonly overwrite: boolean;
  readonly table: TableDefinition;
  readonly partition: readonly PartitionValue[];
  readonly query: Body;
  readonly waivers: readonly Waiver[];
}

/** Each branch selects from this very source, with no join or lateral view. */
export interface MultiInsert {
  readonly kind: "multiInsert";
  readonly source: Source;
  readonly branches: readonly Insert<Select>[];
}

/** A query whose rows go back to the caller. */
export interface Fetch {
  readonly kind: "fetch";
  readonly query: Query;
}

/** `settings` are the user's or a rewrite's; the emitter adds those that the text itself needs. */
export type Statement = (Fetch | Insert | MultiInsert | Command) & { readonly settings?: readonly Setting[] };

/** Statements to run in order: a job, or one statement on its own. */
export interface Script {
  readonly parameters: readonly Parameter[];
  readonly statements: readonly Statement[];
}

/** The columns that an insert's query must give, in the order in which Hive binds them. */
export function insertColumns({ table, partition }: Pick<Insert, "table" | "partition">): ColumnDefinition[] {
  return table.columns.concat(table.partitions.filter((key) => !partition.some((each) => each.key === key)));
}

export function insertsOf(statement: Statement): readonly Insert[] {
  if (statement.kind === "insert") return [statement];
  return statement.kind === "multiInsert" ? statement.branches : [];
}

/** The queries at the top of a statement. */
export function queriesOf(statement: Statement): readonly Query[] {
  if (statement.kind === "multiInsert") return statement.branches.map((branch) => branch.query);
  const queries = "query" in statement ? [statement.query] : [];
  return "rows" in statement ? [...queries, statement.rows] : queries;
}

/** The tables that a statement changes, or for a raw one, may change. */
export function tablesWritten(statement: Statement): readonly TableDefinition[] {
  if (statement.kind === "multiInsert") return statement.branches.map((insert) => insert.table);
  if (statement.kind === "raw") return statement.operands.filter((each) => "partitions" in each);
  return "table" in statement && statement.kind !== "analyze" ? [statement.table] : [];
}

/** The drops for the temporary tables that these statements leave behind, since their session may serve a rerun. */
export function temporaryDrops(statements: readonly Statement[]): Statement[] {
  let left: TableDefinition[] = [];
  for (const each of statements) {
    if (each.kind === "drop") left = left.filter((table) => !sameTable(table, each.table));
    // With IF NOT EXISTS, the name may be a permanent table's.
    else if ("temporary" in each && each.temporary && !("ifNotExists" in each && each.ifNotExists))
      left.unshift(each.table);
  }
  return left.map((table) => ({ kind: "drop", table, ifExists: false, purge: false }));
}
