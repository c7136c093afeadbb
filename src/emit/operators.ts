import { isConstant } from "../plan/constants.js";
import type { Expression, Operation, Operator } from "../plan/expression.js";
import { isFloating } from "../schema/hive-type.js";
import { printCast } from "./cast.js";
import type { Context } from "./context.js";
import { printComparedScalar, printText } from "./literal.js";

/** How tightly an expression holds together. An operand that holds less than its place needs gets brackets. */
export const Binding = { any: 0, or: 1, and: 2, not: 3, comparison: 4, sum: 5, product: 6, sign: 7, atom: 8 } as const;

const BINDINGS: Readonly<Record<Operator, number>> = {
  or: Binding.or,
  and: Binding.and,
  not: Binding.not,
  "=": Binding.comparison,
  "<>": Binding.comparison,
  "<": Binding.comparison,
  "<=": Binding.comparison,
  ">": Binding.comparison,
  ">=": Binding.comparison,
  "<=>": Binding.comparison,
  isNull: Binding.comparison,
  isNotNull: Binding.comparison,
  between: Binding.comparison,
  in: Binding.comparison,
  like: Binding.comparison,
  rlike: Binding.comparison,
  contains: Binding.comparison,
  startsWith: Binding.comparison,
  endsWith: Binding.comparison,
  isBlank: Binding.comparison,
  "+": Binding.sum,
  "-": Binding.sum,
  "*": Binding.product,
  "/": Binding.product,
  "%": Binding.product,
  div: Binding.product,
  negate: Binding.sign,
  case: Binding.atom,
  cast: Binding.atom,
  index: Binding.atom,
  array: Binding.atom,
  map: Binding.atom,
  struct: Binding.atom,
  grouping: Binding.atom,
};

export function bindingOf(node: Expression): number {
  switch (node.kind) {
    case "operation":
      return isConstant(node) ? Binding.atom : BINDINGS[node.operator];
    case "assumption":
      return bindingOf(node.args[0] as Expression);
    case "subquery":
      return node.form === "scalar" ? Binding.atom : Binding.comparison;
    case "raw":
      return Binding.any;
    default:
      return Binding.atom;
  }
}

type Print = (node: Expression, needed: number, context: Context) => string;

function printCompared(node: Expression, other: Expression, context: Context, print: Print): string {
  if (node.kind === "literal" && !isFloating(other.type))
    return printComparedScalar(node.value, node.type, context.dialect);
  const text = print(node, Binding.sum, context);
  // Hive refuses to compare a bigint with a double unless told to.
  return node.type.kind === "bigint" && isFloating(other.type) ? `CAST(${text} AS double)` : text;
}

function printJoined(
  nodes: readonly Expression[],
  separator: string,
  needed: number,
  context: Context,
  print: Print,
): string {
  let text = "";
  for (const node of nodes)
    text += text === "" ? print(node, needed, context) : separator + print(node, needed, context);
  return text;
}

// Hive's parser recurses once for each term of a chain, so a long one is written as a tree of short ones.
export const LONGEST_CHAIN = 50;

function printChain(terms: readonly Expression[], separator: string, context: Context, print: Print): string {
  // An AND inside an OR gets brackets too, for the reader.
  if (terms.length <= LONGEST_CHAIN) return printJoined(terms, separator, Binding.not, context, print);
  const size = Math.max(LONGEST_CHAIN, Math.ceil(terms.length / LONGEST_CHAIN));
  const groups: string[] = [];
  for (let i = 0; i < terms.length; i += size)
    groups.push(`(${printChain(terms.slice(i, i + size), separator, context, print)})`);
  return groups.join(separator);
}

function printCase(args: readonly Expression[], context: Context, print: Print): string {
  let text = "CASE";
  args.forEach((arg, i) => {
    text += ` ${i % 2 === 1 ? "THEN" : i === args.length - 1 ? "ELSE" : "WHEN"} ${print(arg, Binding.any, context)}`;
  });
  return `${text} END`;
}

