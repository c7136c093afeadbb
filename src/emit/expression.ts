import { unsupported } from "../dialect/dialects.js";
import { windowParts } from "../plan/calls.js";
import { isConstant } from "../plan/constants.js";
import type { Call, Column, Expression, Frame, Ordering, Subquery, Window } from "../plan/expression.js";
import { and, conjuncts, nullTest } from "../plan/operators.js";
import { HqlError } from "../schema/error.js";
import { isComplex } from "../schema/hive-type.js";
import { checkedCall } from "./arithmetic.js";
import { Binding, bindingOf } from "./binding.js";
import { printCalendar } from "./calendar.js";
import { printConstant } from "./constant.js";
import type { Context } from "./context.js";
import { printScalar } from "./literal.js";
import { quote } from "./names.js";
import { LONGEST_CHAIN, printOperation } from "./operators.js";

function printColumn({ range, name }: Column, context: Context): string {
  for (let each = context.visible; each !== undefined; each = each.next) {
    if (each.range !== range) continue;
    each.read?.add(name);
    return each.prefix + quote(name);
  }
  throw new HqlError(
    `${range.alias}.${name} belongs to another query, or to a source that this clause cannot see. ` +
      "Use the columns that this query's own callback gets.",
  );
}

export function printList(nodes: readonly Expression[], context: Context): string {
  let text = "";
  for (const node of nodes)
    text += text === "" ? printExpression(node, context) : `, ${printExpression(node, context)}`;
  return text;
}

/** Only DISTINCT takes several operands on Hive, and Hive 3 counts a nested value even where it is NULL. */
function printCount(args: readonly Expression[], context: Context): string {
  const [first] = args;
  if (first === undefined) return "count(*)";
  if (args.length === 1 && !isComplex(first.type)) return `count(${printExpression(first, context)})`;
  return `count(if(${printExpression(and(args.map((arg) => nullTest("isNotNull", arg))), context)}, 1, NULL))`;
}

const CONDITIONALS: readonly string[] = ["if", "coalesce", "nvl", "nullif"];

function printBareCall(node: Call, context: Context): string {
  const { callee, args, distinct } = node;
  if (callee.failure !== undefined) context.failures = [...(context.failures ?? []), callee.failure];
  if (callee.implementation !== undefined) {
    context.functions ??= new Set();
    context.functions.add(callee);
  }
  if (CONDITIONALS.includes(callee.name)) context.noteChoices(1);
  const opening = `${callee.name}(${distinct ? "DISTINCT " : ""}`;
  if (callee.name === "count" && !distinct) return printCount(args, context);
  if (callee.spell === undefined) return `${opening}${printList(args, context)})`;
  const texts = args.map((arg) => printOperand(arg, Binding.or, context));
  return callee.spell(texts, context.dialect, node) ?? `${opening}${texts.join(", ")})`;
}

function finishCall(node: Call, text: string, context: Context): string {
  return node.callee.adjust?.(text, context.dialect, node) ?? text;
}

/** Hive 4 flipped the default place of NULLs, so it is always written out. */
export function printOrderings(keys: readonly Ordering[], context: Context): string {
  let text = "";
  for (const { expression, descending, nullsFirst } of keys) {
    text += `${text === "" ? "" : ", "}${printExpression(expression, context)}${descending ? " DESC" : " ASC"}${nullsFirst ? " NULLS FIRST" : " NULLS LAST"}`;
  }
  return text;
}

function printFrame({ unit, from, to }: Frame): string {
  const bound = (offset: number): string => {
    if (offset === 0) return "CURRENT ROW";
    return `${Number.isFinite(offset) ? Math.abs(offset) : "UNBOUNDED"} ${offset < 0 ? "PRECEDING" : "FOLLOWING"}`;
  };
  return `${unit.toUpperCase()} BETWEEN ${bound(from)} AND ${bound(to)}`;
}

