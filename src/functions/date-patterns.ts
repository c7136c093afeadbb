import type { Expression, Literal } from "../plan/expression.js";
import { HqlError, showValue } from "../schema/error.js";

// Hive 2 and 3 read a pattern with SimpleDateFormat, Hive 4 and Spark with DateTimeFormatter.
const SHARED_FIELD = /^(yy|yyyy|M{1,4}|dd?|D|DDD|E{1,4}|a|HH?|hh?|mm?|ss?|SSS|Z|XXX|z)$/;

const FIXES: Readonly<Record<string, string>> = {
  Y: "It is the year of the week, which is wrong around New Year: write yyyy.",
  D: "D is the day of the year: write dd for the day of the month.",
  u: "Use fn.dayofweek.",
  w: "Use fn.weekofyear.",
  S: "Write SSS for milliseconds.",
};

/** Refuses a pattern that would not mean the same on every engine. */
export function checkDatePattern(node: Expression): Expression {
  const pattern = String((node as Literal).value);
  for (const [field] of pattern.replace(/'[^']*'/g, " ").matchAll(/([a-zA-Z])\1*|['[\]{}#]/g)) {
    if (SHARED_FIELD.test(field)) continue;
    const fix = FIXES[field.charAt(0)] ?? "Use yyyy, MM, dd, HH, mm and ss, and put other text in single quotes.";
    throw new HqlError(`Engines do not agree on ${field} in the date pattern ${showValue(pattern)}. ${fix}`);
  }
  return node;
}

/** Whether every text in this pattern is as long as the pattern, and is what printing its moment gives. */
export function isFixedWidth(pattern: string): boolean {
  return /^(yyyy|MM|dd|HH|mm|ss|[-/_.: ])+$/.test(pattern);
}
