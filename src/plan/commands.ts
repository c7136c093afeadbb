// The statements other than queries and inserts. One that holds a `query` can have it rewritten like any other.

import type { ColumnDefinition, Storage, TableDefinition } from "../schema/table-definition.js";
import type { Expression, Range } from "./expression.js";
import type { Query, Select } from "./query.js";
import type { Waiver } from "./rules.js";

export interface PartitionValue {
  readonly key: ColumnDefinition;
  readonly value: Expression;
}

/** Constants whose texts, joined, name a file or a directory. */
export type Path = readonly Expression[];

export interface CreateDatabase {
  readonly kind: "createDatabase";
  readonly database: Pick<TableDefinition, "database" | "databaseParameter">;
  readonly ifNotExists: boolean;
  readonly comment?: string | undefined;
  readonly location?: Path | undefined;
}

export interface CreateTable {
  readonly kind: "createTable";
  readonly table: TableDefinition;
  readonly ifNotExists: boolean;
  readonly temporary: boolean;
  /** Stands in for the location that the table declares. */
  readonly location?: Path | undefined;
}

/** The table has the query's columns and no partitions. */
export interface CreateTableAs {
  readonly kind: "createTableAs";
  readonly table: TableDefinition;
  readonly query: Query;
  readonly temporary: boolean;
}

/** Replaces any view of that name. */
export interface CreateView {
  readonly kind: "createView";
  readonly table: TableDefinition;
  readonly query: Query;
}

/** Drops a table, or a view if the definition is one's. */
export interface Drop {
  readonly kind: "drop";
  readonly table: TableDefinition;
  readonly ifExists: boolean;
  readonly purge: boolean;
}

interface OnPartition {
  readonly table: TableDefinition;
  /** In the table's order. With none, the command is about the whole table. */
  readonly partition: readonly PartitionValue[];
}

export interface Truncate extends OnPartition {
  readonly kind: "truncate";
}

/** Does nothing if the partition is there. */
export interface AddPartition extends OnPartition {
  readonly kind: "addPartition";
  readonly location?: Path | undefined;
}

/** Drops those of the partitions that are there. */
export interface DropPartition extends OnPartition {
  readonly kind: "dropPartition";
  readonly purge: boolean;
}

export interface Repair {
  readonly kind: "repair";
  readonly table: TableDefinition;
}

export interface Analyze extends OnPartition {
  readonly kind: "analyze";
  /** The columns to gather statistics for, besides the counts of rows and bytes. */
  readonly columns: readonly string[];
}

export interface LoadData extends OnPartition {
  readonly kind: "loadData";
  readonly path: Path;
  readonly local: boolean;
  readonly overwrite: boolean;
}

/** Replaces a directory with the query's rows. */
export interface Export {
  readonly kind: "export";
  readonly query: Query;
  readonly path: Path;
  readonly local: boolean;
  readonly storage: Storage;
}

/** `rows` selects from the table alone. Its columns are the new values, under the names of the columns they go to. */
export interface Update {
  readonly kind: "update";
  readonly table: TableDefinition;
  readonly rows: Select;
}

/** `rows` selects from the table alone. */
export interface Delete {
  readonly kind: "delete";
  readonly table: TableDefinition;
  readonly rows: Select;
}

/** The first clause that applies to a row acts. An insert gives every column, in the table's order. */
export interface MergeClause {
  readonly action: "update" | "delete" | "insert";
  readonly condition: Expression | undefined;
  readonly values: Select["columns"];
}

export interface Merge {
  readonly kind: "merge";
  readonly table: TableDefinition;
  /** Selects from the table alone: the rows that can match. */
  readonly rows: Select;
  /** The changes, which `on` and the clauses read under `range`. */
  readonly query: Query;
  readonly range: Range;
  readonly on: Expression;
  readonly clauses: readonly MergeClause[];
}

/** HQL text, with a table or a constant between each two parts. */
export interface RawStatement {
  readonly kind: "raw";
  readonly parts: readonly string[];
  readonly operands: readonly (Expression | TableDefinition)[];
  readonly waiver: Waiver;
}

export type Command =
  | RawStatement
  | CreateDatabase
  | CreateTable
  | CreateTableAs
  | CreateView
  | Drop
  | Truncate
  | AddPartition
  | DropPartition
  | Repair
  | Analyze
  | LoadData
  | Export
  | Update
  | Delete
  | Merge;

/** The table that holds a query's rows. */
export function tableFor(
  query: Query,
  name: Pick<TableDefinition, "database" | "databaseParameter" | "name">,
  storage?: Storage,
): TableDefinition {
  const columns = query.columns.map(({ name, type, nullable }) => ({ name, type, nullable }));
  return { ...name, columns, partitions: [], size: query.size, ...(storage && { storage }) };
}
