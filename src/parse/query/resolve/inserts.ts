import { assumption } from "../../../plan/calls.js";
import { isConstant, textOf } from "../../../plan/constants.js";
import { type Expression, has, NONE, Trait } from "../../../plan/expression.js";
import { literal } from "../../../plan/literal.js";
import { or, retypedLiteral } from "../../../plan/operators.js";
import { type Query, type Select, select } from "../../../plan/query.js";
import { pack } from "../../../plan/reshape.js";
import {
  type Insert,
  insertColumns,
  type PartitionValue,
  type Statement,
  tablesWritten,
} from "../../../plan/statement.js";
import { allScans, expressionsOf, mapExpressions } from "../../../plan/traverse.js";
import { comparable, fitsInto } from "../../../plan/type-rules.js";
import { calendarOf, describeType, isComplex, isInteger } from "../../../schema/hive-type.js";
import {
  type ColumnDefinition,
  everyColumn,
  qualifiedName,
  sameTable,
  type TableDefinition,
} from "../../../schema/table-definition.js";
import type { TableName } from "../../base-parser.js";
import type { CreateTable } from "../../ddl/syntax.js";
import type { Span } from "../../source.js";
import type { FromSyntax, InsertSyntax, PartitionSyntax, StatementSyntax, TableTarget } from "../syntax.js";
import { castTo, convert, imported, wish } from "./conversions.js";
import { resolveDirectory } from "./directories.js";
import { dayConstant, resolveExpression } from "./expressions.js";
import { allOf, withKeys } from "./joins.js";
import { withPartitions } from "./partitions.js";
import { type Projected, reprojected } from "./projection.js";
import { resolveQuery, withCommonTables } from "./queries.js";
import { type Reading, ResolveError, suggestion, unsupported } from "./reading.js";
import { type CommonTables, plainName, Scope } from "./scope.js";
import { resolveSelect } from "./select.js";
import { resolveFrom } from "./sources.js";

export function targetTable(name: TableName, reading: Reading): TableDefinition {
  const table = reading.tables.find(name, reading);
  if ("kind" in table || table.view) throw new ResolveError(`${name.name} is a view, so it cannot be written.`, name);
  return table;
}

export function columnNamed(
  columns: readonly ColumnDefinition[],
  written: Span & { text: string },
  what: string,
): ColumnDefinition {
  const name = plainName(written.text);
  const found = columns.find((each) => plainName(each.name) === name);
  if (found !== undefined) return found;
  const near = suggestion(
    name,
    columns.map((each) => each.name),
  );
  throw new ResolveError(`The table has no ${what} ${name}.${near}`, written, "unknown-column");
}

/** A value as the column stores it: cast if it might not fit, and asserted if the column takes no NULL. */
export function storedIn(reading: Reading, given: Expression, column: ColumnDefinition, span: Span): Expression {
  const { name, type } = column;
  wish(reading, given, type);
  const node = isInteger(type) ? reading.parameters.asNumber(given) : given;
  let value = node;
  if (
    node.kind === "literal"
      ? retypedLiteral(node, type) === undefined || !fitsInto(node.type, type)
      : !fitsInto(node.type, type)
  ) {
    if (isComplex(type) || !comparable(node.type, type))
      value = convert(reading, node, type, span, `to store it in ${name}`);
    else value = castTo(node, type);
    if (value.kind === "operation" && comparable(node.type, type) && value.nullable) {
      const message = `${name} is ${describeType(type)}, and Hive silently narrows this ${describeType(node.type)} to it.`;
      reading.report("insert-shape", "note", message, reading.spans.get(given) ?? span);
    }
  }
  if (column.nullable || !value.nullable) return value;
  return assumption(value, imported("not-null", `the original writes ${name} unchecked`));
}

