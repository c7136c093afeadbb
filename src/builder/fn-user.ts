// Declarations of users' own functions.

import { builtIn, checkCount } from "../functions/resolve.js";
import { call } from "../plan/calls.js";
import { textOf } from "../plan/constants.js";
import type { Callee, Expression } from "../plan/expression.js";
import { constant, describe, retypedLiteral, widen } from "../plan/operators.js";
import { ruleError } from "../plan/rules.js";
import { fitsInto } from "../plan/type-rules.js";
import { type ColumnType, hiveTypeOf, t } from "../schema/column-type.js";
import { HqlError, showValue } from "../schema/error.js";
import { describeType, type HiveType } from "../schema/hive-type.js";
import type { DecimalTag, InputOf, IntegerTag, NumberTag, TextTag } from "../schema/type-tags.js";
import { hasRows } from "./callback.js";
import { type Path, pathOf } from "./commands/path.js";
import type { Aggregate, Expr, TableFunction } from "./expr.js";
import { ExprBuilder, expr, nodeOf } from "./expr-builder.js";
import type { Argument, Mismatch } from "./fn-operands.js";
import type { Level, LevelOf } from "./operand.js";

/** What every declaration of a user's function says. */
export interface FunctionDeclaration<Args extends readonly ColumnType[] = readonly ColumnType[]> {
  /** The operands' types. One that is `.notNull()` refuses an operand that can be NULL. */
  readonly args: Args;
  /** The Java class, which is registered before each statement that calls it. Leave it out for a permanent function. */
  readonly class?: string;
  /** The jars to add first, as paths or URIs that the server can read. One may be a job's parameter. */
  readonly jars?: readonly Path[];
  /** Set it if the Java class is marked stateful or not deterministic, so that no call is moved or repeated. */
  readonly volatile?: boolean;
}

/** The types that convert to `T` with no loss. Whether one decimal fits another is checked at run time. */
type Within<T> = T extends "string"
  ? TextTag
  : T extends "double"
    ? NumberTag
    : T extends "bigint"
      ? IntegerTag
      : T extends "int"
        ? Exclude<IntegerTag, "bigint">
        : T extends DecimalTag
          ? DecimalTag | IntegerTag
          : T;

type Operands<Args extends readonly ColumnType[], L> = {
  [I in keyof Args]:
    | Argument<Mismatch, Within<Args[I]["~type"]>, Args[I]["~null"] | "empty", L>
    | InputOf<Args[I]["~type"]>
    | Args[I]["~null"];
};

/** A function declared with {@link udf}. */
export type Udf<Args extends readonly ColumnType[], T, N> = <Given extends Operands<Args, Level>>(
  ...operands: Given
) => Expr<T, N, LevelOf<Given[number]>>;

/** A function declared with {@link udaf}. */
export type Udaf<Args extends readonly ColumnType[], T, N> = (
  ...operands: Operands<Args, "row" | "aggregate">
) => Aggregate<T, N | "empty">;

/** A function declared with {@link udtf}. */
export type Udtf<Args extends readonly ColumnType[], Columns extends Record<string, ColumnType>> = (
  ...operands: Operands<Args, "row">
) => TableFunction<{ readonly [Name in keyof Columns]: Expr<Columns[Name]["~type"], null, "row"> }>;

const FUNCTION_NAME = /^[a-z]\w*(\.[a-z]\w*)?$/i;
const CLASS_NAME = /^[\p{L}_$][\p{L}\d_$]*(\.[\p{L}_$][\p{L}\d_$]*)*$/u;

