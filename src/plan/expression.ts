import type { Dialect } from "../dialect/dialects.js";
import type { CalendarUnit } from "../schema/calendar.js";
import { HqlError } from "../schema/error.js";
import type { HiveType } from "../schema/hive-type.js";
import type { ColumnDefinition, TableDefinition } from "../schema/table-definition.js";
import type { PartitionFilter, Query } from "./query.js";
import type { Waiver } from "./rules.js";

/** Facts that a node inherits from everything below it, so that a check or a rewrite can skip it unseen. */
export const Trait = {
  /** Reads a column outside any aggregate. */
  row: 1,
  aggregate: 1 << 1,
  window: 1 << 2,
  /** An aggregate of an aggregate, which only a window makes legal. */
  nestedAggregate: 1 << 3,
  /** Only the engine can compute it. Without this, `evaluate` can. */
  computed: 1 << 4,
  parameter: 1 << 5,
  /** May differ between two evaluations, as `rand()` does. */
  volatile: 1 << 6,
  subquery: 1 << 7,
  distinctAggregate: 1 << 8,
  // The rest come from the shape of a query.
  join: 1 << 9,
  derivedTable: 1 << 10,
  distinct: 1 << 11,
  setOperation: 1 << 12,
  grouping: 1 << 13,
  partitionSpan: 1 << 14,
  /** Reads a table that declares hot or junk keys, or has a join with a tactic. */
  skew: 1 << 15,
  /** Volatile even within one statement, which the clock and a check are not. */
  unrepeatable: 1 << 20,
  /** Takes the start of a column's text, or a part of its day. */
  prefixTest: 1 << 16,
  /** Reads a bucketed table. */
  buckets: 1 << 17,
} as const;

/** The traits that stop at the edge of a query. */
export const LEVEL_TRAITS: number = Trait.row | Trait.aggregate | Trait.window | Trait.nestedAggregate;

/** One use of a source in one query. Columns point at it by identity; the alias is only how it is printed. */
export interface Range {
  readonly alias: string;
}

interface Node {
  readonly type: HiveType;
  /** Whether it can be NULL where it is used, trusting the schema. */
  readonly nullable: boolean;
  readonly traits: number;
  readonly depth: number;
  /** Every operand, so that one traversal serves all kinds. */
  readonly args: readonly Expression[];
}

export interface Column extends Node {
  readonly kind: "column";
  readonly range: Range;
  readonly name: string;
}

/** A column of the query's own output, for ORDER BY, SORT BY and DISTRIBUTE BY. */
export interface OutputReference extends Node {
  readonly kind: "output";
  readonly name: string;
}

/** BIGINT is a `bigint`; DECIMAL, DATE and TIMESTAMP are text; an interval is a count of months or seconds. */
export type Scalar = null | boolean | number | bigint | string | Uint8Array;

export interface Literal extends Node {
  readonly kind: "literal";
  readonly value: Scalar;
}

/** The greatest value of a partition key among the partitions that pass the filters. */
export interface PartitionLookup {
  readonly table: TableDefinition;
  readonly key: ColumnDefinition;
  readonly filters: readonly PartitionFilter[];
}

export interface Parameter extends Node {
  readonly kind: "parameter";
  readonly name: string;
  /** Set when the value comes from the server's partition list. */
  readonly lookup: PartitionLookup | undefined;
}

export type Comparison = "=" | "<>" | "<" | "<=" | ">" | ">=" | "<=>";
export type Arithmetic = "+" | "-" | "*" | "/" | "%" | "div";

/**
 * `and` and `or` are flat. `in` is the value and then the list. `case` is condition and result pairs and then perhaps
 * a default. `map` alternates keys and values; `struct` takes its names from its type. `index` reads an array or map.
 */
export type Operator =
  | Comparison
  | Arithmetic
  | "and"
  | "or"
  | "not"
  | "negate"
  | "isNull"
  | "isNotNull"
  | "between"
  | "in"
  | "like"
  | "rlike"
  | "contains"
  | "startsWith"
  | "endsWith"
  | "isBlank"
  | "case"
  | "cast"
  | "index"
  | "array"
  | "map"
  | "struct"
  | "grouping";

export interface Operation extends Node {
  readonly kind: "operation";
  readonly operator: Operator;
}

export interface Field extends Node {
  readonly kind: "field";
  readonly name: string;
}

/** `shift` and `atHour` take a second operand. */
export type CalendarStep =
  | { readonly kind: "shift"; readonly unit: CalendarUnit; readonly sign: 1 | -1 }
  | { readonly kind: "part"; readonly unit: CalendarUnit }
  | { readonly kind: "format"; readonly pattern: string }
  | { readonly kind: "atHour" | "startOfMonth" | "endOfMonth" };

/** Arithmetic on a `t.day` or `t.hour`, which is folded when its operands are known. */
export interface CalendarOperation extends Node {
  readonly kind: "calendar";
  readonly step: CalendarStep;
}

