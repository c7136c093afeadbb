import { Trait } from "../../plan/expression.js";
import { compare } from "../../plan/operators.js";
import type { Select } from "../../plan/query.js";
import { copiedSource, type JoinSite, mapJoins, withSteps } from "../join-edits.js";
import { int } from "../nodes.js";
import { EVERY_DIALECT, type QueryRewrite } from "../rewrite.js";
import { saltFor } from "../skew.js";

function spread(site: JoinSite): Select | undefined {
  const { tactic } = site.join;
  if (tactic?.kind !== "spread") return undefined;
  const share = saltFor(undefined, site.before, tactic.count);
  if (share === undefined) return undefined;
  const { source, number } = copiedSource(site, int(tactic.count - 1));
  return withSteps(site, { kind: "inner", source, on: compare("=", share, number), strategy: "shuffle" });
}

/** A cross join runs on one reducer. This gives each of several a share of the rows and a copy of the source. */
export const parallelCrossJoin: QueryRewrite = {
  name: "parallel-cross-join",
  dialects: EVERY_DIALECT,
  needs: Trait.skew,
  apply: (query) => mapJoins(query, spread),
};
