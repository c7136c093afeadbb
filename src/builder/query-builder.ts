// The run-time side of query.ts.

import { subquery, tableColumns } from "../plan/calls.js";
import { checkAlias, checkJoin, checkRowLevel } from "../plan/checks.js";
import { type Expression, has, NONE, type Range, Trait } from "../plan/expression.js";
import { literal } from "../plan/literal.js";
import { and, both, describe, nullTest } from "../plan/operators.js";
import { traced } from "../plan/origin.js";
import {
  inputSize,
  type Join,
  type JoinKind,
  output,
  type Select,
  type Source,
  type Step,
  select,
} from "../plan/query.js";
import { rangesOf, withFreshRanges } from "../plan/reshape.js";
import { enforce, ruleError, waiver } from "../plan/rules.js";
import { HqlError } from "../schema/error.js";
import { INT } from "../schema/hive-type.js";
import { checkName } from "../schema/names.js";
import { currentCall, runCallback } from "./callback.js";
import { ExprBuilder, expr, keysOf, nodeOf, predicateOf, queryOf } from "./expr-builder.js";
import { finish, GroupedBuilder, type Input } from "./grouping.js";
import { multiInsert } from "./multi-insert.js";
import type { Exists, From } from "./query.js";
import { latestFilter, topFilter } from "./ranking.js";
import { outputsOf, put, type RowState, rowObject } from "./rows.js";
import type { SelectBuilder } from "./select-builder.js";
import { isSmallByChance, planSource } from "./source-builder.js";
import type { StatementBuilder } from "./statement.js";
import { type CrossJoinOptions, type JoinOptions, withOptions } from "./tools/join-options.js";

type Scope = Record<string, object>;

function stateOf({ range, relation }: Source, outer: boolean): RowState {
  return { range, relation, outer, notNull: NONE };
}

function scopeWith(scope: Scope, state: RowState): Scope {
  const wider = { ...scope };
  put(wider, state.range.alias, rowObject(state));
  return wider;
}

function scopeOf(rows: readonly RowState[]): Scope {
  const scope: Scope = {};
  for (const state of rows) put(scope, state.range.alias, rowObject(state));
  return scope;
}

function rowPredicate(callback: unknown, scope: Scope, clause: string): Expression {
  const predicate = runCallback(callback, scope, predicateOf);
  enforce(checkRowLevel(predicate, clause));
  return predicate;
}

function needsSelect(): never {
  throw ruleError("no-select-star", "The query has no .select or .aggregate.");
}

export class QueryBuilder implements Input {
  private readonly madeIn: number = currentCall();

  constructor(
    readonly from: Source,
    readonly steps: readonly Step[],
    readonly predicate: Expression | undefined,
    private readonly rows: readonly RowState[],
    readonly scope: Scope,
  ) {}

  /**
   * A query made outside the running callback may be the very one that the callback belongs to. It goes on over new
   * ranges, or a column of the subquery could not be told from the same column of the query around it.
   */
  private get borrowed(): boolean {
    return currentCall() !== 0 && currentCall() !== this.madeIn;
  }

  borrow(): QueryBuilder | undefined {
    return this.borrowed ? this.copy() : undefined;
  }

  private copy(): QueryBuilder {
    const fresh = withFreshRanges(
      select({ from: this.from, steps: this.steps, where: this.predicate, columns: NONE }),
    ) as Select;
    const [before, after] = [rangesOf(this), rangesOf(fresh)];
    const rows = this.rows.map((state) => ({ ...state, range: after[before.indexOf(state.range)] as Range }));
    return new QueryBuilder(fresh.from as Source, fresh.steps, fresh.where, rows, scopeOf(rows));
  }

  where(callback: unknown): QueryBuilder {
    if (this.borrowed) return this.copy().where(callback);
    const predicate = both(this.predicate, rowPredicate(callback, this.scope, "where"));
    return new QueryBuilder(this.from, this.steps, predicate, this.rows, this.scope);
  }

