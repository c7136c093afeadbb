import { joinKeys } from "../../plan/checks.js";
import { NONE, Trait } from "../../plan/expression.js";
import { Projection } from "../../plan/projection.js";
import { type Join, type Select, select } from "../../plan/query.js";
import { columnsRead, type JoinSite, mapJoins, withSteps } from "../join-edits.js";
import { allOf } from "../nodes.js";
import { EVERY_DIALECT, type QueryRewrite } from "../rewrite.js";
import { freshAlias } from "../scope.js";
import { equality } from "../subqueries/correlation.js";

function reduced(site: JoinSite): Select | undefined {
  const { join, before } = site;
  if (join.tactic?.kind !== "reduce") return undefined;
  const { source } = join;
  const keys = new Projection(freshAlias("used_keys", { from: source, steps: NONE }));
  const on = allOf(joinKeys(join).map((key) => equality({ ...key, left: keys.add(key.left) })));
  const used = select({ ...before, columns: keys.columns, groupBy: keys.columns.map((each) => each.expression) });
  const lookup: Join = { kind: "semi", source: { ...keys.source(used), size: "small" }, on, strategy: "map" };
  const relation = select({ from: source, steps: [lookup], columns: columnsRead(site) });
  return withSteps(site, {
    ...join,
    source: { ...source, relation, filter: undefined, size: "small" },
    strategy: "map",
    tactic: undefined,
  });
}

/** A source too big for memory is first cut down to the keys that occur, and both joins are then map joins. */
export const reduceDimension: QueryRewrite = {
  name: "reduce-dimension",
  dialects: EVERY_DIALECT,
  needs: Trait.skew,
  repeats: true,
  apply: (query) => mapJoins(query, reduced),
};
