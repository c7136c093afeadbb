// Spellings that several functions share.

import type { DialectName } from "../dialect/dialects.js";
import type { Expression } from "../plan/expression.js";
import { typeText } from "../schema/hive-type.js";
import type { Quirks, Site } from "./entry.js";

export const BEFORE_HIVE4: readonly DialectName[] = ["hive2", "hive3"];
export const EVERY_HIVE: readonly DialectName[] = ["hive2", "hive3", "hive4"];

/** For a length or a position: no text or array holds a billion of anything. */
export const LENGTH: Quirks = { bounds: [0, 1e9] };

/** For an engine that gives the right value in another type. */
export function asDeclared({ text, call }: Site): string {
  return `CAST(${text} AS ${typeText(call.type)})`;
}

/** The same call under another name, DISTINCT and OVER included. */
export function renamed({ text, call }: Site, name: string): string {
  return name + text.slice(call.callee.name.length);
}

/** Spark gives NaN outside a function's domain, where Hive gives NULL. */
export function nanAsNull({ text }: Site): string {
  return `nanvl(${text}, NULL)`;
}

export function operandOf({ call }: Site, position: number): Expression {
  return call.args[position] as Expression;
}

/** The operand's value, if it is written in the query. */
export function literalOf(node: Expression | undefined): unknown {
  return node?.kind === "literal" ? node.value : undefined;
}

/** An operand's text, safe to put beside an operator. */
export function bracketed(site: Site, position: number): string {
  const { kind } = operandOf(site, position);
  const text = site.args[position] as string;
  return kind === "column" || kind === "call" || /^\w+$/.test(text) ? text : `(${text})`;
}

/** Gives NULL when one of these operands is NULL, for a spelling that would not. */
export function nullWhenNull(site: Site, positions: readonly number[], text: string): string {
  const tests = positions.filter((i) => operandOf(site, i).nullable).map((i) => `${bracketed(site, i)} IS NULL`);
  return tests.length === 0 ? text : `if(${tests.join(" OR ")}, NULL, ${text})`;
}
