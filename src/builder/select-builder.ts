// The run-time side of select.ts.

import { subquery } from "../plan/calls.js";
import { checkInsert, checkOrder, checkOutputs, checkRowLevel } from "../plan/checks.js";
import {
  column,
  type Expression,
  has,
  NONE,
  type Ordering,
  outputReference,
  type Range,
  Trait,
} from "../plan/expression.js";
import { both } from "../plan/operators.js";
import { traced } from "../plan/origin.js";
import {
  type Output,
  type Query,
  type Select,
  type SelectClauses,
  type SetOperator,
  select,
  setOperation,
} from "../plan/query.js";
import { hasTail, rangesOf, withFreshRanges, withoutTail, wrap, wrapUnderTail } from "../plan/reshape.js";
import { enforce, waiver } from "../plan/rules.js";
import type { Insert, Script } from "../plan/statement.js";
import { columnsIn, mapExpressions, replaceIn, visitExpression } from "../plan/traverse.js";
import { HqlError, showValue } from "../schema/error.js";
import { checkName } from "../schema/names.js";
import { qualifiedName } from "../schema/table-definition.js";
import { currentCall, runCallback } from "./callback.js";
import { transformOf } from "./commands/transform.js";
import { type ExprBuilder, expr, keysOf, orderingOf, predicateOf, queryOf } from "./expr-builder.js";
import { staticPartition } from "./partition-spec.js";
import { keepRanked, latestFilter, topFilter } from "./ranking.js";
import { outputsOf, rowFrom } from "./rows.js";
import { definitionOfTable, SourceBuilder } from "./source-builder.js";
import { InsertBuilder, Runnable } from "./statement.js";

function sortKeysOf(result: unknown): Ordering[] {
  const keys: Ordering[] = [];
  for (const each of keysOf(result)) {
    const key = orderingOf(each);
    enforce(checkRowLevel(key.expression, "A sort key"));
    if (has(key.expression, Trait.subquery)) {
      throw new HqlError("A sort key cannot hold a subquery. Select it as a column, and sort by that.");
    }
    // A constant orders nothing, and Hive would read a whole number as a column's position.
    if (has(key.expression, Trait.row | Trait.volatile)) keys.push(key);
  }
  return keys;
}

/** Points an expression over the output row, which `row` stands for, at what the outputs are computed from. */
function overSources(node: Expression, row: Range, columns: readonly Output[]): Expression {
  return replaceIn(node, (each) =>
    each.kind === "column" && each.range === row
      ? columns.find(({ name }) => name === each.name)?.expression
      : undefined,
  );
}

function hasWindowOrVolatile({ columns }: Select): boolean {
  return columns.some(({ expression }) => has(expression, Trait.window | Trait.volatile));
}

/** Whether a subquery in the predicate reads an aggregate of the output row, which inside it would aggregate its rows. */
function lendsAggregate(predicate: Expression, row: Range, columns: readonly Output[]): boolean {
  let found = false;
  visitExpression(predicate, (node) => {
    if (node.kind !== "subquery") return;
    const read = columnsIn([{ ...node, args: NONE }]);
    found ||= read.some((each) => has(overSources(each, row, columns), Trait.aggregate));
  });
  return found;
}

/**
 * A query that is used inside a callback may share its sources with the query around it. If `added` reads those from
 * outside, it goes on over new ranges, or the outer columns could not be told from its own.
 */
function apartFrom(added: readonly Expression[], query: Select): Select {
  if (currentCall() === 0) return query;
  const own = rangesOf(query);
  return columnsIn(added).some(({ range }) => own.includes(range)) ? (withFreshRanges(query) as Select) : query;
}

type Sorting = Pick<SelectClauses, "orderBy" | "distributeBy" | "sortBy">;

/** A select's sorting in terms of new outputs over its row; `undefined` if they drop a column that it reads. */
function sortingOver(outputs: readonly Output[], row: Range, query: Select): Sorting | undefined {
  let kept = true;
  const renamed = (node: Expression): Expression | undefined => {
    if (node.kind !== "output") return undefined;
    const copy = outputs.find(({ expression: e }) => e.kind === "column" && e.range === row && e.name === node.name);
    kept &&= copy !== undefined;
    return copy && outputReference(copy);
  };
  const { orderBy, distributeBy, sortBy } = query;
  const sorting = mapExpressions(select({ columns: NONE, orderBy, distributeBy, sortBy }), (key) =>
    replaceIn(key, renamed),
  );
  return kept ? { orderBy: sorting.orderBy, distributeBy: sorting.distributeBy, sortBy: sorting.sortBy } : undefined;
}

