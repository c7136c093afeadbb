// A statement as it was written, before any name is looked up.

import type { Frame } from "../../plan/expression.js";
import type { JoinKind, SetOperator } from "../../plan/query.js";
import type { HiveType, StructField } from "../../schema/hive-type.js";
import type { Name, TableName } from "../base-parser.js";
import type { Span } from "../source.js";

/** In a string's text, parts characters that spell `${…}` only once unescaped, and so are no variable. No literal holds it. */
export const BREAK = "\uFFFF";

export interface CallSyntax extends Span {
  readonly kind: "call";
  /** In lower case. */
  readonly name: string;
  readonly args: readonly Syntax[];
  readonly distinct?: boolean;
  readonly ignoreNulls?: boolean;
  /** It is `TRIM(… FROM …)`, whose first operand is the text. */
  readonly trimsFrom?: boolean;
  readonly filter?: Syntax;
  readonly over?: WindowSyntax;
}

/** `operator` is a symbol, or words in lower case: `+`, `and`, `between`, `is null`, `index`. */
export interface OperatorSyntax extends Span {
  readonly kind: "operator";
  readonly operator: string;
  readonly args: readonly Syntax[];
}

export interface CaseSyntax extends Span {
  readonly kind: "case";
  readonly subject: Syntax | undefined;
  readonly branches: readonly (readonly [Syntax, Syntax])[];
  readonly otherwise: Syntax | undefined;
}

export interface SubquerySyntax extends Span {
  readonly kind: "subquery";
  readonly form: "exists" | "in" | "scalar";
  readonly query: QuerySyntax;
  readonly value?: Syntax;
}

export type Syntax =
  | CallSyntax
  | OperatorSyntax
  | CaseSyntax
  | SubquerySyntax
  | (Span & { readonly kind: "number" | "string" | "variable" | "name" | "keyword"; readonly text: string })
  | (Span & { readonly kind: "member"; readonly of: Syntax; readonly text: string })
  | (Span & { readonly kind: "star"; readonly of: Syntax | undefined })
  | (Span & { readonly kind: "cast"; readonly value: Syntax; readonly type: HiveType })
  | (Span & { readonly kind: "interval"; readonly amount: Syntax; readonly unit: string })
  | (Span & { readonly kind: "lambda"; readonly parameters: readonly Syntax[]; readonly body: Syntax });

export interface OrderingSyntax {
  readonly value: Syntax;
  readonly descending: boolean;
  readonly nullsFirst: boolean | undefined;
}

export interface WindowSyntax {
  /** A window of the WINDOW clause that this one continues. */
  readonly base: Name | undefined;
  readonly partitionBy: readonly Syntax[];
  readonly orderBy: readonly OrderingSyntax[];
  readonly frame: Frame | undefined;
}

export interface ItemSyntax extends Span {
  readonly value: Syntax;
  /** Several for a table function. */
  readonly aliases: readonly Name[];
}

export interface TableSyntax extends Span {
  readonly kind: "table";
  readonly relation: { readonly name: TableName } | { readonly query: QuerySyntax };
  readonly alias: Name | undefined;
  readonly columns: readonly Name[];
  readonly sample?: { readonly bucket: number; readonly of: number; readonly on: readonly Syntax[] };
}

export interface JoinSyntax extends Span {
  readonly kind: "join";
  /** A comma is an inner join with no condition. */
  readonly join: JoinKind;
  readonly table: TableSyntax;
  readonly on?: Syntax;
  readonly using?: readonly Name[];
}

export interface LateralSyntax extends Span {
  readonly kind: "lateral";
  readonly outer: boolean;
  readonly call: Syntax;
  readonly alias: Name | undefined;
  readonly columns: readonly Name[];
}

export interface FromSyntax {
  readonly first: TableSyntax;
  readonly steps: readonly (JoinSyntax | LateralSyntax)[];
}

export interface GroupingSyntax {
  readonly keys: readonly Syntax[];
  readonly sets: "rollup" | "cube" | readonly (readonly Syntax[])[] | undefined;
}

export interface TransformSyntax extends Span {
  readonly command: string;
  readonly columns: readonly { readonly name: Name; readonly type: HiveType | undefined }[];
}

export interface SelectSyntax extends Span {
  readonly kind: "select";
  readonly hint: string | undefined;
  readonly distinct: boolean;
  readonly items: readonly ItemSyntax[];
  readonly transform: TransformSyntax | undefined;
  readonly from: FromSyntax | undefined;
  /** The lateral views of one branch of a statement that starts with FROM. */
  readonly laterals: readonly LateralSyntax[];
  readonly where: Syntax | undefined;
  readonly grouping: GroupingSyntax | undefined;
  readonly having: Syntax | undefined;
  readonly windows: readonly (readonly [Name, WindowSyntax])[];
  readonly qualify: Syntax | undefined;
}

