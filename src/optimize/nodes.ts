// The few calls and clauses that rewrites write. Each function here is spelt alike on every dialect.

import { call } from "../plan/calls.js";
import { type Call, type Column, column, type Expression, isOperation } from "../plan/expression.js";
import { literal } from "../plan/literal.js";
import { and, caseWhen, or, widen } from "../plan/operators.js";
import { derived, type Select, type Source, select } from "../plan/query.js";
import { sameExpression } from "../plan/traverse.js";
import { BIGINT, type HiveType, INT, STRING } from "../schema/hive-type.js";
import type { ColumnDefinition } from "../schema/table-definition.js";
import { passThrough } from "./scope.js";

export function int(value: number): Expression {
  return literal(value, INT);
}

export const NO_ROWS: Expression = literal(0n, BIGINT);

function scalar(name: string, args: readonly Expression[], type: HiveType, nullable: boolean): Call {
  return call({ name, kind: "scalar" }, args, type, nullable);
}

export function count(...args: Expression[]): Call {
  return call({ name: "count", kind: "aggregate" }, args, BIGINT, false);
}

export function aggregate(name: "max" | "sum", value: Expression, type: HiveType = value.type): Call {
  return call({ name, kind: "aggregate" }, [value], type, true);
}

export function orElse(value: Expression, fallback: Expression): Expression {
  return value.nullable ? scalar("coalesce", [value, fallback], value.type, fallback.nullable) : value;
}

/** The value where the condition holds, else NULL. */
export function onlyIf(condition: Expression | undefined, value: Expression): Expression {
  return condition === undefined ? value : widen(caseWhen([[condition, value]], undefined), value.type);
}

export function allOf(terms: readonly Expression[]): Expression | undefined {
  return terms.length > 1 ? and(terms) : terms[0];
}

/** A filter for the rows that pass any of these. An IN beside IS NOT NULL adds none, and hangs Hive 4's planner. */
export function eitherOf(filters: readonly Expression[]): Expression {
  const terms = filters.flatMap((each) => (isOperation(each, "or") ? each.args : each));
  const present = terms.flatMap((term) => (isOperation(term, "isNotNull") ? term.args : []));
  const implied = (term: Expression): boolean =>
    isOperation(term, "in") && present.some((value) => sameExpression(value, term.args[0] as Expression));
  return or(terms.filter((term) => !implied(term)));
}

/** A number from 0 to `buckets - 1` that depends on the values alone, so a retried task repeats it. */
export function bucketOf(values: readonly Expression[], buckets: number): Expression {
  return scalar("pmod", [scalar("hash", values, INT, false), int(buckets)], INT, false);
}

/** The rows that a table function gives for each row of the source. Hive plans this more reliably than a lateral view. */
export function expanded(
  name: string,
  args: readonly Expression[],
  columns: readonly ColumnDefinition[],
  from?: Source,
): Select {
  const range = { alias: "expanded" };
  const rows = call({ name, kind: "table" }, args, { kind: "struct", fields: columns }, false);
  const steps = [{ kind: "lateral", range, call: rows, columns, outer: false, alone: true } as const];
  return select({ from, steps, columns: passThrough(range, columns) });
}

/** A small source with one row for each number from 0 to `last`. */
export function numbers(last: number, alias: string): { readonly source: Source; readonly number: Column } {
  const blanks = scalar("space", [int(last)], STRING, false);
  const list = scalar("split", [blanks, literal(" ", STRING)], { kind: "array", element: STRING }, false);
  const number = { name: "n", type: INT, nullable: false };
  const source = derived(
    expanded("posexplode", [list], [number, { name: "pad", type: STRING, nullable: false }]),
    alias,
  );
  return { source, number: column(source.range, number) };
}
