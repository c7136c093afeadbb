import { PARAMETERS } from "../../../functions/parameters.js";
import { applyFunction, type BuiltIn, builtIn, parameterAt, resolveFunction } from "../../../functions/resolve.js";
import { call, grouping, ordering, window } from "../../../plan/calls.js";
import { type Call, type Expression, has, isOperation, type Ordering, Trait } from "../../../plan/expression.js";
import { literal, TRUE } from "../../../plan/literal.js";
import { arithmetic, caseWhen, cast, compare, nullTest, operation } from "../../../plan/operators.js";
import { replaceIn, sameExpression } from "../../../plan/traverse.js";
import { INTEGER_MAX } from "../../../plan/type-rules.js";
import { HqlError } from "../../../schema/error.js";
import type { IntegerKind } from "../../../schema/hive-type.js";
import { BIGINT, calendarOf, INT, isComplex, isInteger, STRING } from "../../../schema/hive-type.js";
import { scalarType } from "../../type-names.js";
import type { CallSyntax, OrderingSyntax, Syntax, WindowSyntax } from "../syntax.js";
import { castTo, convert, forComparison, forOneType, stored, wish } from "./conversions.js";
import { resolveCondition, resolveExpression } from "./expressions.js";
import { foreignCall, userCall } from "./foreign-calls.js";
import { textValue } from "./literals.js";
import { type Reading, ResolveError } from "./reading.js";
import { Scope } from "./scope.js";

/** Other engines' names for functions that the catalogue has. */
const SYNONYMS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    cardinality: "size",
    ifnull: "nvl",
    now: "current_timestamp",
    mean: "avg",
    dateadd: "date_add",
    date_diff: "datediff",
    len: "length",
    random: "rand",
    signum: "sign",
    array_agg: "collect_list",
    format_string: "printf",
    approx_percentile: "percentile_approx",
  }),
);
const CASTS = new Set(
  "boolean tinyint smallint int bigint float double string binary date timestamp decimal".split(" "),
);
/** From which operand on a function's operands share one type. */
const UNITED_FROM: ReadonlyMap<string, number> = new Map(
  Object.entries({ if: 1, coalesce: 0, nvl: 0, greatest: 0, least: 0, array: 0 }),
);
const MAX_MACRO_CALLS = 10_000;

export function resolveOrdering({ descending, nullsFirst }: OrderingSyntax, value: Expression): Ordering {
  return ordering(value, descending, nullsFirst);
}

function windowSpec(syntax: WindowSyntax, scope: Scope, depth: number = 0): WindowSyntax {
  if (syntax.base === undefined) return syntax;
  const named = scope.windows.get(syntax.base.text.toLowerCase());
  if (named === undefined || depth > scope.windows.size) {
    throw new ResolveError(`No WINDOW clause defines ${syntax.base.text}.`, syntax.base);
  }
  const base = windowSpec(named, scope, depth + 1);
  return {
    base: undefined,
    partitionBy: syntax.partitionBy.length > 0 ? syntax.partitionBy : base.partitionBy,
    orderBy: syntax.orderBy.length > 0 ? syntax.orderBy : base.orderBy,
    frame: syntax.frame ?? base.frame,
  };
}

function overWindow(node: Expression, syntax: CallSyntax, over: WindowSyntax, scope: Scope): Expression {
  if (node.kind !== "call" || (node.callee.kind !== "aggregate" && node.callee.kind !== "window")) {
    throw new ResolveError(`${syntax.name} with these arguments is no function that takes OVER.`, syntax);
  }
  const spec = windowSpec(over, scope);
  const partitionBy = spec.partitionBy.map((each) => resolveExpression(each, scope));
  const orderBy = spec.orderBy.map((each) => resolveOrdering(each, resolveExpression(each.value, scope)));
  // A ranking takes no frame, and the engines ignore one.
  const frame = node.args.length === 0 && node.callee.kind === "window" ? undefined : spec.frame;
  return window({ call: node, partitionBy, orderBy, frame });
}

/** Bit 0 is the last key, and a bit is set where the grouping set leaves its key out. */
function groupingId(keys: readonly Expression[]): Expression {
  const bits = keys.map((key, i) => arithmetic("*", grouping(key), literal(2n ** BigInt(keys.length - 1 - i), BIGINT)));
  return bits.length === 0 ? literal(0n, BIGINT) : bits.reduce((sum, bit) => arithmetic("+", sum, bit));
}

