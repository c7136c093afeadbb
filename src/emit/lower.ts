// Plans that HQL cannot state as they are, restated with the same rows. These are not optional, unlike rewrites.

import type { Dialect } from "../dialect/dialects.js";
import { call, isAggregate } from "../plan/calls.js";
import { joinKeys } from "../plan/checks.js";
import { column, type Expression, has, NONE, Trait } from "../plan/expression.js";
import { TRUE } from "../plan/literal.js";
import { both, nullTest } from "../plan/operators.js";
import {
  columnsOf,
  derived,
  isJoin,
  type Join,
  type Output,
  output,
  type Select,
  type Step,
  select,
} from "../plan/query.js";
import { freshName, nestSteps, pack } from "../plan/reshape.js";
import { mapExpressions, replaceIn, sameExpression } from "../plan/traverse.js";
import { BIGINT } from "../schema/hive-type.js";
import type { ColumnDefinition } from "../schema/table-definition.js";

export function addsRows(step: Step): boolean {
  return step.kind === "right" || step.kind === "full";
}

/** An anti join as a left join, and a filter for the rows that found no match. */
function antiAsLeft(join: Join): Step[] {
  const unmatched = (marker: Expression): Step => ({ kind: "filter", predicate: nullTest("isNull", marker) });
  const key = joinKeys(join).find(({ right, nullSafe }) => !nullSafe && right.kind === "column");
  if (key !== undefined) return [{ ...join, kind: "left" }, unmatched(key.right)];
  const on = join.on ?? TRUE;
  const input = { from: join.source, steps: NONE, where: undefined };
  const { source, redirect } = pack(input, [on], join.source.range.alias, output("matched", TRUE));
  const marker = column(source.range, columnsOf(source.relation).at(-1) as ColumnDefinition, true);
  return [{ ...join, kind: "left", source, on: redirect(on) }, unmatched(marker)];
}

function lowerSteps(query: Select, dialect: Dialect): Select {
  let { steps, where } = query;
  if (!dialect.antiJoin && steps.some((step) => step.kind === "anti")) {
    steps = steps.flatMap((step) => (step.kind === "anti" ? antiAsLeft(step) : step));
  }
  // A filter can wait for WHERE unless a later join adds rows with NULLs in the columns it tests.
  const lastAdding = steps.findLastIndex(addsRows);
  if (steps.some((step, i) => step.kind === "filter" && i > lastAdding)) {
    for (const step of steps.slice(lastAdding + 1).reverse())
      if (step.kind === "filter") where = both(step.predicate, where);
    steps = steps.filter((step, i) => step.kind !== "filter" || i < lastAdding);
  }
  const flat = steps === query.steps ? query : select({ ...query, steps, where });
  const [first, ...rest] = steps;
  if (first?.kind === "filter" && flat.from !== undefined) {
    const from = { ...flat.from, filter: both(flat.from.filter, first.predicate) };
    return lowerSteps(select({ ...flat, from, steps: rest }), dialect);
  }
  // Hive takes a lateral view only straight after a lone source, and no join after one.
  const cut = steps.findLastIndex((step, i) => {
    const before = steps[i - 1];
    return (
      before !== undefined && (before.kind === "filter" || isJoin(before) !== isJoin(step)) && step.kind !== "filter"
    );
  });
  return cut < 0 ? flat : nestSteps(flat, cut);
}

/** Computes the keys and aggregates in a derived table, and everything built on them outside it. */
function splitAggregation(query: Select): Select {
  const inner: Output[] = [];
  const taken = new Set<string>();
  const range = { alias: "grouped" };
  const hoist = (root: Expression): Expression =>
    replaceIn(root, (node) => {
      if (!isAggregate(node) && !query.groupBy?.some((key) => sameExpression(key, node))) return undefined;
      let found = inner.find(({ expression }) => sameExpression(expression, node));
      if (found === undefined) {
        const named = query.columns.find(({ expression }) => sameExpression(expression, node));
        found = output(freshName(named?.name ?? (node.kind === "column" ? node.name : "value"), taken), node);
        inner.push(found);
      }
      return column(range, found);
    });
  const { from, steps, where, groupBy, groupingSets, having } = query;
  const ungrouped = {
    from: undefined,
    steps: NONE,
    where: having,
    groupBy: undefined,
    groupingSets: undefined,
    having: undefined,
  };
  const outer = mapExpressions(select({ ...query, ...ungrouped }), hoist);
  if (inner.length === 0) inner.push(output("n", COUNT));
  const source = derived(select({ from, steps, where, groupBy, groupingSets, columns: inner }), range.alias);
  return select({ ...outer, from: { ...source, range } });
}

const COUNT: Expression = call({ name: "count", kind: "aggregate" }, NONE, BIGINT, false);

function needsSplit({ groupBy, having, columns, distinct }: Select): boolean {
  if (groupBy === undefined) return false;
  // Hive has no HAVING without GROUP BY, and without its cost-based optimizer no window or DISTINCT over aggregates.
  if (
    groupBy.length === 0 &&
    (having !== undefined || !columns.some(({ expression }) => has(expression, Trait.aggregate)))
  )
    return true;
  return distinct || columns.some(({ expression }) => has(expression, Trait.window));
}

/** The select in a form that the dialect can state. Its derived tables are lowered when they are printed. */
export function lower(query: Select, dialect: Dialect): Select {
  const split = needsSplit(query) ? splitAggregation(query) : query;
  const plain = split.steps.every((step) => isJoin(step) && step.kind !== "anti");
  return plain ? split : lowerSteps(split, dialect);
}
