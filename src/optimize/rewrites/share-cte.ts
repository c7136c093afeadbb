import { has, Trait } from "../../plan/expression.js";
import type { Query } from "../../plan/query.js";
import { allScans } from "../../plan/traverse.js";
import { typeText } from "../../schema/hive-type.js";
import { HIVE, type QueryRewrite, tuning } from "../rewrite.js";
import { sharedUnder } from "../scope.js";

const MATERIALIZE = tuning({ "hive.optimize.cte.materialize.threshold": "2" });
const ON_HIVE_4 = [...MATERIALIZE, ...tuning({ "hive.optimize.cte.materialize.full.aggregate.only": "false" })];

/** It shuffles a large table, and its columns can be stored. */
function isWorthStoring(query: Query): boolean {
  if (!has(query, Trait.grouping | Trait.distinct) || has(query, Trait.volatile | Trait.subquery)) return false;
  if (query.columns.some((each) => /void|interval/.test(typeText(each.type)))) return false;
  return allScans([query]).some((source) => source.size === "large");
}

/**
 * Hive computes a CTE anew for each reader unless told to store it. The setting covers all the CTEs of a statement
 * that have several readers, so it is used only when each of them is costly.
 */
export const shareCte: QueryRewrite = {
  name: "share-cte",
  dialects: HIVE,
  needs: Trait.derivedTable,
  apply(query, surroundings) {
    if (!has(query, Trait.grouping | Trait.distinct) || !has(query, Trait.join | Trait.setOperation)) return query;
    const shared = [...sharedUnder(query)];
    if (shared.length > 0 && shared.every(isWorthStoring)) {
      surroundings.tune("share-cte", surroundings.dialect.name === "hive4" ? ON_HIVE_4 : MATERIALIZE);
    }
    return query;
  },
};
