import { Trait } from "../../plan/expression.js";
import { compare } from "../../plan/operators.js";
import type { Select } from "../../plan/query.js";
import { copiedSource, type JoinSite, mapJoins, withSteps } from "../join-edits.js";
import { numbers } from "../nodes.js";
import { EVERY_DIALECT, type QueryRewrite } from "../rewrite.js";
import { freshAlias } from "../scope.js";
import { saltFor } from "../skew.js";

function spread(site: JoinSite): Select | undefined {
  const { tactic } = site.join;
  if (tactic?.kind !== "spread") return undefined;
  const share = saltFor(undefined, site.before, tactic.count);
  if (share === undefined) return undefined;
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
  apply: (query) => mapJoins(query, spread),
};
