import { joinKeys } from "../../plan/checks.js";
import { type Expression, has, type Range, Trait } from "../../plan/expression.js";
import { type Join, type Step, select } from "../../plan/query.js";
import { sameExpression } from "../../plan/traverse.js";
import { HIVE, type QueryRewrite } from "../rewrite.js";

function reads(node: Expression | undefined, range: Range): boolean {
  return (
    node !== undefined && (node.kind === "column" ? node.range === range : node.args.some((arg) => reads(arg, range)))
  );
}

function isSmall(join: Join): boolean {
  return join.source.size === "small" && join.strategy !== "shuffle";
}

/** Hive runs neighbouring joins on one key as one job. */
function sameKey(earlier: Join, later: Join): boolean {
  const [before, after] = [joinKeys(earlier), joinKeys(later)];
  if (before.length === 0 || before.length !== after.length) return false;
  return after.every(({ left }) =>
    before.some((key) => sameExpression(key.left, left) || sameExpression(key.right, left)),
  );
}

function isMovable(step: Step | undefined): step is Join {
  return step?.kind === "inner" && step.tactic === undefined;
}

/** The earliest place that suits the join at `at`. It passes only inner joins whose sources it does not read. */
function placeFor(steps: readonly Step[], at: number, join: Join): number {
  for (let place = at; ; place--) {
    const before = place > 0 ? steps[place - 1] : undefined;
    if (!isMovable(before) || isSmall(before)) return isSmall(join) ? place : at;
    if (!isSmall(join) && sameKey(before, join)) return place;
    if (reads(join.on, before.source.range)) return isSmall(join) ? place : at;
  }
}

/** Among neighbouring inner joins, small sources go first and joins on one key go together. No condition changes. */
export const orderJoins: QueryRewrite = {
  name: "order-joins",
  dialects: HIVE,
  needs: Trait.join,
  apply(query) {
    if (query.kind !== "select" || has(query, Trait.volatile | Trait.subquery)) return query;
    let { steps } = query;
    for (let at = 1; at < steps.length; at++) {
      const join = steps[at];
      // A large source has nothing to pass until it is the third.
      if (!isMovable(join) || (at === 1 && !isSmall(join))) continue;
      const place = placeFor(steps, at, join);
      if (place === at) continue;
      const moved = steps.slice();
      for (let i = at; i > place; i--) moved[i] = steps[i - 1] as Step;
      moved[place] = join;
      steps = moved;
    }
    return steps === query.steps ? query : select({ ...query, steps });
  },
};
