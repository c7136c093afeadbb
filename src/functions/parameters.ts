// The kinds of operand that functions take: what each accepts, and how it is converted so that engines agree.

import { isConstant } from "../plan/constants.js";
import type { Expression } from "../plan/expression.js";
import { scalarLiteral } from "../plan/literal.js";
import { cast, widen } from "../plan/operators.js";
import { isHourFormat } from "../schema/calendar.js";
import {
  BIGINT,
  BINARY,
  BOOLEAN,
  calendarOf,
  DATE,
  DOUBLE,
  type HiveType,
  INT,
  isComplex,
  isInteger,
  isNumeric,
  isText,
  STRING,
  TIMESTAMP,
} from "../schema/hive-type.js";
import { checkDatePattern } from "./date-patterns.js";

export interface Parameter {
  /** Completes "must be …". */
  readonly need: string;
  readonly accepts: (node: Expression) => boolean;
  /** The type that a bare NULL takes, and that an operand from HQL text can be cast to. */
  readonly type?: HiveType;
  readonly convert?: (node: Expression) => Expression;
}

function ofType(need: string, test: (type: HiveType) => boolean, type?: HiveType, convert?: Parameter["convert"]) {
  return { need, accepts: (node: Expression) => test(node.type), type, convert } satisfies Parameter;
}

function written(need: string, test: (value: unknown) => boolean, convert?: Parameter["convert"]): Parameter {
  return { need, accepts: (node) => node.kind === "literal" && node.value !== null && test(node.value), convert };
}

function oneOf(...values: readonly (string | number)[]): Parameter {
  const known = values.map((value) => String(value).toUpperCase());
  return written(`one of ${values.join(", ")}`, (value) => known.includes(String(value).toUpperCase()));
}

function between(min: number, max: number): Parameter {
  return written(
    `a whole number from ${min} to ${max}, written in the query`,
    (value) => Number.isInteger(value) && (value as number) >= min && (value as number) <= max,
  );
}

const isNumber = (type: HiveType): boolean => isNumeric(type) && calendarOf(type) === undefined;
const isWhole = (type: HiveType): boolean => isInteger(type) && calendarOf(type) === undefined;
const isScalar = (type: HiveType): boolean => !isComplex(type) && !type.kind.startsWith("interval");
const isTextArray = (type: HiveType): boolean => type.kind === "array" && type.element.kind === "string";
const isPrintable = (type: HiveType): boolean => isScalar(type) && type.kind !== "binary";
const isMoment = (type: HiveType): boolean =>
  isText(type) || calendarOf(type) !== undefined || type.kind === "date" || type.kind === "timestamp";

/** Engines differ on what a function of CHAR or VARCHAR gives, and on how they print other types. */
function asString(node: Expression): Expression {
  return node.type.kind === "string" || node.type.kind === "binary" || isComplex(node.type) ? node : cast(node, STRING);
}

/** A day in another format than yyyy-MM-dd is NULL to every date function, so it is converted first. */
function asDay(node: Expression): Expression {
  const format = calendarOf(node.type);
  if (format === "yyyy-MM-dd" || node.type.kind === "date") return node;
  if (node.kind !== "literal" || format !== undefined || !isText(node.type)) return cast(node, DATE);
  const isDay = node.value === null || String(node.value).length <= 10;
  return isDay ? scalarLiteral(node.value, DATE) : cast(scalarLiteral(node.value, TIMESTAMP), DATE);
}

function asTime(node: Expression): Expression {
  const isPlainText = isText(node.type) && calendarOf(node.type) === undefined;
  return node.kind === "literal" && isPlainText ? scalarLiteral(node.value, TIMESTAMP) : cast(node, TIMESTAMP);
}

function asDayOrTime(node: Expression): Expression {
  const format = calendarOf(node.type);
  return node.type.kind === "date" || (format !== undefined && !isHourFormat(format)) ? asDay(node) : asTime(node);
}

