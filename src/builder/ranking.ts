// `latestBy` and `topPerGroup`: a filter on `row_number()`, which HQL can state only one query further out.

import { call, ordering, window } from "../plan/calls.js";
import { checkRowLevel } from "../plan/checks.js";
import { type Callee, column, type Expression, has, NONE, type Ordering, Trait } from "../plan/expression.js";
import { literal } from "../plan/literal.js";
import { compare } from "../plan/operators.js";
import { columnsOf, output, type Select, type Source, select } from "../plan/query.js";
import { nestSteps } from "../plan/reshape.js";
import { enforce } from "../plan/rules.js";
import { withArgs } from "../plan/traverse.js";
import { HqlError, showValue } from "../schema/error.js";
import { INT } from "../schema/hive-type.js";
import type { ColumnDefinition } from "../schema/table-definition.js";
import { runCallback } from "./callback.js";
import { keyNodes, listOf, orderingOf } from "./expr-builder.js";

const ROW_NUMBER: Callee = { name: "row_number", kind: "window" };

function rankFilter(count: number, keys: unknown, orderBy: readonly Ordering[], usage: string): Expression {
  const partitionBy = keyNodes(keys, "A key to rank by");
  if (keys === undefined || orderBy.length === 0) throw new HqlError(`The callback must give ${usage}.`);
  for (const key of [...partitionBy, ...orderBy.map((each) => each.expression)])
    enforce(checkRowLevel(key, "A key to rank by"));
  const rank = window({ call: call(ROW_NUMBER, NONE, INT, false), partitionBy, orderBy, frame: undefined });
  return compare(count === 1 ? "=" : "<=", rank, literal(count, INT));
}

export function latestFilter(callback: unknown, scope: object): Expression {
  return runCallback(callback, scope, (result) => {
    const { key, version } = Object(result) as { key: unknown; version: unknown };
    const newestFirst = keyNodes(version, "version").map((each) => ordering(each, true));
    return rankFilter(1, key, newestFirst, "{ key, version }");
  });
}

export function topFilter(count: number, callback: unknown, scope: object): Expression {
  if (!Number.isInteger(count) || count < 1 || count > 2 ** 31 - 1) {
    throw new HqlError(`topPerGroup needs a whole number of rows from 1, but got ${showValue(count)}.`);
  }
  return runCallback(callback, scope, (result) => {
    const { partitionBy, orderBy } = Object(result) as { partitionBy: unknown; orderBy: unknown };
    return rankFilter(count, partitionBy, listOf(orderBy).map(orderingOf), "{ partitionBy, orderBy }");
  });
}

/**
 * Replaces each rank filter among the steps with a derived table that computes the rank, and a filter on that. A filter
 * on `rand()` ends a derived table too, so that nothing moves it.
 */
export function keepRanked(query: Select): Select {
  const at = query.steps.findIndex(
    (step) => step.kind === "filter" && has(step.predicate, Trait.window | Trait.unrepeatable),
  );
  const step = at < 0 ? undefined : query.steps[at];
  if (step?.kind !== "filter") return query;
  if (!has(step.predicate, Trait.window)) return keepRanked(nestSteps(query, at + 1));
  const [rank, count] = step.predicate.args as [Expression, Expression];
  const without = select({ ...query, steps: query.steps.toSpliced(at, 1) });
  const nested = nestSteps(without, at, output("row_rank", rank));
  const from = nested.from as Source;
  const computed = column(from.range, columnsOf(from.relation).at(-1) as ColumnDefinition);
  return keepRanked(select({ ...nested, from: { ...from, filter: withArgs(step.predicate, [computed, count]) } }));
}
