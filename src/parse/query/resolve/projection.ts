// Changes to a query's columns, and the clauses that sort and cut its rows.

import { type Expression, has, type Ordering, outputReference, Trait } from "../../../plan/expression.js";
import { type Output, output, type Query, type Select, select, setOperation, values } from "../../../plan/query.js";
import { freshName, wrap } from "../../../plan/reshape.js";
import { replaceIn, sameExpression, visitExpression } from "../../../plan/traverse.js";
import type { ColumnDefinition } from "../../../schema/table-definition.js";
import type { Syntax, TailSyntax } from "../syntax.js";
import { resolveOrdering } from "./calls.js";
import { resolveExpression } from "./expressions.js";
import { type Reading, ResolveError } from "./reading.js";
import { plainName, type Scope } from "./scope.js";

/** One column of a new query: the old column at a position, perhaps changed, or a value of its own. */
export type Projected =
  | { readonly name: string; readonly at: number; readonly change?: (node: Expression) => Expression }
  | { readonly name: string; readonly value: Expression };

type Tail = Pick<Select, "orderBy" | "distributeBy" | "sortBy" | "limit">;

function mapTail(tail: Tail, change: (node: Expression) => Expression): Tail {
  const sorted = (each: Ordering): Ordering => ({ ...each, expression: change(each.expression) });
  const { orderBy, distributeBy, sortBy, limit } = tail;
  return { orderBy: orderBy.map(sorted), distributeBy: distributeBy.map(change), sortBy: sortBy.map(sorted), limit };
}

function outputsRead(tail: Tail): Set<string> {
  const names = new Set<string>();
  mapTail(tail, (root) => {
    visitExpression(root, (node) => node.kind === "output" && names.add(node.name));
    return root;
  });
  return names;
}

function outputsOf(wanted: readonly Projected[], old: readonly Output[]): Output[] {
  return wanted.map((each) => {
    if ("value" in each) return output(each.name, each.value);
    const { expression, nullable } = old[each.at] as Output;
    // A grouping set can make a column NULL whatever its expression says.
    const changed = each.change?.(nullable && !expression.nullable ? { ...expression, nullable } : expression);
    if (changed === undefined || (changed.kind === expression.kind && changed.type === expression.type))
      return { ...output(each.name, expression), nullable };
    return output(each.name, changed);
  });
}

/** Selects from a query. Engines keep the order of rows through a select that only changes columns. */
function selectedFrom(reading: Reading, query: Query, wanted: readonly Projected[]): Select {
  const outer = wrap(query);
  return reading.like(select({ ...outer, columns: outputsOf(wanted, outer.columns) }), query);
}

/** The query with other columns, in the same order of rows. It stays one SELECT where that keeps its meaning. */
export function reprojected(reading: Reading, query: Query, wanted: readonly Projected[]): Query {
  const old = query.kind === "select" ? query.columns : wrap(query).columns;
  const columns = outputsOf(wanted, old);
  const unchanged = new Map<string, Output>();
  wanted.forEach((each, i) => {
    const before = "at" in each ? old[each.at] : undefined;
    const after = columns[i] as Output;
    const value = after.expression.kind === "assumption" ? after.expression.args[0] : after.expression;
    const kept = query.kind === "select" ? value : after.expression;
    if (before !== undefined && before.expression === kept) unchanged.set(before.name, after);
  });
  const onlyRenamed = unchanged.size === old.length && wanted.length === old.length;
  if (
    onlyRenamed &&
    columns.every(({ name, expression }, i) => name === old[i]?.name && expression === old[i]?.expression)
  )
    return query;
  const byPosition = new Map(wanted.map((each) => ["at" in each ? each.at : -1, each.name]));
  const names = old.map((_, at) => byPosition.get(at));
  if (query.kind === "setOperation" && !onlyRenamed && names.every((name) => name !== undefined)) {
    return selectedFrom(reading, renamed(reading, query, names), wanted);
  }
  if (query.kind === "setOperation" && onlyRenamed) {
    const renames = wanted.map((each) => ({ name: each.name, at: "at" in each ? each.at : 0 }));
    const branches = query.branches.map((branch) => reprojected(reading, branch, renames));
    return reading.like(setOperation(query.operator, branches as [Query]), query);
  }
  if (query.kind === "values" && onlyRenamed) {
    const order = wanted.map((each) => ("at" in each ? each.at : 0));
    const renamed = columns.map(({ name, type, nullable }) => ({ name, type, nullable }));
    return values(
      renamed,
      query.rows.map((row) => order.map((at) => row[at] as Expression)),
    );
  }
  if (query.kind !== "select" || (query.distinct && unchanged.size < old.length))
    return selectedFrom(reading, query, wanted);
  if ([...outputsRead(query)].some((name) => !unchanged.has(name))) return selectedFrom(reading, query, wanted);
  const redirect = (root: Expression): Expression =>
    replaceIn(root, (node) =>
      node.kind === "output" ? outputReference(unchanged.get(node.name) as Output) : undefined,
    );
  return reading.like(select({ ...query, columns, ...mapTail(query, redirect) }), query);
}

