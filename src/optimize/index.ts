import type { Dialect } from "../dialect/dialects.js";
import type { Bindings } from "../plan/constants.js";
import type { Statement } from "../plan/statement.js";

/** A rewrite, as `compile(...).rewrites` lists it and the `optimize` option switches it. */
export type RewriteName =
  | "fold-partitions"
  | "subquery-to-join"
  | "push-filters"
  | "fold-union"
  | "two-stage-distinct"
  | "distinct-to-group-by"
  | "order-joins"
  | "skip-null-keys"
  | "spread-skew"
  | "prune-columns"
  | "map-join"
  | "bucket-map-join"
  | "merge-inserts"
  | "share-cte";

export interface OptimizeContext {
  readonly dialect: Dialect;
  readonly switches: boolean | Partial<Record<RewriteName, boolean>>;
  readonly bindings: Bindings;
}

export interface Optimized {
  readonly statements: readonly Statement[];
  readonly rewrites: readonly RewriteName[];
}

export function optimize(statements: readonly Statement[], _context: OptimizeContext): Optimized {
  return { statements, rewrites: [] };
}
