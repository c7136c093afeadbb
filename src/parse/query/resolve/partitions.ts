// Moves predicates on partition keys into the scans that they bound.

import { joinKeys } from "../../../plan/checks.js";
import { isConstant } from "../../../plan/constants.js";
import { type Column, type Expression, has, isOperation, type Range, Trait } from "../../../plan/expression.js";
import { TRUE } from "../../../plan/literal.js";
import { conjuncts, retypedLiteral } from "../../../plan/operators.js";
import { isBounded, readsOnePartition, timePart } from "../../../plan/partitions.js";
import {
  isJoin,
  type Join,
  type PartitionBound,
  type PartitionFilter,
  type Query,
  type Scan,
  type Source,
  sourcesOf,
} from "../../../plan/query.js";
import { columnsIn } from "../../../plan/traverse.js";
import { fitsInto } from "../../../plan/type-rules.js";
import { allOf, type Input, padsEarlierRows } from "./joins.js";
import type { Reading } from "./reading.js";

type Alternatives = readonly (readonly PartitionBound[])[];

/** The partitions that a term lets through. Unless `exact`, the term drops further rows and must stay. */
interface Bounds {
  readonly alternatives: Alternatives;
  readonly exact: boolean;
}

const MIRRORED: Readonly<Record<string, string>> = { "=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<=" };

/** Adds a bound to those of other keys. `undefined` if its key already has one that it cannot complete. */
function joined(bounds: readonly PartitionBound[], next: PartitionBound): PartitionBound[] | undefined {
  const old = bounds.find((each) => each.key === next.key);
  if (old === undefined) return [...bounds, next];
  if (old.values || next.values || (old.from && next.from) || (old.to && next.to)) return undefined;
  return bounds.map((each) => (each === old ? { ...old, from: old.from ?? next.from, to: old.to ?? next.to } : each));
}

function comparisonBounds(term: Expression, range: Range, { table }: Scan): Bounds | undefined {
  if (term.kind !== "operation") return undefined;
  const mirror = term.args[1]?.kind === "column" ? MIRRORED[term.operator] : undefined;
  const [subject, ...given] = mirror === undefined ? term.args : term.args.toReversed();
  if (subject?.kind !== "column" || subject.range !== range) return undefined;
  const key = table.partitions.find((each) => each.name === subject.name);
  if (key === undefined) return undefined;
  const values = given.flatMap((value) => {
    if (value.kind === "literal") return value.value === null ? [] : (retypedLiteral(value, key.type) ?? []);
    return isConstant(value) && fitsInto(value.type, key.type) ? [value] : [];
  });
  const operator = mirror ?? term.operator;
  const [first, second] = values;
  if (values.length < given.length) return undefined;
  const only = (bound: Partial<PartitionBound>): Bounds => ({
    alternatives: [[{ key, values: undefined, from: undefined, to: undefined, ...bound }]],
    exact: operator !== "<" && operator !== ">",
  });
  if (operator === "=" || operator === "in") return only({ values });
  if (operator === "between") return only({ from: first, to: second });
  if (operator === ">" || operator === ">=") return only({ from: first });
  return operator === "<" || operator === "<=" ? only({ to: first }) : undefined;
}

function boundsOf(term: Expression, range: Range, scan: Scan): Bounds | undefined {
  if (term.kind !== "operation") return undefined;
  if (term.operator === "or") {
    const branches = term.args.map((each) => boundsOf(each, range, scan));
    if (!branches.every((each) => each !== undefined)) return undefined;
    return { alternatives: branches.flatMap((each) => each.alternatives), exact: branches.every((each) => each.exact) };
  }
  if (term.operator !== "and") return comparisonBounds(term, range, scan);
  let bounds: readonly PartitionBound[] = [];
  let exact = true;
  for (const part of term.args) {
    const found = comparisonBounds(part, range, scan);
    const more = found && joined(bounds, found.alternatives[0]?.[0] as PartitionBound);
    bounds = more ?? bounds;
    exact &&= more !== undefined && found?.exact === true;
  }
  return bounds.length === 0 ? undefined : { alternatives: [bounds], exact };
}

