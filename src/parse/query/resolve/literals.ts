import type { Path } from "../../../plan/commands.js";
import { textOf } from "../../../plan/constants.js";
import type { Expression } from "../../../plan/expression.js";
import { exactDecimal, FALSE, literal, scalarLiteral, TRUE } from "../../../plan/literal.js";
import { BIGINT, DOUBLE, FLOAT, SMALLINT, STRING, TINYINT, VOID } from "../../../schema/hive-type.js";
import type { Span } from "../../source.js";
import { variablesIn } from "../../variables.js";
import { exactNumber } from "./conversions.js";
import { type Reading, ResolveError } from "./reading.js";

export const NULL: Expression = literal(null, VOID);

export function keywordValue(word: string): Expression {
  return word === "null" ? NULL : word === "true" ? TRUE : FALSE;
}

export function numberValue(text: string, span: Span): Expression {
  const [, digits = "", suffix] = /^(.*?)(BD|[LSYDF])?$/.exec(text.toUpperCase()) as RegExpExecArray;
  if (suffix === "D" || suffix === "F" || (suffix === undefined && digits.includes("E"))) {
    return literal(Number(digits), suffix === "F" ? FLOAT : DOUBLE);
  }
  if (suffix === undefined || suffix === "BD") {
    const exact = exactDecimal(digits);
    if (exact === undefined) return literal(Number(digits), DOUBLE);
    return (suffix === undefined && exactNumber(digits)) || literal(exact.text, exact.type);
  }
  if (!/^-?\d{1,19}$/.test(digits))
    throw new ResolveError(`${text.slice(0, 40)} is not a whole number of that type.`, span);
  return scalarLiteral(BigInt(digits), suffix === "L" ? BIGINT : suffix === "S" ? SMALLINT : TINYINT);
}

/** A quoted string, whose variables become parameters. `padded` says that leading zeros make no difference. */
export function textValue(reading: Reading, text: string, padded: boolean = false): Expression {
  const pieces: Expression[] = [];
  let done = 0;
  for (const { name, index, length } of variablesIn(text)) {
    if (index > done) pieces.push(literal(text.slice(done, index), STRING));
    const value = reading.parameters.quoted(name);
    pieces.push(padded ? reading.parameters.asNumber(value) : value);
    done = index + length;
  }
  if (done < text.length || done === 0) pieces.push(literal(text.slice(done), STRING));
  if (pieces.length === 1) return pieces[0] as Expression;
  return textOf(pieces);
}

/** A file's path, as text and parameters in turn. */
export function pathValue(reading: Reading, text: string): Path {
  const parts: Expression[] = [];
  let done = 0;
  for (const { name, index, length } of variablesIn(text)) {
    parts.push(literal(text.slice(done, index), STRING), reading.parameters.quoted(name));
    done = index + length;
  }
  if (parts.length === 2 && done === text.length && variablesIn(text)[0]?.index === 0) return parts.slice(1);
  return [...parts, literal(text.slice(done), STRING)];
}

/** `${name}` outside quotes, alone or among digits. */
export function variableValue(reading: Reading, text: string, span: Span): Expression {
  const [use] = variablesIn(text);
  if (use?.length === text.length) return reading.parameters.bare(use.name);
  throw new ResolveError(`${text} is built from a variable. Give its value with --var ${use?.name}=….`, span);
}
