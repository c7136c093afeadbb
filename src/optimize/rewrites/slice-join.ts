import { MAP_JOIN_BYTES } from "../../dialect/needs.js";
import { joinKeys } from "../../plan/checks.js";
import { Trait } from "../../plan/expression.js";
import { both, compare } from "../../plan/operators.js";
import { type Join, type Select, select } from "../../plan/query.js";
import { asUnion, type JoinSite, mapJoins } from "../join-edits.js";
import { bucketOf, int } from "../nodes.js";
import { EVERY_DIALECT, type QueryRewrite, type Surroundings, tuning } from "../rewrite.js";
import { inOneType } from "../skew.js";

/** This rule of Spark's breaks its own plan for a window over branches that read one CTE. */
const KEEP_ALIASES = tuning({
  "spark.sql.optimizer.excludedRules": "org.apache.spark.sql.catalyst.optimizer.RemoveRedundantAliases",
});

function sliced(site: JoinSite, surroundings: Surroundings): Select | undefined {
  const { join, before } = site;
  if (join.tactic?.kind !== "slice") return undefined;
  const { count } = join.tactic;
  // MapReduce judges a side by the size of its files, whatever the filter.
  if (surroundings.dialect.engine === "hive") {
    surroundings.tune(
      "slice-join",
      tuning({ "hive.mapjoin.smalltable.filesize": String(count * Number(MAP_JOIN_BYTES)) }),
    );
  } else surroundings.tune("slice-join", KEEP_ALIASES);
  const keys = joinKeys(join).map(inOneType);
  const left = bucketOf(
    keys.map(([key]) => key),
    count,
  );
  const right = bucketOf(
    keys.map(([, key]) => key),
    count,
  );
  return asUnion(site, (joined) =>
    Array.from({ length: count }, (_, i) => {
      const filter = both(join.source.filter, compare("=", right, int(i)));
      const slice: Join = {
        ...join,
        source: { ...join.source, filter, size: "small" },
        strategy: "map",
        tactic: undefined,
      };
      return select({ ...joined, steps: [...before.steps, slice], where: compare("=", left, int(i)) });
    }),
  );
}

/** Both sides are cut by a hash of the key, and each slice of the joined source is small enough for a map join. */
export const sliceJoin: QueryRewrite = {
  name: "slice-join",
  dialects: EVERY_DIALECT,
  needs: Trait.skew,
  repeats: true,
  apply: (query, surroundings) => mapJoins(query, (site) => sliced(site, surroundings)),
};
