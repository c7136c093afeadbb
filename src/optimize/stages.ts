// Splitting a grouped select into the aggregation and what follows it.

import { call, isAggregate, subquery } from "../plan/calls.js";
import { isConstant } from "../plan/constants.js";
import { type Call, type Expression, has, NONE, Trait } from "../plan/expression.js";
import { widen } from "../plan/operators.js";
import { Projection } from "../plan/projection.js";
import { type Output, type Select, select } from "../plan/query.js";
import { rangesOf } from "../plan/reshape.js";
import { mapExpressions, mapList, sameExpression, visitExpression, withArgs } from "../plan/traverse.js";
import { decimal, MAX_DECIMAL_PRECISION } from "../schema/hive-type.js";
import { aggregate, NO_ROWS, orElse } from "./nodes.js";
import { type RewriteName, type Surroundings, tuning } from "./rewrite.js";
import { freeColumns, mapOuterColumns } from "./scope.js";

type Change = (node: Expression) => Expression;

/** Gives a function that changes the keys and aggregates within an output or the HAVING of a grouped select. */
export function overGroups(query: Select, onKey: Change, onAggregate: Change): Change {
  const keys = (query.groupBy ?? NONE).filter((key) => query.groupingSets !== undefined || !isConstant(key));
  const ours = rangesOf(query);
  const visit = (node: Expression): Expression => {
    if (keys.some((key) => sameExpression(key, node))) return onKey(node);
    if (isAggregate(node)) return onAggregate(node);
    const args = mapList(node.args, visit);
    if (node.kind !== "subquery") return withArgs(node, args);
    const inner = node.query.kind === "select" ? withinSubquery(node.query) : node.query;
    return subquery(node.form, mapOuterColumns(inner, visit), args[0]);
  };
  // Inside a subquery, a key or an aggregate is ours if it reads our columns and no others.
  const withinSubquery = (inner: Select): Select => {
    const own = rangesOf(inner);
    const search = (node: Expression): Expression => {
      const read = freeColumns(node);
      const outer = read.length > 0 && read.every(({ range }) => ours.includes(range) && !own.includes(range));
      return outer ? visit(node) : withArgs(node, mapList(node.args, search));
    };
    return mapExpressions(inner, search);
  };
  return visit;
}

export function mapOutputs(query: Select, change: Change): Output[] {
  return query.columns.map((each) => ({ ...each, expression: change(each.expression) }));
}

/** The select as a plain one over a derived table that groups. */
export function afterGrouping(query: Select): Select {
  const stage = new Projection("grouped");
  const take: Change = (node) => stage.add(node, undefined, node.nullable || query.groupingSets !== undefined);
  const redirect = overGroups(query, take, take);
  const columns = mapOutputs(query, redirect);
  const where = query.having && redirect(query.having);
  const { from, steps, groupBy, groupingSets } = query;
  if (stage.columns.length === 0) stage.add(aggregate("max", NO_ROWS));
  const inner = select({ from, steps, where: query.where, groupBy, groupingSets, columns: stage.columns });
  const rest = { steps: NONE, groupBy: undefined, groupingSets: undefined, having: undefined };
  return select({ ...query, ...rest, from: stage.source(inner), where, columns });
}

/** Every aggregate in the outputs and the HAVING. */
export function aggregatesOf(query: Select): Expression[] {
  const found: Expression[] = [];
  const note = (node: Expression): void => {
    if (isAggregate(node)) found.push(node);
  };
  for (const each of query.columns) visitExpression(each.expression, note);
  if (query.having !== undefined) visitExpression(query.having, note);
  return found;
}

export function isBuiltIn(node: Expression, names: readonly string[]): node is Call {
  return node.kind === "call" && node.callee.implementation === undefined && names.includes(node.callee.name);
}

/** The aggregate of a whole group, from its value for each part of the group. */
function merged(whole: Call, part: Expression): Expression {
  const { name } = whole.callee;
  if (name === "count") return orElse(aggregate("sum", part), NO_ROWS);
  const { type } = part;
  if (name !== "sum" || type.kind !== "decimal") return call(whole.callee, [part], type, whole.nullable);
  const wider = decimal(Math.min(type.precision + 10, MAX_DECIMAL_PRECISION), type.scale);
  return widen(call(whole.callee, [part], wider, whole.nullable), type);
}

/** Whether a select groups large input in a way that can be done in two stages. */
export function canStage(query: Select): boolean {
  return (
    query.groupBy !== undefined && query.groupingSets === undefined && !has(query, Trait.volatile | Trait.subquery)
  );
}

/** The operand that all the DISTINCT aggregates share; `null` if they share none, and `undefined` if there are none. */
export function distinctOperand(query: Select): Expression | undefined | null {
  let shared: Expression | undefined;
  for (const each of aggregatesOf(query)) {
    if (each.kind !== "call" || !each.distinct) continue;
    const [operand] = each.args;
    if (operand === undefined || each.args.length > 1 || isConstant(operand)) return null;
    if (shared !== undefined && !sameExpression(shared, operand)) return null;
    shared = operand;
  }
  return shared;
}

/**
 * Groups by the keys and `spread`, and then by the keys alone. Any DISTINCT aggregates must be of `spread` itself.
 * Gives the select back unchanged if an aggregate cannot be put together from parts.
 */
export function inTwoStages(query: Select, spread: Expression, name?: string): Select {
  const mergeable = (node: Expression): boolean =>
    node.kind === "call" && isBuiltIn(node, ["count", "sum", "min", "max", ...(node.distinct ? ["avg"] : [])]);
  if (!aggregatesOf(query).every(mergeable)) return query;
  const stage = new Projection("partial");
  const groupBy = query.groupBy?.map((key) => (isConstant(key) ? key : stage.add(key)));
  const value = stage.add(spread, name);
  const finer = stage.columns.map((each) => each.expression);
  const redirect = overGroups(
    query,
    (key) => stage.add(key),
    (node) => {
      const whole = node as Call;
      return whole.distinct ? call(whole.callee, [value], whole.type, whole.nullable) : merged(whole, stage.add(whole));
    },
  );
  const columns = mapOutputs(query, redirect);
  const having = query.having && redirect(query.having);
  const { from, steps, where } = query;
  const inner = select({ from, steps, where, groupBy: finer, columns: stage.columns });
  return select({ ...query, from: stage.source(inner), steps: NONE, where: undefined, groupBy, having, columns });
}

const TWO_SHUFFLES = tuning({ "hive.optimize.reducededuplication": "false" });

/** Hive would run both stages in one shuffle by the outer keys, which is the plan that they were to replace. */
export function keepStagesApart(name: RewriteName, surroundings: Surroundings): void {
  if (surroundings.dialect.engine === "hive") surroundings.tune(name, TWO_SHUFFLES);
}
