import { unsupported } from "../dialect/dialects.js";
import {
  ALL_DYNAMIC,
  ALL_DYNAMIC_BY_DEFAULT,
  GROUP_APART,
  KEEP_PROJECTIONS,
  OVERWRITE_BY_VALUE,
} from "../dialect/needs.js";
import { evaluate } from "../plan/constants.js";
import type { Expression } from "../plan/expression.js";
import { scalarLiteral } from "../plan/literal.js";
import { output, type Query, type Select, select } from "../plan/query.js";
import { conform, wrap } from "../plan/reshape.js";
import { type Insert, insertColumns, type MultiInsert, type PartitionValue } from "../plan/statement.js";
import { visitExpression } from "../plan/traverse.js";
import { HqlError, showValue } from "../schema/error.js";
import { isIceberg, qualifiedName, type TableDefinition } from "../schema/table-definition.js";
import { checked, fitsText, namesPartition, textFormatOf } from "./commands/guards.js";
import { constantText, printConstant, printTableName } from "./constant.js";
import type { Context } from "./context.js";
import { lower } from "./lower.js";
import { quote } from "./names.js";
import { printQuery } from "./query.js";
import { printClauses, reveal } from "./select.js";
import { printFilteredSource, printRelation, sourceFilter } from "./source.js";

function checkPartitionValue({ key, value }: PartitionValue, table: TableDefinition, context: Context): void {
  const known = evaluate(value, context.environment.bindings);
  if (known === "" || known === null || known === "__HIVE_DEFAULT_PARTITION__") {
    const place = `${key.name} of ${qualifiedName(table)}`;
    throw new HqlError(`The partition value for ${place} is ${showValue(known)}, which Hive keeps for "no value".`);
  }
  if (known !== undefined) scalarLiteral(known, key.type, `The partition value for ${key.name}:`);
}

/** `key = 'value'`, as a partition spec has it. Numbers are quoted too, since Hive's grammar has no minus there. */
export function printPartitionValue(given: PartitionValue, table: TableDefinition, context: Context): string {
  checkPartitionValue(given, table, context);
  return `${quote(given.key.name)} = '${constantText(given.value, context.environment)}'`;
}

function printPartitionMatch({ partition }: Insert, context: Context): string {
  return partition.map(({ key, value }) => `${quote(key.name)} = ${printConstant(value, context)}`).join(" AND ");
}

function withConstants(query: Query, constants: readonly PartitionValue[]): Query {
  if (constants.length === 0) return query;
  const base = query.kind === "select" ? query : wrap(query);
  return select({ ...base, columns: [...base.columns, ...constants.map(({ key, value }) => output(key.name, value))] });
}

/** The INSERT line, and the query with its columns in the order that the line binds them. */
function insertHead(insert: Insert, context: Context, isBranch: boolean): [head: string, query: Query] {
  const { table, overwrite } = insert;
  const { dialect } = context;
  if (overwrite && dialect.name === "hive2" && table.storage?.transactional) {
    throw unsupported("INSERT OVERWRITE of an ACID table", dialect, "Use deleteFrom and insertInto, or mergeInto.");
  }
  if (overwrite && isIceberg(table) && (dialect.name === "hive2" || dialect.name === "hive3")) {
    throw unsupported("INSERT OVERWRITE of an Iceberg table", dialect, "Use insertInto, or Hive 4 or Spark.");
  }
  // A static key cannot follow a dynamic one, and Iceberg has no PARTITION clause: such values become columns.
  const partition = isIceberg(table) ? [] : insert.partition.filter(({ key }, i) => table.partitions[i] === key);
  const dynamic = table.partitions.slice(partition.length);
  const keys = [
    ...partition.map((each) => printPartitionValue(each, table, context)),
    ...dynamic.map(({ name }) => quote(name)),
  ];
  const clause = keys.length === 0 || isIceberg(table) ? "" : ` PARTITION (${keys.join(", ")})`;
  if (dynamic.length > 0 && partition.length === 0 && !(isIceberg(table) && dialect.engine === "spark"))
    context.set(dialect.name === "hive4" ? ALL_DYNAMIC_BY_DEFAULT : ALL_DYNAMIC);
  const byValue = dynamic.length > 0 || table.storage?.transforms !== undefined;
  // By value, an overwrite with no rows would leave the partition that it names as it was.
  const named = insert.partition.length > 0 && insert.partition.length === table.partitions.length;
  const replaced = overwrite && named && isIceberg(table) && dialect.engine === "spark";
  if (byValue && overwrite && !replaced && dialect.engine === "spark") context.set(OVERWRITE_BY_VALUE);
  const asColumns = insert.partition.slice(partition.length);
  for (const each of asColumns) checkPartitionValue(each, table, context);
  const query = withConstants(insert.query, asColumns);
  const name = printTableName(table, context);
  const head = replaced
    ? `INSERT INTO TABLE ${name} REPLACE WHERE ${printPartitionMatch(insert, context)}`
    : `INSERT ${overwrite ? "OVERWRITE" : "INTO"} TABLE ${name}${clause}`;
  const rows = conform(query, insertColumns({ table, partition }));
  const text = textFormatOf(table.storage);
  if (text === undefined && (dynamic.length === 0 || isIceberg(table))) return [head, rows];
  const ofColumn = text && fitsText(text, `the text table ${table.name}`, context);
  const ofKey = namesPartition(table.name, context);
  return [head, checked(rows, (at) => (at < table.columns.length ? ofColumn : ofKey), isBranch)];
}

