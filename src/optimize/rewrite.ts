import type { Dialect, DialectName } from "../dialect/dialects.js";
import type { Setting } from "../dialect/setting.js";
import type { Bindings } from "../plan/constants.js";
import type { Query } from "../plan/query.js";

/**
 * A rewrite, as `compile(…).rewrites` lists it and the `optimize` option switches it.
 *
 * @example
 * query.toHql({ optimize: { "map-join": false } });
 */
export type RewriteName =
  | "merge-inserts"
  | "subquery-to-join"
  | "fold-partitions"
  | "partition-ranges"
  | "fold-union"
  | "push-filters"
  | "two-stage-group-by"
  | "two-stage-distinct"
  | "distinct-to-group-by"
  | "order-joins"
  | "reduce-dimension"
  | "slice-join"
  | "parallel-cross-join"
  | "split-null-keys"
  | "salt-join"
  | "map-join"
  | "bucket-map-join"
  | "skip-null-keys"
  | "prune-columns"
  | "share-cte";

/** `true` runs the dialect's defaults. In a record, `true` runs a rewrite even where it is no default. */
export type Switches = boolean | Partial<Record<RewriteName, boolean>>;

export interface OptimizeContext {
  readonly dialect: Dialect;
  readonly switches: Switches;
  readonly bindings: Bindings;
  /** The caller can run one statement only, so no rewrite may add another. */
  readonly oneStatement?: boolean;
}

/** What a rewrite may know of the statement around the query. */
export interface Surroundings extends OptimizeContext {
  /** Whether the query has another reader, so that it must not be changed to suit this one. */
  isShared(query: Query): boolean;
  /** Asks for tuning settings on the statement, which counts as a use of the rewrite. */
  tune(name: RewriteName, settings: readonly Setting[]): void;
}

export interface Switchable {
  readonly name: RewriteName;
  /** Where it runs unless switched off. */
  readonly dialects: readonly DialectName[];
}

/** Rewrites run on a query before they run on the queries inside it, new ones included. */
export interface QueryRewrite extends Switchable {
  /** It is skipped unless the query has one of these traits. */
  readonly needs: number;
  /** Its result may read one query in several places. */
  readonly repeats?: boolean;
  /** Gives the same rows under the same names and types, or the very same node if there is nothing to do. */
  apply(query: Query, surroundings: Surroundings): Query;
}

export const HIVE: readonly DialectName[] = ["hive2", "hive3", "hive4"];
export const EVERY_DIALECT: readonly DialectName[] = [...HIVE, "spark"];

export function isForced(name: RewriteName, { switches }: OptimizeContext): boolean {
  return typeof switches === "object" && switches[name] === true;
}

export function isOn({ name, dialects }: Switchable, { switches, dialect }: OptimizeContext): boolean {
  if (switches === false) return false;
  return (switches === true ? undefined : switches[name]) ?? dialects.includes(dialect.name);
}

export function tuning(values: Readonly<Record<string, string>>): readonly Setting[] {
  return Object.entries(values).map(([key, value]) => ({ key, value, required: false }));
}