/** Spark has no DISTINCT in a window, and Hive none in one with an order or a frame. */
function printDistinctWindow(call: Call, over: string, framed: boolean, context: Context): string {
  const { name } = call.callee;
  if (name === "count" && call.args.length === 1 && (framed || context.dialect.engine === "spark")) {
    return `CAST(size(collect_set(${printList(call.args, context)}) OVER (${over})) AS bigint)`;
  }
  if (!framed && context.dialect.engine === "hive" && (name === "count" || name === "sum" || name === "avg")) {
    return `${printBareCall(call, context)} OVER (${over})`;
  }
  throw unsupported(`${name}(DISTINCT …) over this window`, context.dialect, "Remove the repeats in a subquery first.");
}

function printWindow(node: Window, context: Context): string {
  const { call, partitionBy, orderBy, frame } = windowParts(node);
  let over = partitionBy.length === 0 ? "" : `PARTITION BY ${printList(partitionBy, context)}`;
  if (orderBy.length > 0) over += `${over && " "}ORDER BY ${printOrderings(orderBy, context)}`;
  // Spark refuses to rank rows, or to count a frame's rows, in no order.
  else if (context.dialect.engine === "spark" && (call.callee.needsOrder || frame))
    over += `${over && " "}ORDER BY true`;
  if (frame !== undefined) over += `${over && " "}${printFrame(frame)}`;
  if (call.distinct) return printDistinctWindow(call, over, orderBy.length > 0 || frame !== undefined, context);
  return finishCall(call, `${printBareCall(call, context)} OVER (${over})`, context);
}

function printSubquery({ form, query, args: [value] }: Subquery, context: Context): string {
  const text = context.bracketed(() => context.printQuery(query, context));
  if (value !== undefined) return `${printOperand(value, Binding.sum, context)} IN ${text}`;
  return form === "exists" ? `EXISTS ${text}` : text;
}

/** An expression, bracketed if it binds less tightly than its place needs. */
export function printOperand(node: Expression, needed: number, context: Context): string {
  const text = printExpression(node, context);
  // A negative number after a minus would start a comment, and binds less tightly than it looks.
  const negative = needed > Binding.product && isConstant(node) && /^[-$]/.test(text);
  return negative || bindingOf(node) < needed ? `(${text})` : text;
}

const LONGEST_TEXT = 2 ** 25;

/** Some emulations name an operand more than once, so nesting them multiplies the text. */
function limited(text: string): string {
  if (text.length <= LONGEST_TEXT) return text;
  throw new HqlError(`An expression comes to over ${LONGEST_TEXT} characters of HQL. Compute its parts in a subquery.`);
}

export function printExpression(node: Expression, context: Context): string {
  switch (node.kind) {
    case "column":
      return printColumn(node, context);
    case "literal":
      return printScalar(node.value, node.type, context.dialect);
    case "operation":
      return isConstant(node) ? printConstant(node, context) : limited(printOperation(node, context, printOperand));
    case "call":
      return limited(checkedCall(node, finishCall(node, printBareCall(node, context), context), context, printOperand));
    case "output":
      return quote(node.name);
    case "parameter":
      return printConstant(node, context);
    case "window":
      return checkedCall(node, printWindow(node, context), context, printOperand);
    case "field":
      return `${printOperand(node.args[0] as Expression, Binding.atom, context)}.${quote(node.name)}`;
    case "calendar": {
      if (isConstant(node)) return printConstant(node, context);
      const [value = "", amount] = node.args.map((arg) => printOperand(arg, Binding.atom, context));
      return limited(printCalendar(node, value, amount));
    }
    case "subquery":
      return printSubquery(node, context);
    case "assumption":
      return printExpression(node.args[0] as Expression, context);
    case "raw":
      return node.parts.reduce(
        (text, part, i) => text + printOperand(node.args[i - 1] as Expression, Binding.atom, context) + part,
      );
  }
}

/** A predicate with each term of a short AND on its own line. */
export function printCondition(predicate: Expression, context: Context): string {
  const terms = conjuncts(predicate);
  if (terms.length === 1 || terms.length > LONGEST_CHAIN) return printExpression(predicate, context);
  let text = "";
  for (const term of terms)
    text += (text === "" ? "" : `${context.line}  AND `) + printOperand(term, Binding.not, context);
  return text;
}
