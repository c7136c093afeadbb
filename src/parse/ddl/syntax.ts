import type { HiveType } from "../../schema/hive-type.js";
import type { Buckets, PartitionTransform, Storage } from "../../schema/table-definition.js";
import type { Name, TableName } from "../base-parser.js";
import type { Lexed } from "../lexer.js";

// DDL statements as written. Column names are in lower case.

export interface ColumnSpec {
  readonly name: Name;
  readonly type: HiveType;
  readonly comment?: string | undefined;
}

/** The constraints that say something about rows; the grammar reads and drops the others. */
export interface Constraint {
  readonly kind: "primary key" | "not null";
  readonly name: string | undefined;
  readonly columns: readonly Name[];
}

export interface ColumnList {
  readonly columns: ColumnSpec[];
  readonly constraints: Constraint[];
}

/** A partition that refers to a data column, as Spark and Iceberg declare them. */
export interface PartitionField extends Omit<PartitionTransform, "column"> {
  readonly column: Name;
}

export type Properties = ReadonlyMap<string, string>;

/** What may follow a table's column list, and what ALTER TABLE may set. */
export interface Clauses {
  comment?: string;
  partitionColumns?: readonly ColumnSpec[];
  partitionFields?: readonly PartitionField[];
  buckets?: Buckets | undefined;
  /** Values as text. A skew over several columns is not kept. */
  skew?: { readonly column: string; readonly values: readonly string[] } | undefined;
  format?: string | { readonly input: string; readonly output: string };
  handler?: string;
  provider?: string;
  delimiters?: Storage["delimiters"];
  serde?: string;
  serdeProperties?: Properties;
  properties?: Properties;
}

export interface CreateTable extends ColumnList {
  readonly kind: "create";
  readonly table: TableName;
  readonly view: boolean;
  readonly temporary: boolean;
  readonly external: boolean;
  readonly orReplace: boolean;
  readonly ifNotExists: boolean;
  readonly clauses: Clauses;
  readonly like: TableName | undefined;
  /** The names that a view gives to its query's columns. */
  readonly viewColumns: readonly Omit<ColumnSpec, "type">[];
  /** The tokens after AS. */
  readonly query: Lexed | undefined;
}

export type Placement = "first" | { readonly after: Name };

export type Alteration =
  | { readonly kind: "rename"; readonly to: TableName }
  | ({ readonly kind: "add" | "replace"; readonly placement?: Placement | undefined } & ColumnList)
  | { readonly kind: "drop columns"; readonly names: readonly Name[] }
  | {
      readonly kind: "change";
      readonly column: Name;
      readonly to: Partial<ColumnSpec>;
      readonly constraints?: readonly Constraint[];
      readonly nullable?: boolean;
      readonly placement?: Placement | undefined;
    }
  | { readonly kind: "drop constraint"; readonly name: string }
  | { readonly kind: "partition field"; readonly drop?: PartitionField; readonly add?: PartitionField }
  | { readonly kind: "set"; readonly clauses: Clauses }
  | { readonly kind: "unset"; readonly keys: readonly string[] };

export type DdlStatement =
  | CreateTable
  | { readonly kind: "alter"; readonly table: TableName; readonly alteration: Alteration }
  | { readonly kind: "drop"; readonly table: TableName }
  | { readonly kind: "use" | "drop database"; readonly database: TableName };