function isJarPath(jar: unknown): boolean {
  return typeof jar !== "string" || /^[^\s;'"`]+$/.test(jar);
}

function jarOf(jar: Path): Expression {
  const parts = pathOf(jar);
  return parts.length === 1 ? (parts[0] as Expression) : textOf(parts);
}

function calleeOf(name: string, kind: Callee["kind"], declaration: FunctionDeclaration): Callee {
  if (typeof name !== "string" || !FUNCTION_NAME.test(name)) {
    throw new HqlError(`The function name ${showValue(name)} must be a letter and then letters, digits or _.`);
  }
  if (!Array.isArray(declaration?.args)) throw new HqlError(`${name} needs args, a list of types such as [t.string].`);
  const { class: className, jars = [], volatile = false } = declaration;
  if (className === undefined) {
    if (jars.length === 0) return { name, kind, volatile };
    throw new HqlError(`${name} lists jars but no class. Name its Java class, or drop the jars if it is permanent.`);
  }
  if (!CLASS_NAME.test(className)) throw new HqlError(`${showValue(className)} is not a Java class name for ${name}.`);
  if (name.includes(".") || builtIn(name.toLowerCase()) !== undefined) {
    throw new HqlError(
      `A function with a class cannot be called ${name}: pick a name with no dot that no built-in has.`,
    );
  }
  if (!Array.isArray(jars) || !jars.every(isJarPath)) {
    throw new HqlError(`The jars of ${name} must be a list of paths with no space, quote or semicolon.`);
  }
  return { name, kind, volatile, implementation: { className, jars: jars.map(jarOf) } };
}

/** Java picks a method by the operands' exact types, so each is converted to the declared one. */
function operandFor(declared: ColumnType, value: unknown, place: string): Expression {
  const type = declared.hiveType;
  const node = value instanceof ExprBuilder ? nodeOf(value) : constant(value, type, `${place}:`);
  if (!fitsInto(node.type, type) && retypedLiteral(node, type) === undefined) {
    throw ruleError("type-mismatch", `${place} must fit ${describeType(type)}, but is ${describe(node)}.`);
  }
  if (declared.nullable || !node.nullable) return widen(node, type);
  throw new HqlError(`${place} must never be NULL, but ${describe(node)} can be. Filter it with .whereNotNull.`, {
    rule: "type-mismatch",
  });
}

function declared(
  name: string,
  kind: Callee["kind"],
  declaration: FunctionDeclaration,
  result: () => ColumnType,
): (...values: unknown[]) => ExprBuilder {
  const callee = calleeOf(name, kind, declaration);
  const args = [...declaration.args];
  for (const arg of args) hiveTypeOf(arg, `Each of the args of ${name}`);
  const returns = result();
  const type: HiveType = hiveTypeOf(returns, `The result of ${name}`);
  return (...values) => {
    checkCount(name, values.length, args.length, args.length);
    const operands = args.map((arg, i) => operandFor(arg, values[i], `Argument ${i + 1} of ${name}`));
    return expr(call(callee, operands, type, returns.nullable || (kind === "aggregate" && !hasRows())));
  };
}

/**
 * Declares a function of one row. Its result can be NULL unless `returns` is `.notNull()`.
 *
 * @example
 * const url_section = udf("url_section", {
 *   class: "com.example.UrlSection",
 *   jars: ["hdfs:///lib/udfs.jar"],
 *   args: [t.string],
 *   returns: t.string,
 * });
 * query.select(({ e }) => ({ section: url_section(e.url) }));
 */
export function udf<const Args extends readonly ColumnType[], T, N>(
  name: string,
  declaration: FunctionDeclaration<Args> & { readonly returns: ColumnType<T, N> },
): Udf<Args, T, N> {
  return declared(name, "scalar", declaration, () => declaration.returns as ColumnType) as never;
}

/**
 * Declares an aggregate function. Even a `.notNull()` result counts as NULL over no rows.
 *
 * @example
 * const median = udaf("median", { class: "com.example.Median", args: [t.double], returns: t.double });
 * query.aggregate(({ o }) => ({ typical: median(o.weight) }));
 */
export function udaf<const Args extends readonly ColumnType[], T, N>(
  name: string,
  declaration: FunctionDeclaration<Args> & { readonly returns: ColumnType<T, N> },
): Udaf<Args, T, N> {
  return declared(name, "aggregate", declaration, () => declaration.returns as ColumnType) as never;
}

/**
 * Declares a function that gives rows, for `.lateralView`. `columns` are in the order in which it gives them.
 *
 * @example
 * const words = udtf("words", { class: "com.example.Words", args: [t.string], columns: { word: t.string } });
 * query.lateralView("w", ({ p }) => words(p.title));
 */
export function udtf<const Args extends readonly ColumnType[], Columns extends Record<string, ColumnType>>(
  name: string,
  declaration: FunctionDeclaration<Args> & { readonly columns: Columns },
): Udtf<Args, Columns> {
  return declared(name, "table", declaration, () => t.struct(declaration.columns ?? {})) as never;
}
