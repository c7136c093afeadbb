// A query that has selected its columns, as the compiler sees it.

import type { RuleMessage } from "../plan/rules.js";
import type { Size } from "../schema/table-definition.js";
import type { StreamingScript } from "./commands/transform.js";
import type { Expr, SortKey } from "./expr.js";
import type { Insertable } from "./insert-types.js";
import type { Operand, Refused, RowPredicate } from "./operand.js";
import type { Alike, Columns, Outputs, United } from "./outputs.js";
import type { Latest, OneOrMore, Ranking, RowValue } from "./query.js";
import type { ColumnTypes, Subquery } from "./source.js";
import type { Statement } from "./statement.js";

type SortKeys<Row> = (row: Row) => OneOrMore<SortKey<"row"> | RowValue>;

/** Up to 100,000 rows are small. */
type Modest<N extends number> =
  `${N}` extends `${infer _1}${infer _2}${infer _3}${infer _4}${infer _5}${infer _6}${string}`
    ? N extends 100000
      ? true
      : false
    : number extends N
      ? false
      : true;

/** Declared column types as an output row. */
export type Declared<C extends ColumnTypes> = {
  readonly [Name in keyof C]: Expr<C[Name]["~type"], C[Name]["~null"], "row">;
} & {};

interface Selected<out Row, out Z> {
  readonly "~columns": Row;
  readonly "~size": Z;
}

type SetOperation<Z> = <Row, Other, Z2 extends Size>(
  this: { readonly "~columns": Row },
  other: Alike<Row, Other, Selected<Other, Z2>>,
) => Select<United<Row, Other>, (Z & Size) | Z2, never>;

/**
 * A query with its output row. It can be run, inserted, or named with `.as` to become a source.
 *
 * @example
 * const firstTen = (query: Select<{ id: Expr<"bigint", null, "row"> }>) => query.orderBy((r) => [r.id]).limit(10);
 */
export interface Select<out Row, out Z extends Size = Size, out Only = string> extends Statement, Insertable<Only> {
  readonly "~columns": Row;
  readonly "~size": Z;

  /**
   * Makes it a source. It is emitted once, as a CTE, however often it is used.
   * @example from(totals.as("t"))
   */
  as<const Alias extends string>(alias: Alias): Subquery<Alias, Row, Z, Only>;
  /**
   * Reorders, drops or adds columns, from the output row. The rows keep their order.
   * @example counts.orderBy((r) => [r.n.desc()]).limit(10).select((r) => pick(r, "city"))
   */
  select<R, O extends Outputs<RuleMessage<"no-select-star">, "row" | "window">>(
    this: { readonly "~columns": R },
    columns: (row: R) => O,
  ): Select<Columns<O>, Z, Only>;
  /**
   * Keeps the output rows that match.
   * @example counts.having((r) => r.n.gt(1))
   */
  having(predicate: (row: Row) => RowPredicate): this;
  /** The output row is filtered with {@link having}. */
  readonly where: Refused<"after .select or .aggregate, filter with .having">;
  /**
   * Drops repeated rows.
   * @example from(orders.as("o")).select(({ o }) => pick(o, "user_id")).distinct()
   */
  distinct(): this;
  /**
   * Keeps one row for each key: the one with the greatest version.
   * @example changes.latestBy((r) => ({ key: r.sku_id, version: r.change_seq }))
   */
  latestBy(latest: (row: Row) => Latest): this;
  /**
   * Keeps the first rows of each group.
   * @example views.topPerGroup(3, (r) => ({ partitionBy: [r.segment], orderBy: [r.views.desc()] }))
   */
  topPerGroup(count: number, ranking: (row: Row) => Ranking): this;
  /**
   * Sorts all rows on one reducer, so a limit must follow.
   * @example counts.orderBy((r) => [r.n.desc()]).limit(10)
   */
  orderBy(keys: SortKeys<Row>): Sorted<RuleMessage<"order-by-needs-limit">, Row, Z, Only>;
  /**
   * Sends rows with equal keys to one reducer.
   * @example lines.distributeBy((r) => [r.dt])
   */
  distributeBy(keys: (row: Row) => OneOrMore<RowValue>): this;
  /**
   * Sorts within each reducer.
   * @example events.distributeBy((r) => [r.visitor_id]).sortBy((r) => [r.visitor_id, r.ts])
   */
  sortBy(keys: SortKeys<Row>): this;
  /**
   * Distributes by these keys and sorts by them, ascending.
   * @example events.clusterBy((r) => [r.visitor_id])
   */
  clusterBy(keys: (row: Row) => OneOrMore<RowValue>): this;
  /**
   * At most this many rows. Up to 100,000 make the query small.
   * @example query.limit(100)
   */
  limit<N extends number>(count: N): Select<Row, Modest<N> extends true ? "small" : Z, Only>;
  /**
   * The one value of a query with one column and at most one row; NULL if it has none.
   * @example o.amount.gt(average.scalar())
   */
  scalar<R>(this: { readonly "~columns": R }): Expr<R[keyof R] extends Operand<infer T> ? T : never, null, never>;
  /**
   * Pipes the rows through a script, as tab-separated lines in the select's order. `distributeBy` and `sortBy` hold.
   * @example events.transform({ command: "python3 runs.py", files: ["runs.py"], columns: { n: t.int } })
   */
  transform<C extends ColumnTypes>(script: StreamingScript<C>): Select<Declared<C>, Z, Only>;

