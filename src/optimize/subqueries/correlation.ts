// Turns a subquery that is run for each outer row into one query that answers for all of them, by key.

import { call, ordering, window, windowParts } from "../../plan/calls.js";
import type { JoinKey } from "../../plan/checks.js";
import { column, type Expression, has, isOperation, NONE, Trait } from "../../plan/expression.js";
import { and, compare, conjuncts, or, widen } from "../../plan/operators.js";
import { Projection } from "../../plan/projection.js";
import {
  derived,
  type Join,
  output,
  type Query,
  type Select,
  type SelectClauses,
  select,
  sourcesOf,
} from "../../plan/query.js";
import { freshName, rangesOf, wrap } from "../../plan/reshape.js";
import { replaceIn, sameExpression } from "../../plan/traverse.js";
import { commonType } from "../../plan/type-rules.js";
import { HqlError } from "../../schema/error.js";
import { INT, isFloating, isText } from "../../schema/hive-type.js";
import { allOf, int } from "../nodes.js";
import { freeColumns, freshAlias, hasWindow, isCorrelated, mapFreeColumns, mapOuterColumns } from "../scope.js";
import { mapOutputs } from "../stages.js";

/** The rows for which a subquery is asked, or more. */
export type Outer = Pick<SelectClauses, "from" | "steps" | "where">;

/** A subquery's WHERE, sorted. In a key, `left` reads the outer query and `right` the subquery. */
export interface Correlation {
  /** The subquery with only the terms that read nothing outside it. */
  readonly rows: Select;
  readonly keys: readonly JoinKey[];
  readonly residual: readonly Expression[];
}

export function cannotJoin(what: string): HqlError {
  return new HqlError(`A subquery that ${what} cannot be run on this engine. Write it as a join.`, {
    rule: "unsupported",
  });
}

export function equality({ left, right, nullSafe }: JoinKey): Expression {
  return compare(nullSafe ? "<=>" : "=", left, right);
}

/** The inner side of a key in the type in which it is compared, so that one outer value matches one group. */
export function asCompared(inner: Expression, outer: Expression): Expression {
  const type = commonType(inner.type, outer.type);
  return type !== undefined && (isFloating(type) || isText(type)) ? widen(inner, type) : inner;
}

/** Lifts the terms that every side of an OR shares, as a key is often among them. */
function factored(term: Expression): readonly Expression[] {
  if (!isOperation(term, "or") || has(term, Trait.volatile)) return [term];
  const sides = term.args.map(conjuncts);
  const within = (list: readonly Expression[], node: Expression): boolean =>
    list.some((each) => sameExpression(each, node));
  const common = (sides[0] ?? NONE).filter((node) => sides.every((side) => within(side, node)));
  if (common.length === 0) return [term];
  return [...common, or(sides.map((side) => and(side.filter((node) => !within(common, node)))))];
}

export function correlationOf(query: Select): Correlation {
  const own = rangesOf(query);
  const reads = (node: Expression, inside: boolean): boolean =>
    freeColumns(node).some((each) => own.includes(each.range) === inside);
  const only = (node: Expression, inside: boolean): boolean => reads(node, inside) && !reads(node, !inside);
  const local: Expression[] = [];
  const keys: JoinKey[] = [];
  const residual: Expression[] = [];
  for (const term of conjuncts(query.where).flatMap((each) => (reads(each, false) ? factored(each) : each))) {
    const nullSafe = isOperation(term, "<=>");
    const sides = (nullSafe || isOperation(term, "=")) && !has(term, Trait.subquery) ? term.args : NONE;
    const left = sides.find((side) => only(side, false));
    const right = sides.find((side) => only(side, true));
    if (left !== undefined && right !== undefined) keys.push({ left, right: asCompared(right, left), nullSafe });
    else (reads(term, false) ? residual : local).push(term);
  }
  const rows = keys.length + residual.length === 0 ? query : select({ ...query, where: allOf(local) });
  return { rows, keys, residual };
}