/** The columns that a term tests against an end of a range. */
function rangedColumns(term: Expression): readonly Column[] {
  if (term.kind !== "operation") return [];
  if (term.operator === "and" || term.operator === "or") return term.args.flatMap(rangedColumns);
  return ["<", "<=", ">", ">=", "between"].includes(term.operator) ? columnsIn([term]) : [];
}

/**
 * A span of days names a day only at its ends, and takes the months and years between them whole. So where every
 * branch bounds one part of the time and a finer part has an end, the finer parts are bounded too.
 */
function spannedColumns(term: Expression, shared: readonly string[], isOwnKey: (key: Column) => boolean): string[] {
  const coarsest = Math.min(...shared.map(timePart).filter((part) => part >= 0));
  const isFiner = ({ name }: Column): boolean => timePart(name) > coarsest;
  if (!rangedColumns(term).some(isFiner)) return [];
  const columns = columnsIn([term]);
  return columns.every(isOwnKey) ? columns.filter(isFiner).map(({ name }) => name) : [];
}

/** The columns of a range by which Hive can prune for this term, if they are partition keys. */
function pruningColumns(term: Expression, range: Range, isKey: (name: string) => boolean): string[] {
  const operator = term.kind === "operation" ? term.operator : undefined;
  const isOwnKey = (column: Column): boolean => column.range === range && isKey(column.name);
  if (operator === "and") return term.args.flatMap((each) => pruningColumns(each, range, isKey));
  if (operator === "or") {
    const [first = [], ...rest] = term.args.map((each) => pruningColumns(each, range, isKey));
    const shared = first.filter((name) => rest.every((names) => names.includes(name)));
    return [...shared, ...spannedColumns(term, shared, isOwnKey)];
  }
  if (has(term, Trait.subquery) || operator === "isNotNull" || operator === "<>") return [];
  const columns = columnsIn([term]);
  return columns.every(isOwnKey) ? columns.map((each) => each.name) : [];
}

/** Notes that a column is filtered, and follows it down to the tables that it comes from, as Hive's pushdown does. */
function markPruned(reading: Reading, { range, relation }: Source, name: string): void {
  const names = reading.pruned.get(range) ?? new Set();
  if (names.has(name)) return;
  reading.pruned.set(range, names.add(name));
  const follow = (query: Query): void => {
    if (query.kind === "setOperation") query.branches.forEach(follow);
    if (query.kind !== "select" || query.limit !== undefined) return;
    if (query.columns.some((each) => has(each.expression, Trait.window))) return;
    const value = query.columns.find((each) => each.name === name)?.expression;
    const source = value?.kind === "column" && sourcesOf(query).find((each) => each.range === value.range);
    if (source) markPruned(reading, source, (value as Column).name);
  };
  if (relation.kind !== "scan") follow(relation);
}

/** A term, and whether it may leave its clause once the scan holds it. */
interface Candidate {
  readonly term: Expression;
  readonly movable: boolean;
}

/** The terms that a row of the source at this position must pass. The first source is at -1. */
function candidates({ steps, terms }: Input, position: number): Candidate[] {
  const found: Candidate[] = [];
  const add = (list: readonly Expression[], movable: boolean): void => {
    for (const term of list) found.push({ term, movable });
  };
  const own = steps[position] as Join | undefined;
  if (own !== undefined && !padsEarlierRows(own)) add(conjuncts(own.on), true);
  if (own?.kind === "semi" || own?.kind === "anti") return found;
  let optional = own?.kind === "left" || own?.kind === "full";
  for (const step of steps.slice(position + 1)) {
    if (step.kind === "inner" || step.kind === "semi" || step.kind === "right") add(conjuncts(step.on), !optional);
    if (step.kind === "filter") add(conjuncts(step.predicate), false);
    optional ||= padsEarlierRows(step);
  }
  add(terms, !optional);
  return found;
}

