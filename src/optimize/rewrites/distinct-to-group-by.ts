import { type Expression, has, Trait } from "../../plan/expression.js";
import { select } from "../../plan/query.js";
import { sameExpression } from "../../plan/traverse.js";
import { EVERY_DIALECT, type QueryRewrite } from "../rewrite.js";
import { hasWindow } from "../scope.js";

/** SELECT DISTINCT becomes GROUP BY. */
export const distinctToGroupBy: QueryRewrite = {
  name: "distinct-to-group-by",
  dialects: EVERY_DIALECT,
  needs: Trait.distinct,
  apply(query) {
    if (query.kind !== "select" || !query.distinct || query.groupBy !== undefined) return query;
    if (hasWindow(query) || has(query, Trait.volatile | Trait.subquery)) return query;
    const groupBy: Expression[] = [];
    for (const { expression } of query.columns) {
      if (has(expression, Trait.row) && !groupBy.some((key) => sameExpression(key, expression)))
        groupBy.push(expression);
    }
    // With no key it would give a row for empty input.
    return groupBy.length === 0 ? query : select({ ...query, distinct: false, groupBy });
  },
};
