import { type Expression, has, isOperation, Trait } from "../../plan/expression.js";
import { both, conjuncts, nullTest } from "../../plan/operators.js";
import { isJoin, type Select, type Source, type Step } from "../../plan/query.js";
import { mapSources, sameExpression } from "../../plan/traverse.js";
import { HIVE, type QueryRewrite } from "../rewrite.js";
import { shuffles } from "./map-join.js";

const COMPARISONS: ReadonlySet<string> = new Set(["=", "<>", "<", "<=", ">", ">=", "isNotNull"]);

function excludesNull(filter: Expression | undefined, key: Expression): boolean {
  return conjuncts(filter).some(
    (term) =>
      term.kind === "operation" && COMPARISONS.has(term.operator) && sameExpression(term.args[0] as Expression, key),
  );
}

/** The nullable key columns in whose rows a NULL can only be dropped. */
function droppableKeys(query: Select): Expression[] | undefined {
  let keys: Expression[] | undefined;
  // After an outer or anti join, taking rows from an earlier source could change which rows are unmatched.
  let allInner = true;
  for (let at = 0; at < query.steps.length; at++) {
    const step = query.steps[at] as Step;
    if (!isJoin(step)) continue;
    const { kind } = step;
    if (kind !== "right" && kind !== "full" && shuffles(step, query, at)) {
      const dropsEarlier = allInner && (kind === "inner" || kind === "semi");
      for (const term of conjuncts(step.on)) {
        if (!isOperation(term, "=")) continue;
        for (const key of term.args) {
          if (key.kind !== "column" || !key.nullable || !(dropsEarlier || key.range === step.source.range)) continue;
          keys ??= [];
          keys.push(key);
        }
      }
    }
    allInner &&= kind === "inner" || kind === "semi" || kind === "cross";
  }
  return keys;
}

function withoutNulls(source: Source, keys: readonly Expression[]): Source {
  let { filter } = source;
  for (const key of keys) {
    if (key.kind === "column" && key.range === source.range && !excludesNull(filter, key)) {
      filter = both(filter, nullTest("isNotNull", key));
    }
  }
  return filter === source.filter
    ? source
    : { range: source.range, relation: source.relation, filter, size: source.size, waivers: source.waivers };
}

/** A NULL key matches nothing, yet all of them would travel to one reducer. */
export const skipNullKeys: QueryRewrite = {
  name: "skip-null-keys",
  dialects: HIVE,
  needs: Trait.join,
  apply(query) {
    if (query.kind !== "select" || has(query, Trait.volatile)) return query;
    const keys = droppableKeys(query);
    return keys === undefined ? query : mapSources(query, (source) => withoutNulls(source, keys));
  },
};
