import type { Expression } from "../plan/expression.js";
import { conjuncts } from "../plan/operators.js";
import { isJoin, type Scan, type Select, type Source, sourcesOf } from "../plan/query.js";
import { type Insert, insertsOf, queriesOf, type Statement } from "../plan/statement.js";
import { allQueries } from "../plan/traverse.js";
import { Lineage } from "./lineage.js";
import type { Subject } from "./subject.js";

export type TableRead = Source & { readonly relation: Scan };

/** A subject's parts, listed once for every check and for its description. */
export interface Survey {
  readonly subject: Subject;
  readonly selects: readonly Select[];
  readonly scans: readonly TableRead[];
  readonly inserts: readonly Insert[];
  readonly lineage: Lineage;
}

export function selectsOf(statements: readonly Statement[]): Select[] {
  return allQueries(statements.flatMap(queriesOf)).filter((query) => query.kind === "select");
}

export function isTableRead(source: Source): source is TableRead {
  return source.relation.kind === "scan";
}

export function surveyOf(subject: Subject): Survey {
  const selects = selectsOf(subject.statements);
  const scans = [...new Set(selects.flatMap(sourcesOf))].filter(isTableRead);
  return { subject, selects, scans, inserts: subject.statements.flatMap(insertsOf), lineage: new Lineage(selects) };
}

/** The terms that a select's rows must pass before any grouping. */
export function rowTerms(query: Select): Expression[] {
  const steps = query.steps.map((step) =>
    isJoin(step) ? step.on : step.kind === "filter" ? step.predicate : undefined,
  );
  return [...sourcesOf(query).map((source) => source.filter), ...steps, query.where].flatMap(conjuncts);
}
