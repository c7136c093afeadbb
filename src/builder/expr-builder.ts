// The run-time side of expr.ts. It sees no static types: the plan's constructors check everything again.

import { assumption, call, ordering, subquery, window } from "../plan/calls.js";
import type { Arithmetic, CalendarStep, Comparison, Expression, Ordering } from "../plan/expression.js";
import { inferredLiteral, literalBeside, TRUE } from "../plan/literal.js";
import * as make from "../plan/operators.js";
import { traced } from "../plan/origin.js";
import type { Query } from "../plan/query.js";
import { withFreshRanges } from "../plan/reshape.js";
import { ruleError, waiver } from "../plan/rules.js";
import { hiveTypeOf } from "../schema/column-type.js";
import { HqlError, showValue } from "../schema/error.js";
import { type HiveType, INT, isInteger, STRING } from "../schema/hive-type.js";
import { refuseName, type Tracked, track } from "./callback.js";
import type { WindowSpec } from "./expr.js";
import { frameOf } from "./frame.js";

/** The plan node behind an expression or a plain value. A plain value suits the type it stands beside, if given. */
export function nodeOf(value: unknown, beside?: HiveType): Expression {
  if (!(value instanceof ExprBuilder)) {
    return beside === undefined || beside.kind === "void" ? inferredLiteral(value) : literalBeside(value, beside);
  }
  value.used = true;
  const { node } = value;
  if (node.kind === "call" && (node.callee.kind === "window" || node.callee.kind === "table")) {
    const need = node.callee.kind === "window" ? "needs .over({…})" : "gives rows, so it belongs in .lateralView";
    throw new HqlError(`${node.callee.name} ${need}.`);
  }
  return node;
}

/** The keys that divide or order a window's rows. */
export function keyNodes(keys: unknown, place: string): Expression[] {
  return listOf(keys).map((each) => {
    refuseName(each, place);
    return nodeOf(each);
  });
}

/** A callback's condition. A bare `true` or `false` is what JavaScript's own operators give, so it is refused. */
export function predicateOf(value: unknown): Expression {
  if (value instanceof ExprBuilder) return make.expectPredicate(nodeOf(value));
  const advice = "Compare with .eq(), not ===; for a constant use lit(true).";
  throw ruleError("type-mismatch", `A condition must be an expression, but got ${showValue(value)}. ${advice}`);
}

/** Wraps a plan node for users. */
export function expr(node: Expression): ExprBuilder {
  const built = new ExprBuilder(node);
  if (node.type.kind === "boolean") track(built);
  if (node.type.kind === "boolean" || node.kind === "call") traced(node);
  return built;
}

export class SortKeyBuilder {
  constructor(readonly ordering: Ordering) {}

  nullsFirst(): SortKeyBuilder {
    return new SortKeyBuilder({ ...this.ordering, nullsFirst: true });
  }

  nullsLast(): SortKeyBuilder {
    return new SortKeyBuilder({ ...this.ordering, nullsFirst: false });
  }
}

export function orderingOf(value: unknown): Ordering {
  if (value instanceof SortKeyBuilder) return value.ordering;
  if (value instanceof ExprBuilder) return ordering(nodeOf(value));
  throw new HqlError(`A sort key must be an expression such as r.name or r.n.desc(), but got ${showValue(value)}.`);
}

/** Callbacks may give one item or a list. */
export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : value === undefined ? [] : [value];
}

/** What a callback gave as its keys. `undefined` is a misspelt column or a missing `return`, and never means none. */
export function keysOf(result: unknown): readonly unknown[] {
  if (result !== undefined) return listOf(result);
  throw new HqlError("The callback gave undefined. Check the spelling of its column, and that it returns it.");
}

/** The plan behind a selected query. */
export function queryOf(value: unknown): Query {
  const query = (value as { query?: Query } | undefined)?.query;
  if (query !== undefined) return query;
  throw ruleError("no-select-star", `Expected a query that has selected its columns, but got ${showValue(value)}.`);
}

const NOT_A_VALUE =
  "An expression has no value in JavaScript: Hive computes it. Use its methods, such as .add or .gt, or fn.concat.";

export class ExprBuilder implements Tracked {
  used: boolean = false;
  earlier: Tracked | undefined = undefined;

  constructor(protected built: Expression | undefined) {}

  get node(): Expression {
    return this.built as Expression;
  }

  [Symbol.toPrimitive](): never {
    throw new HqlError(NOT_A_VALUE);
  }

  toString(): never {
    throw new HqlError(NOT_A_VALUE);
  }