const MOMENT = "a date, a timestamp, a t.day or text";
const WEEKDAYS = /^(mon|tue|wed|thu|fri|sat|sun)$|^(mo|tu|we|th|fr|sa|su)$|^(mon|tues|wednes|thurs|fri|satur|sun)day$/i;

export const PARAMETERS = {
  any: ofType("a value", () => true),
  scalar: ofType("of a type that is not nested", isScalar),
  boolean: ofType("boolean", (type) => type.kind === "boolean", BOOLEAN),
  int: ofType("an int", (type) => isWhole(type) && type.kind !== "bigint", INT),
  integer: ofType("a whole number", isWhole, BIGINT),
  /** Widened to at least an int, and a float to a double. */
  wideNumber: ofType("a number", isNumber, DOUBLE, (node) => {
    const { kind } = node.type;
    return kind === "float" ? widen(node, DOUBLE) : kind === "tinyint" || kind === "smallint" ? widen(node, INT) : node;
  }),
  number: ofType("a number", isNumber, DOUBLE),
  double: ofType("a number", isNumber, DOUBLE, (node) => widen(node, DOUBLE)),
  text: ofType("text", isText, STRING, asString),
  printable: ofType("text, a number or a date", isPrintable, STRING, asString),
  piece: ofType("text or an array of strings", (type) => isPrintable(type) || isTextArray(type), STRING, asString),
  binary: ofType("binary", (type) => type.kind === "binary", BINARY),
  bytes: ofType("text or binary", (type) => isText(type) || type.kind === "binary", STRING, asString),
  bytesOrInteger: ofType(
    "text, binary or a whole number",
    (type) => isText(type) || type.kind === "binary" || isWhole(type),
    STRING,
    (node) => (isText(node.type) ? asString(node) : node),
  ),
  day: ofType(MOMENT, isMoment, DATE, asDay),
  time: ofType(MOMENT, isMoment, TIMESTAMP, asTime),
  dayOrTime: ofType(MOMENT, isMoment, TIMESTAMP, asDayOrTime),
  /** Plain text is left for the function to parse. */
  parsed: ofType(MOMENT, isMoment, STRING, (node) =>
    isText(node.type) && calendarOf(node.type) === undefined ? asString(node) : cast(node, TIMESTAMP),
  ),
  array: ofType("an array", (type) => type.kind === "array"),
  map: ofType("a map", (type) => type.kind === "map"),
  collection: ofType("an array or a map", (type) => type.kind === "array" || type.kind === "map"),
  constant: {
    need: "text that is written in the query or is a parameter",
    accepts: (node) => node.type.kind === "string" && isConstant(node) && !node.nullable,
  },
  nonEmpty: written("text of one character or more, written in the query", (v) => typeof v === "string" && v !== ""),
  pattern: written("a date pattern written in the query", (value) => typeof value === "string", checkDatePattern),
  flag: written("true or false", (value) => typeof value === "boolean"),
  count: between(0, 2147483647),
  positive: between(1, 2147483647),
  places: between(-38, 38),
  fraction: written(
    "a number from 0 to 1, written in the query",
    (value) => Number(value) >= 0 && Number(value) <= 1,
    (node) => widen(node, DOUBLE),
  ),
  bits: oneOf(224, 256, 384, 512, 0),
  charset: oneOf("UTF-8", "UTF-16BE", "UTF-16LE", "UTF-16", "ISO-8859-1", "US-ASCII"),
  period: oneOf("MM", "MON", "MONTH", "Q", "QUARTER", "YY", "YYYY", "YEAR"),
  weekday: written('a day of the week, such as "MON"', (value) => WEEKDAYS.test(String(value))),
  urlPart: oneOf("HOST", "PATH", "QUERY", "REF", "PROTOCOL", "AUTHORITY", "FILE", "USERINFO"),
  unit: oneOf("year", "month", "day", "hour", "minute", "second"),
} satisfies Record<string, Parameter>;

export type ParameterKind = keyof typeof PARAMETERS;
