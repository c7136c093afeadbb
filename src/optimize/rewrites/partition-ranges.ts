import { type Bindings, evaluate, isConstant } from "../../plan/constants.js";
import { type Expression, has, isOperation, Trait } from "../../plan/expression.js";
import { literal } from "../../plan/literal.js";
import { and, operation } from "../../plan/operators.js";
import { type Select, select } from "../../plan/query.js";
import { mapExpressions, replaceIn } from "../../plan/traverse.js";
import { BOOLEAN, calendarOf, STRING } from "../../schema/hive-type.js";
import { EVERY_DIALECT, type QueryRewrite } from "../rewrite.js";
import { isPartitionKey } from "../scope.js";

/** A text column and what its values must start with, if that is all the test says. */
function prefixTested(test: Expression, bindings: Bindings): readonly [Expression, string] | undefined {
  const [subject, operand] = test.args;
  if (subject === undefined || operand === undefined || !isConstant(operand)) return undefined;
  if (isOperation(test, "startsWith")) {
    const prefix = evaluate(operand, bindings);
    return typeof prefix === "string" ? [subject, prefix] : undefined;
  }
  if (!isOperation(test, "=") || subject.kind !== "calendar") return undefined;
  const [day] = subject.args as [Expression];
  const { step } = subject;
  const pattern =
    step.kind === "format" ? step.pattern : step.kind === "part" && step.unit === "year" ? "yyyy" : undefined;
  const prefix = String(evaluate(operand, bindings));
  const leads = pattern !== undefined && calendarOf(day.type)?.startsWith(pattern);
  return leads && prefix.length === pattern.length && /^[1-9][-\d]*$/.test(prefix) ? [day, prefix] : undefined;
}

function asRange(test: Expression, query: Select, bindings: Bindings): Expression | undefined {
  const [key, prefix = ""] = prefixTested(test, bindings) ?? [];
  // The next character after a printable ASCII one sorts next on every engine.
  if (key?.type.kind !== "string" || !/[ -}]$/.test(prefix) || !isPartitionKey(key, query)) return undefined;
  const next = prefix.slice(0, -1) + String.fromCharCode(prefix.charCodeAt(prefix.length - 1) + 1);
  return and([
    operation(">=", [key, literal(prefix, STRING)], BOOLEAN),
    operation("<", [key, literal(next, STRING)], BOOLEAN),
  ]);
}

/** A test of a partition key's prefix, year or month becomes a range, which the metastore can answer by itself. */
export const partitionRanges: QueryRewrite = {
  name: "partition-ranges",
  dialects: EVERY_DIALECT,
  needs: Trait.prefixTest,
  apply(query, { bindings }) {
    if (query.kind !== "select") return query;
    const change = (node: Expression): Expression | undefined =>
      node.kind === "subquery" || !has(node, Trait.prefixTest) ? node : asRange(node, query, bindings);
    const { from, steps, where } = mapExpressions(query, (root) => replaceIn(root, change));
    return from === query.from && steps === query.steps && where === query.where
      ? query
      : select({ ...query, from, steps, where });
  },
};