function expandedMacro(syntax: CallSyntax, scope: Scope): Expression | undefined {
  const { reading } = scope;
  const macro = reading.macros.get(syntax.name);
  if (macro === undefined) return undefined;
  if (macro.parameters.length !== syntax.args.length || ++reading.macroCalls > MAX_MACRO_CALLS) {
    throw new ResolveError(
      `The macro ${syntax.name} takes ${macro.parameters.length} arguments, and may be expanded ${MAX_MACRO_CALLS} times.`,
      syntax,
    );
  }
  const inner = new Scope(reading);
  macro.parameters.forEach(({ name, type }, i) => {
    inner.aliases.set(name, castTo(resolveExpression(syntax.args[i] as Syntax, scope), type));
  });
  // Out of reach while it is expanded, so that it cannot call itself.
  reading.macros.delete(syntax.name);
  try {
    return resolveExpression(macro.body, inner);
  } finally {
    reading.macros.set(syntax.name, macro);
  }
}

/** Calls that are operators in the plan. */
function rewritten(syntax: CallSyntax, scope: Scope): Expression | undefined {
  const { name, args } = syntax;
  const operand = (at: number): Expression => resolveExpression(args[at] as Syntax, scope);
  if (name === "grouping__id" || name === "grouping_id") {
    return groupingId(args.length === 0 ? scope.groupKeys : args.map((_, i) => operand(i)));
  }
  if (args.length === 1) {
    if (CASTS.has(name)) return castTo(operand(0), scalarType(name, [], syntax));
    if (name === "isnull" || name === "isnotnull")
      return nullTest(name === "isnull" ? "isNull" : "isNotNull", operand(0));
    if (name === "coalesce" || name === "positive") return operand(0);
    if (name === "negative") return resolveExpression({ ...syntax, kind: "operator", operator: "negate" }, scope);
    if (name === "count_if")
      return resolveFunction("count", [caseWhen([[resolveCondition(args[0] as Syntax, scope), TRUE]], undefined)]);
  }
  if (args.length === 2 && /^(like|rlike|regexp)$/.test(name)) {
    return resolveExpression({ ...syntax, kind: "operator", operator: name === "like" ? name : "rlike" }, scope);
  }
  if (args.length === 2 && name === "mod")
    return resolveExpression({ ...syntax, kind: "operator", operator: "%" }, scope);
  if (args.length === 2 && name === "nullif" && args[0]?.kind === "call" && args[0].name === "size") {
    const value = operand(0);
    const isMinusOne = args[1]?.kind === "number" && args[1].text === "-1";
    if (isMinusOne && value.kind === "call" && value.callee.name === "coalesce") return value.args[0];
  }
  if (args.length === 0 && name === "array") return emptyOf(scope.reading, syntax, "array");
  return args.length === 0 && name === "map" ? emptyOf(scope.reading, syntax, "map") : undefined;
}

function emptyOf(reading: Reading, syntax: CallSyntax, kind: "array" | "map"): Expression {
  const { guesses } = reading;
  const guess = guesses.typeOf(`${kind}@${syntax.start}`);
  return operation(kind, [], guesses.decide(guess, kind) ?? guess, false);
}

function operandFor(
  found: BuiltIn,
  given: Expression,
  position: number,
  syntax: CallSyntax,
  reading: Reading,
): Expression {
  const parameter = parameterAt(found, position);
  if (parameter === undefined || given.type.kind === "void") return given;
  const { guesses, parameters } = reading;
  const node = position === 0 && syntax.name === "lpad" ? parameters.asNumber(given) : given;
  if (parameter.accepts(node)) {
    // Hive reads only yyyy-MM-dd as a date, where the catalogue would convert any day.
    const isOtherDay = calendarOf(node.type) !== undefined && calendarOf(node.type) !== "yyyy-MM-dd";
    if (!isOtherDay || parameter.need !== PARAMETERS.day.need) return node;
    if (parameter !== PARAMETERS.parsed) {
      const message = `${syntax.name} reads only yyyy-MM-dd, and gives NULL for a ${calendarOf(node.type)} value.`;
      reading.report("type-mismatch", "error", message, syntax);
    }
    return cast(cast(node, stored(node.type)), STRING);
  }
  if (parameter.type === undefined) {
    const shape = parameter === PARAMETERS.map ? "map" : parameter.need.startsWith("an array") ? "array" : undefined;
    const type = shape && guesses.decide(node.type, shape);
    return type ? { ...node, type } : node;
  }
  if (isComplex(node.type)) return node;
  if (node.kind !== "parameter") wish(reading, node, parameter.type);
  const isDate = parameter.need === PARAMETERS.day.need;
  return convert(reading, node, isDate ? STRING : parameter.type, syntax, `for ${syntax.name}`);
}

