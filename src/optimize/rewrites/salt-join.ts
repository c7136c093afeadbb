import { type Expression, Trait } from "../../plan/expression.js";
import { arithmetic, both, caseWhen, compare } from "../../plan/operators.js";
import type { Join, Select, Source } from "../../plan/query.js";
import { HqlError } from "../../schema/error.js";
import { copiedSource, type JoinSite, mapJoins, withSteps } from "../join-edits.js";
import { bucketOf, int, numbers } from "../nodes.js";
import { EVERY_DIALECT, type QueryRewrite, tuning } from "../rewrite.js";
import { freshAlias } from "../scope.js";
import { inOneType, isAmong, isNullLiteral, SALTS, saltFor, skewedKey } from "../skew.js";
import { shuffles } from "./map-join.js";

function flag(condition: Expression): Expression {
  return caseWhen([[condition, int(1)]], int(0));
}

/** Hive 4's cost-based optimizer fails on a salt in an anti join, and cannot size the table of salts under a full join. */
const FALL_BACK = tuning({ "hive.auto.convert.anti.join": "false", "hive.cbo.fallback.strategy": "ALWAYS" });

function salted(site: JoinSite): Select | undefined {
  const { query, at, join } = site;
  const key = shuffles(join, query, at) ? skewedKey(join, query) : undefined;
  if (key === undefined) return undefined;
  // Under `=` a NULL matches nothing: it needs no copies, and no salt unless its rows are kept.
  const matching = key.nullSafe ? key.values : key.values.filter((value) => !isNullLiteral(value));
  const crowded = join.kind === "inner" || join.kind === "semi" ? matching : key.values;
  if (crowded.length === 0) return undefined;
  const salt = saltFor(key.onRight ? key.right : key.left, query);
  if (salt === undefined) {
    if (join.tactic?.kind !== "salt") return undefined;
    throw new HqlError(
      `The hot keys in the join of ${join.source.range.alias} cannot be spread: the rows have no other column to tell them apart. Select one.`,
    );
  }
  const [left, right] = inOneType(key);
  const [hot, other] = key.onRight ? [right, left] : [left, right];
  // Salt 0 is for all other keys.
  const spread = caseWhen([[isAmong(hot, crowded), arithmetic("+", salt, int(1))]], int(0));
  const joined = (source: Source, copy: Expression): Join => ({
    ...join,
    source,
    on: both(join.on, compare("=", spread, copy)),
  });
  // Always 0, but Hive takes a plain 0 for a filter and not for a key.
  if (matching.length === 0) return withSteps(site, joined(join.source, bucketOf([other], 1)));
  const { source: salts, number } = numbers(SALTS, freshAlias("salts", query));
  const on = compare("=", flag(isAmong(other, matching)), flag(compare(">", number, int(0))));
  const copying: Join = { kind: "inner", source: salts, on, strategy: "map" };
  if (key.onRight) return withSteps(site, copying, joined(join.source, number));
  const { source, copy } = copiedSource(site, copying, number);
  return withSteps(site, joined(source, copy));
}

/** Rows with a hot key get a salt as a second key, and the other side has a copy of that key's rows for each salt. */
export const saltJoin: QueryRewrite = {
  name: "salt-join",
  dialects: EVERY_DIALECT,
  needs: Trait.skew,
  apply(query, surroundings) {
    const result = mapJoins(query, salted);
    if (result !== query && surroundings.dialect.name === "hive4") surroundings.tune("salt-join", FALL_BACK);
    return result;
  },
};
