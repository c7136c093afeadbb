// From a function's name and its operands to a typed call. The builder and the HQL parser both come through here.

import { type Dialect, unsupported } from "../dialect/dialects.js";
import { call } from "../plan/calls.js";
import { anyNullable, type Call, type Callee, type Expression } from "../plan/expression.js";
import { literal } from "../plan/literal.js";
import { describe } from "../plan/operators.js";
import { ruleError } from "../plan/rules.js";
import { HqlError, showValue } from "../schema/error.js";
import { type HiveType, VOID } from "../schema/hive-type.js";
import { CATALOGUE } from "./catalogue.js";
import type { Entry, Quirks, Site } from "./entry.js";
import { PARAMETERS, type Parameter, type ParameterKind } from "./parameters.js";
import { RESULTS } from "./results.js";
import { renamed } from "./spellings.js";

/** An entry made ready for use, the first time its function is called. */
export interface BuiltIn {
  readonly entry: Entry;
  readonly callee: Callee;
  readonly parameters: readonly Parameter[];
  readonly fewest: number;
  readonly most: number;
}

function respelled(quirks: Quirks, site: Site): string {
  const { dialect } = site;
  if (quirks.lacking?.[0].includes(dialect.name)) {
    throw unsupported(`The function ${site.call.callee.name}`, dialect, quirks.lacking[1]);
  }
  const spelling = quirks[dialect.name] ?? (dialect.engine === "hive" ? quirks.hive : undefined) ?? quirks.everywhere;
  if (spelling === undefined) return site.text;
  return typeof spelling === "string" ? renamed(site, spelling) : spelling(site);
}

function calleeOf(name: string, entry: Entry): Callee {
  const { kind, quirks = {} } = entry;
  const { volatile, bounds, needsOrder, neverNull, ...spellings } = quirks;
  const nullOverNoRows = "nulls" in entry && entry.nulls === "empty";
  const callee = { name, kind, volatile, bounds, needsOrder, neverNull, nullOverNoRows };
  if (Object.keys(spellings).length === 0) return callee;
  if (kind === "aggregate" || kind === "window") {
    return { ...callee, adjust: (text, dialect, call) => respelled(quirks, { dialect, text, args: [], call }) };
  }
  const spell = (args: readonly string[], dialect: Dialect, call: Call): string =>
    respelled(quirks, { dialect, text: `${name}(${args.join(", ")})`, args, call });
  return { ...callee, spell };
}

const prepared = new Map<string, BuiltIn>();

/** The built-in function of this lower-case name, if the catalogue has it. */
export function builtIn(name: string): BuiltIn | undefined {
  let found = prepared.get(name);
  if (found !== undefined || !Object.hasOwn(CATALOGUE, name)) return found;
  const entry: Entry = CATALOGUE[name as keyof typeof CATALOGUE];
  const specs = entry.parameters;
  found = {
    entry,
    callee: calleeOf(name, entry),
    parameters: specs.map((spec) => PARAMETERS[spec.replace(/[.?]/g, "") as ParameterKind]),
    fewest: specs.filter((spec) => /^\w+$/.test(spec)).length,
    most: specs.at(-1)?.startsWith("...") ? Number.POSITIVE_INFINITY : specs.length,
  };
  prepared.set(name, found);
  return found;
}

/** What a function takes at this position, counting from 0. */
export function parameterAt({ parameters }: BuiltIn, position: number): Parameter | undefined {
  return parameters[Math.min(position, parameters.length - 1)];
}

export function checkCount(name: string, count: number, fewest: number, most: number): void {
  if (count >= fewest && count <= most) return;
  const range = most === fewest ? fewest : Number.isFinite(most) ? `${fewest} to ${most}` : `at least ${fewest}`;
  throw new HqlError(`${name} takes ${range} argument${String(range).endsWith("1") ? "" : "s"}, but got ${count}.`);
}

function checkedOperand(found: BuiltIn, given: Expression, position: number): Expression {
  const { need, accepts, type, convert } = parameterAt(found, position) as Parameter;
  const node = given.type.kind === "void" && type !== undefined ? literal(null, type) : given;
  if (accepts(node)) return convert === undefined ? node : convert(node);
  const detail = `Argument ${position + 1} of ${found.callee.name} must be ${need}, but is ${describe(node)}.`;
  throw type === undefined
    ? new HqlError(detail, { rule: "type-mismatch" })
    : ruleError("type-mismatch", detail, "check the order of the arguments, or use .cast(type).");
}

/**
 * Checks the operands and types the call. An aggregate is typed as over no rows, so it can be NULL, unless `hasRows`.
 * The result is not always a `Call`: `array(…)`, for one, is an operator in the plan.
 */
export function applyFunction(found: BuiltIn, operands: readonly Expression[], hasRows: boolean): Expression {
  const { entry, callee } = found;
  checkCount(callee.name, operands.length, found.fewest, found.most);
  const args = operands.map((operand, i) => checkedOperand(found, operand, i));
  if ("resolve" in entry) {
    const resolved = entry.resolve(args, callee.name);
    return "kind" in resolved ? resolved : call(callee, resolved.args, resolved.type, resolved.nullable);
  }
  const result: HiveType | ((first: HiveType) => HiveType) = RESULTS[entry.result];
  const type = typeof result === "function" ? result(args[0]?.type ?? VOID) : result;
  const { nulls } = entry;
  const parsesText = found.parameters[0] === PARAMETERS.parsed && args[0]?.type.kind === "string";
  const canFail = nulls === "nullable" || parsesText || (nulls === "empty" && !hasRows);
  const nullable = canFail || (nulls !== "never" && anyNullable(args));
  const readsClock = args.length === 0 && entry.quirks?.clock === true;
  return call(readsClock ? { ...callee, volatile: true, clock: true } : callee, args, type, nullable);
}

/** {@link applyFunction} by name, in any letter case. */
export function resolveFunction(name: string, operands: readonly Expression[], hasRows: boolean = false): Expression {
  const found = builtIn(name.toLowerCase());
  if (found !== undefined) return applyFunction(found, operands, hasRows);
  throw new HqlError(`There is no built-in function ${showValue(name)}. Declare your own with udf, udaf or udtf.`);
}
