// A select's columns, groups and sort.

import { isAggregate } from "../../src/plan/calls.js";
import { type Expression, has, outputReference, type Range, Trait } from "../../src/plan/expression.js";
import { conjuncts } from "../../src/plan/operators.js";
import { columnsOf, cubeSets, type Output, output, rollupSets, type Select, sourcesOf } from "../../src/plan/query.js";
import { freshName } from "../../src/plan/reshape.js";
import { sameExpression } from "../../src/plan/traverse.js";
import { stringText } from "../typescript-text.js";
import { array, type Code, call, callback, hugging, object } from "./code.js";
import { expressionCode, operandCode, sortKeyCode } from "./expressions.js";
import { Callback, imported, member } from "./job-context.js";
import { isLiteral } from "./literals.js";
import { property, type Rows } from "./sources.js";

/** What the reader of a query relies on: its columns in order, its columns by name, at least those, or only its rows. */
export type Need = "order" | "names" | "some" | "rows";

/** Fewer columns than this read better one by one than through `pick`. */
const SHORTEST_PICK = 3;

/** The row that a column is copied from under its own name, as code. */
type Copied = (column: Output) => Range | string | undefined;

function runs(columns: readonly Output[], copied: Copied): Output[][] {
  const found: Output[][] = [];
  let last: unknown;
  for (const column of columns) {
    const row = copied(column);
    if (row !== undefined && row === last) found.at(-1)?.push(column);
    else found.push([column]);
    last = row;
  }
  return found;
}

/** `method((…) => ({ … }))`. `whole` says whether a run of columns is what a `*` stood for. */
function selection(
  method: string,
  columns: readonly Output[],
  scope: Callback,
  parameters: () => string,
  copied: Copied,
  whole: (run: readonly Output[]) => boolean = () => false,
): Code {
  const { job } = scope;
  const plain: Copied = (column) =>
    job.file.comments.hasCommentNear(job.spanOf(column.expression)) ? undefined : copied(column);
  const groups = runs(columns, plain);
  const spread = (run: readonly Output[]): Code | undefined => {
    const row = plain(run[0] as Output);
    if (row === undefined || run.length < (groups.length === 1 ? 2 : SHORTEST_PICK)) return undefined;
    const variable = typeof row === "string" ? row : scope.row(row);
    if (whole(run)) return call(job.use("allColumns"), variable, imported("the original selects *"));
    return call(job.use("pick"), variable, ...run.map(({ name }) => stringText(name)));
  };
  const only = groups.length === 1 ? spread(groups[0] as Output[]) : undefined;
  if (only !== undefined) return callback(method, parameters(), only);
  const members = groups.flatMap((run): Code[] => {
    const picked = spread(run);
    if (picked !== undefined) return [["...", picked]];
    return run.map(({ name, expression }) => [
      job.commentsOf(expression),
      property(name, operandCode(expression, scope)),
    ]);
  });
  return [`${method}((${parameters()}) => (`, object(members), "))"];
}

function sourceSelection(method: string, columns: readonly Output[], rows: Rows, query: Select): Code {
  const scope = rows.callback(columns.map((each) => each.expression));
  const copied: Copied = ({ name, expression }) =>
    expression.kind === "column" && scope.columnName(expression.range, expression.name) === name
      ? expression.range
      : undefined;
  const whole = (run: readonly Output[]): boolean =>
    run.every(({ expression }) => rows.job.spanOf(expression) === undefined) &&
    sourcesOf(query).some(
      ({ range, relation }) =>
        range === copied(run[0] as Output) && relation.kind === "scan" && columnsOf(relation).length === run.length,
    );
  return selection(method, columns, scope, () => scope.pattern(), copied, whole);
}

/** A callback over the output row so far, whose columns stand for these expressions. */
function rowCallback(rows: Rows, columns: readonly Output[]): [Callback, string] {
  const scope = new Callback(rows.job, rows.outer);
  const row = scope.variable("r");
  scope.substitute = (node) => {
    const name =
      node.kind === "output" ? node.name : columns.find((each) => sameExpression(each.expression, node))?.name;
    return name === undefined ? undefined : member(row, name);
  };
  return [scope, row];
}

/** The aggregates in an expression that the output does not hold yet. */
function missingAggregates(node: Expression, have: readonly Output[]): Expression[] {
  if (!has(node, Trait.aggregate) || have.some((each) => sameExpression(each.expression, node))) return [];
  return isAggregate(node) ? [node] : node.args.flatMap((arg) => missingAggregates(arg, have));
}

function setsCode(sets: readonly (readonly number[])[], keys: readonly Output[]): Code {
  const same = (other: readonly (readonly number[])[]): boolean => JSON.stringify(other) === JSON.stringify(sets);
  if (same(rollupSets(keys.length))) return ".rollup()";
  if (sets.length === 2 ** keys.length && same(cubeSets(keys.length))) return ".cube()";
  return hugging(
    ".groupingSets",
    array(sets.map((set) => array(set.map((at) => stringText((keys[at] as Output).name))))),
  );
}

