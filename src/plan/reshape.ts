// Changes to a query's shape that keep its rows.

import { sameType } from "../schema/hive-type.js";
import type { ColumnDefinition } from "../schema/table-definition.js";
import { column, type Expression, NONE, type Range } from "./expression.js";
import { TRUE } from "./literal.js";
import { both, widen } from "./operators.js";
import { inherit } from "./origin.js";
import {
  derived,
  isJoin,
  matchByName,
  type Output,
  output,
  type Query,
  type Select,
  type SelectClauses,
  type Source,
  type Step,
  select,
} from "./query.js";
import { columnsIn, expressionsOf, mapChildQueries, mapExpressions, replaceIn } from "./traverse.js";

/** `name`, or `name_2` and so on, whichever is first missing from the lower-case `taken`; it is then added. */
export function freshName(name: string, taken: Set<string>): string {
  let fresh = name;
  for (let n = 2; taken.has(fresh.toLowerCase()); n++) fresh = `${name}_${n}`;
  taken.add(fresh.toLowerCase());
  return fresh;
}

/** Selects every column of a query, from outside it. */
export function wrap(query: Query, alias: string = "q"): Select {
  const from = derived(query, alias);
  return select({ from, columns: query.columns.map((each) => output(each.name, column(from.range, each))) });
}

/** Whether a select has a clause that reads or cuts its output row. */
export function hasTail(query: Select): boolean {
  return query.orderBy.length + query.distributeBy.length + query.sortBy.length > 0 || query.limit !== undefined;
}

export function withoutTail(query: Select): Select {
  return select({ ...query, orderBy: NONE, distributeBy: NONE, sortBy: NONE, limit: undefined });
}

/** Wraps a select and moves its sorting and limit outside, where the engine cannot drop them. */
export function wrapUnderTail(query: Select): Select {
  const { orderBy, distributeBy, sortBy, limit, waivers } = query;
  return select({ ...wrap(withoutTail(query)), orderBy, distributeBy, sortBy, limit, waivers });
}

/** Whether the rows come in the order of a derived table's sort with no limit, which Hive 3 and 4 would drop. */
export function followsInnerSort(query: Query): boolean {
  if (query.kind !== "select") return false;
  const inner = query.from?.relation;
  if (inner?.kind !== "select" || inner.limit !== undefined) return false;
  if (query.steps.length > 0 || query.groupBy !== undefined || query.distinct) return false;
  if (query.orderBy.length + query.distributeBy.length + query.sortBy.length > 0) return false;
  return inner.orderBy.length + inner.sortBy.length > 0 || followsInnerSort(inner);
}

/** The query with exactly these columns, which it has by name, in this order and widened to these types. */
export function conform(query: Query, wanted: readonly ColumnDefinition[]): Query {
  const matches = matchByName<ColumnDefinition>(wanted, query.columns);
  const retyped = wanted.some((each, i) => !sameType(each.type, (matches[i] as ColumnDefinition).type));
  if (!retyped && matches === query.columns) return query;
  if (query.kind !== "select") return conform(wrap(query), wanted);
  if (retyped && query.distinct) return conform(wrapUnderTail(query), wanted);
  const columns = wanted.map((each, i) => {
    const { name, expression } = matches[i] as Output;
    return output(name, widen(expression, each.type));
  });
  return select({ ...query, columns });
}

/** The ranges that a FROM clause brings into scope. */
export function rangesOf({ from, steps }: Pick<SelectClauses, "from" | "steps">): Range[] {
  const ranges = from === undefined ? [] : [from.range];
  for (const step of steps) if (step.kind !== "filter") ranges.push(isJoin(step) ? step.source.range : step.range);
  return ranges;
}

export interface Packed {
  readonly source: Source;
  /** Points an expression over the input at the new source. */
  readonly redirect: (node: Expression) => Expression;
}

/** Turns joined and filtered rows into one derived table with the columns that `readers` need of them, then `extras`. */
export function pack(
  input: Pick<SelectClauses, "from" | "steps" | "where">,
  readers: readonly Expression[],
  alias: string,
  ...extras: Output[]
): Packed {
  const names = new Map(rangesOf(input).map((range) => [range, new Map<string, string>()]));
  const taken = new Set<string>();
  const columns: Output[] = [];
  for (const each of columnsIn(readers)) {
    const ofRange = names.get(each.range);
    if (ofRange === undefined || ofRange.has(each.name)) continue;
    const name = freshName(each.name, taken);
    ofRange.set(each.name, name);
    columns.push(output(name, each));
  }
  for (const extra of extras) columns.push({ ...extra, name: freshName(extra.name, taken) });
  if (columns.length === 0) columns.push(output("present", TRUE));
  const source = derived(select({ from: input.from, steps: input.steps, where: input.where, columns }), alias);
  const redirect = (root: Expression): Expression =>
    replaceIn(root, (node) => {
      const name = node.kind === "column" ? names.get(node.range)?.get(node.name) : undefined;
      return name === undefined ? undefined : column(source.range, { name, type: node.type, nullable: node.nullable });
    });
  return { source, redirect };
}

/** Moves the first source and the first `count` steps into a derived table. Filters that end them become its WHERE. */
export function nestSteps(query: Select, count: number, ...extras: Output[]): Select {
  let steps = query.steps.slice(0, count);
  let where: Expression | undefined;
  for (let last = steps.at(-1); last?.kind === "filter"; last = steps.at(-1)) {
    where = both(last.predicate, where);
    steps = steps.slice(0, -1);
  }
  const rest = select({ ...query, from: undefined, steps: query.steps.slice(count) });
  const alias = query.from?.range.alias ?? "q";
  const { source, redirect } = pack({ from: query.from, steps, where }, expressionsOf(rest), alias, ...extras);
  return select({ ...mapExpressions(rest, redirect), from: source });
}

/** The same query over new ranges, so that it can stand inside a query that it shares its sources with. */
export function withFreshRanges(query: Query): Query {
  if (query.kind === "setOperation") return mapChildQueries(query, withFreshRanges);
  if (query.kind !== "select") return query;
  const fresh = new Map(rangesOf(query).map((range) => [range, inherit(range, { ...range })]));
  const moved = <Node extends { readonly range: Range }>(node: Node): Node =>
    inherit(node, { ...node, range: fresh.get(node.range) });
  const pointed = mapExpressions(query, (root) =>
    inherit(
      root,
      replaceIn(root, (node) => (node.kind === "column" && fresh.has(node.range) ? moved(node) : undefined)),
    ),
  );
  const steps = pointed.steps.map((step, i) => {
    if (step.kind === "filter") return step;
    return inherit(query.steps[i] as Step, isJoin(step) ? { ...step, source: moved(step.source) } : moved(step));
  });
  return inherit(query, select({ ...pointed, from: pointed.from && moved(pointed.from), steps }));
}
