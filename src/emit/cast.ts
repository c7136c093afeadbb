// Casts that give the same value on every dialect, and NULL where the value does not fit.

import { type Dialect, isOldHive } from "../dialect/dialects.js";
import { boundsOf, fitsType } from "../plan/bounds.js";
import type { Expression } from "../plan/expression.js";
import { castBehaviour, INTEGER_MAX } from "../plan/type-rules.js";
import {
  calendarOf,
  type DecimalType,
  type HiveType,
  type IntegerKind,
  isComplex,
  isInteger,
  isText,
} from "../schema/hive-type.js";
import { scopeIn } from "./arithmetic.js";
import { calendarToTime, checkedCalendar, timeToCalendar } from "./calendar.js";
import type { Context } from "./context.js";
import { printNull, printType } from "./literal.js";

const DAY = "[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}";
const LEAP_YEAR = "..(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00";
// Hive 2 and 3 roll a day that does not exist over into the next month.
const PAST_MONTH_END = `.{5}(0?2-3[01]|(0?[469]|11)-31)|(?!${LEAP_YEAR}).{5}0?2-29`;
const REAL_DAY = `(?!${PAST_MONTH_END})[0-9]{4}-(1[0-2]|0?[1-9])-(3[01]|[12][0-9]|0?[1-9])`;
const TIME = "[ T]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]{1,9})?";

/** The part of a text that every engine reads alike; empty if there is none. */
function readable(text: string, from: HiveType, to: HiveType, dialect: Dialect): string {
  const day = isOldHive(dialect) ? REAL_DAY : DAY;
  if (to.kind === "date") {
    return dialect.name === "hive4" ? text : `regexp_extract(${text}, '^ *(${day})(?![0-9])', 1)`;
  }
  if (to.kind === "timestamp") {
    const time = `regexp_extract(${text}, '^ *(${day}(${TIME})?) *$', 1)`;
    return isOldHive(dialect) ? `replace(${time}, 'T', ' ')` : time;
  }
  if (!isInteger(to)) return text;
  // Hive drops a fraction, where Spark takes it for no number.
  if (dialect.engine === "spark") return `regexp_replace(${text}, '^( *[-+]?)([0-9]*)[.][0-9]* *$', '$10$2')`;
  return isOldHive(dialect) || from.kind === "char" ? `trim(${text})` : text;
}

function fromText(text: string, from: HiveType, to: HiveType, dialect: Dialect): string {
  // Hive takes any text but the empty string for true.
  if (to.kind === "boolean") return `CASE lower(trim(${text})) WHEN 'true' THEN true WHEN 'false' THEN false END`;
  const cast = dialect.engine === "spark" && to.kind !== "binary" ? "try_cast" : "CAST";
  return `${cast}(${readable(text, from, to, dialect)} AS ${printType(to, dialect)})`;
}

/** Hive 2 and 3 drop a decimal's trailing zeros, and Hive 3 gives NULL past 20 whole digits. */
function misprints({ precision, scale }: DecimalType, dialect: Dialect): boolean {
  return isOldHive(dialect) && (scale > 0 || precision > 20);
}

function toText(value: string, from: HiveType, to: HiveType, dialect: Dialect): string {
  const onSpark = dialect.engine === "spark";
  let text: string | undefined;
  if (from.kind === "boolean" && !onSpark) text = `lower(CAST(${value} AS string))`;
  else if (from.kind === "char" && onSpark) text = `rtrim(${value})`;
  else if (from.kind === "decimal" && misprints(from, dialect)) {
    text = `replace(format_number(${value}, ${from.scale}), ',', '')`;
  }
  if (!("length" in to)) return text ?? `CAST(${value} AS string)`;
  if (!onSpark) return `CAST(${text ?? value} AS ${printType(to, dialect)})`;
  // To Spark these are strings of any length.
  text ??= `CAST(${value} AS string)`;
  return to.kind === "char" ? `rpad(${text}, ${to.length}, ' ')` : `substr(${text}, 1, ${to.length})`;
}

/** Hive wraps a number that is too large for a whole-number type. */
function narrowed(value: string, operand: Expression, to: HiveType, context: Context): string {
  const plain = `CAST(${value} AS ${to.kind})`;
  if (fitsType(boundsOf(operand, scopeIn(context)), to)) return plain;
  const max = INTEGER_MAX[to.kind as IntegerKind];
  if (isInteger(operand.type)) return `if(${value} BETWEEN ${-max - 1n} AND ${max}, ${plain}, NULL)`;
  const suffix = operand.type.kind === "decimal" ? "BD" : "D";
  const above = to.kind === "bigint" && suffix === "D" ? `>= ${-max - 1n}D` : `> ${-max - 2n}${suffix}`;
  return `if(${value} ${above} AND ${value} < ${max + 1n}${suffix}, ${plain}, NULL)`;
}

/** `value` is the printed operand, safe to put beside a comparison. */
export function printCast(value: string, operand: Expression, to: HiveType, context: Context): string {
  const { dialect } = context;
  const from = operand.type;
  if (from.kind === "void") return printNull(to, dialect);
  if (isComplex(to)) return value;
  const toTime = to.kind === "date" || to.kind === "timestamp";
  if (calendarOf(from) !== undefined && toTime) return calendarToTime(value, from, to);
  if (calendarOf(to) !== undefined) {
    return isText(from) || isInteger(from) ? checkedCalendar(value, to, dialect) : timeToCalendar(value, to);
  }
  if (isText(to)) return toText(value, from, to, dialect);
  if (isText(from)) return fromText(value, from, to, dialect);
  const lossy = castBehaviour(from, to) === "lossy";
  if (lossy && dialect.engine === "hive" && isInteger(to)) return narrowed(value, operand, to, context);
  return `${lossy && dialect.engine === "spark" ? "try_cast" : "CAST"}(${value} AS ${printType(to, dialect)})`;
}
