import { joinKeys } from "../../plan/checks.js";
import { type Expression, Trait } from "../../plan/expression.js";
import { isJoin, type Source } from "../../plan/query.js";
import { sameType } from "../../schema/hive-type.js";
import type { Buckets } from "../../schema/table-definition.js";
import { HIVE, isForced, type QueryRewrite, tuning } from "../rewrite.js";

// Hive checks its own record of the buckets, and runs an ordinary join if that disagrees with the schema.
const BUCKETED = tuning({ "hive.optimize.bucketmapjoin": "true", "hive.convert.join.bucket.mapjoin.tez": "true" });
// Only on request: MapReduce fails the merge once a second INSERT INTO has given a bucket two files.
const SORTED = tuning({
  "hive.optimize.bucketmapjoin.sortedmerge": "true",
  "hive.auto.convert.sortmerge.join": "true",
});

function bucketsOf(source: Source | undefined): Buckets | undefined {
  return source?.relation.kind === "scan" ? source.relation.table.buckets : undefined;
}

function isNamed(node: Expression, name: string | undefined): boolean {
  return node.kind === "column" && node.name === name;
}

function isSorted({ by, sortedBy }: Buckets): boolean {
  return by.every((name, i) => sortedBy?.[i] === name);
}

/** Tables bucketed on the join's key, in counts that divide, are joined bucket by bucket. */
export const bucketMapJoin: QueryRewrite = {
  name: "bucket-map-join",
  dialects: HIVE,
  needs: Trait.buckets,
  apply(query, surroundings) {
    const join = query.kind === "select" ? query.steps[0] : undefined;
    if (query.kind !== "select" || join === undefined || !isJoin(join) || join.strategy === "shuffle") return query;
    const [left, right] = [bucketsOf(query.from), bucketsOf(join.source)];
    if (left === undefined || right === undefined || (join.kind !== "inner" && join.kind !== "left")) return query;
    const keys = joinKeys(join);
    const aligned = left.by.every((name, i) =>
      keys.some(
        (key) =>
          !key.nullSafe &&
          isNamed(key.left, name) &&
          isNamed(key.right, right.by[i]) &&
          sameType(key.left.type, key.right.type),
      ),
    );
    const divide = left.count % right.count === 0 || right.count % left.count === 0;
    if (aligned && divide && keys.length === left.by.length && keys.length === right.by.length) {
      const merges = isSorted(left) && isSorted(right) && isForced("bucket-map-join", surroundings);
      surroundings.tune("bucket-map-join", merges ? [...BUCKETED, ...SORTED] : BUCKETED);
    }
    return query;
  },
};
