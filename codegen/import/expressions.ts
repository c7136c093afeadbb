import { isAggregate } from "../../src/plan/calls.js";
import { isConstant } from "../../src/plan/constants.js";
import {
  type Expression,
  has,
  type Operation,
  type Ordering,
  type Subquery,
  Trait,
} from "../../src/plan/expression.js";
import { HqlError } from "../../src/schema/error.js";
import { isInteger } from "../../src/schema/hive-type.js";
import { keyText, stringText } from "../typescript-text.js";
import { callCode, unitedCode, windowCode } from "./calls.js";
import { array, type Code, call, chain, hugging, object } from "./code.js";
import { type Callback, member } from "./job-context.js";
import { besideCode, handyValue, hasOwnType, isLiteral, litCode, valueCode } from "./literals.js";
import { queryCode } from "./queries.js";

/** A start and the methods called on it. */
export interface Chained {
  readonly head: Code;
  readonly links: readonly Code[];
}

const METHODS: Readonly<Record<string, string>> = {
  ...{ "=": "eq", "<>": "ne", "<": "lt", "<=": "lte", ">": "gt", ">=": "gte", "<=>": "eqNullSafe" },
  ...{ "+": "add", "-": "sub", "*": "mul", "/": "div", "%": "mod", div: "intDiv", negate: "neg" },
};
const MIRRORED: Readonly<Record<string, string>> = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" };
/** The compiler recurses once for each call in a chain, so a longer one is cut into bracketed parts. */
const LONGEST_CHAIN = 40;

function start(head: Code): Chained {
  return { head, links: [] };
}

function on(node: Expression, scope: Callback, ...links: readonly Code[]): Chained {
  const subject = chained(node, scope);
  return { head: subject.head, links: [...subject.links, ...links] };
}

export function expressionCode(node: Expression, scope: Callback): Code {
  const { head, links } = chained(node, scope);
  return chain(head, links);
}

/** Where a bare value can stand, and keeps its own type. */
export function operandCode(node: Expression, scope: Callback): Code {
  return isLiteral(node) && hasOwnType(node) ? valueCode(node.value) : expressionCode(node, scope);
}

export function sortKeyCode({ expression, descending, nullsFirst }: Ordering, scope: Callback): Code {
  const nulls = nullsFirst === descending ? [nullsFirst ? ".nullsFirst()" : ".nullsLast()"] : [];
  const direction = descending ? [".desc()"] : nulls.length > 0 ? [".asc()"] : [];
  const { head, links } = on(expression, scope, ...direction, ...nulls);
  return chain(head, links);
}

function comparand(node: Expression, subject: Expression, scope: Callback): Code {
  return (isLiteral(node) && besideCode(node, subject.type, false)) || expressionCode(node, scope);
}

