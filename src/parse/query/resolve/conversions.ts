// Hive converts between types silently. The plan does not, so each conversion is written out as a cast, and reported.

import { raw } from "../../../plan/calls.js";
import type { Expression } from "../../../plan/expression.js";
import { exactDecimal, literal, scalarOf } from "../../../plan/literal.js";
import { cast, describe, retypedLiteral, widen } from "../../../plan/operators.js";
import type { Waiver } from "../../../plan/rules.js";
import { asDecimal, boundedDecimal, castBehaviour, commonType, comparable } from "../../../plan/type-rules.js";
import {
  BIGINT,
  BOOLEAN,
  calendarOf,
  DOUBLE,
  describeType,
  type HiveType,
  INT,
  isComplex,
  isFloating,
  isInteger,
  isNumeric,
  isText,
  STRING,
  sameType,
  TIMESTAMP,
  typeText,
  VOID,
} from "../../../schema/hive-type.js";
import type { Span } from "../../source.js";
import { type Reading, ResolveError } from "./reading.js";

export function imported(rule: Waiver["rule"], why: string): Waiver {
  return { rule, reason: `imported: ${why}` };
}

export function isTime({ kind }: HiveType): boolean {
  return kind === "date" || kind === "timestamp" || kind === "timestamptz";
}

/** The type without its day format. */
export function stored(type: HiveType): HiveType {
  return calendarOf(type) === undefined ? type : type.kind === "string" ? STRING : INT;
}

/** An unsigned or negative number as Hive types it: int, bigint or decimal. */
export function exactNumber(text: string): Expression | undefined {
  if (/^-?\d{1,19}$/.test(text)) {
    for (const type of [INT, BIGINT]) {
      const value = scalarOf(BigInt(text), type);
      if (value !== undefined) return literal(value, type);
    }
  }
  const exact = exactDecimal(text);
  return exact && literal(exact.text, exact.type);
}

/** A literal as a literal of another family, where every engine converts it alike. */
function convertedLiteral(node: Expression, type: HiveType): Expression | undefined {
  if (node.kind !== "literal" || node.value === null) return undefined;
  if (isText(type)) return isInteger(node.type) ? retypedLiteral(literal(String(node.value), STRING), type) : undefined;
  if (!isText(node.type)) return undefined;
  const text = String(node.value);
  if (type.kind === "boolean") return text === "true" ? literal(true, BOOLEAN) : undefined;
  if (isTime(type)) return scalarOf(text, type) === undefined ? undefined : literal(scalarOf(text, type) ?? null, type);
  const number = isNumeric(type) ? exactNumber(text) : undefined;
  return number && retypedLiteral(number, type);
}

/** CAST as Hive has it. One that engines disagree on, such as a number to a timestamp, stays as text. */
export function castTo(node: Expression, type: HiveType): Expression {
  const converted = convertedLiteral(node, type);
  if (converted !== undefined) return converted;
  const plain = calendarOf(type) === undefined && calendarOf(node.type) !== undefined && !isText(type);
  const value = plain && isTime(type) && calendarOf(node.type) !== "yyyy-MM-dd" ? cast(node, stored(node.type)) : node;
  if (castBehaviour(value.type, type) !== undefined) return cast(value, type);
  const result = { type, nullable: true, aggregate: false };
  return raw(["CAST(", ` AS ${typeText(type)})`], [value], result, imported("raw", "engines differ on this cast"));
}

/** Lets a value whose type is only guessed have the type that this use asks for. */
export function wish(reading: Reading, node: Expression, type: HiveType): void {
  if (!reading.guesses.isGuess(node.type) || reading.guesses.isGuess(type) || type.kind === "void") return;
  if (node.kind === "parameter") {
    const quotable = calendarOf(type) !== undefined || isInteger(type) || type.kind === "date";
    if (isComplex(type) || !(quotable || reading.parameters.isBare(node))) return;
  } else if (reading.guesses.isVariable(node.type)) return;
  reading.guesses.decide(node.type, isText(type) && calendarOf(type) === undefined ? STRING : type);
}

/** A conversion that Hive makes without being asked. `why` ends the sentence that reports it. */
export function convert(reading: Reading, node: Expression, type: HiveType, span: Span, why: string): Expression {
  const value = isNumeric(type) ? reading.parameters.asNumber(node) : node;
  if (sameType(value.type, type) && calendarOf(value.type) === calendarOf(type)) return value;
  if (isComplex(value.type) !== isComplex(type) && value.type.kind !== "void") {
    throw new ResolveError(`${describe(node)} cannot become ${describeType(type)} ${why}.`, span, "type-mismatch");
  }
  const converted = reading.like(castTo(value, type), node);
  if (converted.kind !== "literal" && value.kind !== "parameter" && !reading.guesses.isGuess(value.type)) {
    // Text holds any value, and a timestamp any date.
    const harmless = (isText(type) && calendarOf(node.type) === undefined) || (isTime(type) && isTime(node.type));
    const message = `Hive silently converts ${describe(node)} to ${describeType(type)} ${why}. Write the CAST that you mean.`;
    reading.report("type-mismatch", harmless ? "note" : "warning", message, reading.spans.get(node) ?? span);
  }
  return converted;
}

