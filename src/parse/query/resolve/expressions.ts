import { resolveFunction } from "../../../functions/resolve.js";
import { subquery } from "../../../plan/calls.js";
import { isConstant } from "../../../plan/constants.js";
import {
  type Arithmetic,
  type Comparison,
  type Expression,
  has,
  LEVEL_TRAITS,
  outputReference,
  Trait,
} from "../../../plan/expression.js";
import { literal, literalBeside, scalarOf } from "../../../plan/literal.js";
import * as make from "../../../plan/operators.js";
import { asDecimal, fitsInto } from "../../../plan/type-rules.js";
import {
  BOOLEAN,
  calendarOf,
  type HiveType,
  INT,
  isInteger,
  isNumeric,
  isText,
  STRING,
  sameType,
  TIMESTAMP,
} from "../../../schema/hive-type.js";
import type { ColumnDefinition } from "../../../schema/table-definition.js";
import type { Span } from "../../source.js";
import type { CaseSyntax, OperatorSyntax, SubquerySyntax, Syntax } from "../syntax.js";
import { resolveCall } from "./calls.js";
import {
  asCondition,
  asNumber,
  asText,
  castTo,
  convert,
  forComparison,
  forOneType,
  isTime,
  wish,
} from "./conversions.js";
import { fragment } from "./foreign-calls.js";
import { keywordValue, numberValue, textValue, variableValue } from "./literals.js";
import { reprojected } from "./projection.js";
import { resolveQuery } from "./queries.js";
import { placed, type Reading, ResolveError, suggestion, unsupported } from "./reading.js";
import { plainName, type Scope } from "./scope.js";

const COMPARISONS = new Set(["=", "<>", "<", "<=", ">", ">=", "<=>"]);
const ARITHMETIC = new Set(["+", "-", "*", "/", "%", "div"]);
const BITWISE: Readonly<Record<string, string>> = { "&": "bitand", "|": "bitor", "^": "bitxor" };
const BARE_CALLS = new Set(["current_date", "current_timestamp", "current_user", "grouping__id"]);
const ISO_DAY: HiveType = { kind: "string", calendar: "yyyy-MM-dd" };

function isNull(node: Expression): boolean {
  return node.kind === "literal" && node.value === null;
}

export function resolveCondition(syntax: Syntax, scope: Scope): Expression {
  return asCondition(scope.reading, resolveExpression(syntax, scope), syntax);
}

export function resolveExpression(syntax: Syntax, scope: Scope): Expression {
  try {
    return scope.reading.at(scope.reading.checkGrowth(expressionOf(syntax, scope), syntax), syntax);
  } catch (error) {
    throw placed(error, syntax);
  }
}

function expressionOf(syntax: Syntax, scope: Scope): Expression {
  const { reading } = scope;
  switch (syntax.kind) {
    case "name":
      return named(syntax.text, syntax, scope);
    case "member":
      return member(syntax, scope);
    case "number":
      return numberValue(syntax.text, syntax);
    case "string":
      return textValue(reading, syntax.text);
    case "keyword":
      return { ...keywordValue(syntax.text) };
    case "variable":
      return variableValue(reading, syntax.text, syntax);
    case "operator":
      return operator(syntax, scope);
    case "call":
      return resolveCall(syntax, scope);
    case "case":
      return caseExpression(syntax, scope);
    case "cast": {
      const padded = syntax.value.kind === "string" && !isText(syntax.type);
      const value = padded ? textValue(reading, syntax.value.text, true) : resolveExpression(syntax.value, scope);
      // Kept as written, since the emitter writes a sum of constants so.
      const widens =
        value.kind === "literal" &&
        isNumeric(value.type) &&
        fitsInto(value.type, syntax.type) &&
        !sameType(value.type, syntax.type);
      return widens ? make.operation("cast", [value], syntax.type) : castTo(value, syntax.type);
    }
    case "subquery":
      return subqueryExpression(syntax, scope);
    case "interval":
      return interval(syntax.amount, syntax.unit, scope);
    case "star":
      throw new ResolveError("A * can stand only in a select list or in count(*).", syntax);
    case "lambda":
      throw new ResolveError("A lambda can stand only as a function's argument.", syntax);
  }
}

