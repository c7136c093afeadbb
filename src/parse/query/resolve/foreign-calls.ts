// Calls that the catalogue cannot check. They reach the engine as they were written, and their use decides their type.

import { type BuiltIn, builtIn } from "../../../functions/resolve.js";
import { arrayOf, memberOf, RESULTS } from "../../../functions/results.js";
import { call, isAggregate, raw } from "../../../plan/calls.js";
import { type Callee, type Expression, has, Trait } from "../../../plan/expression.js";
import { sameExpression } from "../../../plan/traverse.js";
import type { HqlError } from "../../../schema/error.js";
import { BOOLEAN, DATE, type HiveType, INT, STRING, TIMESTAMP, VOID } from "../../../schema/hive-type.js";
import type { CallSyntax, Syntax } from "../syntax.js";
import { imported } from "./conversions.js";
import { resolveExpression } from "./expressions.js";
import { placed, ResolveError, unsupported } from "./reading.js";
import { plainName, Scope } from "./scope.js";

type Result = HiveType | ((types: readonly HiveType[]) => HiveType | undefined);

const first: Result = ([type]) => type;

/** The results of Spark's own functions that ETL often calls. A lambda counts as the type of its body. */
const SPARK_RESULTS: ReadonlyMap<string, Result> = new Map(
  Object.entries<Result>({
    make_date: DATE,
    make_timestamp: TIMESTAMP,
    to_timestamp: TIMESTAMP,
    date_trunc: TIMESTAMP,
    isnan: BOOLEAN,
    arrays_overlap: BOOLEAN,
    forall: BOOLEAN,
    exists: BOOLEAN,
    weekday: INT,
    array_join: STRING,
    flatten: ([type]) => type && memberOf(type),
    element_at: ([type]) => type && memberOf(type),
    transform: ([, body]) => body && arrayOf(body),
    coalesce: (types) => types.find(({ kind }) => kind !== "void"),
    filter: first,
    slice: first,
    array_sort: first,
    map_filter: first,
    map_concat: first,
    first,
    last: first,
    any_value: first,
    max_by: first,
    min_by: first,
  }),
);
const SPARK_AGGREGATES = new Set(["first", "last", "any_value", "max_by", "min_by", "median", "mode"]);

/** Whether it reads a column that the query does not group by, which only an aggregate may do. */
function readsUngrouped(node: Expression, keys: readonly Expression[]): boolean {
  if (!has(node, Trait.row) || isAggregate(node) || keys.some((key) => sameExpression(key, node))) return false;
  return node.kind === "column" || node.args.some((arg) => readsUngrouped(arg, keys));
}

function mustAggregate(args: readonly Expression[], scope: Scope): boolean {
  const { groupKeys, inAggregate } = scope;
  if (inAggregate || groupKeys.length === 0 || args.some((arg) => has(arg, Trait.aggregate))) return false;
  return args.some((arg) => readsUngrouped(arg, groupKeys));
}

/** A function that the script registers, or that only its place shows to be one that gives rows or takes a window. */
export function userCall(syntax: CallSyntax, scope: Scope, columns: readonly string[] | undefined): Expression {
  const { guesses, functions } = scope.reading;
  const { name } = syntax;
  const args = syntax.args.map((each) => resolveExpression(each, scope));
  const implementation = functions.get(name);
  if (!/^[a-z]\w*(\.[a-z]\w*)?$/.test(name)) throw unsupported(`A function named ${name}`, syntax);
  const isKey = scope.rowCalls.has(name);
  const aggregates = syntax.over !== undefined || syntax.distinct || (!isKey && mustAggregate(args, scope));
  if (!aggregates && !scope.inAggregate && scope.groupKeys.length === 0) scope.rowCalls.add(name);
  // A script may take over the name of a built-in function, which the builder keeps apart.
  const callee: Callee = {
    name: builtIn(name) ? `${name}_udf` : name,
    kind: columns ? "table" : aggregates ? "aggregate" : "scalar",
    implementation,
  };
  if (columns === undefined) return call(callee, args, guesses.typeOf(`${name}()`), true, syntax.distinct);
  if (columns.length === 0)
    throw new ResolveError(`Only the class of ${name} knows its columns. Name them after AS.`, syntax);
  const fields = columns.map((column, i) => ({ name: column, type: guesses.typeOf(`${name}().${i}`) }));
  return call(callee, args, { kind: "struct", fields }, false);
}

/** A built-in function whose operands the catalogue refused. */
export interface Refusal {
  readonly found: BuiltIn;
  readonly args: readonly Expression[];
  readonly cause: HqlError;
}

