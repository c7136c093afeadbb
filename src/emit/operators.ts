import { keepingType, nullTestText } from "../functions/spellings.js";
import { evaluate, isConstant } from "../plan/constants.js";
import { type Expression, isOperation, type Operation } from "../plan/expression.js";
import { isFloating } from "../schema/hive-type.js";
import { printCheckedArithmetic } from "./arithmetic.js";
import { Binding, type Print } from "./binding.js";
import { printCast } from "./cast.js";
import type { Context } from "./context.js";
import { likeAsRegex } from "./like.js";
import { printComparedScalar, printEmpty, printNull, printText } from "./literal.js";

function printCompared(node: Expression, other: Expression, context: Context, print: Print): string {
  if (node.kind === "literal" && !isFloating(other.type))
    return printComparedScalar(node.value, node.type, context.dialect);
  if (isOperation(node, "grouping")) return `grouping(${print(node.args[0] as Expression, Binding.any, context)})`;
  const text = print(node, Binding.sum, context);
  // Hive refuses to compare a bigint with a double unless told to.
  return node.type.kind === "bigint" && isFloating(other.type) ? `CAST(${text} AS double)` : text;
}

/** The list of an IN, which is often thousands of ids. Those are joined as numbers, with no text made for each. */
function printItems(args: readonly Expression[], context: Context, print: Print): string {
  const items = new Array<unknown>(args.length - 1);
  for (let i = 1; i < args.length; i++) {
    const item = args[i] as Expression;
    const id = item.kind === "literal" && item.type.kind === "int" && (item.value as number) > 0;
    items[i - 1] = id ? item.value : printCompared(item, args[0] as Expression, context, print);
  }
  return items.join(", ");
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

function printMember(node: Expression, context: Context, print: Print): string {
  return keepingType(print(node, Binding.any, context), node.type, context.dialect);
}

/** Hive gives a written member of a collection only the digits or the length that it has, unless it cannot fold it. */
function printElement(node: Expression, context: Context, print: Print): string {
  const text = printMember(node, context, print);
  const isSized = node.type.kind === "decimal" || "length" in node.type;
  if (!isSized || context.dialect.engine !== "hive" || !isConstant(node) || !/^CAST\((?!NULL)/.test(text)) return text;
  return `if(rand() >= 0, ${text}, ${printNull(node.type, context.dialect)})`;
}

/** The opposite of a test, written as a person would. */
function printNot(test: Expression, context: Context, print: Print): string {
  if (test.kind === "operation" && test.operator === "in") return printIn(test, "NOT IN", context, print);
  if (test.kind === "operation" && test.operator === "=")
    return printOperation({ ...test, operator: "<>" }, context, print);
  return `NOT ${print(test, test.kind === "subquery" && test.form === "exists" ? Binding.any : Binding.atom, context)}`;
}

function printIn({ args }: Operation, keyword: string, context: Context, print: Print): string {
  const [value, first] = args as [Expression, Expression];
  return `${printCompared(value, first, context, print)} ${keyword} (${printItems(args, context, print)})`;
}

function printCase(args: readonly Expression[], context: Context, print: Print): string {
  const isResult = (i: number): boolean => i % 2 === 1 || i === args.length - 1;
  const allConstant = args.every((arg, i) => !isResult(i) || isConstant(arg));
  const [gap, end] = args.length > 5 ? [`${context.line}    `, `${context.line}  `] : [" ", " "];
  context.noteChoices(args.length >> 1);
  let text = "CASE";
  args.forEach((arg, i) => {
    const value = allConstant ? printMember(arg, context, print) : print(arg, Binding.any, context);
    text += `${i % 2 === 1 ? " THEN" : gap + (isResult(i) ? "ELSE" : "WHEN")} ${value}`;
  });
  return `${text}${end}END`;
}

function knownText(node: Expression, context: Context): string | undefined {
  const value = isConstant(node) ? evaluate(node, context.environment.bindings) : undefined;
  return typeof value === "string" ? value : undefined;
}

function printMatch({ operator, args }: Operation, context: Context, print: Print): string {
  const [value, pattern] = args as [Expression, Expression];
  const text = print(value, Binding.sum, context);
  const known = knownText(pattern, context);
  // To Hive an empty regular expression matches nothing.
  const regex = operator === "rlike" ? (known === "" ? "^" : undefined) : known && likeAsRegex(known, context.dialect);
  if (regex) return `${text} RLIKE ${printText(regex)}`;
  return `${text} ${operator.toUpperCase()} ${print(pattern, Binding.sum, context)}`;
}

function printSearch({ operator, args }: Operation, context: Context, print: Print): string {
  const [text, part] = args.map((arg) => {
    const given = print(arg, Binding.any, context);
    return operator === "endsWith" ? `reverse(${given})` : given;
  });
  // Hive 4's instr does not find the empty text in itself.
  const mayBeEmpty = context.dialect.name === "hive4" && !knownText(args[1] as Expression, context);
  return `${mayBeEmpty ? `locate(${part}, ${text})` : `instr(${text}, ${part})`} ${operator === "contains" ? "> 0" : "= 1"}`;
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
      return printNot(a, context, print);
    case "isNull":
    case "isNotNull":
      return nullTestText(print(a, Binding.atom, context), a.type, context.dialect, operator === "isNull");
    case "between":
      return `${printCompared(a, b, context, print)} BETWEEN ${printCompared(b, a, context, print)} AND ${printCompared(args[2] as Expression, a, context, print)}`;
    case "in":
      return printIn(node, "IN", context, print);
    case "like":
    case "rlike":
      return printMatch(node, context, print);
    case "contains":
    case "startsWith":
    case "endsWith":
      return printSearch(node, context, print);
    case "isBlank":
      return `coalesce(trim(${print(a, Binding.any, context)}), '') = ''`;
    case "+":
    case "-":
    case "*":
    case "/":
    case "%":
    case "div":
    case "negate":
      return printCheckedArithmetic(node, context, print);
    case "case":
      return printCase(args, context, print);
    case "cast":
      return printCast(print(a, Binding.sum, context), a, node.type, context);
    case "index":
      return printIndex(a, b, context, print);
    case "struct": {
      const fields = node.type.kind === "struct" ? node.type.fields : [];
      return `named_struct(${fields.map(({ name }, i) => `${printText(name)}, ${printElement(args[i] as Expression, context, print)}`).join(", ")})`;
    }
    case "grouping":
      return `CAST(grouping(${print(a, Binding.any, context)}) AS tinyint)`;
    case "array":
    case "map":
      if (args.length === 0) return printEmpty(node.type, context.dialect);
      return `${operator}(${args.map((arg) => printElement(arg, context, print)).join(", ")})`;
  }
}
