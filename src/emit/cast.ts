// Casts that give the same value on every dialect, and NULL where the value does not fit.

import type { Dialect } from "../dialect/dialects.js";
import { castBehaviour, INTEGER_MAX } from "../plan/type-rules.js";
import {
  calendarOf,
  type HiveType,
  type IntegerKind,
  isComplex,
  isInteger,
  isNumeric,
  isText,
} from "../schema/hive-type.js";
import { calendarToTime, checkedCalendar, timeToCalendar } from "./calendar.js";
import { printNull, printType } from "./literal.js";

/** `value` is already printed, and bracketed if it is an operation. */
export function printCast(value: string, from: HiveType, to: HiveType, dialect: Dialect): string {
  if (from.kind === "void") return printNull(to, dialect);
  if (isComplex(to)) return value;
  const toTime = to.kind === "date" || to.kind === "timestamp";
  if (calendarOf(from) !== undefined && toTime) return calendarToTime(value, from, to);
  if (calendarOf(to) !== undefined) {
    return isText(from) || isInteger(from) ? checkedCalendar(value, to, dialect) : timeToCalendar(value, to);
  }
  const type = printType(to, dialect);
  if (castBehaviour(from, to) === "safe") return `CAST(${value} AS ${type})`;
  // Hive takes any text but the empty string for true.
  if (to.kind === "boolean") return `CASE lower(trim(${value})) WHEN 'true' THEN true WHEN 'false' THEN false END`;
  if (dialect.engine === "spark") return `try_cast(${value} AS ${type})`;
  if (!isInteger(to) || !isNumeric(from)) return `CAST(${value} AS ${type})`;
  // Hive wraps a number that is too large.
  const max = INTEGER_MAX[to.kind as IntegerKind];
  const suffix = to.kind === "bigint" ? "BD" : "";
  return `CASE WHEN ${value} > ${-max - 2n}${suffix} AND ${value} < ${max + 1n}${suffix} THEN CAST(${value} AS ${type}) END`;
}
