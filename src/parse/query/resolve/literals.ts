import type { Path } from "../../../plan/commands.js";
import { textOf } from "../../../plan/constants.js";
import type { Expression } from "../../../plan/expression.js";
import { exactDecimal, FALSE, literal, scalarLiteral, TRUE } from "../../../plan/literal.js";
import { BIGINT, DOUBLE, FLOAT, INT, SMALLINT, STRING, TINYINT, VOID } from "../../../schema/hive-type.js";
import type { Span } from "../../source.js";
import { variablesIn } from "../../variables.js";
import { BREAK } from "../syntax.js";
import { exactNumber } from "./conversions.js";
import { type Reading, ResolveError } from "./reading.js";

export const NULL: Expression = literal(null, VOID);

export function keywordValue(word: string): Expression {
  return word === "null" ? NULL : word === "true" ? TRUE : FALSE;
}

export function numberValue(text: string, span: Span): Expression {
  if (/^\d{1,9}$/.test(text)) return literal(Number(text), INT);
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

/** A string's text and its variables in turn, starting and ending with text. */
function piecesOf(text: string, variable: (name: string) => Expression): Expression[] {
  const plain = (from: number, to?: number): Expression => literal(text.slice(from, to).replaceAll(BREAK, ""), STRING);
  const pieces: Expression[] = [];
  let done = 0;
  for (const { name, index, length } of variablesIn(text)) {
    // Braces in JSON or in a pattern are no template.
    if (!/^[a-z_][^\uFFFF]*$/i.test(name) && text[index] === "{") continue;
    pieces.push(plain(done, index), variable(name));
    done = index + length;
  }
  return [...pieces, plain(done)];
}

function isEmpty(node: Expression): boolean {
  return node.kind === "literal" && node.value === "";
}

/** A quoted string, whose variables become parameters. `padded` says that leading zeros make no difference. */
export function textValue({ parameters }: Reading, text: string, padded: boolean = false): Expression {
  const all = piecesOf(text, (name) =>
    padded ? parameters.asNumber(parameters.quoted(name)) : parameters.quoted(name),
  );
  const pieces = all.length === 1 ? all : all.filter((piece) => !isEmpty(piece));
  return pieces.length === 1 ? (pieces[0] as Expression) : textOf(pieces);
}

export function pathValue({ parameters }: Reading, text: string): Path {
  const parts = piecesOf(text, (name) => parameters.quoted(name));
  return parts.length === 3 && parts.filter(isEmpty).length === 2 ? parts.slice(1, 2) : parts;
}

/** `${name}` outside quotes, alone or among digits. */
export function variableValue(reading: Reading, text: string, span: Span): Expression {
  const [use] = variablesIn(text);
  if (use?.length === text.length) return reading.parameters.bare(use.name);
  throw new ResolveError(`${text} is built from a variable. Give its value with --var ${use?.name}=….`, span);
}
