import { windowParts } from "../plan/calls.js";
import { isConstant } from "../plan/constants.js";
import type { Call, Column, Expression, Frame, Ordering, Subquery, Window } from "../plan/expression.js";
import { conjuncts } from "../plan/operators.js";
import { HqlError } from "../schema/error.js";
import { printCalendar } from "./calendar.js";
import { printConstant } from "./constant.js";
import type { Context } from "./context.js";
import { printScalar } from "./literal.js";
import { quote } from "./names.js";
import { Binding, bindingOf, LONGEST_CHAIN, printOperation } from "./operators.js";

function printColumn({ range, name }: Column, context: Context): string {
  for (let each = context.visible; each !== undefined; each = each.next) {
    if (each.range !== range) continue;
    each.read?.add(name);
    return `${each.alias}.${quote(name)}`;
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

function printBareCall(node: Call, context: Context): string {
  const { callee, args, distinct } = node;
  if (callee.failure !== undefined) context.failures = [...(context.failures ?? []), callee.failure];
  if (callee.implementation !== undefined) {
    context.functions ??= new Set();
    context.functions.add(callee);
  }
  const opening = `${callee.name}(${distinct ? "DISTINCT " : ""}`;
  if (callee.spell === undefined)
    return callee.name === "count" && args.length === 0 ? "count(*)" : `${opening}${printList(args, context)})`;
  const texts = args.map((arg) => printOperand(arg, Binding.atom, context));
  return callee.spell(texts, context.dialect, node) ?? `${opening}${texts.join(", ")})`;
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

function printWindow(node: Window, context: Context): string {
  const { call, partitionBy, orderBy, frame } = windowParts(node);
  let over = partitionBy.length === 0 ? "" : `PARTITION BY ${printList(partitionBy, context)}`;
  if (orderBy.length > 0) over += `${over && " "}ORDER BY ${printOrderings(orderBy, context)}`;
  if (frame !== undefined) over += `${over && " "}${printFrame(frame)}`;
  const text = `${printBareCall(call, context)} OVER (${over})`;
  return call.callee.adjust?.(text, context.dialect, call) ?? text;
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

export function printExpression(node: Expression, context: Context): string {
  switch (node.kind) {
    case "column":
      return printColumn(node, context);
    case "literal":
      return printScalar(node.value, node.type, context.dialect);
    case "operation":
      return isConstant(node) ? printConstant(node, context) : printOperation(node, context, printOperand);
    case "call": {
      const text = printBareCall(node, context);
      return node.callee.adjust?.(text, context.dialect, node) ?? text;
    }
    case "output":
      return quote(node.name);
    case "parameter":
      return printConstant(node, context);
    case "window":
      return printWindow(node, context);
    case "field":
      return `${printOperand(node.args[0] as Expression, Binding.atom, context)}.${quote(node.name)}`;
    case "calendar": {
      if (isConstant(node)) return printConstant(node, context);
      const [value = "", amount] = node.args.map((arg) => printOperand(arg, Binding.atom, context));
      return printCalendar(node, value, amount);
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