export function renamed(reading: Reading, query: Query, names: readonly string[]): Query {
  return reprojected(
    reading,
    query,
    names.map((name, at) => ({ name, at })),
  );
}

/** The output that `ORDER BY 2` or `GROUP BY 2` means. */
export function ordinal<Item>(syntax: Syntax, items: readonly Item[]): Item | undefined {
  if (syntax.kind !== "number" || !/^\d+$/.test(syntax.text)) return undefined;
  const item = items[Number(syntax.text) - 1];
  if (item !== undefined) return item;
  throw new ResolveError(`There is no column ${syntax.text}: the query selects ${items.length}.`, syntax);
}

function limitOf(syntax: Syntax | undefined): number | undefined {
  if (syntax === undefined) return undefined;
  if (syntax.kind === "number" && /^\d+$/.test(syntax.text) && Number(syntax.text) < 2 ** 31)
    return Number(syntax.text);
  const fix = syntax.kind === "variable" ? " Give the variable a value with --var." : "";
  throw new ResolveError(`LIMIT needs a whole number below 2^31.${fix}`, syntax);
}

function readsInput(node: Expression): boolean {
  if (node.kind === "output") return false;
  return (
    has(node, Trait.aggregate | Trait.window | Trait.subquery) || node.kind === "column" || node.args.some(readsInput)
  );
}

/** Adds the sort and limit, and QUALIFY. What they read besides the output is selected first, and dropped after. */
export function withTail(query: Select, syntax: TailSyntax, scope: Scope, qualify: Expression | undefined): Select {
  const { reading } = scope;
  const columns = [...query.columns];
  const taken = new Set(columns.map((each) => each.name));
  const hidden = (node: Expression, name: string): ColumnDefinition => {
    columns.push(output(freshName(name, taken), node));
    return columns.at(-1) as Output;
  };
  const keyOf = (key: Syntax): Expression => {
    const direct =
      ordinal(key, query.columns) ??
      (key.kind === "name" && query.columns.find((each) => each.name === plainName(key.text)));
    if (direct) return outputReference(direct);
    const value = resolveExpression(key, scope);
    const overOutputs = replaceIn(value, (node) => {
      const same = node.kind !== "literal" && columns.find((each) => sameExpression(each.expression, node));
      if (same) return outputReference(same);
      return node.kind === "window" || (node.kind === "call" && node.callee.kind === "aggregate") ? node : undefined;
    });
    if (!readsInput(overOutputs)) return overOutputs;
    if (query.distinct) throw new ResolveError("SELECT DISTINCT can be sorted only by what it selects.", key);
    return outputReference(hidden(value, value.kind === "column" ? value.name : "sort_key"));
  };
  scope.aliasesFirst = true;
  const tail: Tail = {
    orderBy: syntax.orderBy.map((each) => resolveOrdering(each, keyOf(each.value))),
    distributeBy: syntax.distributeBy.map(keyOf),
    sortBy: syntax.sortBy.map((each) => resolveOrdering(each, keyOf(each.value))),
    limit: limitOf(syntax.limit),
  };
  const visible = query.columns.map(({ name }, at) => ({ name, at }));
  const sorted = reading.like(
    select({ ...(qualify ? qualified(reading, query, columns, qualify) : { ...query, columns }), ...tail }),
    query,
  );
  return columns.length === visible.length ? sorted : selectedFrom(reading, sorted, visible);
}

function qualified(reading: Reading, query: Select, columns: readonly Output[], test: Expression): Select {
  const name = freshName("qualifies", new Set(columns.map((each) => each.name)));
  const outer = wrap(
    reading.like(select({ ...query, columns: [...columns, output(name, test)], distinct: false }), query),
  );
  const where = outer.columns.at(-1)?.expression;
  return select({ ...outer, columns: outer.columns.slice(0, -1), where, distinct: query.distinct });
}

export function isEmptyTail({ orderBy, sortBy, distributeBy, limit }: TailSyntax): boolean {
  return limit === undefined && orderBy.length + sortBy.length + distributeBy.length === 0;
}