function selected(clauses: SelectClauses): SelectBuilder {
  return new SelectBuilder(traced(select(clauses)));
}

function ownRow(query: Select): object {
  return rowFrom(query.columns, (each) => each.expression);
}

export class SelectBuilder extends Runnable {
  constructor(private readonly node: Query) {
    super();
  }

  /** The finished query. A sort is checked only here, since its limit comes later in the chain. */
  get query(): Query {
    enforce(checkOrder(this.node));
    return this.node;
  }

  get script(): Script {
    return { parameters: NONE, statements: [{ kind: "fetch", query: this.query }] };
  }

  /** The select that the next clause can go on: this one if `takes` it, or else one around it. */
  private open(takes: (query: Select) => boolean): Select {
    const { node } = this;
    return node.kind === "select" && takes(node) ? node : wrap(this.query);
  }

  /** As {@link open}, for a clause that only drops rows. A sort with no limit stays outermost, or Hive would drop it. */
  private openUnderSort(takes: (query: Select) => boolean): Select {
    const { node } = this;
    if (node.kind !== "select" || node.limit !== undefined) return wrap(node);
    if (takes(node)) return node;
    return hasTail(node) ? wrapUnderTail(node) : wrap(node);
  }

  private outputRow(): object {
    return rowFrom(this.node.columns, outputReference);
  }

  /** The output row as a source's, which a subquery in the callback cannot mistake for its own output. */
  private rowUnder(range: Range): object {
    return rowFrom(this.node.columns, (each) => column(range, each));
  }

  as(alias: string): SourceBuilder {
    return new SourceBuilder(this.query, checkName(alias, "alias"), NONE);
  }

  select(callback: unknown): SelectBuilder {
    const row = { alias: "row" };
    const given = runCallback(callback, this.rowUnder(row), outputsOf).columns;
    if (given.length === 0) throw new HqlError("A query must select at least one column.");
    const { node } = this;
    if (node.kind === "select" && node.limit === undefined && hasTail(node)) {
      const sorting = sortingOver(given, row, node);
      if (sorting !== undefined) {
        const unsorted = new SelectBuilder(withoutTail(node)).projected(given, row);
        return selected({ ...unsorted, ...sorting, waivers: node.waivers });
      }
    }
    return new SelectBuilder(traced(this.projected(given, row)));
  }

  private projected(given: readonly Output[], row: Range): Select {
    const copies = given.every(({ expression }) => expression.kind === "column");
    const open = this.open((each) => copies && !each.distinct && !hasTail(each) && !hasWindowOrVolatile(each));
    const query = apartFrom(
      given.map((each) => each.expression),
      open,
    );
    const columns = given.map((each) => ({ ...each, expression: overSources(each.expression, row, query.columns) }));
    const result = select({ ...query, columns });
    enforce(checkOutputs(result));
    return result;
  }

  having(callback: unknown): SelectBuilder {
    const row = { alias: "row" };
    const predicate = runCallback(callback, this.rowUnder(row), predicateOf);
    enforce(checkRowLevel(predicate, "having, which sees the output row,"));
    // The output row is what a window or a volatile function gave, so those cannot be computed again in the filter.
    const open = this.openUnderSort(
      (each) =>
        !hasWindowOrVolatile(each) &&
        !(each.distinct && has(predicate, Trait.unrepeatable)) &&
        !(has(predicate, Trait.subquery) && lendsAggregate(predicate, row, each.columns)),
    );
    const query = apartFrom([predicate], open);
    const filter = overSources(predicate, row, query.columns);
    if (query.groupBy === undefined) return selected({ ...query, where: both(query.where, filter) });
    return selected({ ...query, having: both(query.having, filter) });
  }

  where(): never {
    throw new HqlError("After .select or .aggregate, filter with .having, or move .where before them.");
  }

