// A query before it has selected its columns, as the compiler sees it.

import type { RuleMessage } from "../plan/rules.js";
import type { Size } from "../schema/table-definition.js";
import type { Expr, SortKey, TableFunction } from "./expr.js";
import type { Insert } from "./insert-types.js";
import type { Expected, Refused, RowPredicate } from "./operand.js";
import type {
  ColumnPath,
  ColumnPaths,
  Columns,
  ColumnsOverNoRows,
  Keys,
  NarrowedScope,
  Nullable,
  NullableScope,
  Outputs,
} from "./outputs.js";
import type { BranchSelect, Select } from "./select.js";
import type { Bounded, Source } from "./source.js";
import type { Statement } from "./statement.js";
import type { CrossJoinOptions, JoinOptions } from "./tools/join-options.js";

export type RowValue = Expected<RuleMessage<"not-aggregated">, unknown, "row">;
export type OneOrMore<T> = T | readonly T[];

/** For each value of `key`, the row whose `version` is greatest. */
export interface Latest {
  readonly key: OneOrMore<RowValue>;
  readonly version: OneOrMore<RowValue>;
}

/** Groups, and the order of the rows in each. */
export interface Ranking {
  readonly partitionBy: readonly RowValue[];
  readonly orderBy: readonly (SortKey<"row"> | RowValue)[];
}

// Rules branch on facts inferred through `this` and the source, never on the query's own type parameters: a
// conditional on those would refuse every generic helper.
interface Before<Taken extends PropertyKey, out Z> {
  readonly "~scope": Record<Taken, unknown>;
  readonly "~size": Z;
}

type Unique<Alias, Taken, Accepted> = [Alias] extends [Taken] ? RuleMessage<"duplicate-alias"> : Accepted;

type Joinable<Alias extends string, Row, Z extends Size, Unbounded, Taken> = Bounded<
  Unbounded,
  Unique<Alias, Taken, Source<Alias, Row, Z, Unbounded, unknown>>
>;

type Small<Z, Rule, Accepted> = [Z] extends ["small"] ? Accepted : Rule;

type With<S, Alias extends string, Row> = S & { readonly [Name in Alias]: Row };

type On<S> = (sources: S) => RowPredicate;

/**
 * A query on its way to `select` or `aggregate`. `S` maps each source's alias to its row.
 *
 * @example
 * const paid = <Q extends Query<{ o: RowOf<typeof orders> }>>(query: Q) => query.where(({ o }) => o.status.eq("paid"));
 */
export interface Query<out S, out Z extends Size = Size, out Only = string> {
  readonly "~scope": S;
  readonly "~size": Z;

  /**
   * Keeps the rows that match. A second `where` is ANDed.
   * @example from(orders.as("o")).where(({ o }) => o.amount.gt(100))
   */
  where(predicate: On<S>): this;
  /**
   * Keeps the rows where these columns are not NULL, and types them so.
   * @example query.whereNotNull(({ o }) => [o.user_id, o.city_id])
   */
  whereNotNull<Scope, Path extends ColumnPath>(
    this: { readonly "~scope": Scope },
    columns: (sources: ColumnPaths<Scope>) => OneOrMore<Path>,
  ): Query<NarrowedScope<Scope, Path["~path"]>, Z, Only>;