export function printInsert(insert: Insert, context: Context): string {
  const [head, query] = insertHead(insert, context, false);
  return `${head}\n${printQuery(query, context)}`;
}

function parametersIn(node: Expression): string {
  const names = new Set<string>();
  visitExpression(node, (each) => each.kind === "parameter" && names.add(each.name));
  return [...names].sort().join();
}

/** Whether two inserts into one table are sure to write different partitions. */
function areApart(a: Insert, b: Insert, context: Context): boolean {
  const { bindings } = context.environment;
  return a.partition.some(({ key, value }) => {
    const other = b.partition.find((each) => each.key.name === key.name)?.value;
    if (other === undefined) return false;
    const [ours, theirs] = [value, other].map((each) => evaluate(each, bindings));
    if (ours !== undefined && theirs !== undefined) return String(ours) !== String(theirs);
    const [ourText, theirText] = [value, other].map((each) => constantText(each, context.environment));
    return parametersIn(value) === parametersIn(other) && ourText !== theirText;
  });
}

/** Of two branches that reach one partition, Hive and Spark keep only one's rows, without a word. */
function checkTargets(branches: readonly Insert[], context: Context): void {
  const byTable = new Map<string, Insert[]>();
  for (const branch of branches) {
    const name = printTableName(branch.table, context).toLowerCase();
    const earlier = byTable.get(name) ?? [];
    if (earlier.some((each) => !areApart(each, branch, context))) {
      throw new HqlError(
        `Two branches of a multi-insert can write the same partition of ${qualifiedName(branch.table)}, and one's ` +
          "rows would be lost. Give each its own static partition, or unite them with .unionAll into one insert.",
      );
    }
    byTable.set(name, [...earlier, branch]);
  }
}

export function printMultiInsert({ source, branches }: MultiInsert, context: Context): string {
  checkTargets(branches, context);
  const parts = branches.map((branch) => {
    const [head, query] = insertHead(branch, context, true);
    return { head, query: lower(query as Select, context.dialect) };
  });
  // Straight from a table, one branch's partition filter would hide rows from the others; a subquery prevents that.
  const filter = sourceFilter(source, context);
  const ownSubquery = filter !== undefined || source.relation.kind === "scan";
  const visible = reveal(source.range, ownSubquery, context, source.relation);
  let text = "";
  for (const { head, query } of parts) {
    if (query.from !== source) {
      throw new HqlError(
        `${head}: a multi-insert's branch cannot hold a window over aggregates, a filter on a one-row aggregate, or a DISTINCT that needs a cast. Make it an insert of its own.`,
      );
    }
    const [list, rest] = printClauses(query, query.where, context);
    text += `\n${head}\nSELECT${query.distinct ? " DISTINCT" : ""}${list}${rest}`;
  }
  if (context.dialect.engine === "hive") {
    context.set(KEEP_PROJECTIONS);
    const groups = parts.flatMap(({ query }) => (query.groupBy === undefined ? [] : [query.groupBy]));
    if (groups.length > 1 || groups[0]?.length === 0) context.set(GROUP_APART);
  }
  return `FROM ${ownSubquery ? printFilteredSource(source, filter, visible, context) : printRelation(source, visible.alias, context)}${text}`;
}
