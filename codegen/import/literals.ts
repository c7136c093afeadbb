import type { Expression, Literal } from "../../src/plan/expression.js";
import { inferredLiteral, literalBeside } from "../../src/plan/literal.js";
import { HqlError } from "../../src/schema/error.js";
import { calendarOf, type HiveType, isFloating, sameType } from "../../src/schema/hive-type.js";
import { stringText } from "../typescript-text.js";
import { type Code, call } from "./code.js";
import type { JobContext } from "./job-context.js";

export function isLiteral(node: Expression | undefined): node is Literal {
  return node?.kind === "literal";
}

/** A literal's value as a person would write it: a number wherever a number holds it exactly. */
export function handyValue({ value, type }: Literal): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  const isNumber = type.kind === "decimal" && String(Number(value)) === value && Math.abs(Number(value)) < 2 ** 53;
  return isNumber ? Number(value) : value;
}

export function valueCode(value: unknown): string {
  if (typeof value === "string") return stringText(value);
  return typeof value === "bigint" ? `${value}n` : Object.is(value, -0) ? "-0" : String(value);
}

/** Whether the builder and the compiler give the bare value this very type. */
export function hasOwnType(node: Literal): boolean {
  const { value, type } = node;
  // The compiler takes every whole number for an int.
  if (type.kind === "double" && Number.isInteger(value)) return false;
  return sameType(inferredLiteral(value).type, type) && calendarOf(type) === undefined;
}

export function litCode(node: Literal, job: JobContext): Code {
  if (hasOwnType(node)) return call(job.use("lit"), valueCode(node.value));
  return call(job.use("lit"), valueCode(handyValue(node)), job.type(node.type));
}

/** The bare value, if beside an operand of this type it means the same. `exactly` asks for the same type too. */
export function besideCode(node: Literal, type: HiveType, exactly: boolean): string | undefined {
  const value = handyValue(node);
  if (value === null || type.kind === "void" || type.kind === "float") return undefined;
  if (isFloating(node.type) && !isFloating(type)) return undefined;
  try {
    const made = literalBeside(value, type);
    return !exactly || isFloating(type) || sameType(made.type, node.type) ? valueCode(value) : undefined;
  } catch (error) {
    if (error instanceof HqlError) return undefined;
    throw error;
  }
}
