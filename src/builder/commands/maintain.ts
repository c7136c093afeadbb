// The commands on a table's partitions and files.

import type { PartitionValue } from "../../plan/commands.js";
import { HqlError, showValue } from "../../schema/error.js";
import { isComplex } from "../../schema/hive-type.js";
import { qualifiedName, type TableDefinition } from "../../schema/table-definition.js";
import type { StaticPartition } from "../insert-types.js";
import { staticPartition } from "../partition-spec.js";
import type { ColumnTypes, Target } from "../source.js";
import type { Statement } from "../statement.js";
import { checkOptions, statementOf, storedTable, type WholePartition, wholePartition } from "./options.js";
import { type Path, pathOf } from "./path.js";

/** What is destroyed is spelt out: a key is never left open because its value went missing. */
function chosenPartitions(
  table: TableDefinition,
  given: unknown,
  every: readonly PropertyKey[] = [],
  command: string,
): PartitionValue[] {
  const partition = staticPartition(table, given);
  const open = table.partitions.filter((key) => !partition.some((each) => each.key === key)).map(({ name }) => name);
  if (open.length === every.length && open.every((name) => every.includes(name))) return partition;
  throw new HqlError(
    `${command} on ${qualifiedName(table)} has no value for ${open.join(", ") || "no key"}. ` +
      `Give each key a value or, to take all its values, pass { every: ${JSON.stringify(open)} }.`,
  );
}

/**
 * Empties a table, or partitions of it. A key with no value must be listed in `every`.
 *
 * @example
 * truncate(dwd.page_views, { dt: day }, { every: ["hr"] });
 */
export function truncate<P extends ColumnTypes, Every extends keyof P = never>(
  table: Target<string, unknown, P>,
  ...rest: [keyof P] extends [never]
    ? []
    : [partition: NoInfer<StaticPartition<P, Exclude<keyof P, Every>>>, options?: { readonly every?: readonly Every[] }]
): Statement {
  const [given, options = {}] = rest;
  checkOptions(options, ["every"], "truncate");
  const definition = storedTable(table, "truncate");
  const partition = chosenPartitions(definition, given, options.every, "truncate");
  return statementOf({ kind: "truncate", table: definition, partition });
}

function partitionedTable(value: unknown, command: string): TableDefinition {
  const table = storedTable(value, command);
  if (table.partitions.length > 0) return table;
  throw new HqlError(`${command} needs a partitioned table, but ${qualifiedName(table)} has no partition keys.`);
}

/**
 * Registers a partition, unless it is there already.
 *
 * @example
 * addPartition(raw.legacy_lines, { export_batch: batch }, { location: directory });
 */
export function addPartition<P extends ColumnTypes>(
  table: Target<string, unknown, P>,
  partition: NoInfer<StaticPartition<P, keyof P>>,
  options: { readonly location?: Path } = {},
): Statement {
  checkOptions(options, ["location"], "addPartition");
  const definition = partitionedTable(table, "addPartition");
  return statementOf({
    kind: "addPartition",
    table: definition,
    partition: wholePartition(definition, partition, "addPartition"),
    location: "location" in options ? pathOf(options.location) : undefined,
  });
}

/**
 * Drops a partition, if it is there. A key with no value must be listed in `every`. `purge` skips the trash.
 *
 * @example
 * dropPartition(dwd.page_views, { dt: day.minusDays(90) }, { every: ["hr"] });
 */
export function dropPartition<P extends ColumnTypes, Every extends keyof P = never>(
  table: Target<string, unknown, P>,
  partition: NoInfer<StaticPartition<P, Exclude<keyof P, Every>>>,
  options: { readonly every?: readonly Every[]; readonly purge?: boolean } = {},
): Statement {
  checkOptions(options, ["every", "purge"], "dropPartition");
  const definition = partitionedTable(table, "dropPartition");
  const chosen = chosenPartitions(definition, partition, options.every, "dropPartition");
  if (chosen.length === 0)
    throw new HqlError("dropPartition needs a value for one key at least. Use drop or truncate.");
  return statementOf({ kind: "dropPartition", table: definition, partition: chosen, purge: options.purge === true });
}

/**
 * MSCK REPAIR TABLE: registers the partition directories that the metastore does not know.
 *
 * @example
 * repair(raw.web_events);
 */
export function repair(table: Target<string, unknown, unknown>): Statement {
  return statementOf({ kind: "repair", table: partitionedTable(table, "repair") });
}

/**
 * Gathers statistics for a table, or for the partitions with these leading keys.
 *
 * @example
 * analyze(dwd.order_lines, { partition: { dt: day }, columns: ["user_id"] });
 */
export function analyze<C, P extends ColumnTypes, Keys extends keyof P = never>(
  table: Target<string, C, P>,
  options: {
    readonly partition?: StaticPartition<P, Keys>;
    readonly columns?: readonly NoInfer<keyof C & string>[];
  } = {},
): Statement {
  checkOptions(options, ["partition", "columns"], "analyze");
  const definition = storedTable(table, "analyze");
  const name = qualifiedName(definition);
  const partition = staticPartition(definition, options.partition);
  const skipped = definition.partitions.find((key, i) => i < partition.length && partition[i]?.key !== key);
  if (skipped !== undefined) throw new HqlError(`analyze on ${name} needs a value for ${skipped.name} too.`);
  const { columns = [] } = options;
  const unfit = columns.find((each) => !definition.columns.some((has) => has.name === each && !isComplex(has.type)));
  if (unfit !== undefined) throw new HqlError(`${name} has no scalar column ${showValue(unfit)} to analyze.`);
  return statementOf({ kind: "analyze", table: definition, partition, columns });
}

/**
 * LOAD DATA: moves files into a table or one partition, or with `local` copies them from the server's own disk.
 *
 * @example
 * loadData(path`/landing/${day}`, raw.refunds, { partition: { dt: day }, overwrite: true });
 */
export function loadData<P extends ColumnTypes>(
  from: Path,
  table: Target<string, unknown, P>,
  ...rest: WholePartition<P, { readonly local?: boolean; readonly overwrite?: boolean }>
): Statement;
export function loadData(
  from: Path,
  table: unknown,
  options: { readonly partition?: unknown; readonly local?: boolean; readonly overwrite?: boolean } = {},
): Statement {
  checkOptions(options, ["partition", "local", "overwrite"], "loadData");
  const definition = storedTable(table, "loadData");
  return statementOf({
    kind: "loadData",
    table: definition,
    partition: wholePartition(definition, options.partition, "loadData"),
    path: pathOf(from),
    local: options.local === true,
    overwrite: options.overwrite === true,
  });
}