  private compare(operator: Comparison, other: unknown): ExprBuilder {
    const left = nodeOf(this);
    return expr(make.compare(operator, left, nodeOf(other, left.type)));
  }

  eq(other: unknown): ExprBuilder {
    return this.compare("=", other);
  }

  ne(other: unknown): ExprBuilder {
    return this.compare("<>", other);
  }

  eqNullSafe(other: unknown): ExprBuilder {
    return other === null ? this.isNull() : this.compare("<=>", other);
  }

  gt(other: unknown): ExprBuilder {
    return this.compare(">", other);
  }

  gte(other: unknown): ExprBuilder {
    return this.compare(">=", other);
  }

  lt(other: unknown): ExprBuilder {
    return this.compare("<", other);
  }

  lte(other: unknown): ExprBuilder {
    return this.compare("<=", other);
  }

  between(low: unknown, high: unknown): ExprBuilder {
    const value = nodeOf(this);
    return expr(make.between(value, nodeOf(low, value.type), nodeOf(high, value.type)));
  }

  in(list: unknown): ExprBuilder {
    const value = nodeOf(this);
    if (!Array.isArray(list)) return expr(subquery("in", withFreshRanges(queryOf(list)), value));
    const { type } = value;
    const items = new Array<Expression>(list.length);
    for (let i = 0; i < list.length; i++) items[i] = nodeOf(list[i], type);
    return expr(make.inList(value, items));
  }

  notIn(list: unknown): ExprBuilder {
    if (Array.isArray(list) || !queryOf(list).columns[0]?.nullable) return this.in(list).not();
    throw new HqlError(
      "notIn matches no row at all if its query gives one NULL. Add .whereNotNull to the query, or use .antiJoin.",
    );
  }

  isNull(): ExprBuilder {
    return expr(make.nullTest("isNull", nodeOf(this)));
  }

  isNotNull(): ExprBuilder {
    return expr(make.nullTest("isNotNull", nodeOf(this)));
  }

  and(other: unknown): ExprBuilder {
    return new Junction("and", this, other);
  }

  or(other: unknown): ExprBuilder {
    return new Junction("or", this, other);
  }

  not(): ExprBuilder {
    return expr(make.not(nodeOf(this)));
  }

  isTrue(): ExprBuilder {
    return expr(make.compare("<=>", nodeOf(this), TRUE));
  }

  private test(operator: make.TextTest, pattern: unknown): ExprBuilder {
    return expr(make.textTest(operator, nodeOf(this), nodeOf(pattern, STRING)));
  }

  like(pattern: unknown): ExprBuilder {
    return this.test("like", pattern);
  }

  rlike(pattern: unknown): ExprBuilder {
    return this.test("rlike", pattern);
  }

  contains(part: unknown): ExprBuilder {
    return this.test("contains", part);
  }

  startsWith(start: unknown): ExprBuilder {
    return this.test("startsWith", start);
  }

  endsWith(end: unknown): ExprBuilder {
    return this.test("endsWith", end);
  }

  isBlank(): ExprBuilder {
    return expr(make.isBlank(nodeOf(this)));
  }

  private calculate(operator: Arithmetic, other: unknown): ExprBuilder {
    const left = nodeOf(this);
    // Beside a whole number a plain value keeps its own type, so that the compiler can know the result's.
    return expr(make.arithmetic(operator, left, nodeOf(other, isInteger(left.type) ? undefined : left.type)));
  }

  add(other: unknown): ExprBuilder {
    return this.calculate("+", other);
  }

  sub(other: unknown): ExprBuilder {
    return this.calculate("-", other);
  }

  mul(other: unknown): ExprBuilder {
    return this.calculate("*", other);
  }

  div(other: unknown): ExprBuilder {
    return this.calculate("/", other);
  }

  mod(other: unknown): ExprBuilder {
    return this.calculate("%", other);
  }

  intDiv(other: unknown): ExprBuilder {
    return expr(make.arithmetic("div", nodeOf(this), nodeOf(other, INT)));
  }

  neg(): ExprBuilder {
    return expr(make.negate(nodeOf(this)));
  }

  cast(type: unknown): ExprBuilder {
    return expr(make.cast(nodeOf(this), hiveTypeOf(type, "cast")));
  }

  assumeNotNull(reason: string): ExprBuilder {
    return expr(assumption(nodeOf(this), waiver("not-null", reason)));
  }

  field(name: string): ExprBuilder {
    return expr(make.field(nodeOf(this), name));
  }

