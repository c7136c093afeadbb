// Values that are known before the engine runs: literals, parameters, and day or whole-number arithmetic on them.

import {
  type CalendarFormat,
  daysInMonth,
  formatMoment,
  type Moment,
  parseMoment,
  shiftMoment,
} from "../schema/calendar.js";
import { HqlError, showValue } from "../schema/error.js";
import { calendarOf, type HiveType, isFloating, isInteger, STRING } from "../schema/hive-type.js";
import { call } from "./calls.js";
import {
  anyNullable,
  type CalendarOperation,
  type Callee,
  type Expression,
  has,
  type Parameter,
  type Scalar,
  Trait,
  traitsOf,
} from "./expression.js";
import { scalarLiteral } from "./literal.js";

/** The values of the bound parameters, by name. */
export type Bindings = ReadonlyMap<string, Scalar>;

export function isConstant(node: Expression): boolean {
  return !has(node, Trait.computed);
}

const JOINED: Callee = { name: "concat", kind: "scalar" };

/** Text made of constants, which is a constant too, so that it can name a partition or a path. */
export function textOf(pieces: readonly Expression[]): Expression {
  const node = call(JOINED, pieces, STRING, anyNullable(pieces));
  return { ...node, traits: traitsOf(pieces) };
}

/** The constants that {@link textOf} joined, or else the constant itself. */
export function piecesOf(node: Expression): readonly Expression[] {
  return node.kind === "call" && node.callee === JOINED ? node.args.flatMap(piecesOf) : [node];
}

/** A command line gives every value as text. */
function fromText(value: unknown, type: HiveType): unknown {
  if (typeof value !== "string") return value;
  if (isInteger(type) && /^-?\d{1,20}$/.test(value)) return type.kind === "bigint" ? BigInt(value) : Number(value);
  if (isFloating(type) && /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(value)) return Number(value);
  return type.kind === "boolean" && (value === "true" || value === "false") ? value === "true" : value;
}

export function parameterValue({ name, type }: Parameter, value: unknown): Scalar {
  if (value === null || value === undefined) throw new HqlError(`The parameter ${name} is ${value}. Give it a value.`);
  return scalarLiteral(fromText(value, type), type, `The parameter ${name}:`).value;
}

function moved({ step }: CalendarOperation, moment: Moment, amount: number): Moment {
  switch (step.kind) {
    case "shift":
      return shiftMoment(moment, amount * step.sign, step.unit);
    case "atHour":
      if (amount < 0 || amount > 23) throw new HqlError(`An hour runs from 0 to 23, but this one is ${amount}.`);
      return { ...moment, hour: amount };
    case "startOfMonth":
      return { ...moment, day: 1, hour: 0 };
    case "endOfMonth":
      return { ...moment, day: daysInMonth(moment.year, moment.month), hour: 23 };
    default:
      return moment;
  }
}

function calendarValue(node: CalendarOperation, [value, amount]: readonly Scalar[]): Scalar {
  const { step, type, args } = node;
  const format = calendarOf((args[0] as Expression).type) as CalendarFormat;
  const moment = moved(node, parseMoment(String(value), format) as Moment, Number(amount));
  if (!(moment.year >= 1 && moment.year <= 9999)) {
    throw new HqlError(`Moving ${showValue(value)} by ${amount} leaves the years 1 to 9999.`);
  }
  if (step.kind === "part") return moment[step.unit];
  const text = formatMoment(moment, step.kind === "format" ? step.pattern : (calendarOf(type) as string));
  return type.kind === "string" ? text : Number(text);
}

/** A constant's value; `undefined` if it needs a parameter that is not bound. */
export function evaluate(node: Expression, bindings: Bindings): Scalar | undefined {
  if (node.kind === "literal") return node.value;
  if (node.kind === "parameter") return bindings.get(node.name);
  const args = node.args.map((arg) => evaluate(arg, bindings));
  if (args.includes(undefined)) return undefined;
  if (args.includes(null)) return null;
  if (node.kind === "call") return args.join("");
  if (node.kind === "calendar") return calendarValue(node, args as Scalar[]);
  if (node.kind !== "operation") return args[0];
  const [a, b] = args.map((arg) => BigInt(arg as number)) as [bigint, bigint];
  const result = node.operator === "+" ? a + b : node.operator === "-" ? a - b : a * b;
  return scalarLiteral(result, node.type, "The result").value;
}

const OPERATOR_WORDS: Readonly<Record<string, string>> = { "+": "plus", "-": "minus", "*": "times" };

/** The name under which a scheduler passes a constant that depends on a parameter: `day_minus_6_days`. */
export function variableName(node: Expression): string {
  if (node.kind === "parameter") return node.name;
  if (node.kind === "literal") return String(node.value).replace(/^-/, "neg").replace(/\W/g, "");
  if (node.kind === "call") return ["text", ...node.args.map(variableName).filter(Boolean)].join("_");
  const [first = "", second = ""] = node.args.map(variableName);
  if (node.kind === "operation") return `${first}_${OPERATOR_WORDS[node.operator]}_${second}`;
  if (node.kind !== "calendar") return first;
  const { step } = node;
  switch (step.kind) {
    case "shift":
      return `${first}_${step.sign > 0 ? "plus" : "minus"}_${second}_${step.unit}${second === "1" ? "" : "s"}`;
    case "part":
      return `${first}_${step.unit}`;
    case "format":
      return `${first}_as_${step.pattern.replace(/\W/g, "_")}`;
    case "atHour":
      return `${first}_at_${second}`;
    default:
      return `${first}_${step.kind === "startOfMonth" ? "start" : "end"}_of_month`;
  }
}
