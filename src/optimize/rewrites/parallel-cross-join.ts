import { Trait } from "../../plan/expression.js";
import { compare } from "../../plan/operators.js";
import type { Select } from "../../plan/query.js";
import { copiedSource, type JoinSite, mapJoins, withSteps } from "../join-edits.js";
import { numbers } from "../nodes.js";
import { EVERY_DIALECT, type QueryRewrite, type Surroundings, tuning } from "../rewrite.js";
import { freshAlias } from "../scope.js";
import { saltFor } from "../skew.js";

/** The cost-based optimizer would join the copies to the shares first, and leave the cross join on one reducer. */
const AS_WRITTEN = tuning({ "hive.cbo.enable": "false" });

function spread(site: JoinSite, surroundings: Surroundings): Select | undefined {
  const { tactic } = site.join;
  if (tactic?.kind !== "spread") return undefined;
  const share = saltFor(undefined, site.before, tactic.count);
  if (share === undefined) return undefined;
  if (surroundings.dialect.engine === "hive") surroundings.tune("parallel-cross-join", AS_WRITTEN);
  const copies = numbers(tactic.count - 1, freshAlias("copies", site.query));
  const { source, copy } = copiedSource(
    site,
    { kind: "cross", source: copies.source, on: undefined, strategy: "auto" },
    copies.number,
  );
  return withSteps(site, { kind: "inner", source, on: compare("=", share, copy), strategy: "shuffle" });
}

/** A cross join runs on one reducer. This gives each of several a share of the rows and a copy of the source. */
export const parallelCrossJoin: QueryRewrite = {
  name: "parallel-cross-join",
  dialects: EVERY_DIALECT,
  needs: Trait.skew,
  apply: (query, surroundings) => mapJoins(query, (site) => spread(site, surroundings)),
};
