import { type Column, type Expression, has, type Range, Trait } from "../../plan/expression.js";
import { conjuncts } from "../../plan/operators.js";
import { isJoin, type Select } from "../../plan/query.js";
import { rangesOf } from "../../plan/reshape.js";
import { columnsIn, sameExpression } from "../../plan/traverse.js";
import type { Survey } from "../survey.js";
import { type Doubt, nodesOf } from "./check.js";

/** These give a value for NULL, which shows that the author has thought of it. */
const NULL_AWARE = new Set(["isNull", "isNotNull", "isBlank", "<=>", "case", "array", "map", "struct"]);
const STRICT_FUNCTIONS = new Set(
  `abs concat date_add date_format date_sub datediff day from_unixtime get_json_object instr lcase length lower ltrim
  month regexp_extract regexp_replace round rtrim substr substring to_date trim ucase upper year`.split(/\s+/),
);

function passesNull(node: Expression): boolean {
  if (node.kind === "operation") return !NULL_AWARE.has(node.operator);
  return node.kind === "call"
    ? STRICT_FUNCTIONS.has(node.callee.name)
    : node.kind === "field" || node.kind === "calendar";
}

/** Whether the expression cannot be true, or any other value, where the range has no row. */
function needsRow(node: Expression, range: Range): boolean {
  if (node.kind === "column") return node.range === range;
  const needs = (arg: Expression): boolean => needsRow(arg, range);
  if (node.kind === "operation") {
    if (node.operator === "or") return node.args.every(needs);
    if (node.operator === "in" || node.operator === "between") return needs(node.args[0] as Expression);
    // NULL AND false is false, which NOT makes true.
    if (node.operator === "not" && node.args.some((arg) => arg.kind === "operation" && arg.operator === "and"))
      return false;
  }
  return passesNull(node) && node.args.some(needs);
}

function* filtersOnOptional(query: Select): Iterable<Doubt> {
  const optional = new Set<Range>();
  function* judge(predicate: Expression | undefined): Iterable<Doubt> {
    for (const range of optional) {
      const term = conjuncts(predicate).find((each) => needsRow(each, range));
      if (term === undefined) continue;
      optional.delete(range);
      const cause = `This filter drops every row that has no match in ${range.alias}, which undoes the outer join.`;
      yield { rule: "outer-join-filter", cause, at: [term, query, range] };
    }
  }
  for (const [i, step] of query.steps.entries()) {
    if (step.kind === "filter") yield* judge(step.predicate);
    if (!isJoin(step)) continue;
    if (step.kind === "left" || step.kind === "full") optional.add(step.source.range);
    if (step.kind === "right" || step.kind === "full")
      for (const range of rangesOf({ from: query.from, steps: query.steps.slice(0, i) })) optional.add(range);
  }
  yield* judge(query.where);
}

export function* outerJoinFilters({ selects }: Survey): Iterable<Doubt> {
  for (const query of selects) yield* filtersOnOptional(query);
}

const COMPARISONS = new Set(["=", "<>", "<", "<=", ">", ">=", "<=>"]);

export function* selfComparisons({ selects }: Survey): Iterable<Doubt> {
  for (const query of selects) {
    for (const node of nodesOf(query)) {
      if (node.kind !== "operation" || !COMPARISONS.has(node.operator)) continue;
      const [left, right] = node.args as [Expression, Expression];
      if (!has(left, Trait.row) || has(left, Trait.volatile) || !sameExpression(left, right)) continue;
      const [column]: (Column | undefined)[] = columnsIn([left]);
      if (column === undefined) continue;
      const name = `${column.range.alias}.${column.name}`;
      const cause = `${left.kind === "column" ? name : `An expression of ${name}`} is compared with itself.`;
      yield { rule: "self-comparison", cause, at: [node, query] };
    }
  }
}
