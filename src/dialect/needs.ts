// The settings that the emitted text itself needs.

import type { Setting } from "./setting.js";

function tuning(key: string, value: string): Setting {
  return { key, value, required: false };
}

function required(key: string, value: string): Setting {
  return { key, value, required: true };
}

/** How many bytes of files a source declared small may have. Hive's own limits are 25 and 10 million. */
export const MAP_JOIN_BYTES = "100000000";

/** Hive ignores the MAPJOIN hint by default and fails on some shapes when told to obey it, so sizes do the work. */
export const MAP_JOIN: readonly Setting[] = [
  tuning("hive.auto.convert.join", "true"),
  tuning("hive.mapjoin.smalltable.filesize", MAP_JOIN_BYTES),
  tuning("hive.auto.convert.join.noconditionaltask.size", MAP_JOIN_BYTES),
];

export const NO_MAP_JOIN: Setting = tuning("hive.auto.convert.join", "false");

/** For a waived full scan or sort, and for a cross join. A server that refuses those says so; no row changes. */
export const NOT_STRICT: Setting = tuning("hive.mapred.mode", "nonstrict");

/** Hive 2.3 refuses a cross join on stock settings. */
export const NOT_STRICT_REQUIRED: Setting = required("hive.mapred.mode", "nonstrict");

export const ALL_DYNAMIC: Setting = required("hive.exec.dynamic.partition.mode", "nonstrict");

/** Hive 4 allows it on stock settings. */
export const ALL_DYNAMIC_BY_DEFAULT: Setting = tuning("hive.exec.dynamic.partition.mode", "nonstrict");

/** Without it Spark deletes every partition that the static keys match, written or not. */
export const OVERWRITE_BY_VALUE: Setting = required("spark.sql.sources.partitionOverwriteMode", "dynamic");

/** Hive 3 and 4 drop a subquery's sort that has no limit, though a script or a later limit depends on it. */
export const KEEP_INNER_SORT: Setting = required("hive.remove.orderby.in.subquery", "false");

/** Hive crashes on a branch that filters on a column which the other branches do not read. */
export const KEEP_PROJECTIONS: Setting = tuning("hive.optimize.remove.identity.project", "false");

/** Hive 4 tries to store a CTE that has three readers, and crashes on one with a hint, or on MapReduce with any. */
export const INLINE_CTES: Setting = tuning("hive.optimize.cte.materialize.threshold", "-1");

/** Has Spark write a Hive table with Hive's own writer, which can overwrite what the query reads. */
export const OWN_WRITER: readonly Setting[] = [
  required("spark.sql.hive.convertMetastoreOrc", "false"),
  required("spark.sql.hive.convertMetastoreParquet", "false"),
];

/** For the few nested values that Hive's cost-based optimizer crashes on or gives another type. */
export const NO_COST_OPTIMIZER: Setting = required("hive.cbo.enable", "false");

/** Hive 3's vectorizer lets nested conditionals share a buffer, and then crashes on it. */
export const OWN_BUFFERS: Setting = tuning("hive.vectorized.reuse.scratch.columns", "false");

/** Hive 3 tests a MERGE's updates for NOT NULL before it has set the unmatched rows aside. `insert-shape` has checked. */
export const TRUST_NOT_NULL: Setting = tuning("hive.constraint.notnull.enforce", "false");

/** Without its cost-based optimizer, Hive 4 copies `b.k IS NULL` from one of several joins to `a.k`, and loses rows. */
export const FILTERS_AS_WRITTEN: Setting = tuning("hive.ppd.recognizetransivity", "false");

/** Left on, Hive gives a multi-insert's branches one shuffle: slower for groups, and refused beside a one-row aggregate. */
export const GROUP_APART: Setting = tuning("hive.multigroupby.singlereducer", "false");

/** Hive 2 and 3 run joins on one key as one, in which a null-safe key stops matching NULL. */
export const JOINS_APART: Setting = tuning("hive.merge.nway.joins", "false");

/** When Hive 4 makes an anti join of a left join, a test of the left side in ON drops the rows that fail it. */
export const KEEP_LEFT_JOIN: Setting = tuning("hive.auto.convert.anti.join", "false");