  at(index: unknown): ExprBuilder {
    return expr(make.index(nodeOf(this), nodeOf(index, INT)));
  }

  get(key: unknown): ExprBuilder {
    const map = nodeOf(this);
    return expr(make.index(map, nodeOf(key, map.type.kind === "map" ? map.type.key : undefined)));
  }

  private step(step: CalendarStep): ExprBuilder {
    return expr(make.calendar(step, nodeOf(this)));
  }

  private stepBy(step: CalendarStep, amount: unknown): ExprBuilder {
    return expr(make.calendar(step, nodeOf(this), nodeOf(amount, INT)));
  }

  plusDays(days: unknown): ExprBuilder {
    return this.stepBy({ kind: "shift", unit: "day", sign: 1 }, days);
  }

  minusDays(days: unknown): ExprBuilder {
    return this.stepBy({ kind: "shift", unit: "day", sign: -1 }, days);
  }

  plusMonths(months: unknown): ExprBuilder {
    return this.stepBy({ kind: "shift", unit: "month", sign: 1 }, months);
  }

  minusMonths(months: unknown): ExprBuilder {
    return this.stepBy({ kind: "shift", unit: "month", sign: -1 }, months);
  }

  plusHours(hours: unknown): ExprBuilder {
    return this.stepBy({ kind: "shift", unit: "hour", sign: 1 }, hours);
  }

  minusHours(hours: unknown): ExprBuilder {
    return this.stepBy({ kind: "shift", unit: "hour", sign: -1 }, hours);
  }

  atHour(hour: unknown): ExprBuilder {
    return this.stepBy({ kind: "atHour" }, hour);
  }

  startOfMonth(): ExprBuilder {
    return this.step({ kind: "startOfMonth" });
  }

  endOfMonth(): ExprBuilder {
    return this.step({ kind: "endOfMonth" });
  }

  format(pattern: string): ExprBuilder {
    return this.step({ kind: "format", pattern });
  }

  get year(): ExprBuilder {
    return this.step({ kind: "part", unit: "year" });
  }

  get month(): ExprBuilder {
    return this.step({ kind: "part", unit: "month" });
  }

  get day(): ExprBuilder {
    return this.step({ kind: "part", unit: "day" });
  }

  get hour(): ExprBuilder {
    return this.step({ kind: "part", unit: "hour" });
  }

  asc(): SortKeyBuilder {
    return new SortKeyBuilder(ordering(nodeOf(this), false));
  }

  desc(): SortKeyBuilder {
    return new SortKeyBuilder(ordering(nodeOf(this), true));
  }

  distinct(): ExprBuilder {
    const node = nodeOf(this);
    if (node.kind !== "call" || node.callee.kind !== "aggregate" || node.args.length === 0) {
      throw new HqlError(".distinct() applies to an aggregate of a value, such as fn.count(o.user_id).");
    }
    return expr(call(node.callee, node.args, node.type, node.nullable, true));
  }

  over(spec: WindowSpec = {}): ExprBuilder {
    this.used = true;
    const { node } = this;
    if (node.kind !== "call" || (node.callee.kind !== "aggregate" && node.callee.kind !== "window")) {
      throw new HqlError(".over() applies to an aggregate or a window function, such as fn.row_number().");
    }
    const partitionBy = keyNodes(spec.partitionBy, "partitionBy");
    const orderBy = listOf(spec.orderBy).map(orderingOf);
    const frame = frameOf(spec);
    return expr(window({ call: node, partitionBy, orderBy, frame }));
  }
}

/** Joins its terms only when asked, so that a chain of ten thousand `.or` calls takes linear time and no recursion. */
class Junction extends ExprBuilder {
  private readonly terms: readonly [ExprBuilder, ExprBuilder];

  constructor(
    private readonly operator: "and" | "or",
    left: ExprBuilder,
    right: unknown,
  ) {
    super(undefined);
    for (const term of [left, right]) {
      if (term instanceof Junction && term.operator === operator) term.used = true;
      else predicateOf(term);
    }
    this.terms = [left, right as ExprBuilder];
    track(this);
  }

  override get node(): Expression {
    if (this.built !== undefined) return this.built;
    const nodes: Expression[] = [];
    const pending: ExprBuilder[] = [this];
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      if (next instanceof Junction && next.operator === this.operator) pending.push(next.terms[1], next.terms[0]);
      else nodes.push(next.node);
    }
    this.built = traced(this.operator === "and" ? make.and(nodes) : make.or(nodes));
    return this.built;
  }
}