  /**
   * The rows of both. Columns match by name, and widen to a type that holds both.
   * @example today.unionAll(yesterday)
   */
  readonly unionAll: SetOperation<Z>;
  /**
   * The distinct rows of both.
   * @example buyers.union(visitors)
   */
  readonly union: SetOperation<Z>;
  /**
   * The distinct rows that both have. NULLs count as equal.
   * @example buyers.intersect(reviewers)
   */
  readonly intersect: SetOperation<Z>;
  /**
   * The rows that both have, as often as both have them.
   * @example ordered.intersectAll(shipped)
   */
  readonly intersectAll: SetOperation<Z>;
  /**
   * The distinct rows that the other lacks. NULLs count as equal.
   * @example visitors.except(buyers)
   */
  readonly except: SetOperation<Z>;
  /**
   * The rows left after taking out each of the other's once.
   * @example ordered.exceptAll(shipped)
   */
  readonly exceptAll: SetOperation<Z>;
}

/** A sorted query that has yet to say how many rows it wants. Its first type argument is the rule, for errors. */
export interface Sorted<out Rule, out Row, out Z extends Size, out Only> {
  /** @example query.orderBy((r) => [r.n.desc()]).limit(10) */
  limit<N extends number>(count: N): Select<Row, Modest<N> extends true ? "small" : Z, Only>;
  /**
   * Sorts every row, on purpose. Review lists the reason.
   * @example sections.orderBy((r) => [r.runs.desc()]).unlimited("there are about fifty sections")
   */
  unlimited(reason: string): Select<Row, Z, Only>;
  /** A sort needs a limit first. */
  readonly as: Refused<Rule>;
  /** A sort needs a limit first. */
  readonly toHql: Refused<Rule>;
  /** A sort needs a limit first. */
  readonly toScript: Refused<Rule>;
  /** A sort needs a limit first. */
  readonly insertOverwrite: Refused<Rule>;
  /** A sort needs a limit first. */
  readonly insertInto: Refused<Rule>;
  /** A sort needs a limit first. */
  readonly unionAll: Refused<Rule>;
}

/** A branch of a multi-insert that has selected its columns. */
export interface BranchSelect<out Row> extends Insertable<never> {
  readonly "~columns": Row;
  /** @example counts.having((r) => r.n.gt(1)) */
  having(predicate: (row: Row) => RowPredicate): this;
  /** @example counts.select((r) => pick(r, "n")) */
  select<R, O extends Outputs<RuleMessage<"no-select-star">, "row">>(
    this: { readonly "~columns": R },
    columns: (row: R) => O,
  ): BranchSelect<Columns<O>>;
  /** @example ids.distinct() */
  distinct(): this;
  /** @example lines.distributeBy((r) => [r.dt]) */
  distributeBy(keys: (row: Row) => OneOrMore<RowValue>): this;
  /** @example lines.distributeBy((r) => [r.dt]).sortBy((r) => [r.line_id]) */
  sortBy(keys: SortKeys<Row>): this;
}
