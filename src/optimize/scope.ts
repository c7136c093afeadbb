// Which sources an expression reads, and where a column's values come from.

import { subquery } from "../plan/calls.js";
import { type Column, column, type Expression, has, type Range, Trait } from "../plan/expression.js";
import { isJoin, type Output, type Query, type Select, type SelectClauses, type Source } from "../plan/query.js";
import { freshName, rangesOf } from "../plan/reshape.js";
import { mapChildQueries, mapExpressions, mapList, withArgs } from "../plan/traverse.js";
import type { ColumnDefinition } from "../schema/table-definition.js";

export type Input = Pick<SelectClauses, "from" | "steps">;

type ColumnChange = (node: Column) => Expression;

/** Changes each column that the expression reads, but for those that a subquery takes from its own sources. */
export function mapFreeColumns(node: Expression, change: ColumnChange): Expression {
  if (node.kind === "column") return change(node);
  const args = mapList(node.args, (arg) => mapFreeColumns(arg, change));
  if (node.kind !== "subquery") return withArgs(node, args);
  const query = mapOuterColumns(node.query, change);
  return query === node.query && args === node.args ? node : subquery(node.form, query, args[0]);
}

/** Changes each column that the query takes from a query around it. */
export function mapOuterColumns(query: Query, change: ColumnChange): Query {
  if (query.kind === "setOperation") return mapChildQueries(query, (branch) => mapOuterColumns(branch, change));
  if (query.kind !== "select") return query;
  const own = rangesOf(query);
  return mapExpressions(query, (root) =>
    mapFreeColumns(root, (node) => (own.includes(node.range) ? node : change(node))),
  );
}

function collected(walk: (note: ColumnChange) => unknown): Column[] {
  const found: Column[] = [];
  walk((node) => {
    found.push(node);
    return node;
  });
  return found;
}

export function freeColumns(node: Expression): Column[] {
  return collected((note) => mapFreeColumns(node, note));
}

export function isCorrelated(query: Query): boolean {
  return collected((note) => mapOuterColumns(query, note)).length > 0;
}

/** The one range that an expression with no subquery reads: `undefined` for none, and `null` for several. */
export function soleRange(node: Expression): Range | undefined | null {
  if (node.kind === "column") return node.range;
  let sole: Range | undefined;
  for (const arg of node.args) {
    const range = soleRange(arg);
    if (range === null || (range !== undefined && sole !== undefined && range !== sole)) return null;
    sole ??= range;
  }
  return sole;
}

function noteNames(node: Expression | undefined, range: Range, names: Set<string>): void {
  if (node === undefined) return;
  if (node.kind === "column") {
    if (node.range === range) names.add(node.name);
  } else if (node.kind === "subquery") {
    for (const each of freeColumns(node)) noteNames(each, range, names);
  } else for (const arg of node.args) noteNames(arg, range, names);
}

/** The names of the range's columns that the select reads. */
export function namesRead(query: Select, range: Range): Set<string> {
  const names = new Set<string>();
  for (const each of query.columns) noteNames(each.expression, range, names);
  for (const step of query.steps) {
    if (!isJoin(step)) noteNames(step.kind === "lateral" ? step.call : step.predicate, range, names);
    else {
      noteNames(step.on, range, names);
      noteNames(step.source.filter, range, names);
    }
  }
  if (query.groupBy !== undefined) for (const key of query.groupBy) noteNames(key, range, names);
  noteNames(query.from?.filter, range, names);
  noteNames(query.where, range, names);
  noteNames(query.having, range, names);
  return names;
}

export function sourceOf({ from, steps }: Input, range: Range): Source | undefined {
  if (from?.range === range) return from;
  for (const step of steps) if (isJoin(step) && step.source.range === range) return step.source;
  return undefined;
}

export function outputNamed(query: Select, name: string): Output | undefined {
  for (const each of query.columns) if (each.name === name) return each;
  const lower = name.toLowerCase();
  return query.columns.find((each) => each.name.toLowerCase() === lower);
}

export function hasWindow(query: Select): boolean {
  for (const each of query.columns) if (has(each.expression, Trait.window)) return true;
  return false;
}

export function isPartitionKey(node: Expression, input: Input): boolean {
  if (node.kind !== "column") return false;
  const relation = sourceOf(input, node.range)?.relation;
  return relation?.kind === "scan" && relation.table.partitions.some((key) => key.name === node.name);
}

/** Stricter than `nullable`, which trusts a partition key although the default partition can read as NULL. */
export function neverNull(node: Expression, input: Input): boolean {
  if (node.nullable) return false;
  if (node.kind !== "column") return node.kind === "assumption" || node.kind === "literal";
  const relation = sourceOf(input, node.range)?.relation;
  if (relation?.kind !== "select") return relation?.kind === "scan" && !isPartitionKey(node, input);
  const inner = outputNamed(relation, node.name);
  return inner !== undefined && neverNull(inner.expression, relation);
}

export function freshAlias(alias: string, input: Input): string {
  return freshName(alias, new Set(rangesOf(input).map((range) => range.alias.toLowerCase())));
}

/** Passes these columns of a range through, under their own names. */
export function passThrough(range: Range, columns: readonly ColumnDefinition[]): Output[] {
  return columns.map((each) => ({
    name: each.name,
    type: each.type,
    nullable: each.nullable,
    expression: column(range, each),
  }));
}

function noteShared(query: Query, seen: Set<Query>, shared: Set<Query>): Query {
  if (seen.has(query)) shared.add(query);
  else {
    seen.add(query);
    if (has(query, NESTED)) mapChildQueries(query, (child) => noteShared(child, seen, shared));
  }
  return query;
}

/** The traits of a query that has other queries inside it. */
export const NESTED: number = Trait.derivedTable | Trait.setOperation | Trait.subquery;

/** The queries under this one that are read in more than one place. */
export function sharedUnder(root: Query, shared: Set<Query> = new Set()): Set<Query> {
  noteShared(root, new Set(), shared);
  return shared;
}
