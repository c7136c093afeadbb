import { sameType } from "../schema/hive-type.js";
import { call, grouping, isAggregate, subquery } from "./calls.js";
import {
  type Call,
  type Column,
  depthOver,
  type Expression,
  has,
  LEVEL_TRAITS,
  type Ordering,
  Trait,
  traitsOf,
} from "./expression.js";
import { and, operation, or } from "./operators.js";
import { inherit } from "./origin.js";
import {
  output,
  type Query,
  type Scan,
  type Select,
  type Source,
  type Step,
  select,
  setOperation,
  sourcesOf,
  transform,
} from "./query.js";

/** Maps a list, giving the same list back if nothing changed, so that untouched nodes keep their identity. */
export function mapList<T>(list: readonly T[], change: (item: T) => T): readonly T[] {
  let copy: T[] | undefined;
  for (let i = 0; i < list.length; i++) {
    const item = change(list[i] as T);
    if (item !== list[i]) copy ??= list.slice();
    if (copy !== undefined) copy[i] = item;
  }
  return copy ?? list;
}

/** The same node over other operands of the same types. */
export function withArgs(node: Expression, args: readonly Expression[]): Expression {
  if (args === node.args) return node;
  if (node.kind === "call") return call(node.callee, args, node.type, node.nullable, node.distinct);
  if (node.kind === "subquery") return subquery(node.form, node.query, args[0]);
  if (node.kind === "operation") {
    if (node.operator === "and") return and(args);
    if (node.operator === "or") return or(args);
    if (node.operator === "grouping") return grouping(args[0] as Expression);
    return operation(node.operator, args, node.type, node.nullable);
  }
  let traits = traitsOf(args) | (node.traits & ~traitsOf(node.args) & ~LEVEL_TRAITS);
  if (node.kind === "window") traits |= Trait.window | Trait.computed;
  if (isAggregate(node)) traits = (traits & ~Trait.row) | Trait.aggregate;
  return { ...node, args, traits, depth: depthOver(args) };
}

type Replace = (node: Expression) => Expression | undefined;

/** Replaces nodes from the top down, inside subqueries too. A replacement is not searched again. */
export function replaceIn(node: Expression, replace: Replace): Expression {
  const replaced = replace(node);
  if (replaced !== undefined) return replaced;
  const visit = (child: Expression): Expression => replaceIn(child, replace);
  const rebuilt = withArgs(node, mapList(node.args, visit));
  if (rebuilt !== node) inherit(node, rebuilt);
  if (rebuilt.kind !== "subquery") return rebuilt;
  const query = mapCorrelated(rebuilt.query, visit);
  return query === rebuilt.query ? rebuilt : subquery(rebuilt.form, query, rebuilt.args[0]);
}

/** Only a subquery's own clauses can read the outer ranges; its derived tables cannot. */
function mapCorrelated(query: Query, change: (node: Expression) => Expression): Query {
  if (query.kind === "select") return mapExpressions(query, change);
  return query.kind === "setOperation" ? mapChildQueries(query, (branch) => mapCorrelated(branch, change)) : query;
}

/** Visits a node and all its operands, parents first. It does not enter a subquery's query. */
export function visitExpression(node: Expression, visit: (node: Expression) => void): void {
  visit(node);
  for (const arg of node.args) visitExpression(arg, visit);
}

/** Every column read, those of subqueries included; tell them apart by range. */
export function columnsIn(nodes: readonly Expression[]): Column[] {
  const found: Column[] = [];
  const collect: Replace = (node) => {
    if (node.kind === "column") found.push(node);
    return undefined;
  };
  for (const node of nodes) replaceIn(node, collect);
  return found;
}

function mapSourceFilter(source: Source, change: (node: Expression) => Expression): Source {
  const filter = source.filter && change(source.filter);
  return filter === source.filter ? source : { ...source, filter };
}

function mapStep(step: Step, change: (node: Expression) => Expression): Step {
  if (step.kind === "lateral") {
    const changed = change(step.call) as Call;
    return changed === step.call ? step : { ...step, call: changed };
  }
  if (step.kind === "filter") {
    const predicate = change(step.predicate);
    return predicate === step.predicate ? step : { kind: "filter", predicate };
  }
  const on = step.on && change(step.on);
  const source = mapSourceFilter(step.source, change);
  return on === step.on && source === step.source ? step : { ...step, on, source };
}

function withClauses(query: Select, changes: Partial<Select>): Select {
  const same = Object.entries(changes).every(([name, value]) => query[name as keyof Select] === value);
  return same ? query : select({ ...query, ...changes });
}

