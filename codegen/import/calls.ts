import { PARAMETERS, type Parameter } from "../../src/functions/parameters.js";
import { type BuiltIn, builtIn, parameterAt } from "../../src/functions/resolve.js";
import { RESULTS } from "../../src/functions/results.js";
import { windowParts } from "../../src/plan/calls.js";
import { type Call, type Expression, isOperation, type Literal, type Window } from "../../src/plan/expression.js";
import { inferredLiteral } from "../../src/plan/literal.js";
import { sameExpression } from "../../src/plan/traverse.js";
import { HqlError } from "../../src/schema/error.js";
import { isComplex, isFloating } from "../../src/schema/hive-type.js";
import { keyText, stringText } from "../typescript-text.js";
import { array, type Code, call, hugging, layOut, object } from "./code.js";
import { type Chained, expressionCode, operandCode, sortKeyCode } from "./expressions.js";
import type { Callback } from "./job-context.js";
import { handyValue, hasOwnType, isLiteral, valueCode } from "./literals.js";

const DECLARERS = { scalar: "udf", window: "udaf", aggregate: "udaf", table: "udtf" } as const;
const WEEKDAYS = ["MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"];
const UPPER_CASE: readonly Parameter[] = [PARAMETERS.period, PARAMETERS.urlPart, PARAMETERS.charset];
/** The shapes whose type follows from their first operand, which must then be an expression. */
const TYPED_BY_FIRST = new Set(["coalesce", "nvl", "nullif", "round", "pmod", "neighbour"]);

/** Operands that the reader has given one type. A bare value takes it on from an expression before it. */
export function unitedCode(nodes: readonly Expression[], scope: Callback, firstIsExpression: boolean): Code[] {
  return nodes.map((node, i) => {
    if (!isLiteral(node) || (i === 0 && (firstIsExpression || node.value === null))) return expressionCode(node, scope);
    if (i === 0 || hasOwnType(node)) return operandCode(node, scope);
    const value = handyValue(node);
    const adapts =
      typeof value !== "number" ||
      (node.type.kind !== "float" && (isFloating(node.type) || node.type.kind === "decimal" || (value | 0) === value));
    return adapts && (value === null || !isComplex(node.type)) ? valueCode(value) : expressionCode(node, scope);
  });
}

/** Whether the catalogue would turn `given` into this operand by itself. */
function becomes(given: Expression, operand: Expression, { accepts, convert }: Parameter): boolean {
  try {
    return accepts(given) && sameExpression(convert?.(given) ?? given, operand);
  } catch (error) {
    if (error instanceof HqlError) return false;
    throw error;
  }
}

function bareValue(node: Literal, parameter: Parameter): string | undefined {
  const value = handyValue(node);
  const text = String(value).toUpperCase();
  if (value === null || parameter === PARAMETERS.boolean || parameter === PARAMETERS.parsed) return undefined;
  if (UPPER_CASE.includes(parameter)) return stringText(text);
  if (parameter === PARAMETERS.weekday)
    return stringText(WEEKDAYS.find((day) => day.startsWith(text.slice(0, 2))) ?? text);
  if (parameter === PARAMETERS.fraction || parameter === PARAMETERS.bits) return String(Number(value));
  if (parameter.type === undefined && !parameter.accepts({ ...node, kind: "output", name: "" }))
    return valueCode(value);
  const fits =
    (hasOwnType(node) || typeof value === "string" || isFloating(node.type)) &&
    becomes(inferredLiteral(value), node, parameter);
  return fits && (typeof value !== "boolean" || parameter.type === undefined) ? valueCode(value) : undefined;
}

function operandsCode(node: Call, found: BuiltIn, scope: Callback): Code[] {
  const { entry } = found;
  const { args } = node;
  const shape = "shape" in entry ? entry.shape : undefined;
  if (shape === "count")
    return args.length === 1 && isLiteral(args[0]) && args[0].value !== null && !node.distinct
      ? []
      : args.map((arg) => expressionCode(arg, scope));
  if (shape === "if") return [expressionCode(args[0] as Expression, scope), ...unitedCode(args.slice(1), scope, false)];
  if (shape === "coalesce" || shape === "nvl" || shape === "extreme" || shape === "pmod")
    return unitedCode(args, scope, shape !== "extreme");
  if (shape === "stack") {
    const width = (args.length - 1) / Number((args[0] as Literal).value);
    const row = (_: unknown, i: number) =>
      array(args.slice(1 + i * width, 1 + (i + 1) * width).map((arg) => operandCode(arg, scope)));
    return Array.from({ length: (args.length - 1) / width }, row);
  }
  const typedByFirst =
    "result" in entry ? typeof RESULTS[entry.result] === "function" : TYPED_BY_FIRST.has(entry.shape);
  return args.map((arg, i) => {
    const parameter = parameterAt(found, i) as Parameter;
    const inner = arg.args[0] as Expression;
    const given =
      isOperation(arg, "cast") && scope.substitute(arg) === undefined && becomes(inner, arg, parameter) ? inner : arg;
    // An aggregate takes bare text for a column's name, and refuses it.
    const likeName = given.type.kind === "string" && entry.kind !== "scalar" && entry.kind !== "table";
    const bare = isLiteral(given) && !likeName && !(i === 0 && typedByFirst) ? bareValue(given, parameter) : undefined;
    return bare ?? expressionCode(given, scope);
  });
}

/** Declares a user's function for these operands, and gives its name. */
function declared({ callee, args, type }: Call, scope: Callback): string {
  const { job } = scope;
  const { name, kind, implementation } = callee;
  const result: Code =
    kind === "table" && type.kind === "struct"
      ? ["columns: ", object(type.fields.map((field) => [`${keyText(field.name)}: `, job.type(field.type)]))]
      : ["returns: ", job.type(type)];
  const members: Code[] = [["args: ", array(args.map((arg) => job.type(arg.type)))], result];
  if (implementation !== undefined) members.push(`class: ${stringText(implementation.className)}`);
  if (implementation?.jars.length)
    members.push(["jars: ", array(implementation.jars.map((jar) => operandCode(jar, scope)))]);
  const code = hugging(job.use(DECLARERS[kind]), stringText(name), object(members));
  return job.constant(layOut(code), name, () => code);
}

export function callCode(node: Call, scope: Callback): Chained {
  const found = builtIn(node.callee.name);
  const head =
    found === undefined
      ? call(declared(node, scope), ...node.args.map((arg) => operandCode(arg, scope)))
      : call(`${scope.job.use("fn")}.${node.callee.name}`, ...operandsCode(node, found, scope));
  return { head, links: node.distinct ? [".distinct()"] : [] };
}

export function windowCode(node: Window, scope: Callback): Chained {
  const { call: called, partitionBy, orderBy, frame } = windowParts(node);
  const { head, links } = callCode(called, scope);
  const edge = (offset: number): string => (Number.isFinite(offset) ? String(offset) : '"unbounded"');
  const members: Code[] = [];
  if (partitionBy.length > 0)
    members.push(["partitionBy: ", array(partitionBy.map((key) => expressionCode(key, scope)))]);
  if (orderBy.length > 0) members.push(["orderBy: ", array(orderBy.map((key) => sortKeyCode(key, scope)))]);
  if (frame !== undefined) members.push(`${frame.unit}: [${edge(frame.from)}, ${edge(frame.to)}]`);
  return { head, links: [...links, hugging(".over", object(members))] };
}