function operandsFor(
  found: BuiltIn,
  given: readonly Expression[],
  syntax: CallSyntax,
  reading: Reading,
): readonly Expression[] {
  const args = given.map((node, position) => operandFor(found, node, position, syntax, reading));
  const { name } = found.callee;
  const united = UNITED_FROM.get(name);
  if (united !== undefined) return [...args.slice(0, united), ...forOneType(reading, args.slice(united), syntax)];
  if (name === "map" && args.length % 2 === 0) {
    const sides = [0, 1].map((side) =>
      forOneType(
        reading,
        args.filter((_, i) => i % 2 === side),
        syntax,
      ),
    );
    return args.map((_, i) => sides[i % 2]?.[i >> 1] as Expression);
  }
  const [first, second, third] = args;
  if ((name === "lag" || name === "lead") && first && second && third) {
    return [first, second, convert(reading, third, first.type, syntax, `for ${name}`)];
  }
  if (name === "array_contains" && first?.type.kind === "array" && second) {
    return [first, convert(reading, second, first.type.element, syntax, `for ${name}`)];
  }
  return name === "nullif" && args.length === 2 && second?.kind === "literal"
    ? forComparison(reading, args, syntax)
    : args;
}

/** The catalogue gives NULL for a NULL operand, where these two of Hive's do not. */
function withHiveNulls(node: Expression, name: string): Expression {
  if (!node.nullable) return node;
  if (name === "size") return resolveFunction("coalesce", [node, literal(-1, INT)]);
  return name === "array_contains" ? compare("<=>", node, TRUE) : node;
}

/** Whether the test compares the value, computed in a wider type, with the value itself or its type's limits. */
function checksOverflow(test: Expression | undefined, value: Expression): boolean {
  const uncast = (root: Expression): Expression =>
    replaceIn(root, (node) => (isOperation(node, "cast") ? uncast(node.args[0] as Expression) : undefined));
  const shape = (node: Expression): string =>
    `${node.kind === "operation" ? node.operator : "value" in node ? node.value : "name" in node ? node.name : node.kind}(${node.args.map(shape)})`;
  if (test === undefined || !isInteger(value.type)) return false;
  const range = test.kind === "call" && test.callee.name === "nvl" ? test.args[0] : undefined;
  if (range !== undefined && isOperation(range, "between")) {
    const [wide, , max] = range.args.map(uncast) as [Expression, Expression, Expression];
    const isLimit = max.kind === "literal" && String(max.value) === String(INTEGER_MAX[value.type.kind as IntegerKind]);
    return isLimit && shape(wide) === shape(uncast(value));
  }
  if (!isOperation(test, "<=>")) return false;
  const [narrow, wide] = test.args as [Expression, Expression];
  return sameExpression(narrow, value) && shape(uncast(wide)) === shape(uncast(value));
}

/** The value inside `if(enforce_constraint(…), value, NULL)`, the emitter's other check for overflow. */
function overflowChecked({ args: [condition, written] }: CallSyntax, scope: Scope): Expression | undefined {
  if (condition?.kind !== "call" || condition.name !== "enforce_constraint" || written === undefined) return undefined;
  const [test] = condition.args.map((each) => resolveExpression(each, scope));
  const value = resolveExpression(written, scope);
  return checksOverflow(test, value) ? value : undefined;
}