/** Drops day formats where they would refuse what Hive runs: two formats, or a literal that is no such day. */
function withoutClashingDays(reading: Reading, nodes: readonly Expression[], span: Span): readonly Expression[] {
  const day = nodes.find((node) => calendarOf(node.type) !== undefined);
  const clash =
    day &&
    nodes.find((node) => {
      if (node.kind === "literal" && comparable(node.type, day.type))
        return scalarOf(node.value, day.type) === undefined;
      return calendarOf(node.type) !== undefined && calendarOf(node.type) !== calendarOf(day.type);
    });
  if (day === undefined || clash === undefined) return nodes;
  const message = `${describe(day)} is compared with ${describe(clash)}, which is not in the same format.`;
  reading.report("type-mismatch", "error", message, span);
  return nodes.map((node) => cast(node, stored(node.type)));
}

function wishAlike(reading: Reading, nodes: readonly Expression[]): void {
  const known = nodes.filter((node) => !reading.guesses.isGuess(node.type) && node.type.kind !== "void");
  const model = known.find((node) => node.kind !== "literal") ?? known[0];
  if (model !== undefined && known.length < nodes.length) for (const node of nodes) wish(reading, node, model.type);
}

/** The operands of a comparison, in one family. */
export function forComparison(reading: Reading, given: readonly Expression[], span: Span): readonly Expression[] {
  wishAlike(reading, given);
  const nodes = withoutClashingDays(reading, given, span);
  const first = nodes.find((node) => node.type.kind !== "void");
  if (first === undefined || nodes.every((node) => comparable(first.type, node.type))) {
    // Hive compares a bigint with a double only when told to.
    const inexact = nodes.length > 2 && nodes.some(({ type }) => isFloating(type));
    return inexact ? nodes.map((node) => (node.type.kind === "bigint" ? widen(node, DOUBLE) : node)) : nodes;
  }
  const types = nodes.map((node) => node.type);
  const why = "to compare it";
  if (types.some(isTime)) {
    // A date is compared with text that holds a time of day as a date.
    const time = types.some(({ kind }) => kind === "timestamp") ? TIMESTAMP : (types.find(isTime) as HiveType);
    return nodes.map((node) => convert(reading, node, time, span, why));
  }
  const numeric = types.some(isNumeric);
  return nodes.map((given) => {
    const node = numeric ? reading.parameters.asNumber(given) : given;
    if (node.type.kind === "boolean") return numeric ? convert(reading, node, INT, span, why) : node;
    if (!isText(node.type)) return node;
    if (!numeric) return convert(reading, node, BOOLEAN, span, why);
    return (node.kind === "literal" && exactNumber(String(node.value))) || convert(reading, node, DOUBLE, span, why);
  });
}

function widerMembers(a: HiveType, b: HiveType): HiveType | undefined {
  if (a.kind === "array" && b.kind === "array") return a.element.kind === "void" ? b : a;
  return a.kind === b.kind ? a : undefined;
}

/** The type that Hive gives to a CASE or UNION of these two. */
export function hiveCommonType(a: HiveType, b: HiveType): HiveType | undefined {
  const common = commonType(a, b);
  if (common !== undefined) return common;
  if (isComplex(a) || isComplex(b)) return widerMembers(a, b);
  if (isText(a) || isText(b)) return STRING;
  if (isTime(a) && isTime(b)) return TIMESTAMP;
  if (!isNumeric(a) || !isNumeric(b)) return undefined;
  if (calendarOf(a) !== undefined) return hiveCommonType(INT, b);
  const [left, right] = [asDecimal(a), asDecimal(b)];
  const scale = Math.max(left.scale, right.scale);
  return boundedDecimal(Math.max(left.precision - left.scale, right.precision - right.scale) + scale, scale);
}

/** The results of a CASE, or the like, converted until one type holds them all. */
export function forOneType(reading: Reading, nodes: readonly Expression[], span: Span): readonly Expression[] {
  wishAlike(reading, nodes);
  let strict: HiveType | undefined = VOID;
  let type: HiveType = VOID;
  for (const node of nodes) {
    strict = strict && commonType(strict, node.type);
    const next = hiveCommonType(type, node.type);
    if (next === undefined) {
      throw new ResolveError(`This mixes ${describeType(type)} with ${describe(node)}.`, span, "type-mismatch");
    }
    type = next;
  }
  if (strict !== undefined) return nodes;
  const fits = (node: Expression): boolean =>
    node.type.kind === "void" || (isText(node.type) && calendarOf(node.type) === undefined);
  return nodes.map((node) => (fits(node) ? node : convert(reading, node, type, span, "to match the other results")));
}

export function asNumber(reading: Reading, given: Expression, span: Span): Expression {
  const node = reading.parameters.asNumber(given);
  if (isNumeric(node.type)) return calendarOf(node.type) === undefined ? node : cast(node, INT);
  if (node.kind !== "parameter") wish(reading, node, DOUBLE);
  return convert(reading, node, node.type.kind === "void" ? INT : DOUBLE, span, "for arithmetic");
}

export function asText(reading: Reading, node: Expression, span: Span): Expression {
  return isText(node.type) ? node : convert(reading, node, STRING, span, "to read it as text");
}

export function asCondition(reading: Reading, node: Expression, span: Span): Expression {
  wish(reading, node, BOOLEAN);
  return node.type.kind === "boolean" ? node : convert(reading, node, BOOLEAN, span, "to use it as a condition");
}
