// The expressions that do not start from a column.

import { raw } from "../plan/calls.js";
import { isConstant, textOf } from "../plan/constants.js";
import type { Expression } from "../plan/expression.js";
import { inferredLiteral } from "../plan/literal.js";
import { caseWhen, constant, describe } from "../plan/operators.js";
import { type RuleMessage, waiver } from "../plan/rules.js";
import { type ColumnType, hiveTypeOf } from "../schema/column-type.js";
import { HqlError, showValue } from "../schema/error.js";
import { isInteger, isText } from "../schema/hive-type.js";
import type { InputOf, IntCalendarTag, IntegerTag, TextTag } from "../schema/type-tags.js";
import { nodesAlike } from "./alternatives.js";
import type { Expr } from "./expr.js";
import { ExprBuilder, expr, nodeOf, predicateOf } from "./expr-builder.js";
import type { AnyOperand, Comparand, Expected, Level, LevelOf, NullOf, Operand, Plain, TypeOf } from "./operand.js";
import type { Common, TagOfValue } from "./result-types.js";

/**
 * A constant, of the given type or else of the value's own: a string, an int, a double, a bigint or a boolean.
 *
 * @example
 * lit("total");
 * lit("9.99", t.decimal(12, 2));
 * lit(null, t.string);
 */
export function lit<V extends [T] extends [never] ? Plain : InputOf<T> | null, T = never>(
  value: V,
  type?: ColumnType<T>,
): NoInfer<Expr<[T] extends [never] ? TagOfValue<V> : T, NullOf<V>, never>> {
  const node = type === undefined ? inferredLiteral(value) : constant(value, hiveTypeOf(type, "lit"));
  return new ExprBuilder(node) as never;
}

/**
 * Text made of a job's parameters. Unlike `fn.concat` it is known before the run, so it can name a partition.
 *
 * @example
 * revenue.insertOverwrite(shop.monthly, { month: text`${year}-${month}` });
 */
export function text(
  parts: TemplateStringsArray,
  ...values: readonly (Operand<TextTag | IntegerTag | IntCalendarTag | "date", never, never> | string)[]
): Expr<"string", never, never> {
  if (!Array.isArray(parts?.raw)) throw new HqlError(`text takes a template literal, but got ${showValue(parts)}.`);
  const pieces = parts.flatMap((part, i) => [
    ...(i === 0 ? [] : [nodeOf(values[i - 1])]),
    ...(part === "" ? [] : [inferredLiteral(part)]),
  ]);
  const odd = pieces.find(
    (node) =>
      !isConstant(node) || node.nullable || !(isText(node.type) || isInteger(node.type) || node.type.kind === "date"),
  );
  if (odd === undefined) return expr(textOf(pieces.length === 0 ? [inferredLiteral("")] : pieces)) as never;
  throw new HqlError(
    `text takes parameters that are text, whole numbers or dates, but got ${describe(odd)}. Use fn.concat.`,
  );
}

type Condition = Expected<RuleMessage<"type-mismatch">, "boolean">;

/** A string beside a day or a decimal, and a whole number beside any number, take on its type. */
export type Joined<T, R> = R extends AnyOperand
  ? Common<T, R["~type"]>
  : R extends null
    ? T
    : T extends "void"
      ? TagOfValue<R>
      : T extends "tinyint" | "smallint" | "int" | "bigint"
        ? TagOfValue<R> extends "int"
          ? T
          : Common<T, TagOfValue<R>>
        : T;

/** What may stand as another result beside one of type `T`. */
export type Result<T> = T extends "void" ? Operand | Plain : Comparand<T> | Operand<T | "void"> | null;

/** A CASE so far. Without `.otherwise` it is NULL when no condition holds. */
export interface Case<in out T, out N, out L> extends Expr<T, null, L> {
  /** @example when(n.gt(9), "many").when(n.gt(0), "few") */
  when<C extends Condition, R extends Result<T>>(
    condition: C,
    result: R,
  ): Case<Joined<T, R>, N | NullOf<R>, L | LevelOf<C | R>>;
  /** @example when(n.gt(0), "some").otherwise("none") */
  otherwise<R extends Result<T>>(result: R): Expr<Joined<T, R>, N | NullOf<R>, L | LevelOf<R>>;
}

interface Branch {
  readonly condition: Expression;
  readonly result: unknown;
  readonly before: Branch | undefined;
}

function caseNode(last: Branch, otherwise?: { readonly result: unknown }): Expression {
  const branches: Branch[] = [];
  for (let each: Branch | undefined = last; each !== undefined; each = each.before) branches.push(each);
  branches.reverse();
  const results = [...branches, ...(otherwise ? [otherwise] : [])].map((each) => each.result);
  const nodes = nodesAlike(results);
  return caseWhen(
    branches.map(({ condition }, i) => [condition, nodes[i] as Expression]),
    nodes[branches.length],
  );
}

/** Makes its node only when asked, so that a long chain of `.when` takes linear time. */
class CaseBuilder extends ExprBuilder {
  private readonly last: Branch;

  constructor(condition: unknown, result: unknown, before: Branch | undefined) {
    super(undefined);
    nodeOf(result);
    this.last = { condition: predicateOf(condition), result, before };
  }

  override get node(): Expression {
    this.built ??= caseNode(this.last);
    return this.built;
  }

  when(condition: unknown, result: unknown): CaseBuilder {
    return new CaseBuilder(condition, result, this.last);
  }

  otherwise(result: unknown): ExprBuilder {
    return expr(caseNode(this.last, { result }));
  }
}

/**
 * Starts a CASE.
 *
 * @example
 * when(o.amount.gt(100), "large").when(o.amount.gt(10), "medium").otherwise("small");
 */
export function when<C extends Condition, R extends Operand | Plain>(
  condition: C,
  result: R,
): Case<TypeOf<R>, NullOf<R>, LevelOf<C | R>> {
  return new CaseBuilder(condition, result, undefined) as never;
}

/**
 * HQL that the builder cannot say. What is interpolated is escaped, and review lists the reason.
 *
 * @example
 * rawExpression(t.bigint, "our fork has bitmap_count")`bitmap_count(${u.visits})`;
 * rawExpression(t.bigint, "our fork has bitmap_union", "aggregate")`bitmap_union(${u.visits})`;
 */
export function rawExpression<T, N, L extends "row" | "aggregate" = "row">(
  type: ColumnType<T, N>,
  reason: string,
  level?: L,
): (
  parts: TemplateStringsArray,
  ...values: readonly (Operand<unknown, unknown, Level> | Plain)[]
) => NoInfer<Expr<T, N, L>> {
  const result = { type: hiveTypeOf(type, "rawExpression"), nullable: type.nullable, aggregate: level === "aggregate" };
  const allowed = waiver("raw", reason);
  return (parts, ...values) => {
    if (!Array.isArray(parts?.raw))
      throw new HqlError(`rawExpression takes a template literal, but got ${showValue(parts)}.`);
    checkFragment(parts);
    const args = values.map((each) => nodeOf(each));
    return expr(raw(parts, args, result, allowed)) as never;
  };
}

/** A value inside a quote or a comment would lose its escaping. */
export function checkFragment(parts: readonly string[]): void {
  for (const part of parts) {
    const outsideQuotes = part.replace(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`/gs, "");
    const [found] = /['"`;]|--|\/\*/.exec(outsideQuotes) ?? [];
    if (found === undefined) continue;
    throw new HqlError(
      `A raw fragment has an open ${found} in ${showValue(part)}. It must be one expression with no comment, ` +
        "and interpolated values take no quotes.",
    );
  }
}