  whereNotNull(callback: unknown): QueryBuilder {
    if (this.borrowed) return this.copy().whereNotNull(callback);
    const columns = runCallback(callback, this.scope, (result) => keysOf(result).map((each) => nodeOf(each)));
    const names = new Map<Range, string[]>(this.rows.map(({ range, notNull }) => [range, [...notNull]]));
    for (const each of columns) {
      if (each.kind === "column" && names.has(each.range)) names.get(each.range)?.push(each.name);
      else throw new HqlError(`whereNotNull takes this query's columns, not ${describe(each)}. Use .where for that.`);
    }
    const rows = this.rows.map((state) => ({ ...state, notNull: names.get(state.range) ?? NONE }));
    const predicate = both(this.predicate, and(columns.map((each) => nullTest("isNotNull", each))));
    return new QueryBuilder(this.from, this.steps, predicate, rows, scopeOf(rows));
  }

  /** The steps with the filters so far fixed in place, for a next step that must not see the rows they drop. */
  private settled(next: Step): Step[] {
    const { steps, predicate } = this;
    return predicate === undefined ? [...steps, next] : [...steps, { kind: "filter", predicate }, next];
  }

  /** A filter on `rand()` picks among the rows so far, so it cannot wait until a later step has repeated them. */
  private get samples(): boolean {
    return this.predicate !== undefined && has(this.predicate, Trait.unrepeatable);
  }

  private joined(
    kind: JoinKind,
    source: Source,
    callback: unknown,
    strategy: Join["strategy"],
    options?: JoinOptions | CrossJoinOptions,
  ): QueryBuilder {
    if (this.borrowed) return this.copy().joined(kind, source, callback, strategy, options);
    enforce(checkAlias(this, source.range));
    const state = stateOf(source, false);
    const scope = scopeWith(this.scope, state);
    const on = kind === "cross" ? undefined : rowPredicate(callback, scope, "A join's condition");
    const plain: Join = { kind, source, on, strategy };
    const join = traced(options === undefined ? plain : withOptions(plain, options, this));
    enforce(checkJoin(this, join));
    if (kind === "right" || kind === "full") {
      const earlier = this.rows.map((each) => ({ ...each, outer: true, notNull: NONE }));
      const rows = [...earlier, stateOf(source, kind === "full")];
      return new QueryBuilder(this.from, this.settled(join), undefined, rows, scopeOf(rows));
    }
    if (kind === "semi" || kind === "anti")
      return new QueryBuilder(this.from, [...this.steps, join], this.predicate, this.rows, this.scope);
    return kind === "left" ? this.extended(join, stateOf(source, true)) : this.extended(join, state, scope);
  }

  private extended(step: Step, state: RowState, scope: Scope = scopeWith(this.scope, state)): QueryBuilder {
    const rows = [...this.rows, state];
    if (this.samples) return new QueryBuilder(this.from, this.settled(step), undefined, rows, scope);
    return new QueryBuilder(this.from, [...this.steps, step], this.predicate, rows, scope);
  }

  join(source: unknown, on: unknown, options?: JoinOptions): QueryBuilder {
    const strategy = isSmallByChance(source) && inputSize(this) === "large" ? "map" : "auto";
    return this.joined("inner", planSource(source), on, strategy, options);
  }

  mapJoin(source: unknown, on: unknown): QueryBuilder {
    return this.joined("inner", planSource(source), on, "map");
  }

  leftJoin(source: unknown, on: unknown, options?: JoinOptions): QueryBuilder {
    return this.joined("left", planSource(source), on, "auto", options);
  }

  leftMapJoin(source: unknown, on: unknown): QueryBuilder {
    return this.joined("left", planSource(source), on, "map");
  }

  rightJoin(source: unknown, on: unknown, options?: JoinOptions): QueryBuilder {
    return this.joined("right", planSource(source), on, "auto", options);
  }

  fullJoin(source: unknown, on: unknown, options?: JoinOptions): QueryBuilder {
    return this.joined("full", planSource(source), on, "auto", options);
  }

  semiJoin(source: unknown, on: unknown, options?: JoinOptions): QueryBuilder {
    return this.joined("semi", planSource(source), on, "auto", options);
  }

  antiJoin(source: unknown, on: unknown, options?: JoinOptions): QueryBuilder {
    return this.joined("anti", planSource(source), on, "auto", options);
  }

  crossJoin(source: unknown, reason?: string, options?: CrossJoinOptions): QueryBuilder {
    const allowed = reason === undefined ? undefined : waiver("no-cartesian", reason);
    return this.joined("cross", planSource(source, allowed), undefined, "auto", options);
  }

