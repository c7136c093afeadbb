import { type Expression, Trait } from "../../plan/expression.js";
import { both, caseWhen, compare } from "../../plan/operators.js";
import type { Select } from "../../plan/query.js";
import { HqlError } from "../../schema/error.js";
import { copiedSource, type JoinSite, mapJoins, withSteps } from "../join-edits.js";
import { copies, int } from "../nodes.js";
import { EVERY_DIALECT, type QueryRewrite } from "../rewrite.js";
import { freshAlias } from "../scope.js";
import { inOneType, isAmong, isNullLiteral, SALTS, saltFor, skewedKey } from "../skew.js";
import { shuffles } from "./map-join.js";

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
  const spread = caseWhen([[isAmong(hot, crowded), salt]], int(0));
  const last = matching.length === 0 ? int(0) : caseWhen([[isAmong(other, matching), int(SALTS - 1)]], int(0));
  const on = (number: Expression): Expression | undefined => both(join.on, compare("=", spread, number));
  if (key.onRight) {
    const { view, number } = copies(last, freshAlias("copies", query));
    return withSteps(site, view, { ...join, on: on(number) });
  }
  const { source, number } = copiedSource(site, last);
  return withSteps(site, { ...join, source, on: on(number), tactic: { kind: "salt", values: [] } });
}

/** Rows with a hot key get a salt as a second key, and the other side has a copy of that key's rows for each salt. */
export const saltJoin: QueryRewrite = {
  name: "salt-join",
  dialects: EVERY_DIALECT,
  needs: Trait.skew,
  apply: (query) => mapJoins(query, salted),
};
