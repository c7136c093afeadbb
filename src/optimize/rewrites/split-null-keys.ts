import { NONE, Trait } from "../../plan/expression.js";
import { literal } from "../../plan/literal.js";
import { nullTest } from "../../plan/operators.js";
import { output, type Select, select } from "../../plan/query.js";
import { asUnion, type JoinSite, mapJoins } from "../join-edits.js";
import { EVERY_DIALECT, type QueryRewrite } from "../rewrite.js";
import { soleRange } from "../scope.js";
import { isNullLiteral, skewedKey } from "../skew.js";
import { shuffles } from "./map-join.js";

function split(site: JoinSite): Select | undefined {
  const { query, at, join } = site;
  // The rows before the join are read twice, which is cheap only for a plain table.
  if (at > 0 || join.kind !== "left" || query.from?.relation.kind !== "scan" || !shuffles(join, query, at))
    return undefined;
  const key = skewedKey(join, query);
  if (key === undefined || key.nullSafe || key.values.length === 0 || !key.values.every(isNullLiteral))
    return undefined;
  return asUnion(site, (joined) => [
    select({
      ...joined,
      steps: [{ ...join, tactic: { kind: "salt", values: NONE } }],
      where: nullTest("isNotNull", key.left),
    }),
    select({
      from: joined.from,
      where: nullTest("isNull", key.left),
      columns: joined.columns.map((each) =>
        soleRange(each.expression) === join.source.range ? output(each.name, literal(null, each.type)) : each,
      ),
    }),
  ]);
}

/** Where NULL is the only crowded key of a left join, those rows go round the join and are never shuffled. */
export const splitNullKeys: QueryRewrite = {
  name: "split-null-keys",
  dialects: EVERY_DIALECT,
  needs: Trait.skew,
  repeats: true,
  apply: (query) => mapJoins(query, split),
};