function aggregateCode(values: readonly Output[], keys: readonly Output[], rows: Rows): Code {
  const scope = rows.callback(values.map((each) => each.expression));
  const variable = scope.variable("keys");
  let readsKeys = false;
  scope.aggregated = true;
  scope.substitute = (node) => {
    const key = keys.find((each) => sameExpression(each.expression, node));
    readsKeys ||= key !== undefined;
    return key && member(variable, key.name);
  };
  const parameters = (): string => (readsKeys ? `${scope.pattern() || "_"}, ${variable}` : scope.pattern());
  return selection(".aggregate", values, scope, parameters, () => undefined);
}

/** The builder gives the keys first and filters what it gives, so a last `select` may restore the written columns. */
function groupedCode(query: Select, groupBy: readonly Expression[], rows: Rows, need: Need): Code[] {
  const { columns, having, groupingSets } = query;
  const taken = new Set(columns.map(({ name }) => name.toLowerCase()));
  const fresh = (node: Expression, base: string): Output => output(freshName(base, taken), node);
  const keys = groupBy.map(
    (key) =>
      columns.find((each) => sameExpression(each.expression, key)) ??
      fresh(key, key.kind === "column" ? key.name : "key"),
  );
  // HAVING comes before any window.
  const isLate = ({ expression }: Output): boolean =>
    having !== undefined && has(expression, Trait.window | Trait.volatile);
  const values = columns.filter((each) => !keys.includes(each) && !isLate(each));
  for (const node of [...conjuncts(having), ...columns.filter(isLate).map((each) => each.expression)]) {
    for (const aggregate of missingAggregates(node, values)) {
      if (missingAggregates(aggregate, values).length > 0)
        values.push(fresh(aggregate, aggregate.kind === "call" ? aggregate.callee.name.replace(/\W/g, "_") : "value"));
    }
  }
  const links = keys.length === 0 ? [] : [sourceSelection(".groupBy", keys, rows, query)];
  if (groupingSets !== undefined) links.push(setsCode(groupingSets, keys));
  links.push(aggregateCode(values, keys, rows));
  const given = [...keys, ...values];
  for (const term of conjuncts(having)) {
    const [scope, row] = rowCallback(rows, given);
    const parameter = term.args.every(isLiteral) && term.kind === "operation" ? "" : row;
    links.push([rows.job.commentsOf(term), callback(".having", parameter, expressionCode(term, scope))]);
  }
  const hasAll = columns.every((each) => given.includes(each));
  const hasJust = hasAll && given.length === columns.length;
  const inOrder = hasJust && given.every((each, i) => each === columns[i]);
  if (need === "order" ? inOrder : need === "names" || query.distinct ? hasJust : hasAll) return links;
  const [scope, row] = rowCallback(rows, given);
  const final = columns.map((each) => (given.includes(each) ? output(each.name, outputReference(each)) : each));
  return [
    ...links,
    selection(
      ".select",
      final,
      scope,
      () => row,
      ({ expression }) => (expression.kind === "output" ? row : undefined),
    ),
  ];
}

function tailCode({ distinct, orderBy, distributeBy, sortBy, limit }: Select, rows: Rows): Code[] {
  const [scope, row] = rowCallback(rows, []);
  const links: Code[] = distinct ? [".distinct()"] : [];
  const clause = (method: string, keys: readonly Code[]): void => {
    if (keys.length > 0) links.push([`.${method}((${row}) => `, array(keys), ")"]);
  };
  clause(
    "distributeBy",
    distributeBy.map((key) => expressionCode(key, scope)),
  );
  clause(
    "sortBy",
    sortBy.map((key) => sortKeyCode(key, scope)),
  );
  clause(
    "orderBy",
    orderBy.map((key) => sortKeyCode(key, scope)),
  );
  if (limit !== undefined) links.push(`.limit(${limit})`);
  else if (orderBy.length > 0) links.push(call(".unlimited", imported("the original sorts every row")));
  return links;
}

export function outputsCode(query: Select, rows: Rows, need: Need): Code[] {
  const { groupBy, columns } = query;
  const tail = tailCode(query, rows);
  if (groupBy !== undefined) return [...groupedCode(query, groupBy, rows, need), ...tail];
  return need === "rows" && tail.length === 0 ? [] : [sourceSelection(".select", columns, rows, query), ...tail];
}

/** A select that only changes the columns of the query inside it, as a step after that query. */
export function projectionCode(query: Select, range: Range, rows: Rows): Code[] {
  const [scope, row] = rowCallback(rows, []);
  const byOutput = scope.substitute;
  scope.substitute = (node) =>
    node.kind === "column" && node.range === range ? member(row, node.name) : byOutput(node);
  const copied: Copied = ({ name, expression }) =>
    expression.kind === "column" && expression.range === range && expression.name === name ? row : undefined;
  const inner = query.from?.relation.kind === "scan" ? [] : (query.from?.relation.columns ?? []);
  const isSame =
    inner.length === query.columns.length &&
    query.columns.every((each, i) => copied(each) && each.name === inner[i]?.name);
  return [...(isSame ? [] : [selection(".select", query.columns, scope, () => row, copied)]), ...tailCode(query, rows)];
}