  distinct(): SelectBuilder {
    const query = this.openUnderSort(
      (each) => each.groupBy === undefined && !each.columns.some(({ expression }) => has(expression, Trait.window)),
    );
    return selected({ ...query, distinct: true });
  }

  private ranked(filter: (row: object) => Expression): SelectBuilder {
    const query = wrap(this.query);
    const steps = [{ kind: "filter", predicate: filter(ownRow(query)) } as const];
    return new SelectBuilder(keepRanked(select({ ...query, steps })));
  }

  latestBy(callback: unknown): SelectBuilder {
    return this.ranked((row) => latestFilter(callback, row));
  }

  topPerGroup(count: number, callback: unknown): SelectBuilder {
    return this.ranked((row) => topFilter(count, callback, row));
  }

  orderBy(callback: unknown): SelectBuilder {
    const orderBy = runCallback(callback, this.outputRow(), sortKeysOf);
    return selected({ ...this.open((each) => !hasTail(each)), orderBy });
  }

  private spread(
    callback: unknown,
    clauses: (keys: Ordering[], query: Select) => Partial<SelectClauses>,
  ): SelectBuilder {
    const keys = runCallback(callback, this.outputRow(), sortKeysOf);
    const query = this.open((each) => each.orderBy.length === 0 && each.limit === undefined);
    return selected({ ...query, ...clauses(keys, query) });
  }

  distributeBy(callback: unknown): SelectBuilder {
    return this.spread(callback, (keys, query) => ({
      distributeBy: [...query.distributeBy, ...keys.map((key) => key.expression)],
    }));
  }

  sortBy(callback: unknown): SelectBuilder {
    return this.spread(callback, (keys, query) => ({ sortBy: [...query.sortBy, ...keys] }));
  }

  clusterBy(callback: unknown): SelectBuilder {
    return this.spread(callback, (keys) => ({ distributeBy: keys.map((key) => key.expression), sortBy: keys }));
  }

  limit(count: number): SelectBuilder {
    if (!Number.isInteger(count) || count < 0 || count > 2 ** 31 - 1) {
      throw new HqlError(`A limit must be a whole number from 0 to 2147483647, but is ${showValue(count)}.`);
    }
    const query = this.open(() => true);
    return selected({ ...query, limit: Math.min(count, query.limit ?? count) });
  }

  unlimited(reason: string): SelectBuilder {
    const query = this.open(() => true);
    return selected({ ...query, waivers: [...query.waivers, waiver("order-by-needs-limit", reason)] });
  }

  scalar(): ExprBuilder {
    return expr(subquery("scalar", withFreshRanges(this.query)));
  }

  transform(script: never): SelectBuilder {
    return new SelectBuilder(traced(transformOf(this.query, script)));
  }

  private combine(operator: SetOperator, other: unknown): SelectBuilder {
    return new SelectBuilder(traced(setOperation(operator, [this.query, queryOf(other)])));
  }

  unionAll(other: unknown): SelectBuilder {
    return this.combine("UNION ALL", other);
  }

  union(other: unknown): SelectBuilder {
    return this.combine("UNION", other);
  }

  intersect(other: unknown): SelectBuilder {
    return this.combine("INTERSECT", other);
  }

  intersectAll(other: unknown): SelectBuilder {
    return this.combine("INTERSECT ALL", other);
  }

  except(other: unknown): SelectBuilder {
    return this.combine("EXCEPT", other);
  }

  exceptAll(other: unknown): SelectBuilder {
    return this.combine("EXCEPT ALL", other);
  }

  private insert(overwrite: boolean, target: unknown, values: unknown): InsertBuilder {
    const table = definitionOfTable(target);
    if (table.view) throw new HqlError(`${qualifiedName(table)} is a view, so it cannot be written.`);
    const partition = staticPartition(table, values);
    const insert: Insert = traced({ kind: "insert", overwrite, table, partition, query: this.query, waivers: NONE });
    enforce(checkInsert(insert));
    return new InsertBuilder(insert);
  }

  insertOverwrite(table: unknown, partition?: unknown): InsertBuilder {
    return this.insert(true, table, partition);
  }

  insertInto(table: unknown, partition?: unknown): InsertBuilder {
    return this.insert(false, table, partition);
  }
}