  /**
   * An inner join. A small table comes first, or joins through {@link mapJoin}.
   * @example query.join(users.as("u"), ({ o, u }) => o.user_id.eq(u.id))
   */
  join<Alias extends string, Row, Z2 extends Size, Unbounded, Declared extends Size, Taken extends PropertyKey, Z1>(
    this: Before<Taken, Z1>,
    source: Bounded<
      Unbounded,
      Unique<
        Alias,
        Taken,
        [Declared] extends ["small"]
          ? Small<Z1, RuleMessage<"small-table-first">, Source<Alias, Row, Z2, Unbounded, unknown, Declared>>
          : Source<Alias, Row, Z2, Unbounded, unknown, Declared>
      >
    >,
    on: On<With<S, Alias, Row>>,
    options?: JoinOptions,
  ): Query<With<S, Alias, Row>, Z | Z2, never>;
  /**
   * An inner join that holds a small source in memory, with no shuffle.
   * @example query.mapJoin(cities.as("c"), ({ o, c }) => o.city_id.eq(c.id))
   */
  mapJoin<Alias extends string, Row, Z2 extends Size, Unbounded, Taken extends PropertyKey>(
    this: Before<Taken, unknown>,
    source: Small<Z2, RuleMessage<"mapjoin-small-only">, Joinable<Alias, Row, Z2, Unbounded, Taken>>,
    on: On<With<S, Alias, Row>>,
  ): Query<With<S, Alias, Row>, Z, never>;
  /**
   * Keeps every row so far. The new source's columns become nullable.
   * @example query.leftJoin(users.as("u"), ({ o, u }) => o.user_id.eq(u.id))
   */
  leftJoin<Alias extends string, Row, Z2 extends Size, Unbounded, Taken extends PropertyKey>(
    this: Before<Taken, unknown>,
    source: Joinable<Alias, Row, Z2, Unbounded, Taken>,
    on: On<With<S, Alias, Row>>,
    options?: JoinOptions,
  ): Query<With<S, Alias, Nullable<Row>>, Z | Z2, never>;
  /**
   * A left join that holds a small source in memory.
   * @example query.leftMapJoin(cities.as("c"), ({ o, c }) => o.city_id.eq(c.id))
   */
  leftMapJoin<Alias extends string, Row, Z2 extends Size, Unbounded, Taken extends PropertyKey>(
    this: Before<Taken, unknown>,
    source: Small<Z2, RuleMessage<"mapjoin-small-only">, Joinable<Alias, Row, Z2, Unbounded, Taken>>,
    on: On<With<S, Alias, Row>>,
  ): Query<With<S, Alias, Nullable<Row>>, Z, never>;
  /**
   * Keeps every row of the new source. The earlier sources' columns become nullable.
   * @example query.rightJoin(users.as("u"), ({ o, u }) => o.user_id.eq(u.id))
   */
  rightJoin<Alias extends string, Row, Z2 extends Size, Unbounded, Taken extends PropertyKey, Scope>(
    this: Before<Taken, unknown> & { readonly "~scope": Scope },
    source: Joinable<Alias, Row, Z2, Unbounded, Taken>,
    on: On<With<S, Alias, Row>>,
    options?: JoinOptions,
  ): Query<With<NullableScope<Scope>, Alias, Row>, Z | Z2, never>;
  /**
   * Keeps every row of both sides. All columns become nullable.
   * @example from(old.as("a")).fullJoin(next.as("b"), ({ a, b }) => a.id.eq(b.id))
   */
  fullJoin<Alias extends string, Row, Z2 extends Size, Unbounded, Taken extends PropertyKey, Scope>(
    this: Before<Taken, unknown> & { readonly "~scope": Scope },
    source: Joinable<Alias, Row, Z2, Unbounded, Taken>,
    on: On<With<S, Alias, Row>>,
    options?: JoinOptions,
  ): Query<With<NullableScope<Scope>, Alias, Nullable<Row>>, Z | Z2, never>;
  /**
   * Keeps the rows that have a match, each once. Only `on` sees the source.
   * @example query.semiJoin(vips.as("v"), ({ o, v }) => o.user_id.eq(v.id))
   */
  semiJoin<Alias extends string, Row, Z2 extends Size, Unbounded, Taken extends PropertyKey>(
    this: Before<Taken, unknown>,
    source: Joinable<Alias, Row, Z2, Unbounded, Taken>,
    on: On<With<S, Alias, Row>>,
    options?: JoinOptions,
  ): Query<S, Z, never>;
  /**
   * Keeps the rows that have no match. Only `on` sees the source.
   * @example query.antiJoin(blocked.as("b"), ({ e, b }) => e.visitor_id.eq(b.visitor_id))
   */
  antiJoin<Alias extends string, Row, Z2 extends Size, Unbounded, Taken extends PropertyKey>(
    this: Before<Taken, unknown>,
    source: Joinable<Alias, Row, Z2, Unbounded, Taken>,
    on: On<With<S, Alias, Row>>,
    options?: JoinOptions,
  ): Query<S, Z, never>;
  /**
   * Pairs every row with every row of a small source, or of a large one if given a reason.
   * @example query.crossJoin(total.as("t"))
   */
  crossJoin<
    Alias extends string,
    Row,
    Z2 extends Size,
    Unbounded,
    Taken extends PropertyKey,
    Reason extends string = never,
  >(
    this: Before<Taken, unknown>,
    source: [Reason] extends [never]
      ? Small<Z2, RuleMessage<"no-cartesian">, Joinable<Alias, Row, Z2, Unbounded, Taken>>
      : Joinable<Alias, Row, Z2, Unbounded, Taken>,
    reason?: Reason,
    options?: CrossJoinOptions,
  ): Query<With<S, Alias, Row>, Z | Z2, never>;

