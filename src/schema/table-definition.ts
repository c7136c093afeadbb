import { calendarOf, type HiveType } from "./hive-type.js";

export interface ColumnDefinition {
  readonly name: string;
  readonly type: HiveType;
  readonly nullable: boolean;
  readonly comment?: string;
}

/** A table is large unless declared small. On a partitioned table, `small` describes one partition. */
export type Size = "small" | "large";

export type FileFormat = "orc" | "parquet" | "textfile" | "sequencefile" | "rcfile" | "avro" | "jsonfile";

/** How a table is stored: what CREATE TABLE says beyond the columns. */
export interface Storage {
  readonly format?: FileFormat | { readonly input: string; readonly output: string };
  /** `iceberg`, or the class of another storage handler. */
  readonly handler?: string;
  /** A Spark data source, as in `USING parquet`. */
  readonly provider?: string;
  readonly external?: boolean;
  /** An ACID table, which MERGE, UPDATE and DELETE need. */
  readonly transactional?: boolean;
  readonly location?: string;
  readonly delimiters?: {
    readonly fields?: string;
    readonly escape?: string;
    readonly items?: string;
    readonly mapKeys?: string;
    readonly lines?: string;
    readonly null?: string;
  };
  readonly serde?: { readonly class: string; readonly properties?: Readonly<Record<string, string>> };
  readonly properties?: Readonly<Record<string, string>>;
  /** Iceberg's hidden partitioning, over data columns. */
  readonly transforms?: readonly PartitionTransform[];
}

export interface PartitionTransform {
  readonly transform: "identity" | "year" | "month" | "day" | "hour" | "bucket" | "truncate";
  readonly column: string;
  /** The bucket count or the truncation width. */
  readonly width?: number;
}

export interface Buckets<Name extends string = string> {
  readonly by: readonly Name[];
  readonly count: number;
  readonly sortedBy?: readonly (Name | { readonly desc: Name })[];
}

/** A value that skews a key column. */
export type KeyValue = string | number | bigint | null;

/** A table or view as plain data: what `table()` holds and what the DDL reader returns. */
export interface TableDefinition {
  /** `undefined` means the session's current database. */
  readonly database: string | undefined;
  /** Set when a job's parameter names the database; `database` is then only a label. */
  readonly databaseParameter?: string;
  readonly name: string;
  /** Data columns, in DDL order. */
  readonly columns: readonly ColumnDefinition[];
  /** Partition keys, in DDL order. They are never nullable. */
  readonly partitions: readonly ColumnDefinition[];
  readonly size: Size;
  /** Columns that are unique within one partition. */
  readonly key?: readonly string[];
  /** Partition keys that every read must bound; see {@link requiredPartitions} for the default. */
  readonly requirePartition?: readonly string[];
  readonly buckets?: Buckets;
  /** By column, values that hold a large share of the rows. */
  readonly hotKeys?: Readonly<Record<string, readonly KeyValue[]>>;
  /** By column, placeholder values such as `-1` or `''` that hold a large share of the rows and seldom match. */
  readonly junkKeys?: Readonly<Record<string, readonly KeyValue[]>>;
  readonly storage?: Storage;
  /** A view can be read but not written. */
  readonly view?: boolean;
  readonly comment?: string;
}

export function qualifiedName(table: Pick<TableDefinition, "database" | "name">): string {
  return table.database === undefined ? table.name : `${table.database}.${table.name}`;
}

/** Whether two definitions name one table. */
export function sameTable(a: TableDefinition, b: TableDefinition): boolean {
  return a === b || qualifiedName(a).toLowerCase() === qualifiedName(b).toLowerCase();
}

/** Data columns, then partition keys: the order in which Hive reads and writes them. */
export function everyColumn(table: TableDefinition): readonly ColumnDefinition[] {
  return table.partitions.length === 0 ? table.columns : [...table.columns, ...table.partitions];
}

export function isIceberg(table: TableDefinition): boolean {
  return table.storage?.handler === "iceberg";
}

/** The keys a read must bound: those declared, else the day keys, else year, month and day. */
export function requiredPartitions(table: TableDefinition): readonly string[] {
  if (table.requirePartition !== undefined) return table.requirePartition;
  const days = table.partitions.filter((key) => calendarOf(key.type) !== undefined);
  if (days.length > 0) return days.map((key) => key.name);
  const parts = ["year", "month", "day"];
  return parts.every((part) => table.partitions.some((key) => key.name === part)) ? parts : [];
}