/** Changes each top-level expression of a select's own clauses. */
export function mapExpressions(query: Select, change: (node: Expression) => Expression): Select {
  const sorted = (each: Ordering): Ordering => {
    const expression = change(each.expression);
    return expression === each.expression ? each : { ...each, expression };
  };
  return withClauses(query, {
    from: query.from && mapSourceFilter(query.from, change),
    steps: mapList(query.steps, (step) => mapStep(step, change)),
    where: query.where && change(query.where),
    groupBy: query.groupBy && mapList(query.groupBy, change),
    columns: mapList(query.columns, (each) => {
      const expression = change(each.expression);
      return expression === each.expression ? each : { ...output(each.name, expression), nullable: each.nullable };
    }),
    having: query.having && change(query.having),
    orderBy: mapList(query.orderBy, sorted),
    distributeBy: mapList(query.distributeBy, change),
    sortBy: mapList(query.sortBy, sorted),
  });
}

/** Each top-level expression of a select's own clauses. */
export function expressionsOf(query: Select): Expression[] {
  const found: Expression[] = [];
  mapExpressions(query, (node) => {
    found.push(node);
    return node;
  });
  return found;
}

export function mapSources(query: Select, change: (source: Source) => Source): Select {
  const from = query.from && change(query.from);
  const steps = mapList(query.steps, (step) => {
    if (step.kind === "lateral" || step.kind === "filter") return step;
    const source = change(step.source);
    return source === step.source ? step : { ...step, source };
  });
  return from === query.from && steps === query.steps ? query : select({ ...query, from, steps });
}

/** Changes the queries directly inside this one: derived tables, branches and subqueries. */
export function mapChildQueries(query: Query, change: (child: Query) => Query): Query {
  if (query.kind === "values") return query;
  if (query.kind === "transform") {
    const input = change(query.input);
    return input === query.input ? query : transform({ ...query, input });
  }
  if (query.kind === "setOperation") {
    const branches = mapList(query.branches, change);
    return branches === query.branches ? query : setOperation(query.operator, branches as [Query, ...Query[]]);
  }
  let result = query;
  if (has(query, Trait.derivedTable)) {
    result = mapSources(result, (source) => {
      const relation = source.relation.kind === "scan" ? source.relation : change(source.relation);
      return relation === source.relation ? source : { ...source, relation };
    });
  }
  if (!has(query, Trait.subquery)) return result;
  const inExpression = (node: Expression): Expression => {
    if (!has(node, Trait.subquery)) return node;
    const rebuilt = withArgs(node, mapList(node.args, inExpression));
    if (rebuilt.kind !== "subquery") return rebuilt;
    const child = change(rebuilt.query);
    return child === rebuilt.query ? rebuilt : subquery(rebuilt.form, child, rebuilt.args[0]);
  };
  return mapExpressions(result, inExpression);
}

/** A function that rewrites a query from the leaves up. A shared query is rewritten once, and stays shared. */
function bottomUp(rewrite: (query: Query) => Query): (root: Query) => Query {
  const done = new Map<Query, Query>();
  const visit = (query: Query): Query => {
    let result = done.get(query);
    if (result === undefined) {
      result = rewrite(mapChildQueries(query, visit));
      done.set(query, result);
    }
    return result;
  };
  return visit;
}

/** Each distinct query under these roots, inner ones first. */
export function allQueries(roots: readonly Query[]): Query[] {
  const found: Query[] = [];
  const visit = bottomUp((query) => {
    found.push(query);
    return query;
  });
  for (const root of roots) visit(root);
  return found;
}

/** Each source under these roots that reads a table. */
export function allScans(roots: readonly Query[]): (Source & { readonly relation: Scan })[] {
  const sources = allQueries(roots).flatMap((query) => (query.kind === "select" ? sourcesOf(query) : []));
  return [...new Set(sources)].filter((each): each is Source & { relation: Scan } => each.relation.kind === "scan");
}

/** What tells two nodes of one kind apart, besides type and operands. */
function detailOf(node: Expression): unknown {
  switch (node.kind) {
    case "operation":
      return node.operator;
    case "literal":
      return node.value;
    case "call":
      return `${node.callee.name} ${node.distinct}`;
    case "window":
      return `${node.callee.name} ${JSON.stringify([node.distinct, node.partitionCount, node.directions])} ${
        node.frame && Object.values(node.frame)
      }`;
    case "calendar":
      return JSON.stringify(node.step);
    case "subquery":
      return node.query;
    case "raw":
      return node.parts;
    case "assumption":
      return undefined;
    default:
      return node.name;
  }
}

/** Whether two expressions are written alike. Volatile ones can still give different values. */
export function sameExpression(a: Expression, b: Expression): boolean {
  if (a === b) return true;
  if (a.kind !== b.kind || a.args.length !== b.args.length || !Object.is(detailOf(a), detailOf(b))) return false;
  if (a.kind === "column") return a.range === (b as Column).range;
  if (a.kind === "subquery" && b.kind === "subquery" && a.form !== b.form) return false;
  return sameType(a.type, b.type) && a.args.every((arg, i) => sameExpression(arg, b.args[i] as Expression));
}