function named(text: string, span: Span, scope: Scope): Expression {
  const name = plainName(text);
  const found = scope.find(name, span);
  if (found !== undefined) return found;
  if (BARE_CALLS.has(name))
    return resolveCall({ kind: "call", name, args: [], start: span.start, end: span.end }, scope);
  throw scope.unknown(name, span);
}

function member(syntax: Syntax & { kind: "member" }, scope: Scope): Expression {
  const { of, text } = syntax;
  const name = plainName(text);
  // In `db.table.column` the database adds nothing.
  const isTable = of.kind === "name" || (of.kind === "member" && !isValue(of.of, scope));
  const relations = isTable ? scope.named(plainName(of.text)) : [];
  for (const relation of relations) {
    const found = relation.find(name);
    if (found !== undefined) return found;
  }
  if (of.kind === "name" && scope.find(plainName(of.text), of) === undefined) {
    if (relations.length > 0) throw scope.unknown(name, syntax, relations);
    const known = scope.relations.map((relation) => relation.name);
    throw new ResolveError(
      `There is no table or column ${of.text}.${suggestion(of.text, known)}`,
      of,
      "unknown-column",
    );
  }
  const value = resolveExpression(of, scope);
  const type = scope.reading.guesses.addField(value.type, name) ?? value.type;
  const inEach =
    type.kind === "array" &&
    type.element.kind === "struct" &&
    type.element.fields.find((each) => each.name.toLowerCase() === name);
  if (inEach && /^\w+$/.test(name)) {
    return fragment(
      scope,
      ["", `.\`${name}\``],
      [value],
      { kind: "array", element: inEach.type },
      false,
      "a field of every element",
    );
  }
  if (type.kind === "struct" && type.fields.some((each) => each.name.toLowerCase() === name)) {
    return make.field(type === value.type ? value : { ...value, type }, name);
  }
  const fields = type.kind === "struct" ? type.fields.map((each) => each.name) : [];
  throw new ResolveError(
    `${make.describe(value)} has no field ${name}.${suggestion(name, fields)}`,
    syntax,
    "unknown-column",
  );
}

function isValue(syntax: Syntax, scope: Scope): boolean {
  if (syntax.kind === "variable") return false;
  if (syntax.kind !== "name") return true;
  const name = plainName(syntax.text);
  return scope.named(name).length > 0 || scope.find(name, syntax) !== undefined;
}

function subscript(container: Expression, key: Expression, span: Span, reading: Reading): Expression {
  const type = reading.guesses.decide(container.type, isText(key.type) ? "map" : "array") ?? container.type;
  const wanted = type.kind === "map" ? type.key : INT;
  const fits = type.kind === "map" ? isText(wanted) === isText(key.type) : isInteger(key.type);
  const index = fits ? key : convert(reading, key, wanted, span, "to look it up");
  return make.index(type === container.type ? container : { ...container, type }, index);
}

export function comparison(
  operator: Comparison,
  a: Expression,
  b: Expression,
  span: Span,
  reading: Reading,
): Expression {
  if (isNull(a) || isNull(b)) {
    if (operator === "<=>") return make.nullTest("isNull", isNull(a) ? b : a);
    reading.report("type-mismatch", "error", "A comparison with NULL is never true. Use IS NULL or IS NOT NULL.", span);
    return literal(null, BOOLEAN);
  }
  const [left, right] = forComparison(reading, [a, b], span) as [Expression, Expression];
  return make.compare(operator, left, right);
}

/** `date_add('${day}', -1)` as a day that is known before the run, so that it can bound a partition. */
export function dayConstant(syntax: Syntax, scope: Scope): Expression | undefined {
  if (syntax.kind !== "call" || (syntax.name !== "date_add" && syntax.name !== "date_sub")) return undefined;
  const [from, by] = syntax.args;
  if (syntax.args.length !== 2 || from?.kind !== "string" || by?.kind !== "number" || !/^-?\d{1,5}$/.test(by.text))
    return undefined;
  if (!/^(?:\$\{[^}]+\}|[\d-]+)$/.test(from.text)) return undefined;
  const { reading } = scope;
  const given = textValue(reading, from.text);
  if (given.kind === "parameter") wish(reading, given, ISO_DAY);
  const day = given.kind === "literal" && scalarOf(given.value, ISO_DAY) ? literal(given.value, ISO_DAY) : given;
  if (calendarOf(day.type) !== "yyyy-MM-dd" || !isConstant(day)) return undefined;
  const days = Number(by.text) * (syntax.name === "date_add" ? 1 : -1);
  const step = { kind: "shift", unit: "day", sign: days < 0 ? -1 : 1 } as const;
  return reading.at(make.calendar(step, day, literal(Math.abs(days), INT)), syntax);
}

