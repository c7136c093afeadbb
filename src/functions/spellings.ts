// Spellings that several functions share.

import { type Dialect, type DialectName, isOldHive } from "../dialect/dialects.js";
import type { Expression } from "../plan/expression.js";
import { type HiveType, isComplex, typeText } from "../schema/hive-type.js";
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

/** The optimizer of Hive 2 and 3 takes a nested value for never NULL, and folds the plain test away. */
export function nullTestText(value: string, type: HiveType, dialect: Dialect, isNull: boolean): string {
  if (!isComplex(type) || !isOldHive(dialect)) return isNull ? `${value} IS NULL` : `${value} IS NOT NULL`;
  if (type.kind === "array" || type.kind === "map") return `size(${value}) ${isNull ? "<" : ">="} 0`;
  return `coalesce(${value} IN (${value}, NULL), false) = ${!isNull}`;
}

/** Gives NULL when one of these operands is NULL, for a spelling that would not. */
export function nullWhenNull(site: Site, positions: readonly number[], text: string): string {
  const tests = positions
    .filter((i) => operandOf(site, i).nullable)
    .map((i) => nullTestText(bracketed(site, i), operandOf(site, i).type, site.dialect, true));
  return tests.length === 0 ? text : `if(${tests.join(" OR ")}, NULL, ${text})`;
}

/** Inside a CASE or a collection, Hive 2 and 3 take `1L` for an int. They keep the type of a cast. */
export function keepingType(text: string, type: HiveType, dialect: Dialect): string {
  return isOldHive(dialect) && /^-?\d{1,9}[YSL]$/.test(text) ? `CAST(${text.slice(0, -1)} AS ${type.kind})` : text;
}

/** The call with each written whole number kept in its type. */
export function withTypesKept({ args, call, dialect }: Site, name: string = call.callee.name): string {
  return `${name}(${call.args.map(({ type }, i) => keepingType(args[i] as string, type, dialect)).join(", ")})`;
}