export interface SetSyntax extends Span {
  readonly kind: "set";
  readonly first: QuerySyntax | BodySyntax;
  readonly rest: readonly { readonly operator: SetOperator; readonly branch: QuerySyntax | BodySyntax }[];
}

export interface ValuesSyntax extends Span {
  readonly kind: "values";
  readonly rows: readonly Syntax[];
}

export type BodySyntax = SelectSyntax | SetSyntax | ValuesSyntax;

export interface CommonTableSyntax extends Span {
  readonly name: Name;
  readonly columns: readonly Name[];
  readonly query: QuerySyntax;
}

export interface TailSyntax {
  readonly orderBy: readonly OrderingSyntax[];
  readonly distributeBy: readonly Syntax[];
  readonly sortBy: readonly OrderingSyntax[];
  readonly limit: Syntax | undefined;
}

export interface QuerySyntax extends Span {
  readonly kind: "query";
  readonly with: readonly CommonTableSyntax[];
  readonly body: BodySyntax | QuerySyntax;
  readonly tail: TailSyntax;
}

/** A key with no value is dynamic. */
export type PartitionSyntax = readonly { readonly key: Name; readonly value: Syntax | undefined }[];

export interface TableTarget extends Span {
  readonly kind: "table";
  readonly overwrite: boolean;
  readonly name: TableName;
  readonly partition: PartitionSyntax;
  readonly columns: readonly Name[];
}

export interface DirectoryTarget extends Span {
  readonly kind: "directory";
  readonly local: boolean;
  readonly path: Syntax;
  /** The word after STORED AS. */
  readonly format: string | undefined;
  /** The word after Spark's USING. */
  readonly provider: string | undefined;
  /** Spark's OPTIONS. */
  readonly options: ReadonlyMap<string, string>;
  readonly delimiters: Readonly<Record<string, string>>;
}

export interface InsertSyntax extends Span {
  readonly target: TableTarget | DirectoryTarget;
  readonly query: QuerySyntax;
}

export type Assignments = readonly { readonly column: Name; readonly value: Syntax }[];

export interface MergeClauseSyntax extends Span {
  readonly action: "update" | "delete" | "insert";
  readonly condition: Syntax | undefined;
  readonly assignments: Assignments;
  readonly columns: readonly Name[];
  readonly values: readonly Syntax[];
}

export interface PartitionSpec {
  readonly partition: PartitionSyntax;
  readonly location: Syntax | undefined;
}

/** Upkeep of a table's files and partitions. */
export type UpkeepSyntax = { readonly name: TableName } & (
  | { readonly kind: "add partitions" | "drop partitions"; readonly specs: readonly PartitionSpec[] }
  | { readonly kind: "truncate" | "repair"; readonly partition: PartitionSyntax }
  | { readonly kind: "analyze"; readonly partition: PartitionSyntax; readonly columns: boolean }
  | {
      readonly kind: "load";
      readonly partition: PartitionSyntax;
      readonly path: Syntax;
      readonly local: boolean;
      readonly overwrite: boolean;
    }
);

export type StatementSyntax =
  | UpkeepSyntax
  | { readonly kind: "cache"; readonly name: TableName; readonly query: QuerySyntax | undefined }
  | { readonly kind: "function"; readonly name: string; readonly className: string; readonly jars: readonly string[] }
  | {
      readonly kind: "macro";
      readonly name: string;
      readonly parameters: readonly StructField[];
      readonly body: Syntax;
    }
  | { readonly kind: "query"; readonly query: QuerySyntax }
  | {
      readonly kind: "insert";
      readonly with: readonly CommonTableSyntax[];
      /** Set when the statement starts with FROM. */
      readonly from: FromSyntax | undefined;
      readonly inserts: readonly InsertSyntax[];
    }
  | { readonly kind: "delete"; readonly table: TableSyntax; readonly where: Syntax | undefined }
  | {
      readonly kind: "update";
      readonly table: TableSyntax;
      readonly assignments: Assignments;
      readonly where: Syntax | undefined;
    }
  | {
      readonly kind: "merge";
      readonly table: TableSyntax;
      readonly using: TableSyntax;
      readonly on: Syntax;
      readonly clauses: readonly MergeClauseSyntax[];
    };