  /**
   * Repeats each row for every row that a table function gives, and drops it if there is none.
   * @example query.lateralView("s", ({ e }) => fn.posexplode(e.shown_skus))
   */
  lateralView<Alias extends string, Row, Taken extends PropertyKey>(
    this: Before<Taken, unknown>,
    alias: Unique<Alias, Taken, Alias>,
    rows: (sources: S) => TableFunction<Row>,
  ): Query<With<S, Alias, Row>, Z, never>;
  /**
   * Like {@link lateralView}, but a row for which the function gives none stays, with NULLs.
   * @example query.lateralViewOuter("s", ({ e }) => fn.explode(e.shown_skus))
   */
  lateralViewOuter<Alias extends string, Row, Taken extends PropertyKey>(
    this: Before<Taken, unknown>,
    alias: Unique<Alias, Taken, Alias>,
    rows: (sources: S) => TableFunction<Row>,
  ): Query<With<S, Alias, Nullable<Row>>, Z, never>;

  /**
   * Keeps one row for each key: the one with the greatest version. Later steps see only those rows.
   * @example query.latestBy(({ l }) => ({ key: l.line_id, version: l.load_seq }))
   */
  latestBy(latest: (sources: S) => Latest): this;
  /**
   * Keeps the first rows of each group. Later steps see only those rows.
   * @example query.topPerGroup(3, ({ o }) => ({ partitionBy: [o.city_id], orderBy: [o.amount.desc()] }))
   */
  topPerGroup(count: number, ranking: (sources: S) => Ranking): this;

  /**
   * Names the output columns.
   * @example query.select(({ o }) => ({ id: o.order_id, net: o.amount.sub(o.discount) }))
   */
  select<O extends Outputs<RuleMessage<"no-select-star">, "row" | "window">>(
    columns: (sources: S) => O,
  ): Select<Columns<O>, Z, Only>;
  /**
   * Names the keys, which come first in the output.
   * @example query.groupBy(({ c }) => ({ city: c.name })).aggregate(() => ({ n: fn.count() }))
   */
  groupBy<K extends Outputs<RuleMessage<"no-select-star">, "row">>(
    keys: (sources: S) => K,
  ): Grouped<S, Columns<K>, Z, Only>;
  /**
   * Aggregates all rows into one.
   * @example query.aggregate(({ o }) => ({ revenue: fn.sum(o.amount) }))
   */
  aggregate<A extends Outputs<RuleMessage<"no-select-star">, "aggregate" | "window">>(
    columns: (sources: S) => A,
  ): Select<ColumnsOverNoRows<A>, "small", Only>;
  /**
   * Feeds several inserts from one scan.
   * @example events.multiInsert((q) => [q.where(isView).select(view).insertOverwrite(views, { dt }), …])
   */
  multiInsert<const Inserts extends readonly Insert[]>(
    branches: (rows: Branch<S>) => Inserts,
  ): MultiInsert<Inserts[number]["~writes"]>;

  /** A query must select its columns first. */
  readonly as: Refused<RuleMessage<"no-select-star">>;
  /** A query must select its columns first. */
  readonly toHql: Refused<RuleMessage<"no-select-star">>;
  /** A query must select its columns first. */
  readonly toScript: Refused<RuleMessage<"no-select-star">>;
  /** A query must select its columns first. */
  readonly insertOverwrite: Refused<RuleMessage<"no-select-star">>;
  /** A query must select its columns first. */
  readonly insertInto: Refused<RuleMessage<"no-select-star">>;
}

/** One statement that writes these tables. */
export interface MultiInsert<out Writes = string> extends Statement {
  readonly "~writes": Writes;
}

