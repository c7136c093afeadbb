import { Trait } from "../../plan/expression.js";
import { EVERY_DIALECT, isForced, type QueryRewrite } from "../rewrite.js";
import { lowerSubqueries } from "../subqueries/lower.js";

/** IN and EXISTS become semi and anti joins, and other subqueries left joins. Spark keeps those it runs well. */
export const subqueryToJoin: QueryRewrite = {
  name: "subquery-to-join",
  dialects: EVERY_DIALECT,
  needs: Trait.subquery,
  repeats: true,
  apply: (query, context) =>
    lowerSubqueries(query, context.dialect, isForced("subquery-to-join", context) ? "all" : "filters"),
};

/** What runs when the rewrite is off: the engine would refuse these subqueries, or give wrong rows. */
export const neededSubqueryJoins: QueryRewrite = {
  ...subqueryToJoin,
  apply: (query, { dialect }) => lowerSubqueries(query, dialect, "needed"),
};
