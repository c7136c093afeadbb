// Hive loses rows in some statements that hold joins. Each guard is sent wherever its fault is possible, and is
// required where it is known to strike, so that a bare `toHql()` stays usable for the rest.

import { isOldHive } from "../dialect/dialects.js";
import { FILTERS_AS_WRITTEN, JOINS_APART, KEEP_LEFT_JOIN, NO_COST_OPTIMIZER } from "../dialect/needs.js";
import { type Expression, isOperation, NONE } from "../plan/expression.js";
import { conjuncts } from "../plan/operators.js";
import { isJoin, type Join, type Select } from "../plan/query.js";
import { queriesOf, type Statement } from "../plan/statement.js";
import { allQueries, columnsIn } from "../plan/traverse.js";
import type { Context } from "./context.js";

function isNullSafe({ on }: Join): boolean {
  return conjuncts(on).some((term) => isOperation(term, "<=>") && term.args.every((arg) => arg.kind !== "literal"));
}

function mixesNullSafe({ steps }: Select): boolean {
  const joins = steps.filter(isJoin).filter((join) => join.kind !== "cross");
  return joins.length > 1 && joins.some(isNullSafe);
}

function guardAntiJoin({ source, on }: Join, { where }: Select, context: Context): void {
  const readsSource = (term: Expression): boolean => columnsIn([term]).some(({ range }) => range === source.range);
  if (conjuncts(on).every(readsSource)) return;
  const required = conjuncts(where).some((term) => isOperation(term, "isNull") && readsSource(term));
  context.set({ ...KEEP_LEFT_JOIN, required });
}

export function noteJoin(join: Join, query: Select, context: Context): void {
  if (join.kind === "left" && context.dialect.name === "hive4") guardAntiJoin(join, query, context);
  context.joins++;
  context.padsRows ||= join.kind === "left" || join.kind === "right" || join.kind === "full";
  context.joinsNullSafe ||= isNullSafe(join);
}

/** For a statement that has been printed. */
export function guardJoins(statement: Statement, context: Context): void {
  if (context.joins < 2) return;
  if (context.dialect.name === "hive4" && context.padsRows) {
    const settings = [...(statement.settings ?? NONE), ...(context.settings ?? NONE)];
    const required = context.skipsCostOptimizer || settings.some(({ key }) => key === NO_COST_OPTIMIZER.key);
    context.set({ ...FILTERS_AS_WRITTEN, required });
  }
  if (!isOldHive(context.dialect) || !context.joinsNullSafe) return;
  const selects = allQueries(queriesOf(statement)).filter((query) => query.kind === "select");
  context.set({ ...JOINS_APART, required: selects.some(mixesNullSafe) });
}
