// The commands on a table's partitions and files.

import { unsupported } from "../../dialect/dialects.js";
import type { AddPartition, Analyze, DropPartition, LoadData, Repair, Truncate } from "../../plan/commands.js";
import { evaluate } from "../../plan/constants.js";
import { showValue } from "../../schema/error.js";
import { isIceberg, qualifiedName, type TableDefinition } from "../../schema/table-definition.js";
import { printTableName } from "../constant.js";
import type { Context } from "../context.js";
import { printPartitionValue } from "../insert.js";
import { quote } from "../names.js";
import { printPath } from "./path.js";

type OnPartition = Pick<Truncate, "table" | "partition">;

function printPartition({ table, partition }: OnPartition, context: Context, open: readonly string[] = []): string {
  const keys = [...partition.map((each) => printPartitionValue(each, table, context)), ...open];
  return keys.length === 0 ? "" : ` PARTITION (${keys.join(", ")})`;
}

function notIceberg(table: TableDefinition, construct: string, fix: string, { dialect }: Context): void {
  if (isIceberg(table)) throw unsupported(`${construct} on the Iceberg table ${qualifiedName(table)}`, dialect, fix);
}

/** The metastore's lookup by values reads each as a pattern, so that `a.c` finds `abc` too. */
function checkNoPattern(verb: string, { partition }: OnPartition, { environment, dialect }: Context): void {
  for (const { key, value } of partition) {
    const known = evaluate(value, environment.bindings);
    if (typeof known !== "string" || !/[.+()|$}]/.test(known)) continue;
    const fix = "The engine would take other partitions with it. Overwrite the partition with no rows.";
    throw unsupported(`${verb} with ${key.name} = ${showValue(known)}`, dialect, fix);
  }
}

export function printTruncate(command: Truncate, context: Context): string {
  const { table, partition } = command;
  if (partition.length > 0) notIceberg(table, "TRUNCATE PARTITION", "Use deleteFrom.", context);
  else if (table.storage?.external && !isIceberg(table)) {
    throw unsupported("TRUNCATE of an external table", context.dialect, "Overwrite it with no rows.");
  }
  if (context.dialect.engine === "spark" || partition.length < table.partitions.length) {
    checkNoPattern("TRUNCATE", command, context);
  }
  return `TRUNCATE TABLE ${printTableName(table, context)}${printPartition(command, context)}`;
}

export function printAddPartition(command: AddPartition, context: Context): string {
  const { table, location } = command;
  notIceberg(table, "ADD PARTITION", "Insert the rows; Iceberg keeps its own partitions.", context);
  const place = location === undefined ? "" : `\nLOCATION ${printPath(location, context)}`;
  return `ALTER TABLE ${printTableName(table, context)} ADD IF NOT EXISTS${printPartition(command, context)}${place}`;
}

export function printDropPartition(command: DropPartition, context: Context): string {
  const { table, purge } = command;
  notIceberg(table, "DROP PARTITION", "Use deleteFrom.", context);
  if (context.dialect.engine === "spark") checkNoPattern("DROP PARTITION", command, context);
  const partition = printPartition(command, context);
  return `ALTER TABLE ${printTableName(table, context)} DROP IF EXISTS${partition}${purge ? " PURGE" : ""}`;
}

export function printRepair({ table }: Repair, context: Context): string {
  notIceberg(table, "MSCK REPAIR", "Iceberg keeps its own partitions.", context);
  return `MSCK REPAIR TABLE ${printTableName(table, context)}`;
}

export function printAnalyze(command: Analyze, context: Context): string {
  const { table, partition, columns } = command;
  const { dialect } = context;
  if (partition.length > 0) notIceberg(table, "ANALYZE of a partition", "Analyze the whole table.", context);
  const onSpark = dialect.engine === "spark";
  if (onSpark && columns.length > 0 && partition.length > 0) {
    throw unsupported("Column statistics for one partition", dialect, "Leave out the columns or the partition.");
  }
  const whole = isIceberg(table) || (onSpark && columns.length > 0);
  const open = whole ? [] : table.partitions.slice(partition.length).map(({ name }) => quote(name));
  const list = columns.length === 0 ? "" : ` FOR COLUMNS ${columns.map(quote).join(", ")}`;
  return `ANALYZE TABLE ${printTableName(table, context)}${printPartition(command, context, open)} COMPUTE STATISTICS${list}`;
}

export function printLoadData(command: LoadData, context: Context): string {
  const { table, path, local, overwrite } = command;
  notIceberg(table, "LOAD DATA", "Load a staging table, and insert from that.", context);
  if (table.storage?.provider !== undefined && context.dialect.engine === "spark") {
    throw unsupported("LOAD DATA into a data source table", context.dialect, "Use addPartition with a location.");
  }
  const target = `${printTableName(table, context)}${printPartition(command, context)}`;
  return `LOAD DATA ${local ? "LOCAL " : ""}INPATH ${printPath(path, context)}\n${overwrite ? "OVERWRITE " : ""}INTO TABLE ${target}`;
}
