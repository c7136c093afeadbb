// The rules as checks on the plan. The builder throws what they find; review lists it.

import { describeType } from "../schema/hive-type.js";
import { type ColumnDefinition, qualifiedName, requiredPartitions } from "../schema/table-definition.js";
import { isAggregate } from "./calls.js";
import { type Expression, has, type Range, Trait } from "./expression.js";
import { conjuncts, describe, retypedLiteral } from "./operators.js";
import { isBounded, readsEveryPartition } from "./partitions.js";
import {
  inputSize,
  isJoin,
  type Join,
  matchByName,
  type Output,
  type Query,
  type Select,
  type SelectClauses,
  type Source,
  sourcesOf,
} from "./query.js";
import { rangesOf } from "./reshape.js";
import { type Violation, waives } from "./rules.js";
import { type Insert, insertColumns, insertsOf, queriesOf, type Statement } from "./statement.js";
import { allQueries, sameExpression } from "./traverse.js";
import { fitsInto } from "./type-rules.js";

type Input = Pick<SelectClauses, "from" | "steps">;

export function checkPartitions(source: Source): Violation | undefined {
  const { relation } = source;
  if (relation.kind !== "scan" || relation.table.partitions.length === 0) return undefined;
  // Nearly every read bounds every key.
  if (relation.table.partitions.every((key) => isBounded(relation, key.name))) return undefined;
  const missing = requiredPartitions(relation.table).filter((name) => !isBounded(relation, name));
  if (missing.length === 0 && !readsEveryPartition(relation)) return undefined;
  if (waives(source.waivers, "partition-required")) return undefined;
  const keys = missing.length > 0 ? missing.join(", ") : "any partition key";
  const detail = `${qualifiedName(relation.table)} is read with no bound on ${keys}.`;
  return { rule: "partition-required", detail, node: source };
}

export function checkAlias(before: Input, range: Range): Violation | undefined {
  const alias = range.alias.toLowerCase();
  if (!rangesOf(before).some((each) => each.alias.toLowerCase() === alias)) return undefined;
  return { rule: "duplicate-alias", detail: `Two sources are named ${range.alias}.`, node: range };
}

const OWN = 1;
const OTHER = 2;

function sidesRead(node: Expression, range: Range): number {
  if (node.kind === "column") return node.range === range ? OWN : OTHER;
  let sides = 0;
  for (const arg of node.args) sides |= sidesRead(arg, range);
  return sides;
}

/** An equality between the joined source and the sources before it. */
export interface JoinKey {
  readonly left: Expression;
  readonly right: Expression;
  readonly nullSafe: boolean;
}

/** The key that this term of an ON clause states for the range, if it states one. */
export function joinKey(term: Expression, range: Range): JoinKey | undefined {
  if (term.kind !== "operation" || (term.operator !== "=" && term.operator !== "<=>")) return undefined;
  const [a, b] = term.args as [Expression, Expression];
  const first = sidesRead(a, range);
  const second = sidesRead(b, range);
  const nullSafe = term.operator === "<=>";
  if (first === OTHER && second === OWN) return { left: a, right: b, nullSafe };
  return first === OWN && second === OTHER ? { left: b, right: a, nullSafe } : undefined;
}

export function joinKeys({ on, source }: Join): JoinKey[] {
  return conjuncts(on).flatMap((term) => joinKey(term, source.range) ?? []);
}

export function isKeyed({ on, source }: Join): boolean {
  for (const term of conjuncts(on)) if (joinKey(term, source.range) !== undefined) return true;
  return false;
}

export function checkJoin(before: Input, join: Join): Violation | undefined {
  const { source } = join;
  const name = source.range.alias;
  if (source.size === "large") {
    if (join.strategy === "map") return { rule: "mapjoin-small-only", detail: `${name} is large.`, node: join };
  } else if (join.kind === "inner" && join.strategy === "auto" && source.relation.kind === "scan") {
    if (inputSize(before) === "large") {
      return { rule: "small-table-first", detail: `${name} is small and follows a large source.`, node: join };
    }
  }
  const allowed = join.kind === "cross" ? source.size === "small" : isKeyed(join);
  if (allowed || waives(source.waivers, "no-cartesian")) return undefined;
  const detail =
    join.kind === "cross"
      ? `${name} is large and is cross joined.`
      : `The join of ${name} has no equality between ${name} and the sources before it.`;
  return { rule: "no-cartesian", detail, node: join };
}

