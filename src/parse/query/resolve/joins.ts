// Turns comma joins into keyed ones, by moving equalities from WHERE to ON.

import { isKeyed, joinKey } from "../../../plan/checks.js";
import { type Expression, has, isOperation, type Range, Trait } from "../../../plan/expression.js";
import { TRUE } from "../../../plan/literal.js";
import { and, conjuncts, or } from "../../../plan/operators.js";
import { isJoin, type Join, type Source, type Step } from "../../../plan/query.js";
import { rangesOf } from "../../../plan/reshape.js";
import { sameExpression, visitExpression } from "../../../plan/traverse.js";
import type { Reading } from "./reading.js";

/** A FROM clause, and the terms of its WHERE. */
export interface Input {
  readonly from: Source;
  readonly steps: readonly Step[];
  readonly terms: readonly Expression[];
}

export function allOf(terms: readonly Expression[]): Expression | undefined {
  return terms.length === 0 ? undefined : and(terms);
}

/** Whether the rows before this step can be filled with NULLs by it. */
export function padsEarlierRows(step: Step): boolean {
  return step.kind === "right" || step.kind === "full";
}

function isInner(step: Step): step is Join {
  return step.kind === "inner" || step.kind === "cross";
}

function isMovable(term: Expression): boolean {
  return !has(term, Trait.subquery | Trait.volatile);
}

/** `(k AND a) OR (k AND b)` as `k` and `a OR b`, where `k` is an equality that may be a join's key. */
function factored(term: Expression): readonly Expression[] {
  if (!isOperation(term, "or") || !isMovable(term)) return [term];
  const branches = term.args.map(conjuncts);
  const common = (branches[0] ?? []).filter(
    (each) =>
      isOperation(each, "=") &&
      each.args.every((side) => has(side, Trait.row)) &&
      branches.every((branch) => branch.some((other) => sameExpression(each, other))),
  );
  if (common.length === 0) return [term];
  const rests = branches.map((branch) => branch.filter((each) => !common.some((key) => sameExpression(key, each))));
  return rests.some((rest) => rest.length === 0) ? common : [...common, or(rests.map(and))];
}

/** Terms that wait for a join to take them. */
class Pool {
  private readonly ranges = new Map<Expression, ReadonlySet<Range>>();
  private readonly byRange = new Map<Range, Expression[]>();
  readonly taken = new Set<Expression>();

  constructor(terms: readonly Expression[]) {
    for (const term of terms.filter(isMovable)) {
      const ranges = new Set<Range>();
      visitExpression(term, (node) => node.kind === "column" && ranges.add(node.range));
      this.ranges.set(term, ranges);
      for (const range of ranges) {
        if (!this.byRange.has(range)) this.byRange.set(range, []);
        this.byRange.get(range)?.push(term);
      }
    }
  }

  /** The terms on this range that read nothing else but these. */
  ready(range: Range, before: ReadonlySet<Range>): Expression[] {
    return (this.byRange.get(range) ?? []).filter(
      (term) =>
        !this.taken.has(term) && [...(this.ranges.get(term) ?? [])].every((each) => each === range || before.has(each)),
    );
  }

  keys(range: Range, before: ReadonlySet<Range>): Expression[] {
    return this.ready(range, before).filter((term) => joinKey(term, range) !== undefined);
  }

  take(terms: readonly Expression[]): readonly Expression[] {
    for (const term of terms) this.taken.add(term);
    return terms;
  }
}

function rejoined(reading: Reading, join: Join, on: readonly Expression[]): Join {
  const keyed = on.length > 0;
  const strategy = keyed ? join.strategy : "auto";
  return reading.like({ kind: keyed ? "inner" : "cross", source: join.source, on: allOf(on), strategy }, join);
}

/** Orders the leading inner joins so that each has a key, staying as near to the written order as that allows. */
function orderedRun(reading: Reading, from: Source, run: readonly Join[], pool: Pool, own: Set<Expression>): Join[] {
  const waiting = [reading.like<Join>({ kind: "inner", source: from, on: undefined, strategy: "auto" }, from), ...run];
  const all = new Set(waiting.map(({ source }) => source.range));
  const placed = new Set<Range>();
  const joins: Join[] = [];
  while (waiting.length > 0) {
    let at = waiting.findIndex(({ source }) => pool.keys(source.range, placed).length > 0);
    if (at < 0) at = waiting.findIndex(({ source }) => pool.keys(source.range, all).length > 0);
    const [next] = waiting.splice(Math.max(at, 0), 1) as [Join];
    const { range } = next.source;
    const keys = pool.keys(range, placed);
    const on =
      keys.length === 0 ? [] : pool.ready(range, placed).filter((term) => own.has(term) || keys.includes(term));
    joins.push(rejoined(reading, next, pool.take(on)));
    placed.add(range);
  }
  return joins;
}

/** Gives each inner join the keys that WHERE holds for it. One that has none becomes a cross join and a filter. */
export function withKeys(reading: Reading, input: Input): Input {
  if (input.steps.every((step) => !isInner(step) || (step.kind === "inner" && isKeyed(step)))) return input;
  const length = input.steps.findIndex((step) => !isInner(step));
  const run = input.steps.slice(0, length < 0 ? undefined : length) as Join[];
  const lastPadding = input.steps.findLastIndex(padsEarlierRows);
  const where = input.terms.flatMap(factored);
  const own = run.flatMap((join) => conjuncts(join.on).flatMap(factored));
  const pool = new Pool(lastPadding < 0 ? [...own, ...where] : own);
  const [first, ...steps] = orderedRun(reading, input.from, run, pool, new Set(own)) as [Join, ...Step[]];
  const from = first.source;
  const filters: Expression[] = [];
  const keep = (terms: readonly Expression[], position: number): void => {
    const kept = terms.filter((term) => !(term.kind === "literal" && term.value === true));
    if (position > lastPadding) filters.push(...kept);
    else if (kept.length > 0) steps.push({ kind: "filter", predicate: and(kept) });
  };
  keep(
    own.filter((term) => !pool.taken.has(term)),
    run.length - 1 + (lastPadding < 0 ? 1 : 0),
  );
  const late = new Pool(where.filter((term) => !pool.taken.has(term)));
  for (const [position, step] of input.steps.entries()) {
    if (position < run.length) continue;
    if (!isJoin(step) || !isInner(step)) {
      steps.push(step);
      continue;
    }
    const terms = conjuncts(step.on).flatMap(factored);
    const { range } = step.source;
    const moved = position > lastPadding ? late.take(late.keys(range, new Set(rangesOf({ from, steps })))) : [];
    const keyed = isKeyed({ ...step, on: allOf([...terms, ...moved]) ?? TRUE });
    steps.push(rejoined(reading, step, keyed ? [...terms, ...moved] : []));
    if (!keyed) keep(terms, position);
  }
  return {
    from,
    steps,
    terms: [...filters, ...where.filter((term) => !pool.taken.has(term) && !late.taken.has(term))],
  };
}