/** The operands of a comparison, not yet converted. */
function comparands([first, ...rest]: readonly Syntax[], scope: Scope): [Expression, ...Expression[]] {
  const subject = resolveExpression(first as Syntax, scope);
  const other = (syntax: Syntax): Expression =>
    (isText(subject.type) && dayConstant(syntax, scope)) || resolveExpression(syntax, scope);
  return [subject, ...rest.map(other)];
}

function isTuple(syntax: Syntax | undefined): syntax is OperatorSyntax {
  return syntax?.kind === "operator" && syntax.operator === "tuple";
}

/** `(a, b) IN ((1, 2), (3, 4))` */
function tupleTest(subject: OperatorSyntax, rows: readonly Syntax[], scope: Scope): Expression {
  return make.or(
    rows.map((row) => {
      if (!isTuple(row) || row.args.length !== subject.args.length) {
        throw new ResolveError(`Expected ${subject.args.length} values in brackets.`, row);
      }
      const pairs = row.args.map((value, i) => ({ ...row, operator: "=", args: [subject.args[i] as Syntax, value] }));
      return make.and(pairs.map((pair) => operator(pair, scope)));
    }),
  );
}

function membership(syntax: OperatorSyntax, scope: Scope): Expression {
  const [subject, ...given] = comparands(syntax.args, scope);
  const [value, ...list] = forComparison(scope.reading, [subject, ...given.filter((item) => !isNull(item))], syntax);
  const test = make.inList(value as Expression, list);
  // A NULL in the list turns false into NULL.
  return list.length === given.length ? test : make.or([test, literal(null, BOOLEAN)]);
}

function arithmetic(operator: Arithmetic, a: Expression, b: Expression, span: Span, reading: Reading): Expression {
  if (a.type.kind.startsWith("interval") && operator === "+" && !b.type.kind.startsWith("interval")) {
    return arithmetic(operator, b, a, span, reading);
  }
  if (b.type.kind.startsWith("interval")) {
    return make.arithmetic(operator, isTime(a.type) ? a : convert(reading, a, TIMESTAMP, span, "to move it"), b);
  }
  if (a.type.kind === "date" && isInteger(b.type) && (operator === "+" || operator === "-")) {
    return resolveFunction(operator === "+" ? "date_add" : "date_sub", [a, make.cast(b, INT)]);
  }
  if (isTime(a.type) || isTime(b.type))
    throw unsupported(`${operator} on a date or timestamp, without an INTERVAL,`, span);
  const [left, right] = [asNumber(reading, a, span), asNumber(reading, b, span)];
  // Beside a decimal, a written number counts with its own digits, and any other constant with its type's.
  const beside = (node: Expression, { type }: Expression): Expression => {
    if (!isInteger(node.type) || type.kind !== "decimal" || has(node, LEVEL_TRAITS | Trait.subquery)) return node;
    return node.kind === "literal"
      ? literalBeside(node.value, type)
      : make.operation("cast", [node], asDecimal(node.type));
  };
  return make.arithmetic(operator, beside(left, right), beside(right, left));
}

/** `a || b || c` is one concat. */
function concatenated(syntax: Syntax): Syntax[] {
  return syntax.kind === "operator" && syntax.operator === "||" ? syntax.args.flatMap(concatenated) : [syntax];
}

