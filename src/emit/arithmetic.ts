// Arithmetic with one result on every dialect. Where a whole number overflows, Spark fails and Hive would wrap around,
// so on Hive the result is checked against the same sum in a wider type.

import { isOldHive } from "../dialect/dialects.js";
import { boundsOf, combined, fitsType, type Scope, totalled } from "../plan/bounds.js";
import { call, window, windowParts } from "../plan/calls.js";
import { isConstant } from "../plan/constants.js";
import {
  type Bounds,
  type Call,
  type Expression,
  has,
  type Operation,
  Trait,
  type Window,
} from "../plan/expression.js";
import { exactDecimal } from "../plan/literal.js";
import { operation } from "../plan/operators.js";
import { asDecimal, INTEGER_MAX } from "../plan/type-rules.js";
import {
  BIGINT,
  type DecimalType,
  DOUBLE,
  type HiveType,
  type IntegerKind,
  isInteger,
  MAX_DECIMAL_PRECISION,
  sameType,
  TIMESTAMP,
  typeText,
} from "../schema/hive-type.js";
import { Binding, type Print } from "./binding.js";
import type { Context } from "./context.js";
import { printComparedScalar, printScalar, printType } from "./literal.js";

const OVERFLOW = "A whole number overflowed. Cast an operand to a wider type.";
const WIDE = asDecimal(BIGINT);

export function scopeIn(context: Context): Scope {
  return (range) => {
    let each = context.visible;
    while (each !== undefined && each.range !== range) each = each.next;
    return each?.relation;
  };
}

/** The type that an operand must be cast to for the engines to agree on the result's type. */
function promotion(operand: Expression, result: HiveType, context: Context): HiveType | undefined {
  const { kind } = operand.type;
  if (kind === "float") return result.kind === "double" ? DOUBLE : undefined;
  if (kind === "date") return result.kind === "timestamp" && context.dialect.engine === "spark" ? TIMESTAMP : undefined;
  return result.kind === "decimal" && isInteger(operand.type) && isFolded(operand)
    ? asDecimal(operand.type)
    : undefined;
}

function isFolded(node: Expression): boolean {
  return !has(node, Trait.row | Trait.aggregate | Trait.window | Trait.subquery);
}

/** Beside a decimal, engines give a written number just the digits that it has. */
function hasOwnDigits(node: Expression): boolean {
  const own = node.kind === "literal" && node.type.kind === "decimal" ? exactDecimal(node.value) : undefined;
  return own !== undefined && sameType(own.type, node.type);
}

function printTerm(node: Operation, position: number, needed: number, context: Context, print: Print): string {
  const operand = node.args[position] as Expression;
  const type = promotion(operand, node.type, context);
  if (type !== undefined) return `CAST(${print(operand, Binding.sum, context)} AS ${printType(type, context.dialect)})`;
  const other = node.args[1 - position] as Expression;
  if (
    operand.kind === "literal" &&
    other.type.kind === "decimal" &&
    other.kind !== "literal" &&
    hasOwnDigits(operand)
  ) {
    return printComparedScalar(operand.value, operand.type, context.dialect);
  }
  return print(operand, needed, context);
}

/** Hive 2 and 3 give any constant only the digits of its value, which would change the places of a quotient. */
function withDeclaredDigits({ operator, args }: Operation, type: DecimalType, left: string, right: string): string {
  const { precision, scale } = asDecimal((args[0] as Expression).type);
  const places = Math.min(type.scale, MAX_DECIMAL_PRECISION - precision + scale);
  const dividend = operator === "/" ? `CAST(${left} AS decimal(${precision - scale + places},${places}))` : left;
  return `CAST(${dividend} ${operator} ${right} AS ${typeText(type)})`;
}

const TRYING: Readonly<Record<string, string>> = {
  "+": "try_add",
  "-": "try_subtract",
  "*": "try_multiply",
  "/": "try_divide",
};

/** An arithmetic operator, with no overflow check of its own. */
function printArithmetic(node: Operation, context: Context, print: Print): string {
  const { operator, type, args } = node;
  const { dialect } = context;
  if (operator === "negate") return `-${print(args[0] as Expression, Binding.atom, context)}`;
  const additive = operator === "+" || operator === "-";
  const left = printTerm(node, 0, additive ? Binding.sum : Binding.product, context, print);
  const right = printTerm(node, 1, additive ? Binding.product : Binding.sign, context, print);
  const onSpark = dialect.engine === "spark";
  if (type.kind === "decimal") {
    // Spark raises an error where Hive gives NULL for a decimal that outgrows 38 digits.
    const trying = onSpark && type.precision === MAX_DECIMAL_PRECISION ? TRYING[operator] : undefined;
    if (trying !== undefined) return `${trying}(${left}, ${right})`;
    const narrows = isOldHive(dialect) && args.some((arg) => isFolded(arg) && !hasOwnDigits(arg));
    if (narrows) return withDeclaredDigits(node, type, left, right);
  }
  const symbol = operator === "div" ? "DIV" : operator;
  const divisor = args[1] as Expression;
  const raises = operator === "div" || (onSpark && !additive && operator !== "*");
  if (!raises || (divisor.kind === "literal" && Number(divisor.value) !== 0)) return `${left} ${symbol} ${right}`;
  return `${left} ${symbol} nullif(${right}, ${onSpark ? 0 : printScalar(0, divisor.type, dialect)})`;
}