/** A template literal. Its text can neither end it nor open a `${…}`. */
export function template(tag: Code, parts: readonly string[], values: readonly Code[]): Code {
  const texts = parts.map((part) =>
    stringText(part)
      .slice(1, -1)
      .replace(/\\["\\]/g, (pair) => (pair === '\\"' ? '"' : pair))
      .replace(/`|\$(?=\{|$)/g, "\\$&"),
  );
  return [
    tag,
    "`",
    texts.map((text, i) => (i < values.length ? [text, "${", { line: values[i] as Code }, "}"] : text)),
    "`",
  ];
}

function junction(method: string, terms: readonly Expression[], scope: Callback): Chained {
  let parts = terms.map((term) => chained(term, scope));
  const linked = ([first, ...rest]: readonly Chained[]): Chained => ({
    head: chain((first as Chained).head, (first as Chained).links),
    links: rest.map(({ head, links }) => call(`.${method}`, chain(head, links))),
  });
  while (parts.length > LONGEST_CHAIN) {
    const all = parts;
    parts = Array.from({ length: Math.ceil(all.length / LONGEST_CHAIN) }, (_, i) =>
      linked(all.slice(i * LONGEST_CHAIN, (i + 1) * LONGEST_CHAIN)),
    );
  }
  return linked(parts);
}

function caseCode({ args }: Operation, scope: Callback): Chained {
  const isResult = (i: number): boolean => i % 2 === 1 || i === args.length - 1;
  const results = unitedCode(
    args.filter((_, i) => isResult(i)),
    scope,
    false,
  );
  const calls = results.map((result, i) =>
    isResult(2 * i)
      ? call(".otherwise", result)
      : call(i === 0 ? scope.job.use("when") : ".when", expressionCode(args[2 * i] as Expression, scope), result),
  );
  return { head: calls[0] as Code, links: calls.slice(1) };
}

function collection(node: Operation, scope: Callback): Code {
  const { job } = scope;
  const { args, type, operator } = node;
  if (args.length === 0) return call(job.use("lit"), operator === "map" ? "new Map()" : "[]", job.type(type));
  const name = `${job.use("fn")}.${operator}`;
  if (operator === "array") return call(name, ...unitedCode(args, scope, false));
  if (type.kind !== "struct") return call(name, ...args.map((arg) => operandCode(arg, scope)));
  return hugging(
    "fn.named_struct",
    object(type.fields.map((field, i) => [`${keyText(field.name)}: `, operandCode(args[i] as Expression, scope)])),
  );
}

function operation(node: Operation, scope: Callback): Chained {
  const { operator, args } = node;
  const [a, b, c] = args as [Expression, Expression, Expression];
  switch (operator) {
    case "and":
    case "or":
      return junction(operator, args, scope);
    case "=":
    case "<>":
    case "<":
    case "<=":
    case ">":
    case ">=":
    case "<=>": {
      if (operator === "<=>" && isLiteral(b) && b.value === true) return on(a, scope, ".isTrue()");
      const mirrored = isLiteral(a) && !isLiteral(b);
      const [left, right] = mirrored ? [b, a] : [a, b];
      return on(
        left,
        scope,
        call(`.${METHODS[(mirrored && MIRRORED[operator]) || operator]}`, comparand(right, left, scope)),
      );
    }
    case "+":
    case "-":
    case "*":
    case "/":
    case "%":
    case "div": {
      const bare = isLiteral(b) && !isInteger(a.type) && besideCode(b, a.type, true);
      return on(
        a,
        scope,
        call(`.${METHODS[operator]}`, bare || (isInteger(a.type) ? operandCode(b, scope) : expressionCode(b, scope))),
      );
    }
    case "between":
      return on(a, scope, call(".between", comparand(b, a, scope), comparand(c, a, scope)));
    case "in":
      return on(a, scope, hugging(".in", array(args.slice(1).map((item) => comparand(item, a, scope)))));
    case "not":
      if (a.kind !== "operation" || a.operator !== "in" || scope.substitute(a) !== undefined)
        return on(a, scope, ".not()");
      return on(
        a.args[0] as Expression,
        scope,
        hugging(".notIn", array(a.args.slice(1).map((item) => comparand(item, a.args[0] as Expression, scope)))),
      );
    case "case":
      return caseCode(node, scope);
    case "cast":
      return on(a, scope, hugging(".cast", scope.job.type(node.type)));
    case "index": {
      const key =
        isLiteral(b) && b.value !== null && !isLiteral(a) ? valueCode(handyValue(b)) : expressionCode(b, scope);
      return on(a, scope, call(a.type.kind === "map" ? ".get" : ".at", key));
    }
    case "array":
    case "map":
    case "struct":
      return start(collection(node, scope));
    case "grouping":
      return start(call(`${scope.job.use("fn")}.grouping`, expressionCode(a, scope)));
    default:
      return on(
        a,
        scope,
        call(
          `.${METHODS[operator] ?? operator}`,
          ...args
            .slice(1)
            .map((arg) =>
              isLiteral(arg) && arg.value === null
                ? call(scope.job.use("lit"), "null", scope.job.type(a.type))
                : operandCode(arg, scope),
            ),
        ),
      );
  }
}

function subqueryCode(node: Subquery, scope: Callback): Chained {
  const { head, links } = queryCode(node.query, scope.job, node.form === "exists" ? "rows" : "names", scope);
  if (node.form === "scalar") return start(chain(head, [...links, ".scalar()"]));
  if (node.form === "exists") return start(call(scope.job.use("exists"), chain(head, links)));
  return on(node.args[0] as Expression, scope, call(".in", chain(head, links)));
}

/** Text and parameters, as a template. */
function textCode(pieces: readonly Expression[], scope: Callback): Code {
  const parts = [""];
  const values: Code[] = [];
  for (const piece of pieces) {
    if (isLiteral(piece)) parts.push(`${parts.pop()}${piece.value}`);
    else if (values.push(expressionCode(piece, scope))) parts.push("");
  }
  return template(scope.job.use("text"), parts, values);
}

function substituted(node: Expression, scope: Callback | undefined): string | undefined {
  return scope && (scope.substitute(node) ?? substituted(node, scope.outer));
}

/** The operands of an aggregate read the rows, and not the group's keys. */
function overRows<Result>(scope: Callback, print: () => Result): Result {
  const { substitute, aggregated } = scope;
  Object.assign(scope, { substitute: () => undefined, aggregated: false });
  const result = print();
  Object.assign(scope, { substitute, aggregated });
  return result;
}

export function chained(node: Expression, scope: Callback): Chained {
  const known = isLiteral(node) ? undefined : substituted(node, scope);
  if (known !== undefined) return start(known);
  const readsRows = isAggregate(node) && node.kind !== "operation";
  return readsRows ? overRows(scope, () => written(node, scope, true)) : written(node, scope, scope.aggregated);
}

function written(node: Expression, scope: Callback, aggregated: boolean): Chained {
  const { job } = scope;
  const first = node.args[0] as Expression;
  switch (node.kind) {
    case "column":
      return start(member(scope.row(node.range), scope.columnName(node.range, node.name)));
    case "literal":
      return start(litCode(node, job));
    case "parameter":
      return start(job.parameter(node.name));
    case "operation":
      return operation(node, scope);
    case "field":
      return on(first, scope, `.field(${stringText(node.name)})`);
    case "calendar":
      if (node.step.kind !== "shift") return on(first, scope, hugging(".cast", job.type(node.type)));
      return on(
        first,
        scope,
        call(node.step.sign > 0 ? ".plusDays" : ".minusDays", operandCode(node.args[1] as Expression, scope)),
      );
    case "call":
      return isConstant(node) ? start(textCode(node.args, scope)) : callCode(node, scope);
    case "window":
      return windowCode(node, scope);
    case "subquery":
      return subqueryCode(node, scope);
    case "assumption":
      return on(first, scope, call(".assumeNotNull", stringText(node.waiver.reason)));
    case "raw": {
      const level = aggregated && !has(node, Trait.window) ? ['"aggregate"'] : [];
      const tag = call(job.use("rawExpression"), job.type(node.type), stringText(node.waiver.reason), ...level);
      return start(
        template(
          tag,
          node.parts,
          node.args.map((arg) => operandCode(arg, scope)),
        ),
      );
    }
    case "output":
      throw new HqlError(`The output ${node.name} is read outside a sort.`);
  }
}
