// What the commands share.

import type { PartitionValue } from "../../plan/commands.js";
import { traced } from "../../plan/origin.js";
import type { Statement as StatementNode } from "../../plan/statement.js";
import { HqlError, showValue } from "../../schema/error.js";
import { typeText } from "../../schema/hive-type.js";
import {
  type ColumnDefinition,
  qualifiedName,
  type Size,
  type TableDefinition,
} from "../../schema/table-definition.js";
import type { StaticPartition } from "../insert-types.js";
import { staticPartition } from "../partition-spec.js";
import type { ColumnTypes } from "../source.js";
import { definitionOfTable } from "../source-builder.js";
import { type Statement, StatementBuilder } from "../statement.js";

export function statementOf(...nodes: readonly StatementNode[]): Statement {
  return new StatementBuilder(nodes.map(traced)) as never;
}

/** A misspelt option would leave a command doing something other than was meant. */
export function checkOptions(options: object, known: readonly string[], command: string): void {
  if (typeof options !== "object" || options === null) {
    throw new HqlError(`The options of ${command} must be an object, but are ${showValue(options)}.`);
  }
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new HqlError(`${command} has no option ${showValue(unknown)}. Its options: ${known.join(", ")}.`);
}

export function storedTable(value: unknown, command: string): TableDefinition {
  const table = definitionOfTable(value);
  if (table.view) throw new HqlError(`${command} needs a table, but ${qualifiedName(table)} is a view.`);
  return table;
}

/** The options of a command on one whole partition. A table with none needs no options. */
export type WholePartition<P extends ColumnTypes, Options> = [keyof P] extends [never]
  ? [options?: NoInfer<Options>]
  : [options: NoInfer<Options & { readonly partition: StaticPartition<P, keyof P> }>];

export function wholePartition(table: TableDefinition, given: unknown, command: string): PartitionValue[] {
  const partition = staticPartition(table, given);
  const missing = table.partitions.find((key, i) => partition[i]?.key !== key);
  if (missing === undefined) return partition;
  throw new HqlError(`${command} works on one partition of ${qualifiedName(table)}. Give ${missing.name} a value.`);
}

/** A query that has selected its columns. */
export interface Rows<out Row, out Z = Size> {
  readonly "~columns": Row;
  readonly "~size": Z;
  readonly "~runs": true;
}

/** Refuses columns that no file can hold. */
export function checkStorable(columns: readonly ColumnDefinition[], place: string): void {
  const untyped = columns.find(({ type }) => /\b(void|interval_\w+)(?![\w:])/.test(typeText(type)));
  if (untyped === undefined) return;
  const type = typeText(untyped.type);
  throw new HqlError(`${place} cannot store ${untyped.name}, of type ${type}. For NULL use lit(null, t.string).`);
}