/** Joins the subquery to the distinct outer values that it reads, which leaves those values as its only keys. */
function withOuterValues({ rows, keys, residual }: Correlation, outer: Outer): Correlation {
  const values = new Projection(freshAlias("outer_values", rows));
  const own = rangesOf(rows);
  const inside = (node: Expression): Expression =>
    mapFreeColumns(node, (each) => (own.includes(each.range) ? each : values.add(each)));
  const keyTerms = keys.map((key) => inside(equality(key)));
  const terms = [...conjuncts(rows.where), ...residual.map(inside)];
  const body = mapOuterColumns(rows, (each) => values.add(each)) as Select;
  const { columns } = values;
  const source = values.source(select({ ...outer, columns, groupBy: columns.map((each) => each.expression) }));
  let input: Pick<Select, "from" | "steps">;
  if (body.from === rows.from && body.steps === rows.steps) {
    const join: Join = { kind: keys.length > 0 ? "inner" : "cross", source, on: allOf(keyTerms), strategy: "auto" };
    input = { from: body.from, steps: [...body.steps, join] };
  } else {
    const filters = sourcesOf(rows).map((each) => each.filter);
    const padsValues = body.steps.some((step) => step.kind === "right" || step.kind === "full");
    if (body.from === undefined || padsValues || sourcesOf(body).some((each, i) => each.filter !== filters[i])) {
      throw cannotJoin("reads the outer query before a right or full join, or in the filter of a source");
    }
    input = {
      from: source,
      steps: [{ kind: "cross", source: body.from, on: undefined, strategy: "auto" }, ...body.steps],
    };
    terms.push(...keyTerms);
  }
  const valueKeys = columns.map((each) => ({
    left: each.expression,
    right: column(values.range, each),
    nullSafe: !keys.some((key) => !key.nullSafe && sameExpression(key.left, each.expression)),
  }));
  return { rows: select({ ...body, ...input, where: allOf(terms) }), keys: valueKeys, residual: NONE };
}

/** An uncorrelated query with the subquery's columns and then one for each key, in order. */
export interface Keyed {
  readonly query: Query;
  readonly keys: readonly Omit<JoinKey, "right">[];
}

/** A limit holds for each outer row, so it becomes a rank within the key. */
function limitPerKey(query: Select, keyCount: number, { orderBy, limit }: Select): Select {
  const all = wrap(query, "candidates");
  const partitionBy = all.columns.slice(-keyCount).map((each) => each.expression);
  const fromOutput = (root: Expression): Expression =>
    replaceIn(root, (node) =>
      node.kind === "output" ? all.columns.find((each) => each.name === node.name)?.expression : undefined,
    );
  const sorted = orderBy.map((each) => ({ ...each, expression: fromOutput(each.expression) }));
  const rank = window({
    call: call({ name: "row_number", kind: "window" }, NONE, INT, false),
    partitionBy,
    orderBy: sorted.length > 0 ? sorted : partitionBy.map((key) => ordering(key)),
    frame: undefined,
  });
  const place = output(freshName("place", new Set(all.columns.map((each) => each.name.toLowerCase()))), rank);
  const from = derived(select({ ...all, columns: [...all.columns, place] }), "ranked");
  const columns = query.columns.map((each) => output(each.name, column(from.range, each)));
  return select({ from, columns, where: compare("<=", column(from.range, place), int(limit as number)) });
}

/** A key that has no rows stands for an empty input, which the caller of a one-row aggregate must allow for. */
export function keyed(query: Query, outer: Outer): Keyed {
  if (!isCorrelated(query)) return { query, keys: NONE };
  if (query.kind !== "select") throw cannotJoin("reads the outer query from within a set operation");
  if (query.groupingSets !== undefined) throw cannotJoin("reads the outer query and has grouping sets");
  const found = correlationOf(query);
  const { rows, keys } = found.residual.length > 0 || isCorrelated(found.rows) ? withOuterValues(found, outer) : found;
  const inner = keys.map((key) => key.right);
  const perKey = (root: Expression): Expression =>
    replaceIn(root, (node) => {
      if (node.kind !== "window") return has(node, Trait.window) ? undefined : node;
      const parts = windowParts(node);
      return window({ ...parts, partitionBy: [...inner, ...parts.partitionBy] });
    });
  const taken = new Set(rows.columns.map((each) => each.name.toLowerCase()));
  const keyColumns = inner.map((key) => output(freshName(key.kind === "column" ? key.name : "join_key", taken), key));
  const groupBy = rows.groupBy && [...inner, ...rows.groupBy];
  const unsorted = select({
    ...rows,
    columns: [...mapOutputs(rows, perKey), ...keyColumns],
    groupBy: groupBy?.filter((key, i) => groupBy.findIndex((each) => sameExpression(each, key)) === i),
    orderBy: NONE,
    distributeBy: NONE,
    sortBy: NONE,
    limit: undefined,
  });
  return { query: rows.limit === undefined ? unsorted : limitPerKey(unsorted, keys.length, rows), keys };
}

/** Whether the subquery only joins and filters, so that a term of its WHERE can as well be tested afterwards. */
export function onlyFilters(query: Select): boolean {
  return query.from !== undefined && query.groupBy === undefined && query.limit === undefined && !hasWindow(query);
}
