import { Trait } from "../../plan/expression.js";
import { caseWhen } from "../../plan/operators.js";
import { int } from "../nodes.js";
import { HIVE, isForced, type QueryRewrite } from "../rewrite.js";
import { declaredSkew, isAmong, saltFor } from "../skew.js";
import { canStage, distinctOperand, inTwoStages, keepStagesApart } from "../stages.js";

/** Grouping by a key with declared hot values is first done in parts: by the DISTINCT operand, or on request by a salt. */
export const twoStageGroupBy: QueryRewrite = {
  name: "two-stage-group-by",
  dialects: HIVE,
  needs: Trait.skew,
  apply(query, surroundings) {
    // A second key already spreads the first.
    const key = query.kind === "select" && query.groupBy?.length === 1 ? query.groupBy[0] : undefined;
    if (query.kind !== "select" || key === undefined || !canStage(query)) return query;
    const values = declaredSkew(key, query);
    const operand = values.length === 0 ? null : distinctOperand(query);
    if (operand === null) return query;
    const salt =
      operand === undefined && isForced("two-stage-group-by", surroundings) ? saltFor(key, query) : undefined;
    const part = operand ?? (salt && caseWhen([[isAmong(key, values), salt]], int(0)));
    const staged = part === undefined ? query : inTwoStages(query, part, salt && "salt");
    if (staged !== query) keepStagesApart("two-stage-group-by", surroundings);
    return staged;
  },
};