function bounded(reading: Reading, source: Source, terms: readonly Candidate[], moved: Set<Expression>): Source {
  const { relation, range } = source;
  const keys = relation.kind === "scan" ? relation.table.partitions : undefined;
  const isKey = (name: string): boolean => keys?.some((key) => key.name === name) ?? true;
  let simple: readonly PartitionBound[] = [];
  const partitions: PartitionFilter[] = [];
  for (const { term, movable } of terms) {
    const pruning = pruningColumns(term, range, isKey);
    for (const name of pruning) markPruned(reading, source, name);
    if (relation.kind !== "scan") continue;
    const found = boundsOf(term, range, relation);
    if (found === undefined) {
      if (pruning.length === 0) reportUnpruned(reading, term, range, isKey);
      continue;
    }
    const [only, ...others] = found.alternatives;
    const more = others.length === 0 && only?.length === 1 ? joined(simple, only[0] as PartitionBound) : undefined;
    if (more === undefined) partitions.push({ kind: "anyOf", alternatives: found.alternatives });
    simple = more ?? simple;
    if (found.exact && movable) moved.add(term);
  }
  if (simple.length > 0) partitions.unshift({ kind: "anyOf", alternatives: [simple] });
  if (relation.kind !== "scan" || partitions.length === 0) return source;
  const scan = { ...relation, partitions: [...relation.partitions, ...partitions] };
  return reading.like(
    { ...source, relation: scan, size: readsOnePartition(scan) ? relation.table.size : "large" },
    source,
  );
}

function reportUnpruned(reading: Reading, term: Expression, range: Range, isKey: (name: string) => boolean): void {
  const span = reading.spans.get(term);
  if (span === undefined || !(isOperation(term, "or") || has(term, Trait.subquery))) return;
  const key = columnsIn([term]).find((each) => each.range === range && isKey(each.name));
  if (key === undefined) return;
  const cause = isOperation(term, "or")
    ? "one side of the OR does not bound it. Add brackets, or bound it on both sides"
    : "Hive cannot prune by a subquery. Pass the value as a variable";
  reading.unpruned.push({
    range,
    key: key.name,
    message: `This test of ${key.name} prunes no partition: ${cause}.`,
    span,
  });
}

/** Hive carries a filter across an equality, except onto the preserved side of an outer join. */
function pruneAcrossKeys(reading: Reading, sources: readonly Source[], join: Join): void {
  const sourceOf = (node: Expression) => sources.find((each) => node.kind === "column" && each.range === node.range);
  const carry = (from: Expression, to: Expression): void => {
    const [origin, target] = [sourceOf(from), sourceOf(to)];
    if (origin === undefined || target === undefined) return;
    const { name } = from as Column;
    if (reading.pruned.get(origin.range)?.has(name) || fixes(origin, name))
      markPruned(reading, target, (to as Column).name);
  };
  for (const { left, right } of joinKeys(join)) {
    if (!padsEarlierRows(join)) carry(left, right);
    if (join.kind === "inner" || join.kind === "right") carry(right, left);
  }
}

function fixes({ relation }: Source, name: string): boolean {
  return relation.kind === "scan" && isBounded(relation, name);
}

const READS_PARTITIONS = new WeakMap<Query, boolean>();

function mayPrune({ relation }: Source): boolean {
  return relation.kind === "scan" ? relation.table.partitions.length > 0 : readsPartitions(relation);
}

function readsPartitions(query: Query): boolean {
  const known = READS_PARTITIONS.get(query);
  if (known !== undefined) return known;
  const found =
    query.kind === "select"
      ? sourcesOf(query).some(mayPrune)
      : query.kind === "setOperation" && query.branches.some(readsPartitions);
  READS_PARTITIONS.set(query, found);
  return found;
}

export function withPartitions(reading: Reading, input: Input): Input {
  if (!sourcesOf(input).some(mayPrune)) return input;
  const moved = new Set<Expression>();
  const bound = (source: Source, position: number): Source =>
    mayPrune(source) ? bounded(reading, source, candidates(input, position), moved) : source;
  const from = bound(input.from, -1);
  const sources = input.steps.map((step, position) => (isJoin(step) ? bound(step.source, position) : undefined));
  const steps = input.steps.map((step, position) => {
    if (!isJoin(step)) return step;
    const on = step.on && (allOf(conjuncts(step.on).filter((term) => !moved.has(term))) ?? TRUE);
    return reading.like({ ...step, source: sources[position] as Source, on }, step);
  });
  const all = sourcesOf({ from, steps });
  for (const step of steps) if (isJoin(step)) pruneAcrossKeys(reading, all, step);
  return { from, steps, terms: input.terms.filter((term) => !moved.has(term)) };
}
