// The FROM clause.

import { resolveFunction } from "../../../functions/resolve.js";
import { tableColumns } from "../../../plan/calls.js";
import { checkPartitions } from "../../../plan/checks.js";
import { type Expression, NONE } from "../../../plan/expression.js";
import { TRUE } from "../../../plan/literal.js";
import { and } from "../../../plan/operators.js";
import {
  columnsOf,
  derived,
  type Join,
  type LateralView,
  type Query,
  type Scan,
  type Source,
  type Step,
} from "../../../plan/query.js";
import { freshName, hasTail } from "../../../plan/reshape.js";
import type { Name } from "../../base-parser.js";
import type { FromSyntax, JoinSyntax, LateralSyntax, TableSyntax } from "../syntax.js";
import { resolveTableCall } from "./calls.js";
import { forOneType } from "./conversions.js";
import { comparison, resolveCondition } from "./expressions.js";
import { renamed } from "./projection.js";
import { resolveQuery } from "./queries.js";
import { type Reading, ResolveError } from "./reading.js";
import { sampled } from "./samples.js";
import { plainName, Relation, type Scope } from "./scope.js";
import { withoutVariables } from "./tables.js";

const MAP_JOIN_HINT = /\b(?:mapjoin|broadcast|broadcastjoin)\s*\(([^()]*)\)/gi;

export function withColumnNames(reading: Reading, query: Query, names: readonly Name[]): Query {
  const [first] = names;
  if (first === undefined) return query;
  if (names.length === query.columns.length) {
    const taken = new Set<string>();
    return renamed(
      reading,
      query,
      names.map((name) => freshName(plainName(name.text), taken)),
    );
  }
  throw new ResolveError(`This names ${names.length} columns, but the query gives ${query.columns.length}.`, first);
}

function relationOf(syntax: TableSyntax, scope: Scope): Scan | Query {
  const { reading } = scope;
  if ("query" in syntax.relation) {
    return withColumnNames(reading, resolveQuery(syntax.relation.query, scope.tables, reading), syntax.columns);
  }
  const { name } = syntax.relation;
  const found = (name.database === undefined && scope.tables.get(name.name)?.()) || reading.tables.find(name, reading);
  if ("kind" in found) return found;
  return { kind: "scan", table: found, partitions: NONE, sample: undefined };
}

/** An alias that no other source of the scope has, nor any that a subquery can reach. */
function freshAlias(name: string, scope: Scope): string {
  const taken = new Set<string>();
  for (let each: Scope | undefined = scope; each !== undefined; each = each.outer) {
    for (const { range } of [...each.relations, ...each.hiddenRelations]) taken.add(range.alias);
  }
  return freshName(name, taken);
}

/** The table behind `(SELECT a, b FROM t WHERE dt = …)`, which says no more than a bounded source does. */
function boundedScan(query: Scan | Query): Source | undefined {
  if (query.kind !== "select" || query.from?.relation.kind !== "scan" || query.from.relation.partitions.length === 0)
    return undefined;
  const isBare = query.steps.length === 0 && !query.where && !query.groupBy && !query.distinct && !hasTail(query);
  const copies = query.columns.every(
    ({ name, expression }) => expression.kind === "column" && expression.name === name,
  );
  return isBare && copies && checkPartitions(query.from) === undefined ? query.from : undefined;
}

function sourceFor(relation: Scan | Query, alias: string, isInline: boolean): Source {
  const range = { alias };
  if (relation.kind === "scan") {
    const { size, partitions } = relation.table;
    return { range, relation, filter: undefined, size: partitions.length > 0 ? "large" : size, waivers: NONE };
  }
  const bounded = isInline ? boundedScan(relation) : undefined;
  return bounded === undefined ? derived(relation, alias) : { ...bounded, range };
}

/** Brings a table or subquery into scope. */
export function resolveSource(syntax: TableSyntax, scope: Scope): Source {
  const relation = sampled(relationOf(syntax, scope), syntax, scope.reading);
  const written = "name" in syntax.relation ? syntax.relation.name.name : undefined;
  const ownName = relation.kind === "scan" ? relation.table.name : withoutVariables(written ?? "q");
  const name = syntax.alias === undefined ? ownName : plainName(syntax.alias.text);
  if (syntax.alias !== undefined && scope.relations.some((each) => each.name === name)) {
    scope.reading.report("duplicate-alias", "error", `Two sources are named ${name}. Rename one.`, syntax.alias);
  }
  const alias = freshAlias(name, scope);
  const source = sourceFor(relation, alias, "query" in syntax.relation);
  const owner = relation.kind === "scan" ? relation.table : relation;
  const spelt = syntax.alias === undefined && written !== undefined ? plainName(written) : name;
  scope.relations.push(new Relation(name, source.range, columnsOf(relation), owner, spelt));
  return scope.reading.at(source, syntax);
}

