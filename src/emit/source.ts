import { INLINE_CTES, KEEP_INNER_SORT, NOT_STRICT } from "../dialect/needs.js";
import { call } from "../plan/calls.js";
import { type Callee, column, type Expression, has, type Range, Trait } from "../plan/expression.js";
import { literal } from "../plan/literal.js";
import { both, cast, compare } from "../plan/operators.js";
import { partitionPredicate } from "../plan/partitions.js";
import { columnsOf, type Query, type Scan, type Source } from "../plan/query.js";
import { freshName } from "../plan/reshape.js";
import { HqlError } from "../schema/error.js";
import { INT, STRING } from "../schema/hive-type.js";
import type { ColumnDefinition } from "../schema/table-definition.js";
import { printTableName } from "./constant.js";
import type { Context, Visible } from "./context.js";
import { printCondition } from "./expression.js";
import { quote } from "./names.js";

// TABLESAMPLE hashes differently in each engine and version; CRC-32 of the text is the same in all.
const BUCKET: Callee = {
  name: "bucket",
  kind: "scalar",
  spell: ([count, ...values]) => {
    const texts = values.map((value) => `coalesce(${value}, '')`);
    const text = texts.length === 1 ? texts[0] : `concat_ws(',', ${texts.join(", ")})`;
    return `CAST(crc32(CAST(${text} AS binary)) % ${count} AS int)`;
  },
};

function samplePredicate(scan: Scan, range: Range): Expression | undefined {
  if (scan.sample === undefined) return undefined;
  const { bucket, of, on } = scan.sample;
  const values = on.map((key) =>
    cast(column(range, columnsOf(scan).find(({ name }) => name === key) as ColumnDefinition), STRING),
  );
  return compare("=", call(BUCKET, [literal(of, INT), ...values], INT, false), literal(bucket - 1, INT));
}

/** Everything that filters a source before it meets another. */
export function sourceFilter({ relation, range, filter }: Source, context: Context): Expression | undefined {
  if (relation.kind !== "scan") return filter;
  const partitions = partitionPredicate(relation, range);
  const unbounded = relation.table.partitions.length > 0 && (partitions === undefined || !has(partitions, Trait.row));
  if (unbounded && context.dialect.engine === "hive") context.set(NOT_STRICT);
  return both(both(partitions, samplePredicate(relation, range)), filter);
}

/** For a statement whose rows or their order depend on a derived table's sort. */
export function keepInnerSort(context: Context): void {
  if (context.dialect.name === "hive3" || context.dialect.name === "hive4") context.set(KEEP_INNER_SORT);
}

export function usedTwice(query: Query, name: string): void {
  if (!has(query, Trait.unrepeatable)) return;
  throw new HqlError(
    `The query ${name} is used twice and holds rand(), uuid(), a script or raw HQL. Hive would run it twice and could ` +
      "get different rows. Write it to a table first, or derive the value from a hash of its columns.",
  );
}

/** Prints a query that cannot see the ranges around it. */
function printApart(query: Query, context: Context): string {
  const { visible } = context;
  context.visible = undefined;
  const text = context.bracketed(() => context.printQuery(query, context));
  context.visible = visible;
  return text;
}

/** The name of the CTE for a query, which is defined on first use. */
function cteName(query: Query, wanted: string, context: Context): string {
  context.ctes ??= new Map();
  const known = context.ctes.get(query);
  if (known !== undefined) {
    usedTwice(query, known.name);
    if (++known.readers === 3 && context.dialect.name === "hive4") context.set(INLINE_CTES);
    return known.name;
  }
  const { line } = context;
  context.line = "\n";
  const text = printApart(query, context);
  context.line = line;
  context.cteNames ??= new Set(context.hindsight?.tableNames);
  const name = quote(freshName(wanted, context.cteNames));
  context.ctes.set(query, { name, text, readers: 1 });
  return name;
}

/** A source's table or query under its alias, without its filters. */
export function printRelation({ relation, range }: Source, alias: string, context: Context): string {
  if (relation.kind === "scan") return `${printTableName(relation.table, context)} AS ${alias}`;
  if (context.inlineCtes) return `${printApart(relation, context)} AS ${alias}`;
  const name = cteName(relation, range.alias, context);
  return name === alias ? name : `${name} AS ${alias}`;
}

/** A source in a subquery of its own, with its filters and only the columns that were read from it. */
export function printFilteredSource(
  source: Source,
  filter: Expression | undefined,
  { alias, prefix, read }: Visible,
  context: Context,
): string {
  const { visible, line: outer } = context;
  const line = `${outer}  `;
  let list = "";
  for (const name of read ?? []) list += `${list === "" ? "" : ", "}${prefix}${quote(name)}`;
  context.visible = { range: source.range, relation: source.relation, alias, prefix, read: undefined, next: undefined };
  context.line = line;
  const where = filter === undefined ? "" : `${line}WHERE ${printCondition(filter, context)}`;
  const text = `(${line}SELECT ${list || "true AS present"}${line}FROM ${printRelation(source, alias, context)}${where}${outer}) AS ${alias}`;
  context.visible = visible;
  context.line = outer;
  return text;
}

/** The WITH clause for the derived tables printed so far. It goes before INSERT and before a multi-insert's FROM. */
export function withClause({ ctes }: Context): string {
  if (ctes === undefined) return "";
  let text = "";
  for (const cte of ctes.values()) text += `${text === "" ? "WITH " : ",\n"}${cte.name} AS ${cte.text}`;
  return `${text}\n`;
}
