import {
  BIGINT,
  calendarOf,
  type DecimalType,
  DOUBLE,
  decimal,
  type HiveType,
  type IntegerKind,
  isComplex,
  isFloating,
  isInteger,
  isNumeric,
  isText,
  MAX_DECIMAL_PRECISION,
  STRING,
  sameType,
} from "../schema/hive-type.js";
import type { Arithmetic } from "./expression.js";

const DIGITS: Readonly<Record<IntegerKind, number>> = { tinyint: 3, smallint: 5, int: 10, bigint: 19 };

export const INTEGER_MAX: Readonly<Record<IntegerKind, bigint>> = {
  tinyint: 127n,
  smallint: 32767n,
  int: 2147483647n,
  bigint: 9223372036854775807n,
};

/** Types of one family can be compared without a silent conversion. */
function familyOf(type: HiveType): string {
  if (isNumeric(type)) return "number";
  return isText(type) ? "text" : type.kind;
}

/** An exact number type as the decimal that holds all its values. */
export function asDecimal(type: HiveType): DecimalType {
  return type.kind === "decimal" ? type : decimal(DIGITS[type.kind as IntegerKind], 0);
}

function wholeDigits(type: HiveType): number {
  const { precision, scale } = asDecimal(type);
  return precision - scale;
}

function formatsClash(a: HiveType, b: HiveType): boolean {
  const left = calendarOf(a);
  const right = calendarOf(b);
  return left !== right && left !== undefined && right !== undefined;
}

export function comparable(a: HiveType, b: HiveType): boolean {
  if (a === b || a.kind === "void" || b.kind === "void") return true;
  if (isComplex(a)) return sameType(a, b);
  return familyOf(a) === familyOf(b) && !formatsClash(a, b);
}

function plain(type: HiveType): HiveType {
  return calendarOf(type) === undefined ? type : ({ kind: type.kind } as HiveType);
}

function widerInteger(a: HiveType, b: HiveType): HiveType {
  return plain(wholeDigits(a) >= wholeDigits(b) ? a : b);
}

/** The type that holds the values of both, for UNION, CASE and the like; `undefined` if there is none. */
export function commonType(a: HiveType, b: HiveType): HiveType | undefined {
  if (a === b || b.kind === "void") return a;
  if (a.kind === "void") return b;
  if (!comparable(a, b)) return undefined;
  if (sameType(a, b)) return calendarOf(a) === calendarOf(b) ? a : plain(a);
  if (isText(a)) return STRING;
  if (isFloating(a) || isFloating(b)) return DOUBLE;
  if (isInteger(a) && isInteger(b)) return widerInteger(a, b);
  const scale = Math.max(asDecimal(a).scale, asDecimal(b).scale);
  const precision = Math.max(wholeDigits(a), wholeDigits(b)) + scale;
  return precision > MAX_DECIMAL_PRECISION ? undefined : decimal(precision, scale);
}

/** Whether every value of `from` is stored in `to` unchanged. A double takes any number, as it is approximate. */
export function fitsInto(from: HiveType, to: HiveType): boolean {
  if (from === to || from.kind === "void") return true;
  if (!comparable(from, to)) return false;
  if (sameType(from, to) || to.kind === "string" || to.kind === "double") return true;
  if (to.kind === "varchar" || to.kind === "char") return "length" in from && from.length <= to.length;
  if (to.kind === "float") return from.kind === "tinyint" || from.kind === "smallint";
  if (isFloating(from) || (from.kind === "decimal" && to.kind !== "decimal")) return false;
  return wholeDigits(from) <= wholeDigits(to) && asDecimal(from).scale <= asDecimal(to).scale;
}

/** Past 38 digits Hive gives up scale, but keeps six places if there were that many. */
export function boundedDecimal(precision: number, scale: number): DecimalType {
  if (precision <= MAX_DECIMAL_PRECISION) return decimal(precision, scale);
  return decimal(MAX_DECIMAL_PRECISION, Math.max(MAX_DECIMAL_PRECISION - (precision - scale), Math.min(scale, 6)));
}

function decimalResult(operator: Arithmetic, a: DecimalType, b: DecimalType): DecimalType {
  const scale = Math.max(a.scale, b.scale);
  switch (operator) {
    case "*":
      return boundedDecimal(a.precision + b.precision + 1, a.scale + b.scale);
    case "/": {
      const places = Math.max(6, a.scale + b.precision + 1);
      return boundedDecimal(wholeDigits(a) + b.scale + places, places);
    }
    case "%":
      return boundedDecimal(Math.min(wholeDigits(a), wholeDigits(b)) + scale, scale);
    default:
      return boundedDecimal(Math.max(wholeDigits(a), wholeDigits(b)) + scale + 1, scale);
  }
}

function isInterval(type: HiveType): boolean {
  return type.kind === "interval_day_time" || type.kind === "interval_year_month";
}

/** Hive's result type for an operator; `undefined` if it does not apply to these types. */
export function arithmeticType(operator: Arithmetic, a: HiveType, b: HiveType): HiveType | undefined {
  if (isInterval(b) && (operator === "+" || operator === "-")) {
    if (a.kind === "date") return b.kind === "interval_year_month" ? a : { kind: "timestamp" };
    return a.kind === "timestamp" ? a : undefined;
  }
  if (!isNumeric(a) || !isNumeric(b) || calendarOf(a) !== undefined || calendarOf(b) !== undefined) return undefined;
  const integers = isInteger(a) && isInteger(b);
  if (operator === "div") return integers ? BIGINT : undefined;
  if (integers) return operator === "/" ? DOUBLE : widerInteger(a, b);
  if (a.kind === "float" && b.kind === "float" && operator !== "/") return a;
  return isFloating(a) || isFloating(b) ? DOUBLE : decimalResult(operator, asDecimal(a), asDecimal(b));
}

const TIME_KINDS: ReadonlySet<string> = new Set(["date", "timestamp", "timestamptz"]);

/** How a cast behaves: `safe` keeps every value, `lossy` can give NULL, `undefined` is no cast at all. */
export function castBehaviour(from: HiveType, to: HiveType): "safe" | "lossy" | undefined {
  if (from.kind === "void") return "safe";
  if (isComplex(from) || isComplex(to)) return sameType(from, to) ? "safe" : undefined;
  if (isInterval(from) || isInterval(to)) return undefined;
  if (calendarOf(to) !== undefined) {
    if (calendarOf(from) !== undefined || TIME_KINDS.has(from.kind)) return "safe";
    return isText(from) || isInteger(from) ? "lossy" : undefined;
  }
  if (TIME_KINDS.has(to.kind)) {
    if (calendarOf(from) !== undefined || TIME_KINDS.has(from.kind)) return "safe";
    return isText(from) ? "lossy" : undefined;
  }
  if (isText(to) || sameType(from, to)) return "safe";
  if (to.kind === "binary") return isText(from) ? "safe" : undefined;
  if (isText(from)) return "lossy";
  if (from.kind === "boolean") return isInteger(to) || isFloating(to) ? "safe" : undefined;
  if (!isNumeric(from)) return undefined;
  return to.kind === "boolean" || isFloating(to) || fitsInto(from, to) ? "safe" : "lossy";
}
