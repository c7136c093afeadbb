import { Trait } from "../../plan/expression.js";
import { caseWhen } from "../../plan/operators.js";
import { int } from "../nodes.js";
import { HIVE, type QueryRewrite } from "../rewrite.js";
import { declaredSkew, isAmong, saltFor } from "../skew.js";
import { canStage, distinctOperand, inTwoStages } from "../stages.js";

/** Grouping by a key with declared hot values is first done in parts: by the DISTINCT operand, or else by a salt. */
export const twoStageGroupBy: QueryRewrite = {
  name: "two-stage-group-by",
  dialects: HIVE,
  needs: Trait.skew,
  apply(query) {
    // A second key already spreads the first.
    const key = query.kind === "select" && query.groupBy?.length === 1 ? query.groupBy[0] : undefined;
    if (query.kind !== "select" || key === undefined || !canStage(query)) return query;
    const values = declaredSkew(key, query);
    const operand = values.length === 0 ? null : distinctOperand(query);
    if (operand !== undefined) return operand === null ? query : inTwoStages(query, operand);
    const salt = saltFor(key, query);
    return salt === undefined ? query : inTwoStages(query, caseWhen([[isAmong(key, values), salt]], int(0)), "salt");
  },
};