/** The least and the greatest value. */
export type Bounds = readonly [min: number, max: number];

/** No count reaches this. */
export const MOST_ROWS: number = 2 ** 47;

/** What the plan and the emitter need to know of a function. */
export interface Callee {
  readonly name: string;
  readonly kind: "scalar" | "aggregate" | "window" | "table";
  readonly volatile?: boolean;
  /** Reads the clock, so that a rerun gives other rows. Such a function is volatile too. */
  readonly clock?: boolean;
  /** Narrower than its type's, where they are known. */
  readonly bounds?: Bounds;
  /** NULL only over no rows, or where its operand is NULL. */
  readonly nullOverNoRows?: boolean;
  /** A window function that follows the window's order, and takes no frame. */
  readonly needsOrder?: boolean;
  /** The columns of a table function that are never NULL. */
  readonly neverNull?: readonly string[];
  /** Set for a check on each row: what it means when the call fails the statement. */
  readonly failure?: string;
  /** Set for a user's function, which is registered before the statement that calls it. */
  readonly implementation?: { readonly className: string; readonly jars: readonly Expression[] };
  /** Spells the call where `name(args)` would be wrong; throws if the dialect lacks it. */
  readonly spell?: (args: readonly string[], dialect: Dialect, call: Call) => string | undefined;
  /** Wraps the finished call, OVER clause included, to make a dialect's result match the declared one. */
  readonly adjust?: (text: string, dialect: Dialect, call: Call) => string;
}

/** A table function's type is a struct of the columns it gives. `count` with no operand is `count(*)`. */
export interface Call extends Node {
  readonly kind: "call";
  readonly callee: Callee;
  readonly distinct: boolean;
}

export interface Direction {
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export interface Ordering extends Direction {
  readonly expression: Expression;
}

/** Offsets from the current row: negative is preceding, and infinite is unbounded. */
export interface Frame {
  readonly unit: "rows" | "range";
  readonly from: number;
  readonly to: number;
}

/** Its operands are the call's, then the partition keys, then the sort keys; `windowParts` splits them. */
export interface Window extends Node {
  readonly kind: "window";
  readonly callee: Callee;
  readonly distinct: boolean;
  readonly partitionCount: number;
  readonly directions: readonly Direction[];
  readonly frame: Frame | undefined;
}

/** `in` has one operand. The query may read the ranges of the queries around it. */
export interface Subquery extends Node {
  readonly kind: "subquery";
  readonly form: "exists" | "in" | "scalar";
  readonly query: Query;
}

/** Its one operand, asserted never to be NULL. */
export interface Assumption extends Node {
  readonly kind: "assumption";
  readonly waiver: Waiver;
}

/** HQL text, with an operand between each two parts. */
export interface Raw extends Node {
  readonly kind: "raw";
  readonly parts: readonly string[];
  readonly waiver: Waiver;
}

export type Expression =
  | Column
  | OutputReference
  | Literal
  | Parameter
  | Operation
  | Field
  | CalendarOperation
  | Call
  | Window
  | Subquery
  | Assumption
  | Raw;

export const NONE: readonly never[] = [];

/** Far above real use, and below where Hive's parser or our own recursion would run out of stack. */
export const MAX_DEPTH = 500;

export function deeper(depth: number, what: string): number {
  if (depth < MAX_DEPTH) return depth + 1;
  throw new HqlError(`${what} is nested more than ${MAX_DEPTH} deep. Split it into steps.`);
}

export function depthOver(args: readonly Expression[]): number {
  let depth = 0;
  for (const arg of args) if (arg.depth > depth) depth = arg.depth;
  return deeper(depth, "An expression");
}

export function traitsOf(args: readonly Expression[]): number {
  let traits = 0;
  for (const arg of args) traits |= arg.traits;
  return traits;
}

export function anyNullable(args: readonly Expression[]): boolean {
  for (const arg of args) if (arg.nullable) return true;
  return false;
}

export function has(node: { readonly traits: number }, traits: number): boolean {
  return (node.traits & traits) !== 0;
}

const COLUMN_TRAITS = Trait.row | Trait.computed;

export function column(range: Range, of: ColumnDefinition, nullable: boolean = of.nullable): Column {
  return { kind: "column", type: of.type, nullable, traits: COLUMN_TRAITS, depth: 0, args: NONE, range, name: of.name };
}

export function outputReference({ name, type, nullable }: ColumnDefinition): OutputReference {
  return { kind: "output", type, nullable, traits: COLUMN_TRAITS, depth: 0, args: NONE, name };
}

export function parameter(name: string, type: HiveType, lookup?: PartitionLookup): Parameter {
  return { kind: "parameter", type, nullable: false, traits: Trait.parameter, depth: 0, args: NONE, name, lookup };
}

export function isOperation(node: Expression, operator: Operator): node is Operation {
  return node.kind === "operation" && node.operator === operator;
}