export function fragment(
  scope: Scope,
  parts: readonly string[],
  args: readonly Expression[],
  type: HiveType,
  aggregate: boolean,
  why: string,
): Expression {
  // Two fragments are the same expression only if they share their parts, which GROUP BY relies on.
  const { fragments } = scope.reading;
  const key = JSON.stringify(parts);
  if (!fragments.has(key)) fragments.set(key, parts);
  return raw(fragments.get(key) ?? parts, args, { type, nullable: true, aggregate }, imported("raw", why));
}

/** A lambda's body, and the text before it. Its first parameter ranges over the call's first operand. */
function lambda(syntax: Syntax & { kind: "lambda" }, over: HiveType, scope: Scope): [string, Expression] {
  const inner = new Scope(scope.reading, scope.tables, scope);
  inner.aliasesFirst = true;
  const types = over.kind === "map" ? [over.key, over.value] : [memberOf(over), INT];
  const names = syntax.parameters.map((parameter, i) => {
    if (parameter.kind !== "name" || !/^[a-z]\w*$/i.test(parameter.text))
      throw unsupported("This lambda parameter", parameter);
    // The suffix keeps it from hiding a source of the same name.
    const name = `${plainName(parameter.text)}_`;
    inner.aliases.set(
      plainName(parameter.text),
      fragment(scope, [name], [], types[i] ?? STRING, false, "a lambda's parameter"),
    );
    return name;
  });
  return [names.length === 1 ? `${names[0]} -> ` : `(${names.join(", ")}) -> `, resolveExpression(syntax.body, inner)];
}

function resultOf(name: string, types: readonly HiveType[], refusal: Refusal | undefined): HiveType | undefined {
  const entry = refusal?.found.entry;
  if (entry !== undefined && "result" in entry) {
    const result: HiveType | ((first: HiveType) => HiveType) = RESULTS[entry.result];
    const type = typeof result === "function" ? result(types[0] ?? VOID) : result;
    // A list of fractions gives a list of results.
    return name.startsWith("percentile") && types[1]?.kind === "array" ? arrayOf(type) : type;
  }
  const result = SPARK_RESULTS.get(name);
  return typeof result === "function" ? result(types) : result;
}

export function foreignCall(syntax: CallSyntax, scope: Scope, refusal?: Refusal): Expression {
  const { reading } = scope;
  const { name } = syntax;
  if (!/^\w+(\.\w+)?$/.test(name) || (syntax.filter && !refusal)) throw unsupported(`This call of ${name}`, syntax);
  if (syntax.trimsFrom && refusal !== undefined) {
    // As plain arguments, Hive takes the text first and Spark the characters.
    const side = name === "ltrim" ? "LEADING" : name === "rtrim" ? "TRAILING" : "BOTH";
    return fragment(
      scope,
      [`trim(${side} `, " FROM ", ")"],
      refusal.args.toReversed(),
      STRING,
      false,
      "fn.trim takes only spaces off",
    );
  }
  const args: Expression[] = [];
  const parts = syntax.args.map((each, i) => {
    const [prefix, value] =
      each.kind === "lambda"
        ? lambda(each, args[0]?.type ?? VOID, scope)
        : ["", refusal?.args[i] ?? resolveExpression(each, scope)];
    args.push(value);
    return `${i === 0 ? `${name}(${syntax.distinct ? "DISTINCT " : ""}` : ", "}${prefix}`;
  });
  parts.push(parts.length === 0 ? `${name}()` : ")");
  const known = resultOf(
    name,
    args.map((arg) => arg.type),
    refusal,
  );
  const cause = refusal && (placed(refusal.cause, syntax) as ResolveError).message;
  const message =
    cause ?? `${name} is not a function of Hive's, and the script does not create it, so its type is unknown.`;
  if (cause !== undefined || known === undefined) reading.report("unchecked-call", "note", message, syntax);
  const aggregate =
    refusal === undefined
      ? SPARK_AGGREGATES.has(name) ||
        syntax.distinct === true ||
        (known === undefined && !scope.rowCalls.has(name) && mustAggregate(args, scope))
      : refusal.found.callee.kind === "aggregate";
  if (!aggregate && !scope.inAggregate && scope.groupKeys.length === 0) scope.rowCalls.add(name);
  const why = refusal === undefined ? `${name} is not in the catalogue` : `fn.${name} does not take these arguments`;
  return fragment(scope, parts, args, known ?? reading.guesses.typeOf(`${name}()`), aggregate, why);
}
