// What one line of the catalogue says about a function, and the constructors that the catalogue is written with.

import type { Dialect, DialectName } from "../dialect/dialects.js";
import type { Call, Callee, Expression } from "../plan/expression.js";
import type { HiveType } from "../schema/hive-type.js";
import type { ParameterKind } from "./parameters.js";
import type { ResultKind } from "./results.js";

/** A kind of operand: required, optional (`?`), or any number of them (`...`). */
export type ParameterSpec = ParameterKind | `${ParameterKind}?` | `...${ParameterKind}`;

/**
 * When the result is NULL. `strict`: when an operand is. `nullable`: for some other operands too. `empty`: as
 * `strict`, and over no rows.
 */
export type Nulls = "strict" | "nullable" | "never" | "empty";

/** A call that is being written out. */
export interface Site {
  /** The call as it would be written if nothing differed, with its OVER clause. */
  readonly text: string;
  /** The text of each operand. Only a scalar or table function's spelling gets these. */
  readonly args: readonly string[];
  readonly call: Call;
  readonly dialect: Dialect;
}

/** How a dialect writes a call: under another name, or as any text that needs no brackets around it. */
export type Spelling = string | ((site: Site) => string);

/** What sets a function apart. A dialect's own spelling wins over `hive`, and that over `everywhere`. */
export interface Quirks
  extends Readonly<Partial<Record<DialectName | "hive" | "everywhere", Spelling>>>,
    Pick<Callee, "volatile" | "bounds" | "needsOrder" | "neverNull"> {
  /** The dialects that can neither run nor emulate it, and what to use there. */
  readonly lacking?: readonly [dialects: readonly DialectName[], fix: string];
  /** With no operand it reads the clock. */
  readonly clock?: boolean;
}

/** A checked call: its operands as they will be written, and its result. */
export interface Resolved {
  readonly args: readonly Expression[];
  readonly type: HiveType;
  readonly nullable: boolean;
}

/** A function whose signatures, at run time and in TypeScript, both follow from its data. */
export interface Regular<Kind extends Callee["kind"], Parameters, Result, WhenNull> {
  readonly kind: Kind;
  readonly parameters: Parameters;
  readonly result: Result;
  readonly nulls: WhenNull;
  readonly quirks: Quirks | undefined;
}

/** A function whose operands depend on each other. `shape` names its TypeScript signature. */
export interface Irregular<Shape extends string> {
  readonly kind: Callee["kind"];
  readonly shape: Shape;
  readonly parameters: readonly ParameterSpec[];
  readonly resolve: (args: readonly Expression[], name: string) => Resolved | Expression;
  readonly quirks: Quirks | undefined;
}

export type Entry = Regular<Callee["kind"], readonly ParameterSpec[], ResultKind, Nulls> | Irregular<string>;

type Constructor<Kind extends Callee["kind"]> = <
  const P extends readonly ParameterSpec[],
  R extends ResultKind,
  N extends Nulls = "strict",
>(
  parameters: P,
  result: R,
  nulls?: N,
  quirks?: Quirks,
) => Regular<Kind, P, R, NoInfer<N>>;

function regular<Kind extends Callee["kind"]>(kind: Kind): Constructor<Kind> {
  return (parameters, result, nulls, quirks) => ({
    kind,
    parameters,
    result,
    nulls: nulls ?? ("strict" as never),
    quirks,
  });
}

export const scalar: Constructor<"scalar"> = regular("scalar");
export const aggregate: Constructor<"aggregate"> = regular("aggregate");
export const ranking: Constructor<"window"> = regular("window");

export function irregular<Shape extends string>(
  kind: Callee["kind"],
  shape: Shape,
  parameters: readonly ParameterSpec[],
  resolve: Irregular<Shape>["resolve"],
  quirks?: Quirks,
): Irregular<Shape> {
  return { kind, shape, parameters, resolve, quirks };
}
