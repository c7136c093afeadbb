// Changing rows by writing a whole partition again.

import { call, window } from "../../plan/calls.js";
import { checkInsert } from "../../plan/checks.js";
import type { PartitionValue } from "../../plan/commands.js";
import { column, type Expression, NONE } from "../../plan/expression.js";
import { asserted } from "../../plan/guards.js";
import { literal, TRUE } from "../../plan/literal.js";
import { and, caseWhen, compare, not, nullTest } from "../../plan/operators.js";
import { traced } from "../../plan/origin.js";
import { readsOnePartition } from "../../plan/partitions.js";
import {
  derived,
  output,
  type Query,
  type Scan,
  type Select,
  type Source,
  select,
  setOperation,
} from "../../plan/query.js";
import { conform, freshName, wrap } from "../../plan/reshape.js";
import { enforce } from "../../plan/rules.js";
import type { Insert } from "../../plan/statement.js";
import { HqlError, showValue } from "../../schema/error.js";
import { BIGINT, INT, isComplex } from "../../schema/hive-type.js";
import { type ColumnDefinition, qualifiedName, type TableDefinition } from "../../schema/table-definition.js";
import { queryOf } from "../expr-builder.js";
import type { Shaped, StaticPartition } from "../insert-types.js";
import type { RowPredicate } from "../operand.js";
import type { ColumnTypes, TableRow, Target } from "../source.js";
import type { Statement } from "../statement.js";
import { predicateOn, rowOf } from "./change.js";
import { checkOptions, type Rows, statementOf, storedTable, type WholePartition, wholePartition } from "./options.js";

/** The overwrite that `rows` alone would make, checked against the table. */
function overwriteWith(rows: unknown, table: TableDefinition, partition: readonly PartitionValue[]): Insert {
  const insert: Insert = { kind: "insert", overwrite: true, table, partition, query: queryOf(rows), waivers: NONE };
  enforce(checkInsert(insert));
  return { ...insert, query: conform(insert.query, table.columns) };
}

function oldRows(table: TableDefinition, partition: readonly PartitionValue[]): Source {
  const bounds = partition.map(({ key, value }) => ({ key, values: [value], from: undefined, to: undefined }));
  const partitions = bounds.length === 0 ? NONE : [{ kind: "anyOf", alternatives: [bounds] } as const];
  const relation: Scan = { kind: "scan", table, partitions, sample: undefined };
  const size = bounds.length === 0 || readsOnePartition(relation) ? table.size : "large";
  return traced({ range: { alias: "stored" }, relation, filter: undefined, size, waivers: NONE });
}

function storedRows(from: Source, { columns }: TableDefinition, where?: Expression): Select {
  return select({ from, where, columns: columns.map((each) => output(each.name, column(from.range, each))) });
}

function keyOf(table: TableDefinition, names: readonly string[] | undefined = table.key): ColumnDefinition[] {
  if (!Array.isArray(names) || names.length === 0) {
    throw new HqlError(`upsert needs a key, and ${qualifiedName(table)} declares none. Pass { key: ["id"] }.`);
  }
  return names.map((name) => {
    const found = table.columns.find((each) => each.name === name && !isComplex(each.type));
    if (found !== undefined) return found;
    throw new HqlError(`The key names ${showValue(name)}, which is no scalar column of ${qualifiedName(table)}.`);
  });
}

/** The changes, failing if a key repeats, with a last column that is never NULL. */
function uniqueChanges(query: Query, key: readonly ColumnDefinition[], table: TableDefinition): Select {
  const all = wrap(query, "given");
  const name = freshName("copies", new Set(table.columns.map((each) => each.name.toLowerCase())));
  const count = call({ name: "count", kind: "aggregate" }, [literal(1, INT)], BIGINT, false);
  const partitionBy = key.map((each) => column((all.from as Source).range, each));
  const copies = output(name, window({ call: count, partitionBy, orderBy: NONE, frame: undefined }));
  const counted = wrap(select({ ...all, columns: [...all.columns, copies] }), "counted");
  const once = compare("=", column((counted.from as Source).range, copies), literal(1, INT));
  const names = key.map((each) => each.name).join(", ");
  const failure = `Two changes for ${table.name} have the same ${names}. Keep one with .latestBy.`;
  return select({ ...counted, where: asserted(once, failure) });
}

/** What {@link upsert} takes besides the partition. */
interface UpsertOptions<C, P extends ColumnTypes> {
  /** What matches a change to a row. The default is the table's key. NULL matches NULL. */
  readonly key?: readonly (keyof C & string)[];
  /** Whether a NULL in a change replaces the stored value, which is the default, or keeps it. */
  readonly nulls?: "overwrite" | "keep";
  /** The partition that holds the old rows, if it is not the one written: yesterday's snapshot, say. */
  readonly from?: StaticPartition<P, keyof P>;
}