/** The keys that a PARTITION clause gives a value. */
export function partitionValues(table: TableDefinition, syntax: PartitionSyntax, reading: Reading): PartitionValue[] {
  const scope = new Scope(reading);
  const given = syntax.flatMap(({ key: name, value: written }) => {
    const key = columnNamed(table.partitions, name, "partition key");
    if (written === undefined) return [];
    const resolved = dayConstant(written, scope) ?? resolveExpression(written, scope);
    wish(reading, resolved, key.type);
    let value = isInteger(key.type) ? reading.parameters.asNumber(resolved) : resolved;
    if (value.kind === "literal") value = castTo(value, key.type);
    else if (!comparable(value.type, key.type) && key.type.kind === "string") value = textOf([value]);
    if (isConstant(value) && comparable(value.type, key.type)) return [{ key, value }];
    const need = calendarOf(key.type) ?? describeType(key.type);
    throw new ResolveError(
      `The value of ${key.name} must be a constant or a variable that is a ${need}.`,
      written,
      "insert-shape",
    );
  });
  return table.partitions.flatMap((key) => given.filter((each) => each.key === key));
}

function reportOrder(reading: Reading, query: Query, wanted: readonly ColumnDefinition[], span: Span): void {
  const names = new Set(wanted.map((each) => plainName(each.name)));
  const at = query.columns.findIndex(({ name }, i) => names.has(name) && name !== plainName(wanted[i]?.name ?? ""));
  const column = query.columns[at];
  // A value may be stored twice, under its own name and another.
  if (
    column === undefined ||
    query.columns.some(({ name }, i) => wanted[i]?.name === column.name && name.startsWith(column.name))
  )
    return;
  const message = `${column.name} is written to the column ${wanted[at]?.name}, as Hive matches by position, though the table has a column ${column.name}. Check the order.`;
  reading.report(
    "insert-order",
    "warning",
    message,
    ("expression" in column && reading.spans.get(column.expression as Expression)) || span,
  );
}

export function tableInsert(target: TableTarget, query: Query, reading: Reading): Insert {
  const table = targetTable(target.name, reading);
  const partition = partitionValues(table, target.partition, reading);
  const all = insertColumns({ table, partition });
  const listed = target.columns.map((name) => columnNamed(all, name, "column"));
  const dynamic = all.filter((each) => table.partitions.includes(each) && !listed.includes(each));
  const wanted = listed.length > 0 ? [...listed, ...dynamic] : all;
  if (wanted.length !== query.columns.length) {
    const message = `${qualifiedName(table)} takes ${wanted.length} columns here, but the query gives ${query.columns.length}.`;
    throw new ResolveError(message, target, "insert-shape");
  }
  reportOrder(reading, query, wanted, target);
  const columns = all.map((column): Projected => {
    const at = wanted.indexOf(column);
    if (at < 0) return { name: column.name, value: storedIn(reading, literal(null, column.type), column, target) };
    return { name: column.name, at, change: (node) => storedIn(reading, node, column, target) };
  });
  const { overwrite } = target;
  return reading.at(
    { kind: "insert", overwrite, table, partition, query: reprojected(reading, query, columns), waivers: NONE },
    target,
  );
}

/** Fills a table that was made for a query's columns: by name, or by position if the table lists its own. */
export function insertByName(table: TableDefinition, query: Query, create: CreateTable, reading: Reading): Insert {
  const columns = everyColumn(table).map((column, position): Projected => {
    const at = create.columns.length > 0 ? position : query.columns.findIndex(({ name }) => name === column.name);
    if (query.columns[at] === undefined)
      throw new ResolveError(`The query gives no column for ${column.name}.`, create.table, "insert-shape");
    return { name: column.name, at, change: (node) => storedIn(reading, node, column, create.table) };
  });
  return {
    kind: "insert",
    overwrite: true,
    table,
    partition: [],
    query: reprojected(reading, query, columns),
    waivers: NONE,
  };
}