function operator(syntax: OperatorSyntax, scope: Scope): Expression {
  const { reading } = scope;
  const name = syntax.operator;
  if (name === "and" || name === "or")
    return (name === "and" ? make.and : make.or)(syntax.args.map((each) => resolveCondition(each, scope)));
  if (name === "not") return make.not(resolveCondition(syntax.args[0] as Syntax, scope));
  if (isTuple(syntax.args[0]) && (name === "in" || name === "="))
    return tupleTest(syntax.args[0], syntax.args.slice(1), scope);
  if (name === "in") return membership(syntax, scope);
  if (COMPARISONS.has(name)) {
    const [left, right] = comparands(syntax.args, scope);
    return comparison(name as Comparison, left, right as Expression, syntax, reading);
  }
  if (name === "between") {
    const operands = forComparison(reading, comparands(syntax.args, scope), syntax);
    return make.between(...(operands as [Expression, Expression, Expression]));
  }
  if (name === "||") return resolveCall({ ...syntax, kind: "call", name: "concat", args: concatenated(syntax) }, scope);
  if (Object.hasOwn(BITWISE, name))
    return resolveCall({ ...syntax, kind: "call", name: BITWISE[name] as string }, scope);
  const [a, b] = syntax.args.map((each) => resolveExpression(each, scope)) as [Expression, Expression];
  if (ARITHMETIC.has(name)) return arithmetic(name as Arithmetic, a, b, syntax, reading);
  switch (name) {
    case "is null":
    case "is not null":
      return make.nullTest(name === "is null" ? "isNull" : "isNotNull", a);
    case "like":
    case "rlike":
      return make.textTest(name, asText(reading, a, syntax), asText(reading, b, syntax));
    case "ilike": {
      const lower = (node: Expression): Expression => resolveFunction("lower", [asText(reading, node, syntax)]);
      return make.textTest("like", lower(a), lower(b));
    }
    case "negate":
      return make.negate(asNumber(reading, a, syntax));
    case "~":
      return resolveFunction("bitxor", [a, literal(-1, INT)]);
    case "index":
      return subscript(a, b, syntax, reading);
    default:
      throw unsupported("A list of values in brackets, outside = and IN,", syntax);
  }
}

function caseExpression(syntax: CaseSyntax, scope: Scope): Expression {
  const { reading } = scope;
  const subject = syntax.subject && resolveExpression(syntax.subject, scope);
  const conditions = syntax.branches.map(([test]) =>
    subject === undefined
      ? resolveCondition(test, scope)
      : comparison("=", subject, resolveExpression(test, scope), test, reading),
  );
  const written = [...syntax.branches.map(([, result]) => result), ...(syntax.otherwise ? [syntax.otherwise] : [])];
  const results = forOneType(
    reading,
    written.map((each) => resolveExpression(each, scope)),
    syntax,
  );
  const otherwise = results[conditions.length];
  return make.caseWhen(
    conditions.map((condition, i) => [condition, results[i] as Expression]),
    otherwise && isNull(otherwise) ? undefined : otherwise,
  );
}

function subqueryExpression(syntax: SubquerySyntax, scope: Scope): Expression {
  if (isTuple(syntax.value)) throw unsupported("IN with several columns and a subquery", syntax);
  const given = syntax.value && resolveExpression(syntax.value, scope);
  const query = resolveQuery(syntax.query, scope.tables, scope.reading, scope, syntax.form === "exists");
  if (given === undefined || query.columns.length !== 1) return subquery(syntax.form, query, given);
  const only = query.columns[0] as ColumnDefinition;
  const [value, { type }] = forComparison(scope.reading, [given, outputReference(only)], syntax) as [
    Expression,
    Expression,
  ];
  const same = sameType(type, only.type) && calendarOf(type) === calendarOf(only.type);
  const change = (node: Expression): Expression => castTo(node, type);
  return subquery("in", same ? query : reprojected(scope.reading, query, [{ name: only.name, at: 0, change }]), value);
}

function interval(amount: Syntax, written: string, scope: Scope): Expression {
  const [, digits, inside = written] =
    (amount.kind === "string" && /^\s*([+-]?\d{1,9})(?:\s+(\w+))?\s*$/.exec(amount.text)) || [];
  const unit = inside.toLowerCase().replace(/s$/, "");
  const given = digits === undefined ? resolveExpression(amount, scope) : literal(Number(digits), INT);
  if (
    !/^(year|month|week|day|hour|minute|second)$/.test(unit) ||
    (given.kind === "literal" && !isInteger(given.type))
  ) {
    throw unsupported("An interval other than a whole number of one unit", amount);
  }
  const count = isNumeric(given.type)
    ? make.cast(given, INT)
    : convert(scope.reading, given, INT, amount, "to count it");
  if (unit !== "week") return resolveFunction("interval", [count, literal(unit, STRING)]);
  return resolveFunction("interval", [make.arithmetic("*", count, literal(7, INT)), literal("day", STRING)]);
}
