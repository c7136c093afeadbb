// Takes the subqueries out of each clause of one select.

import type { Dialect } from "../../dialect/dialects.js";
import { isAggregate } from "../../plan/calls.js";
import { type Call, type Expression, has, type Subquery, Trait } from "../../plan/expression.js";
import { TRUE } from "../../plan/literal.js";
import { both, conjuncts } from "../../plan/operators.js";
import {
  columnsOf,
  isJoin,
  type Join,
  output,
  type Query,
  type Select,
  type Source,
  type Step,
  select,
} from "../../plan/query.js";
import { rangesOf } from "../../plan/reshape.js";
import { expressionsOf, mapSources, sameExpression, visitExpression } from "../../plan/traverse.js";
import { allOf } from "../nodes.js";
import { freeColumns, isCorrelated, namesRead, passThrough } from "../scope.js";
import { afterGrouping, mapOutputs } from "../stages.js";
import { cannotJoin, correlationOf, onlyFilters } from "./correlation.js";
import { SubqueryJoins } from "./joins.js";

/** `needed` leaves all that the engine runs right, `filters` also makes semi and anti joins, and `all` leaves none. */
export type Extent = "needed" | "filters" | "all";

function asks(node: Expression | undefined): boolean {
  return node !== undefined && has(node, Trait.subquery);
}

/** Hive's support varies with the release and with whether its cost-based optimizer runs, so none is relied on. */
function sparkRuns({ form, query }: Subquery, outer: Select): boolean {
  const ranges = rangesOf(outer);
  if (query.kind === "select" && rangesOf(query).some((range) => ranges.includes(range))) return false;
  if (!isCorrelated(query)) return true;
  if (query.kind !== "select" || has(query, Trait.subquery)) return false;
  const { rows, residual } = correlationOf(query);
  if (isCorrelated(rows)) return false;
  if (form !== "scalar") return onlyFilters(query) && !query.distinct;
  return (
    residual.length === 0 && query.groupBy?.length === 0 && query.having === undefined && query.limit === undefined
  );
}

function asksAfterGrouping(node: Expression | undefined, keys: readonly Expression[]): boolean {
  if (node === undefined || !asks(node) || isAggregate(node) || keys.some((key) => sameExpression(key, node)))
    return false;
  return node.kind === "subquery" || node.args.some((arg) => asksAfterGrouping(arg, keys));
}

/** The terms of ON that ask a subquery about the joined source are tested before or after the join instead. */
function withPlainOn(join: Join): Step[] {
  const { kind, source } = join;
  const moves = (term: Expression): boolean =>
    asks(term) && freeColumns(term).some((each) => each.range === source.range);
  const moving = allOf(conjuncts(join.on).filter(moves));
  if (moving === undefined) return [join];
  const on = allOf(conjuncts(join.on).filter((term) => !moves(term)));
  if (kind === "inner")
    return [
      { ...join, on, kind: on === undefined ? "cross" : kind },
      { kind: "filter", predicate: moving },
    ];
  if (kind === "right" || kind === "full" || freeColumns(moving).some((each) => each.range !== source.range)) {
    throw cannotJoin(`stands in the ON of a ${kind} join and reads the joined source`);
  }
  return [{ ...join, on: on ?? TRUE, source: { ...source, filter: both(source.filter, moving) } }];
}

function withPlainFilter(source: Source, reader: Select): Source {
  if (!asks(source.filter)) return source;
  const names = namesRead(reader, source.range);
  const columns = passThrough(
    source.range,
    columnsOf(source.relation).filter((each) => names.has(each.name)),
  );
  const from = { ...source, filter: undefined };
  return {
    ...from,
    relation: select({ from, where: source.filter, columns: columns.length > 0 ? columns : [output("present", TRUE)] }),
  };
}

function lowerStep(step: Step, joins: SubqueryJoins): Step {
  if (step.kind === "lateral") return { ...step, call: joins.lower(step.call) as Call };
  if (step.kind === "filter") return { kind: "filter", predicate: joins.lower(step.predicate, true) };
  return { ...step, on: step.on && joins.lower(step.on, true) };
}

function lowerClauses(original: Select, dialect: Dialect, extent: Extent): Select {
  const keys = original.groupBy;
  const late =
    keys &&
    [original.having, ...original.columns.map((each) => each.expression)].some((each) => asksAfterGrouping(each, keys));
  let query = late ? afterGrouping(original) : original;
  const unpacked = select({
    ...query,
    steps: query.steps.flatMap((step) => (isJoin(step) ? withPlainOn(step) : step)),
  });
  query = mapSources(unpacked, (source) => withPlainFilter(source, unpacked));

  const native = dialect.engine === "spark" && extent !== "all";
  let keeps: (node: Subquery) => boolean = () => false;
  const joins = new SubqueryJoins(query, dialect, (node) => native && keeps(node) && sparkRuns(node, query));
  for (const step of query.steps) {
    const lowered = lowerStep(step, joins);
    joins.steps.push(lowered);
    joins.replaced.clear();
    joins.outer = { ...joins.outer, steps: [...joins.outer.steps, step] };
  }

  keeps = () => true;
  const terms = conjuncts(query.where);
  joins.outer = { ...joins.outer, where: allOf(terms.filter((term) => !has(term, Trait.subquery | Trait.volatile))) };
  const rest = native && extent === "needed" ? terms : terms.filter((term) => !joins.filter(term));
  const where = allOf(rest.map((term) => joins.lower(term, true)));

  // Spark loses track of the outer columns when a select list that reads them is in a union.
  keeps = (node) => query.groupBy === undefined && !isCorrelated(node.query);
  const groupBy = query.groupBy?.map((key) => joins.lower(key));
  const columns = mapOutputs(query, (node) => joins.lower(node));
  const having = query.having && joins.lower(query.having);
  return select({ ...query, from: joins.from, steps: joins.steps, where, groupBy, columns, having });
}

function subqueriesIn(query: Select): Expression[] {
  const found: Expression[] = [];
  for (const root of expressionsOf(query)) {
    if (asks(root)) visitExpression(root, (node) => node.kind === "subquery" && found.push(node));
  }
  return found;
}

/** Gives the same query back if none of its own subqueries has to go. Queries inside the result may still hold some. */
export function lowerSubqueries(query: Query, dialect: Dialect, extent: Extent): Query {
  if (query.kind !== "select") return query;
  const before = subqueriesIn(query);
  if (before.length === 0) return query;
  const lowered = lowerClauses(query, dialect, extent);
  const kept = new Set(subqueriesIn(lowered));
  return lowered.from === query.from && before.every((node) => kept.has(node)) ? query : lowered;
}