function builtInCall(found: BuiltIn, syntax: CallSyntax, scope: Scope): Expression {
  const { reading } = scope;
  const { name, kind } = found.callee;
  const unguarded = name === "if" ? overflowChecked(syntax, scope) : undefined;
  if (unguarded !== undefined) return unguarded;
  const written = name === "count" && syntax.args[0]?.kind === "star" ? [] : syntax.args;
  const { aliasesFirst, inAggregate } = scope;
  if (kind === "aggregate" && syntax.over === undefined) [scope.aliasesFirst, scope.inAggregate] = [false, true];
  const isDay = (at: number): boolean => parameterAt(found, at) === PARAMETERS.day;
  let given = written.map((each, at) =>
    each.kind === "string" && isDay(at)
      ? reading.at(textValue(reading, each.text, true), each)
      : resolveExpression(each, scope),
  );
  if (syntax.filter !== undefined) {
    const condition = resolveCondition(syntax.filter, scope);
    given = [caseWhen([[condition, given[0] ?? TRUE]], undefined), ...given.slice(1)];
  }
  [scope.aliasesFirst, scope.inAggregate] = [aliasesFirst, inAggregate];
  if (syntax.ignoreNulls) {
    if (name !== "first_value" && name !== "last_value")
      throw new ResolveError(`IGNORE NULLS is not supported on ${name}.`, syntax);
    given.push(TRUE);
  }
  const [check, checked] = given;
  if (name === "coalesce" && check?.kind === "call" && check.type.kind === "void") {
    // The plan would read the check as a plain NULL. One for overflow is the emitter's, which writes it anew.
    if (checked !== undefined && given.length === 2 && checksOverflow(check.args[0], checked)) return checked;
    return foreignCall(syntax, scope, {
      found,
      args: given,
      cause: new HqlError("coalesce holds a check, not a value."),
    });
  }
  try {
    const hasRows = syntax.over === undefined && scope.groupKeys.length > 0 && !scope.hasGroupingSets;
    const node = applyFunction(found, operandsFor(found, given, syntax, reading), hasRows);
    if (!syntax.distinct || node.kind !== "call") return withHiveNulls(node, name);
    return call(node.callee, node.args, node.type, node.nullable, true);
  } catch (error) {
    const isMisplaced = error instanceof HqlError && error.rule === "not-aggregated";
    if (
      !(error instanceof HqlError) ||
      isMisplaced ||
      syntax.over !== undefined ||
      (kind !== "scalar" && kind !== "aggregate")
    )
      throw error;
    return foreignCall(syntax, scope, { found, args: given, cause: error });
  }
}

/** `columns` is given where a table function is expected, and names what it gives. */
export function resolveCall(syntax: CallSyntax, scope: Scope, columns?: readonly string[]): Expression {
  const isOwn = scope.reading.functions.has(syntax.name);
  const special = isOwn ? undefined : (expandedMacro(syntax, scope) ?? rewritten(syntax, scope));
  if (special !== undefined) return special;
  const windowed =
    syntax.over !== undefined && /^(first|last)$/.test(syntax.name) ? `${syntax.name}_value` : syntax.name;
  const found = isOwn ? undefined : (builtIn(windowed) ?? builtIn(SYNONYMS.get(syntax.name) ?? ""));
  let node: Expression;
  if (found !== undefined) node = builtInCall(found, syntax, scope);
  else node = isOwn || columns || syntax.over ? userCall(syntax, scope, columns) : foreignCall(syntax, scope);
  if (syntax.over !== undefined) return overWindow(node, syntax, syntax.over, scope);
  const kind = node.kind === "call" ? node.callee.kind : undefined;
  if (kind === "window") throw new ResolveError(`${syntax.name} needs an OVER clause.`, syntax);
  if (kind === "table" && columns === undefined) {
    throw new ResolveError(`${syntax.name} gives rows, so it cannot stand inside an expression.`, syntax);
  }
  return node;
}

export function isTableFunction(syntax: Syntax, reading: Reading): syntax is CallSyntax {
  if (syntax.kind !== "call" || reading.functions.has(syntax.name)) return false;
  return builtIn(syntax.name.replace(/_outer$/, ""))?.callee.kind === "table";
}

export function resolveTableCall(syntax: Syntax, scope: Scope, columns: readonly string[]): Call {
  const node =
    syntax.kind === "call"
      ? resolveCall({ ...syntax, name: syntax.name.replace(/(?<=explode|inline)_outer$/, "") }, scope, columns)
      : undefined;
  if (node?.kind === "call" && node.callee.kind === "table" && !has(node, Trait.aggregate | Trait.window)) return node;
  throw new ResolveError(
    "Expected a function that gives rows, such as explode, of values that are not aggregated.",
    syntax,
  );
}