export function resolveLateral(syntax: LateralSyntax, scope: Scope): LateralView {
  const names = syntax.columns.map((each) => plainName(each.text));
  const call = resolveTableCall(syntax.call, scope, names);
  const outer = syntax.outer || (syntax.call.kind === "call" && /(explode|inline)_outer$/.test(syntax.call.name));
  const fields = tableColumns(call);
  if (names.length > 0 && names.length !== fields.length) {
    throw new ResolveError(
      `${call.callee.name} gives ${fields.length} columns here, but ${names.length} are named.`,
      syntax,
    );
  }
  const columns = fields.map((field, i) => ({
    ...field,
    name: names[i] ?? field.name,
    nullable: field.nullable || outer,
  }));
  const name = syntax.alias === undefined ? call.callee.name : plainName(syntax.alias.text);
  const range = { alias: freshAlias(name, scope) };
  scope.relations.push(new Relation(name, range, columns, columns));
  return scope.reading.at({ kind: "lateral", range, call, columns, outer }, syntax);
}

/** The condition that USING stands for. Each column that it names is one column from then on. */
function usingCondition(syntax: JoinSyntax, names: readonly Name[], scope: Scope): Expression {
  const own = scope.relations.pop() as Relation;
  const terms = names.map((written) => {
    const name = plainName(written.text);
    const [left, right] = [scope.find(name, written), own.find(name)];
    if (left === undefined || right === undefined) throw scope.unknown(name, written, left ? [own] : scope.relations);
    const either = () =>
      resolveFunction(
        "coalesce",
        forOneType(
          scope.reading,
          [left, right].map((side) => ({ ...side, nullable: true })),
          written,
        ),
      );
    if (syntax.join !== "semi" && syntax.join !== "anti") {
      scope.merged.set(name, syntax.join === "full" ? either() : syntax.join === "right" ? right : left);
    }
    return comparison("=", left, right, written, scope.reading);
  });
  scope.relations.push(own);
  return and(terms);
}

function resolveJoin(syntax: JoinSyntax, scope: Scope, mapJoined: ReadonlySet<string>): Join {
  const source = resolveSource(syntax.table, scope);
  const own = scope.relations.at(-1) as Relation;
  const given = syntax.using
    ? usingCondition(syntax, syntax.using, scope)
    : syntax.on && resolveCondition(syntax.on, scope);
  const kind = syntax.join === "cross" || syntax.join === "inner" ? (given ? "inner" : "cross") : syntax.join;
  if (kind === "right" || kind === "full") for (const each of scope.relations) each.optional ||= each !== own;
  if (kind === "left" || kind === "full") own.optional = true;
  if (kind === "semi" || kind === "anti") scope.hiddenRelations.push(scope.relations.pop() as Relation);
  const strategy =
    mapJoined.has(own.name) && (kind === "inner" || kind === "left" || kind === "cross") ? "map" : "auto";
  return scope.reading.at({ kind, source, on: kind === "cross" ? undefined : (given ?? TRUE), strategy }, syntax);
}

export function resolveFrom(syntax: FromSyntax, scope: Scope, hint: string = ""): { from: Source; steps: Step[] } {
  const hinted = Array.from(hint.matchAll(MAP_JOIN_HINT), ([, names = ""]) => names.toLowerCase().split(","));
  const mapJoined = new Set(hinted.flat().map((name) => name.trim()));
  const from = resolveSource(syntax.first, scope);
  const steps = syntax.steps.map((step) =>
    step.kind === "join" ? resolveJoin(step, scope, mapJoined) : resolveLateral(step, scope),
  );
  return { from, steps };
}

/** The hints that the plan has no place for. */
export function otherHints(hint: string | undefined): string | undefined {
  return (
    hint
      ?.replace(MAP_JOIN_HINT, "")
      .replace(/^\/\*\+[\s,]*|[\s,]*\*\/$/g, "")
      .replace(/\s+/g, " ") || undefined
  );
}
