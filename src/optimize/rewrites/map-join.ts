import { Trait } from "../../plan/expression.js";
import { isJoin, type Join, type Select, type Step, select } from "../../plan/query.js";
import { EVERY_DIALECT, type QueryRewrite } from "../rewrite.js";

/** A side whose unmatched rows are kept cannot be the one in memory. */
function fitsInMemory({ kind, source }: Join, query: Select, at: number): boolean {
  if (source.size === "small" && kind !== "right" && kind !== "full") return true;
  return at === 0 && query.from?.size === "small" && source.size === "large" && (kind === "inner" || kind === "right");
}

/** Whether the step is a join that runs on reducers, once map joins are chosen. */
export function shuffles(step: Step, query: Select, at: number): step is Join {
  if (!isJoin(step) || step.strategy === "map") return false;
  return step.strategy === "shuffle" || !fitsInMemory(step, query, at);
}

/** A small source is held in memory by each task that reads the other side, so neither is shuffled. */
export const mapJoin: QueryRewrite = {
  name: "map-join",
  dialects: EVERY_DIALECT,
  needs: Trait.join,
  apply(query) {
    if (query.kind !== "select") return query;
    let steps: Step[] | undefined;
    for (let at = 0; at < query.steps.length; at++) {
      const step = query.steps[at] as Step;
      if (!isJoin(step) || step.strategy !== "auto" || !fitsInMemory(step, query, at)) continue;
      steps ??= query.steps.slice();
      steps[at] = { ...step, strategy: "map" };
    }
    return steps === undefined ? query : select({ ...query, steps });
  },
};
