import type { Parameter } from "../../plan/expression.js";
import type { Query } from "../../plan/query.js";
import type { Statement } from "../../plan/statement.js";
import type { TableDefinition } from "../../schema/table-definition.js";
import type { Comment } from "../script.js";
import type { Source, Span } from "../source.js";

/** A broken rule or a likely mistake, at its place in the text. */
export interface TextFinding {
  readonly rule: string;
  readonly severity: "error" | "warning" | "note";
  readonly message: string;
  readonly span: Span;
}

/** A statement that gave no plan. */
export interface Unreadable {
  readonly message: string;
  /** The place of the cause. */
  readonly span: Span;
  readonly statement: Span;
  /** Set when the cause is a fault of the script's, which is then among the findings too. */
  readonly rule?: string | undefined;
}

/** A way in which the plan differs from the text, such as a hint that it leaves out. */
export interface Note {
  readonly text: string;
  readonly span: Span;
}

export interface ReadStatement {
  readonly plan: Statement;
  readonly span: Span;
  /** In a shell script, the name of the string that holds it. */
  readonly section?: string | undefined;
}

/** A file of HQL, resolved against a schema. */
export interface ReadScript {
  readonly source: Source;
  /** The variables that the script uses and does not set. */
  readonly parameters: readonly Parameter[];
  readonly statements: readonly ReadStatement[];
  readonly comments: readonly Comment[];
  readonly findings: readonly TextFinding[];
  readonly unreadable: readonly Unreadable[];
  readonly notes: readonly Note[];
  /** Where a source, join, query, insert or expression was written. */
  spanOf(node: object): Span | undefined;
  /** The name of a CTE or temporary view. */
  nameOf(query: Query): string | undefined;
  /** A table as it was defined, before the script named a database for it. */
  declared(table: TableDefinition): TableDefinition;
}