function printDivision(node: Operation, context: Context, print: Print): string {
  const [left, right] = node.args as [Expression, Expression];
  const symbol = node.operator === "div" ? "DIV" : node.operator;
  const divisor = print(right, Binding.sign, context);
  // Spark raises an error where Hive gives NULL.
  const guarded = context.dialect.engine === "spark" && !(right.kind === "literal" && Number(right.value) !== 0);
  return `${print(left, Binding.product, context)} ${symbol} ${guarded ? `nullif(${divisor}, 0)` : divisor}`;
}

function printIndex(container: Expression, key: Expression, context: Context, print: Print): string {
  const text = print(container, Binding.atom, context);
  const keyText = print(key, Binding.any, context);
  const raisesWhenOutOfRange = context.dialect.engine === "spark" && container.type.kind === "array";
  return raisesWhenOutOfRange ? `get(${text}, ${keyText})` : `${text}[${keyText}]`;
}

export function printOperation(node: Operation, context: Context, print: Print): string {
  const { operator, args } = node;
  const a = args[0] as Expression;
  const b = args[1] as Expression;
  switch (operator) {
    case "=":
    case "<>":
    case "<":
    case "<=":
    case ">":
    case ">=":
    case "<=>":
      return `${printCompared(a, b, context, print)} ${operator} ${printCompared(b, a, context, print)}`;
    case "and":
      return printChain(args, " AND ", context, print);
    case "or":
      return printChain(args, " OR ", context, print);
    case "not":
      return `NOT ${print(a, a.kind === "subquery" && a.form === "exists" ? Binding.any : Binding.atom, context)}`;
    case "isNull":
      return `${print(a, Binding.atom, context)} IS NULL`;
    case "isNotNull":
      return `${print(a, Binding.atom, context)} IS NOT NULL`;
    case "between":
      return `${printCompared(a, b, context, print)} BETWEEN ${printCompared(b, a, context, print)} AND ${printCompared(args[2] as Expression, a, context, print)}`;
    case "in": {
      let list = printCompared(b, a, context, print);
      for (let i = 2; i < args.length; i++) list += `, ${printCompared(args[i] as Expression, a, context, print)}`;
      return `${printCompared(a, b, context, print)} IN (${list})`;
    }
    case "like":
    case "rlike":
      return `${print(a, Binding.sum, context)} ${operator.toUpperCase()} ${print(b, Binding.sum, context)}`;
    case "contains":
      return `instr(${printJoined(args, ", ", Binding.any, context, print)}) > 0`;
    case "startsWith":
      return `instr(${printJoined(args, ", ", Binding.any, context, print)}) = 1`;
    case "endsWith":
      return `instr(reverse(${print(a, Binding.any, context)}), reverse(${print(b, Binding.any, context)})) = 1`;
    case "isBlank":
      return `coalesce(trim(${print(a, Binding.any, context)}), '') = ''`;
    case "+":
    case "-":
      return `${print(a, Binding.sum, context)} ${operator} ${print(b, Binding.product, context)}`;
    case "*":
      return `${print(a, Binding.product, context)} * ${print(b, Binding.sign, context)}`;
    case "/":
    case "%":
    case "div":
      return printDivision(node, context, print);
    case "negate":
      return `-${print(a, Binding.atom, context)}`;
    case "case":
      return printCase(args, context, print);
    case "cast":
      return printCast(print(a, Binding.sum, context), a.type, node.type, context.dialect);
    case "index":
      return printIndex(a, b, context, print);
    case "struct": {
      const fields = node.type.kind === "struct" ? node.type.fields : [];
      return `named_struct(${fields.map(({ name }, i) => `${printText(name)}, ${print(args[i] as Expression, Binding.any, context)}`).join(", ")})`;
    }
    case "grouping":
      return `CAST(grouping(${print(a, Binding.any, context)}) AS tinyint)`;
    case "array":
    case "map":
      return `${operator}(${printJoined(args, ", ", Binding.any, context, print)})`;
  }
}
