import type { Path as PathNode } from "../../plan/commands.js";
import { isConstant } from "../../plan/constants.js";
import type { Expression } from "../../plan/expression.js";
import { literal } from "../../plan/literal.js";
import { describe } from "../../plan/operators.js";
import { HqlError, showValue } from "../../schema/error.js";
import { isInteger, isText, STRING } from "../../schema/hive-type.js";
import type { IntCalendarTag, IntegerTag, TextTag } from "../../schema/type-tags.js";
import { ExprBuilder, nodeOf } from "../expr-builder.js";
import type { Operand } from "../operand.js";

/**
 * A file or directory: plain text, a job's string parameter, or what {@link path} makes of both.
 *
 * @example
 * const into = (directory: Path) => exportTo(directory, report);
 */
export type Path = string | Operand<"string", never, never> | { readonly "~path": true };

type PathValue = string | number | bigint | Operand<TextTag | IntegerTag | IntCalendarTag | "date", never, never>;

class PathBuilder {
  constructor(readonly parts: PathNode) {}
}

function partOf(value: unknown): Expression {
  const node = nodeOf(value);
  const { type } = node;
  if (isConstant(node) && !node.nullable && (isText(type) || isInteger(type) || type.kind === "date")) return node;
  throw new HqlError(`A path takes text, whole numbers, days and a job's parameters, but got ${describe(node)}.`);
}

/**
 * A path with values in it. Each must name something, and none can hold `..`, a wildcard or a quote.
 *
 * @example
 * path`/exports/${region}/dt=${day.minusDays(1)}`;
 */
export function path(texts: TemplateStringsArray, ...values: readonly PathValue[]): Path {
  if (!Array.isArray(texts?.raw)) throw new HqlError(`path takes a template literal, but got ${showValue(texts)}.`);
  const parts = texts.flatMap((text, i) => [...(i === 0 ? [] : [partOf(values[i - 1])]), literal(text, STRING)]);
  return new PathBuilder(parts) as never;
}

export function pathOf(value: unknown): PathNode {
  if (value instanceof PathBuilder) return value.parts;
  if (typeof value === "string" || value instanceof ExprBuilder) return [partOf(value)];
  throw new HqlError(`Expected a path, a string parameter or path\`…\`, but got ${showValue(value)}.`);
}