function insertOf({ target }: InsertSyntax, query: Query, reading: Reading): Statement {
  return target.kind === "table" ? tableInsert(target, query, reading) : resolveDirectory(target, query, reading);
}

function withFrom(insert: InsertSyntax, from: FromSyntax | undefined): InsertSyntax["query"] {
  const { query } = insert;
  if (from === undefined || query.body.kind !== "select") return query;
  return {
    ...query,
    body: { ...query.body, from: { ...from, steps: [...from.steps, ...query.body.laterals] }, laterals: [] },
  };
}

export function resolveInserts(syntax: StatementSyntax & { kind: "insert" }, reading: Reading): Statement[] {
  const tables: CommonTables = withCommonTables(syntax.with, new Map(), reading);
  const shared =
    syntax.from && syntax.inserts.length > 1 ? sharedScan(syntax.from, syntax.inserts, tables, reading) : undefined;
  if (shared !== undefined) return [shared];
  const written: TableDefinition[] = [];
  return syntax.inserts.map((insert) => {
    const query = resolveQuery(withFrom(insert, syntax.from), tables, reading);
    // Run one after another, a later branch would read what an earlier one wrote.
    if (written.some((table) => allScans([query]).some(({ relation }) => sameTable(relation.table, table)))) {
      throw unsupported(
        "A multi-insert that writes its own source, and whose branches need statements of their own,",
        insert,
      );
    }
    const plan = insertOf(insert, query, reading);
    written.push(...tablesWritten(plan));
    return plan;
  });
}

/** A statement that starts with FROM and has several inserts, as one scan. `undefined` if a branch needs more. */
function sharedScan(
  from: FromSyntax,
  inserts: readonly InsertSyntax[],
  tables: CommonTables,
  reading: Reading,
): Statement | undefined {
  const scope = new Scope(reading, tables);
  const input = resolveFrom(from, scope);
  const branches: Insert<Select>[] = [];
  for (const { target, query } of inserts) {
    if (target.kind !== "table" || query.body.kind !== "select" || query.body.transform) return undefined;
    const own = new Scope(reading, tables);
    own.relations = [...scope.relations];
    const insert = tableInsert(target, resolveSelect(query.body, query.tail, own, { shared: input.from }), reading);
    const body = insert.query;
    if (body.kind !== "select" || body.from !== input.from || body.steps.length > 0 || has(body, Trait.subquery))
      return undefined;
    // Windows over groups would need a subquery.
    if (
      body.groupBy !== undefined &&
      body.columns.some(({ expression }) => has(expression, Trait.window | Trait.volatile))
    )
      return undefined;
    if (body.limit !== undefined || body.orderBy.length > 0 || body.groupingSets !== undefined) return undefined;
    // One statement loses a branch's rows where two reach the same partition, which a dynamic key cannot rule out.
    const isDynamic = ({ table, partition }: Insert): boolean => partition.length < table.partitions.length;
    if (branches.some((other) => other.table === insert.table && (isDynamic(other) || isDynamic(insert))))
      return undefined;
    branches.push(insert as Insert<Select>);
  }
  // Hive reads the partitions that any branch needs.
  const filters = branches.flatMap(({ query }) => query.where ?? []);
  const needed = filters.length === branches.length ? [or(filters)] : [];
  const keyed = withKeys(reading, { ...input, terms: [] });
  const bounded = withPartitions(reading, { ...keyed, terms: [...keyed.terms, ...needed] });
  const where = allOf(bounded.terms.filter((term) => !needed.includes(term)));
  const packed = pack(
    { ...bounded, where },
    branches.flatMap(({ query }) => expressionsOf(query)),
    input.from.range.alias,
  );
  const { source } = packed;
  return {
    kind: "multiInsert",
    source,
    branches: branches.map((branch) => {
      const query = reading.like(
        select({ ...mapExpressions(branch.query, packed.redirect), from: source }),
        branch.query,
      );
      return reading.like({ ...branch, query }, branch);
    }),
  };
}