/** A query with its group keys `K`, on its way to `aggregate`. */
export interface Grouped<out S, in out K, out Z extends Size, out Only> {
  /**
   * Gives the keys and then these columns, for each group. The callback's second argument holds the keys.
   * @example grouped.aggregate(({ o }) => ({ buyers: fn.count(o.user_id).distinct() }))
   */
  aggregate<A extends Outputs<RuleMessage<"no-select-star">, "aggregate" | "window">>(
    columns: (sources: S, keys: Keys<K>) => A,
  ): Select<Columns<K & A>, Z, Only>;
  /** Groups are selected from with {@link aggregate}. */
  readonly select: Refused<"after .groupBy comes .aggregate">;
  /**
   * Aggregates once for each set of keys. Keys that a set leaves out are NULL; `fn.grouping` tells them apart.
   * @example grouped.groupingSets([["country", "brand"], ["country"], []])
   */
  groupingSets(sets: readonly (readonly (keyof K)[])[]): GroupingSets<S, Nullable<K>, Z, Only>;
  /**
   * The grouping sets that drop keys from the right, down to the grand total.
   * @example grouped.rollup().aggregate(() => ({ n: fn.count() }))
   */
  rollup(): GroupingSets<S, Nullable<K>, Z, Only>;
  /**
   * Every grouping set of the keys.
   * @example grouped.cube().aggregate(() => ({ n: fn.count() }))
   */
  cube(): GroupingSets<S, Nullable<K>, Z, Only>;
}

/** A query with its grouping sets, on its way to `aggregate`. */
export interface GroupingSets<out S, in out K, out Z extends Size, out Only> {
  /** @example sets.aggregate((_, keys) => ({ isTotal: fn.grouping(keys.country).eq(1), n: fn.count() })) */
  aggregate<A extends Outputs<RuleMessage<"no-select-star">, "aggregate" | "window">>(
    columns: (sources: S, keys: Keys<K>) => A,
  ): Select<Columns<K & A>, Z, Only>;
}

/** The rows of a multi-insert, with only what Hive allows in a branch. */
export interface Branch<out S> {
  readonly "~scope": S;
  /** @example q.where(({ e }) => e.event_type.eq("view")) */
  where(predicate: On<S>): Branch<S>;
  /** @example q.whereNotNull(({ e }) => e.user_id) */
  whereNotNull<Scope, Path extends ColumnPath>(
    this: { readonly "~scope": Scope },
    columns: (sources: ColumnPaths<Scope>) => OneOrMore<Path>,
  ): Branch<NarrowedScope<Scope, Path["~path"]>>;
  /** @example q.select(({ e }) => pick(e, "event_id", "url")) */
  select<O extends Outputs<RuleMessage<"no-select-star">, "row" | "window">>(
    columns: (sources: S) => O,
  ): BranchSelect<Columns<O>>;
  /** @example q.groupBy(({ e }) => ({ site: e.site })).aggregate(() => ({ events: fn.count() })) */
  groupBy<K extends Outputs<RuleMessage<"no-select-star">, "row">>(
    keys: (sources: S) => K,
  ): GroupedBranch<S, Columns<K>>;
  /** @example q.aggregate(() => ({ events: fn.count() })) */
  aggregate<A extends Outputs<RuleMessage<"no-select-star">, "aggregate">>(
    columns: (sources: S) => A,
  ): BranchSelect<ColumnsOverNoRows<A>>;
}

/** A branch with its group keys, on its way to `aggregate`. */
export interface GroupedBranch<out S, in out K> {
  /** @example grouped.aggregate(() => ({ events: fn.count() })) */
  aggregate<A extends Outputs<RuleMessage<"no-select-star">, "aggregate">>(
    columns: (sources: S, keys: Keys<K>) => A,
  ): BranchSelect<Columns<K & A>>;
}

/** The type of `from`. */
export type From = <Alias extends string, Row, Z extends Size, Unbounded, Only>(
  source: Bounded<Unbounded, Source<Alias, Row, Z, Unbounded, Only>>,
) => Query<{ readonly [Name in Alias]: Row }, Z, [Z] extends ["small"] ? never : Only>;

/** The type of `exists`. */
export type Exists = (
  query: Query<unknown, Size, unknown> | Select<unknown, Size, unknown>,
) => Expr<"boolean", never, "row">;