function isWrapping(node: Expression): node is Operation {
  if (node.kind !== "operation" || !isInteger(node.type) || isConstant(node)) return false;
  return node.operator === "+" || node.operator === "-" || node.operator === "*" || node.operator === "negate";
}

/** Wrapping in the middle of a tree of one type cancels out if the result fits, so only the root is checked. */
function inTree(node: Expression, root: Expression): node is Operation {
  return node.type.kind === root.type.kind && isWrapping(node);
}

/** The bounds of the exact result, and whether every step towards it fits a bigint. */
function exactly(node: Expression, root: Expression, scope: Scope): [bounds: Bounds, narrow: boolean] {
  if (!inTree(node, root)) return [boundsOf(node, scope), true];
  const [first, second] = node.args.map((arg) => exactly(arg, root, scope)) as [[Bounds, boolean], [Bounds, boolean]?];
  const bounds = second ? combined(node.operator, first[0], second[0]) : combined("-", [0, 0], first[0]);
  return [bounds, first[1] && (second?.[1] ?? true) && fitsType(bounds, BIGINT)];
}

/** The same tree with one leaf of each innermost step cast, which widens every step. */
function widened(node: Expression, root: Expression, type: HiveType): Expression {
  if (!inTree(node, root)) return operation("cast", [node], type);
  const hasStep = node.args.some((arg) => inTree(arg, root));
  const leaf = hasStep ? -1 : node.args.findIndex((arg) => !isConstant(arg));
  const args = node.args.map((arg, i) => (i === leaf || inTree(arg, root) ? widened(arg, root, type) : arg));
  return operation(node.operator, args, BIGINT);
}

/** `assert_true` gives NULL or fails the query. The check leaves nested checks out, since the value has them. */
function checked(node: Expression, exact: Expression, value: string, context: Context, print: Print): string {
  context.checksOverflow = false;
  const wide = print(exact, Binding.sum, context);
  const max = INTEGER_MAX[node.type.kind as IntegerKind];
  const inBatches = context.vectorized && !has(node, Trait.aggregate | Trait.window);
  // Two evaluations of a volatile value differ. And a batch holds every whole number in 64 bits, so none wraps yet.
  const byRange = has(node, Trait.volatile) || (inBatches && node.type.kind !== "bigint");
  const suffix = node.type.kind === "bigint" ? "BD" : "";
  const check = byRange
    ? `nvl(${wide} BETWEEN ${-max - 1n}${suffix} AND ${max}${suffix}, true)`
    : `${print(node, Binding.sum, context)} <=> ${wide}`;
  context.checksOverflow = true;
  if (!inBatches) return `coalesce(assert_true(${check}), ${value})`;
  // The type of `assert_true` stops Hive vectorizing the whole scan, which then takes ten times as long.
  context.noteChoices(1);
  context.failures = [...(context.failures ?? []), OVERFLOW];
  return `if(enforce_constraint(${check}), ${value}, NULL)`;
}

/** Hive takes a subquery only where it stands alone, so one cannot be repeated in a check. */
function canCheck(node: Expression, context: Context): boolean {
  return context.checksOverflow && !has(node, Trait.subquery);
}

/** Arithmetic, checked once at the root of a tree of whole numbers unless it cannot overflow. */
export function printCheckedArithmetic(node: Operation, context: Context, print: Print): string {
  if (!isWrapping(node) || !canCheck(node, context)) return printArithmetic(node, context, print);
  const printInside: Print = (operand, needed) => {
    if (!inTree(operand, node)) return print(operand, needed, context);
    const text = printArithmetic(operand, context, printInside);
    const own = operand.operator === "*" ? Binding.product : operand.operator === "negate" ? Binding.sign : Binding.sum;
    return own < needed ? `(${text})` : text;
  };
  const value = printArithmetic(node, context, printInside);
  const [bounds, narrow] = exactly(node, node, scopeIn(context));
  if (fitsType(bounds, node.type)) return value;
  return checked(node, widened(node, node, narrow ? BIGINT : WIDE), value, context, print);
}

/** The printed call, with a check if it is a `sum` or an `abs` of whole numbers that could overflow. */
export function checkedCall(node: Call | Window, text: string, context: Context, print: Print): string {
  const { callee, type, distinct } = node;
  if ((callee.name !== "sum" && callee.name !== "abs") || !isInteger(type) || !canCheck(node, context)) return text;
  const operand = node.args[0] as Expression;
  const bounds = boundsOf(operand, scopeIn(context));
  if (fitsType(callee.name === "sum" ? totalled(bounds) : [0, -bounds[0]], type)) return text;
  const wide = type.kind === "bigint" ? WIDE : BIGINT;
  const exact = call(callee, [operation("cast", [operand], wide)], wide, true, distinct);
  return checked(
    node,
    node.kind === "call" ? exact : window({ ...windowParts(node), call: exact }),
    text,
    context,
    print,
  );
}
