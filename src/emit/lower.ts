// Plans that HQL cannot state as they are, restated with the same rows. These are not optional, unlike rewrites.

import { type Dialect, unsupported } from "../dialect/dialects.js";
import { call, isAggregate } from "../plan/calls.js";
import { joinKey, joinKeys } from "../plan/checks.js";
import { column, type Expression, has, NONE, Trait } from "../plan/expression.js";
import { literal, TRUE } from "../plan/literal.js";
import { both, compare, conjuncts, nullTest } from "../plan/operators.js";
import { Projection } from "../plan/projection.js";
import { columnsOf, isJoin, type Join, output, type Select, type Step, select } from "../plan/query.js";
import { nestSteps, pack } from "../plan/reshape.js";
import {
  columnsIn,
  expressionsOf,
  mapExpressions,
  replaceIn,
  sameExpression,
  visitExpression,
  withArgs,
} from "../plan/traverse.js";
import { BIGINT, INT } from "../schema/hive-type.js";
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
  const inner = new Projection("grouped");
  const isKey = (node: Expression): boolean => query.groupBy?.some((key) => sameExpression(key, node)) === true;
  const moved = (node: Expression): Expression => {
    const named = query.columns.find(({ expression }) => sameExpression(expression, node));
    return inner.add(node, named?.name ?? (node.kind === "column" ? node.name : "value"));
  };
  const hoist = (root: Expression): Expression =>
    replaceIn(root, (node) => {
      if (isAggregate(node) || isKey(node)) return moved(node);
      if (node.kind !== "subquery") return undefined;
      // The aggregates inside a subquery are its own. Of this query it can read only keys.
      const over = withArgs(node, node.args.map(hoist));
      return replaceIn(over, (each) => (has(each, Trait.row) && isKey(each) ? moved(each) : undefined));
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
  if (inner.columns.length === 0) inner.add(COUNT, "n");
  const grouped = select({ from, steps, where, groupBy, groupingSets, columns: inner.columns });
  return select({ ...outer, from: inner.source(grouped) });
}

const COUNT: Expression = call({ name: "count", kind: "aggregate" }, NONE, BIGINT, false);

function needsSplit({ groupBy, groupingSets, having, columns, distinct }: Select, dialect: Dialect): boolean {
  if (groupBy === undefined) return false;
  // Under grouping sets, Spark can fail to find a key that HAVING reads.
  if (dialect.engine === "spark" && groupingSets !== undefined && having !== undefined && has(having, Trait.row))
    return true;
  // Hive has no HAVING without GROUP BY, and without its cost-based optimizer no window or DISTINCT over aggregates.
  if (
    groupBy.length === 0 &&
    (having !== undefined || !columns.some(({ expression }) => has(expression, Trait.aggregate)))
  )
    return true;
  return distinct || columns.some(({ expression }) => has(expression, Trait.window));
}

function lowerGroupingSets(query: Select, dialect: Dialect): Select {
  if (query.groupingSets === undefined || dialect.engine === "spark") return query;
  const keyed = dialect.name === "hive4" ? query : withKeysApart(query);
  if (dialect.name === "hive2" || query.groupingSets.every((set) => set.length > 0)) return keyed;
  // Over no rows Hive 3 and 4 give a grand total, and the other engines give nothing.
  const hasRows = compare(">", COUNT, literal(0, INT));
  const known = conjuncts(keyed.having).some((term) => sameExpression(term, hasRows));
  return known ? keyed : select({ ...keyed, having: both(keyed.having, hasRows) });
}

/** Before 4, Hive refuses to aggregate a column that a grouping set reads, so each key becomes a column of its own. */
function withKeysApart(query: Select): Select {
  const { groupBy = NONE } = query;
  const aggregated: Expression[] = [];
  for (const root of expressionsOf(query))
    visitExpression(root, (node) => isAggregate(node) && node.kind === "call" && aggregated.push(node));
  const keyColumns = columnsIn(groupBy);
  if (!columnsIn(aggregated).some((each) => keyColumns.some((key) => sameExpression(key, each)))) return query;
  const keys = groupBy.map((key, i) => output(`key_${i + 1}`, key));
  const { source, redirect } = pack(query, aggregated, "keyed", ...keys);
  const packedKeys = columnsOf(source.relation).slice(-keys.length);
  const repoint = (root: Expression): Expression =>
    replaceIn(root, (node) => {
      if (aggregated.includes(node)) return redirect(node);
      const key = packedKeys[groupBy.findIndex((each) => sameExpression(each, node))];
      return key && column(source.range, key, true);
    });
  return select({
    ...mapExpressions(select({ ...query, from: undefined, steps: NONE, where: undefined }), repoint),
    from: source,
  });
}

/** In a semi join Hive 2 knows only the keys of the joined source, so a test of that source alone becomes its filter. */
function semiOnKeys(step: Step, dialect: Dialect): Step {
  if (step.kind !== "semi") return step;
  const { range } = step.source;
  let { filter } = step.source;
  let on: Expression | undefined;
  for (const term of conjuncts(step.on)) {
    const sides = new Set(columnsIn([term]).map((each) => each.range === range));
    if (sides.size === 2 && joinKey(term, range) === undefined)
      throw unsupported("A semi join on more than equalities", dialect, "Use exists(query) in .where.");
    if (sides.size === 1 && sides.has(true)) filter = both(filter, term);
    else on = both(on, term);
  }
  return filter === step.source.filter ? step : { ...step, on: on ?? TRUE, source: { ...step.source, filter } };
}

/** The select in a form that the dialect can state. Its derived tables are lowered when they are printed. */
export function lower(query: Select, dialect: Dialect): Select {
  let split = needsSplit(query, dialect) ? splitAggregation(query) : lowerGroupingSets(query, dialect);
  if (dialect.name === "hive2")
    split = select({ ...split, steps: split.steps.map((step) => semiOnKeys(step, dialect)) });
  const plain = split.steps.every((step) => isJoin(step) && step.kind !== "anti");
  return plain ? split : lowerSteps(split, dialect);
}