/**
 * Replaces the rows that have a change's key, and adds the other changes. Two changes with one key fail the statement.
 * It is a MERGE on an ACID table whose key cannot be NULL, and otherwise an overwrite.
 *
 * @example
 * upsert(dim.sku_snapshot, changes, { partition: { dt: day }, from: { dt: day.minusDays(1) } });
 */
export function upsert<Row, C, P extends ColumnTypes>(
  table: Target<string, C, P>,
  changes: Shaped<Row, C, P, keyof P, Rows<Row>>,
  ...rest: WholePartition<P, UpsertOptions<C, P>>
): Statement;
export function upsert(
  target: unknown,
  rows: unknown,
  options: UpsertOptions<ColumnTypes, ColumnTypes> & { readonly partition?: unknown } = {},
): Statement {
  checkOptions(options, ["partition", "key", "nulls", "from"], "upsert");
  const { nulls = "overwrite" } = options;
  if (nulls !== "overwrite" && nulls !== "keep") {
    throw new HqlError(`nulls must be "overwrite" or "keep", but is ${showValue(nulls)}.`);
  }
  const table = storedTable(target, "upsert");
  const partition = wholePartition(table, options.partition, "upsert");
  const insert = overwriteWith(rows, table, partition);
  const key = keyOf(table, options.key);
  const query = uniqueChanges(insert.query, key, table);
  const changes = derived(query, "changes");
  const old = oldRows(table, "from" in options ? wholePartition(table, options.from, "upsert") : partition);
  const fresh = (of: ColumnDefinition): Expression => column(changes.range, of, true);
  const stored = (of: ColumnDefinition): Expression => column(old.range, of, true);
  const on = and(key.map((each) => compare(each.nullable ? "<=>" : "=", stored(each), fresh(each))));
  const freshIf = (present: ColumnDefinition, of: ColumnDefinition): Expression =>
    caseWhen([[nullTest("isNotNull", fresh(present)), fresh(of)]], stored(of));

  const changing = table.columns.filter((each) => !key.includes(each));
  // Hive's MERGE mismatches NULL keys, and cannot move a row to another bucket.
  const mergeable =
    !key.some((each) => each.nullable) && !changing.some(({ name }) => table.buckets?.by.includes(name));
  if (table.storage?.transactional && mergeable && !("from" in options)) {
    const updates = changing.map((each) => output(each.name, nulls === "keep" ? freshIf(each, each) : fresh(each)));
    const added = [
      ...table.columns.map((each) => output(each.name, fresh(each))),
      ...partition.map((each) => output(each.key.name, each.value)),
    ];
    const clauses = [
      ...(updates.length === 0 ? [] : [{ action: "update", condition: undefined, values: updates } as const]),
      { action: "insert", condition: undefined, values: added } as const,
    ];
    return statementOf({
      kind: "merge",
      table,
      rows: storedRows(old, table),
      query,
      range: changes.range,
      on,
      clauses,
    });
  }
  const marker = query.columns.at(-1) as ColumnDefinition;
  const columns = table.columns.map((each) => ({
    ...output(each.name, freshIf(nulls === "keep" ? each : marker, each)),
    nullable: each.nullable,
  }));
  const steps = [{ kind: "full", source: changes, on, strategy: "auto" } as const];
  return statementOf({ ...insert, query: select({ from: old, steps, columns }) });
}

/** What {@link appendByOverwrite} takes besides the partition. */
interface AppendOptions<C extends ColumnTypes> {
  /** The stored rows that give way to the new ones. With it, a rerun adds nothing twice. */
  readonly replacing?: (stored: TableRow<C>) => RowPredicate;
}

/**
 * Overwrites a table, or one partition, with its own rows and these. It leaves no small files behind.
 *
 * @example
 * appendByOverwrite(ads.retention, today, { replacing: (r) => r.report_date.eq(day) });
 */
export function appendByOverwrite<Row, C extends ColumnTypes, P extends ColumnTypes>(
  table: Target<string, C, P>,
  rows: Shaped<Row, C, P, keyof P, Rows<Row>>,
  ...rest: WholePartition<P, AppendOptions<C>>
): Statement;
export function appendByOverwrite(
  target: unknown,
  rows: unknown,
  options: { readonly replacing?: unknown; readonly partition?: unknown } = {},
): Statement {
  checkOptions(options, ["partition", "replacing"], "appendByOverwrite");
  const table = storedTable(target, "appendByOverwrite");
  const partition = wholePartition(table, options.partition, "appendByOverwrite");
  const insert = overwriteWith(rows, table, partition);
  const old = oldRows(table, partition);
  // A row for which the predicate is NULL stays.
  const kept =
    "replacing" in options ? not(compare("<=>", predicateOn(options.replacing, rowOf(old)), TRUE)) : undefined;
  return statementOf({ ...insert, query: setOperation("UNION ALL", [storedRows(old, table, kept), insert.query]) });
}