/** For a clause that is evaluated for each input row. */
export function checkRowLevel(node: Expression, clause: string): Violation | undefined {
  if (!has(node, Trait.aggregate | Trait.window)) return undefined;
  const what = has(node, Trait.window) ? "a window" : "an aggregate";
  return { rule: "not-aggregated", detail: `${clause} holds ${what}.`, node };
}

function ungrouped(node: Expression, query: Select): Expression | undefined {
  if (!has(node, Trait.row) || isAggregate(node)) return undefined;
  if (query.groupBy?.some((key) => sameExpression(key, node))) return undefined;
  // A column of an enclosing query is a constant here.
  if (node.kind === "column") return rangesOf(query).includes(node.range) ? node : undefined;
  for (const arg of node.args) {
    const found = ungrouped(arg, query);
    if (found !== undefined) return found;
  }
  return undefined;
}

function checkOutput(name: string, node: Expression, query: Select): Violation | undefined {
  let detail: string | undefined;
  if (has(node, Trait.nestedAggregate)) detail = `${name} aggregates an aggregate.`;
  else if (query.groupBy === undefined) {
    if (has(node, Trait.aggregate)) detail = `${name} is an aggregate, which belongs in .aggregate, not .select.`;
  } else {
    const bare = ungrouped(node, query);
    if (bare !== undefined) detail = `${name} reads ${describe(bare)}, which is neither a key nor aggregated.`;
  }
  return detail === undefined ? undefined : { rule: "not-aggregated", detail, node };
}

export function checkOutputs(query: Select): Violation | undefined {
  for (const { name, expression } of query.columns) {
    const violation = checkOutput(name, expression, query);
    if (violation !== undefined) return violation;
  }
  return undefined;
}

export function checkOrder(query: Query): Violation | undefined {
  if (query.kind !== "select" || query.orderBy.length === 0 || query.limit !== undefined) return undefined;
  if (waives(query.waivers, "order-by-needs-limit")) return undefined;
  return { rule: "order-by-needs-limit", detail: "The query has an ORDER BY and no LIMIT.", node: query };
}

function columnProblem(
  { name, type, nullable }: ColumnDefinition,
  given: ColumnDefinition | Output | undefined,
): string[] {
  if (given === undefined) return [`${name} is missing`];
  const value = "expression" in given && given.expression.kind === "literal" ? given.expression : undefined;
  if (value === undefined ? !fitsInto(given.type, type) : retypedLiteral(value, type) === undefined) {
    return [
      `${name} is ${value ? describe(value) : describeType(given.type)}, which does not fit ${describeType(type)}`,
    ];
  }
  return given.nullable && !nullable ? [`${name} can be NULL, but the column cannot`] : [];
}

export function checkInsert(insert: Insert): Violation | undefined {
  const { query } = insert;
  const wanted = insertColumns(insert);
  const matches = matchByName<ColumnDefinition>(wanted, query.columns);
  const problems = wanted.flatMap((each, i) =>
    matches[i] === undefined && insert.table.partitions.includes(each)
      ? `${each.name} is missing: select it, or pass { ${each.name}: value } after the table`
      : columnProblem(each, matches[i]),
  );
  const matched = new Set(matches);
  for (const each of query.columns) if (!matched.has(each)) problems.push(`${each.name} is extra`);
  if (problems.length === 0) return undefined;
  const detail = `In the insert into ${qualifiedName(insert.table)}, ${problems.join("; ")}.`;
  return { rule: "insert-shape", detail, node: insert };
}

function checkSelect(query: Select): (Violation | undefined)[] {
  const { from, steps, where } = query;
  const joins = steps.flatMap((step, i) => (isJoin(step) ? checkJoin({ from, steps: steps.slice(0, i) }, step) : []));
  return [
    ...sourcesOf(query).map(checkPartitions),
    ...joins,
    where && checkRowLevel(where, "WHERE"),
    checkOutputs(query),
    checkOrder(query),
  ];
}

/** Every broken rule in a statement that did not come through the builder. */
export function findViolations(statement: Statement): Violation[] {
  const selects = allQueries(queriesOf(statement)).filter((query) => query.kind === "select");
  const found = [...selects.flatMap(checkSelect), ...insertsOf(statement).map(checkInsert)];
  // The branches of a multi-insert share one source.
  return [...new Map(found.flatMap((each) => (each ? [[each.node, each] as const] : []))).values()];
}