  private lateral(alias: string, callback: unknown, outer: boolean): QueryBuilder {
    if (this.borrowed) return this.copy().lateral(alias, callback, outer);
    const range = { alias: checkName(alias, "alias") };
    enforce(checkAlias(this, range));
    const call = runCallback(callback, this.scope, (result) =>
      result instanceof ExprBuilder ? result.node : undefined,
    );
    if (call?.kind !== "call" || call.callee.kind !== "table" || call.type.kind !== "struct") {
      throw new HqlError("lateralView takes a table function, such as fn.explode(e.tags).");
    }
    enforce(checkRowLevel(call, "A lateral view"));
    const view = traced({ kind: "lateral", range, call, columns: tableColumns(call), outer } as const);
    return this.extended(view, { range, relation: view, outer, notNull: NONE });
  }

  lateralView(alias: string, callback: unknown): QueryBuilder {
    return this.lateral(alias, callback, false);
  }

  lateralViewOuter(alias: string, callback: unknown): QueryBuilder {
    return this.lateral(alias, callback, true);
  }

  private ranked(predicate: Expression): QueryBuilder {
    return new QueryBuilder(this.from, this.settled({ kind: "filter", predicate }), undefined, this.rows, this.scope);
  }

  latestBy(callback: unknown): QueryBuilder {
    if (this.borrowed) return this.copy().latestBy(callback);
    return this.ranked(latestFilter(callback, this.scope));
  }

  topPerGroup(count: number, callback: unknown): QueryBuilder {
    if (this.borrowed) return this.copy().topPerGroup(count, callback);
    return this.ranked(topFilter(count, callback, this.scope));
  }

  select(callback: unknown): SelectBuilder {
    if (this.borrowed) return this.copy().select(callback);
    const { columns, waiver } = runCallback(callback, this.scope, outputsOf);
    return finish(this, columns, waiver);
  }

  groupBy(callback: unknown): GroupedBuilder {
    if (this.borrowed) return this.copy().groupBy(callback);
    const { columns, waiver } = runCallback(callback, this.scope, outputsOf);
    if (columns.length === 0)
      throw new HqlError("groupBy needs a key. For one row over everything, use .aggregate alone.");
    for (const { name, expression } of columns) enforce(checkRowLevel(expression, `The key ${name}`));
    return new GroupedBuilder(this, columns, undefined, waiver);
  }

  aggregate(callback: unknown): SelectBuilder {
    if (this.borrowed) return this.copy().aggregate(callback);
    return new GroupedBuilder(this, NONE, undefined, undefined).aggregate(callback);
  }

  multiInsert(callback: unknown): StatementBuilder {
    // Rank filters are nested only once the columns that the branches read are known, so branches do not get them.
    // A source of their own tells them from an earlier part of this query, whose rows are not these.
    const whole = this.steps.length === 0 && this.predicate === undefined;
    const branch = new QueryBuilder(whole ? this.from : { ...this.from }, NONE, undefined, this.rows, this.scope);
    return multiInsert(this, branch, callback);
  }

  get script(): never {
    return needsSelect();
  }

  get query(): never {
    return needsSelect();
  }

  as(): never {
    return needsSelect();
  }

  toHql(): never {
    return needsSelect();
  }

  toScript(): never {
    return needsSelect();
  }

  insertOverwrite(): never {
    return needsSelect();
  }

  insertInto(): never {
    return needsSelect();
  }
}

/**
 * Starts a query.
 *
 * @example
 * from(orders.partition({ dt: "2031-03-01" }).as("o")).select(({ o }) => ({ id: o.order_id }));
 */
export const from = ((value: unknown): QueryBuilder => {
  const source = planSource(value);
  const rows = [stateOf(source, false)];
  return new QueryBuilder(source, NONE, undefined, rows, scopeOf(rows));
}) as unknown as From;

/**
 * Whether a query has a row. It may read the columns of the query around it.
 *
 * @example
 * users.where(({ u }) => exists(from(orders.as("o")).where(({ o }) => o.user_id.eq(u.id))));
 */
export const exists = ((value: unknown): ExprBuilder => {
  const selected = value instanceof QueryBuilder ? finish(value, [output("one", literal(1, INT))], undefined) : value;
  return expr(subquery("exists", withFreshRanges(queryOf(selected))));
}) as unknown as Exists;
