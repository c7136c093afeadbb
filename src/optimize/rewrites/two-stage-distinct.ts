import { Trait } from "../../plan/expression.js";
import { inputSize } from "../../plan/query.js";
import { HIVE, isForced, type QueryRewrite } from "../rewrite.js";
import { canStage, distinctOperand, inTwoStages, keepStagesApart } from "../stages.js";

/**
 * `count(DISTINCT x)` with no GROUP BY sends every value to one reducer; grouping by `x` first shares the work.
 * With keys the work is already shared, so the second job is added only on request.
 */
export const twoStageDistinct: QueryRewrite = {
  name: "two-stage-distinct",
  dialects: HIVE,
  needs: Trait.distinctAggregate,
  apply(query, context) {
    if (query.kind !== "select" || !canStage(query) || inputSize(query) === "small") return query;
    if (query.groupBy?.length !== 0 && !isForced("two-stage-distinct", context)) return query;
    const operand = distinctOperand(query);
    const staged = operand ? inTwoStages(query, operand) : query;
    if (staged !== query && query.groupBy?.length !== 0) keepStagesApart("two-stage-distinct", context);
    return staged;
  },
};
