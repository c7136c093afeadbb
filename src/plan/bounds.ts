// The least and greatest value that a whole-number expression can have, to tell where it cannot overflow.

import { calendarOf, type HiveType, type IntegerKind, isInteger } from "../schema/hive-type.js";
import { windowParts } from "./calls.js";
import { type Bounds, type Call, type Column, type Expression, MOST_ROWS, type Range } from "./expression.js";
import { isJoin, type LateralView, type Query, type Scan, type Select } from "./query.js";

/** What a range stands for. */
export type Relation = Scan | Query | LateralView;
export type Scope = (range: Range) => Relation | undefined;

// A double cannot hold 2^63 - 1, so a bigint's bounds are one step too wide and only narrower ones fit it.
const OF_TYPE: Readonly<Record<IntegerKind, Bounds>> = {
  tinyint: [-128, 127],
  smallint: [-32768, 32767],
  int: [-(2 ** 31), 2 ** 31 - 1],
  bigint: [-(2 ** 63), 2 ** 63],
};
const ANY_NUMBER: Bounds = [-Infinity, Infinity];
const POSITION: Bounds = [0, 2 ** 30];
const PARTS = { year: 9999, month: 12, day: 31, hour: 23 } as const;

export function fitsType([min, max]: Bounds, type: HiveType): boolean {
  if (type.kind === "bigint") return min > -9.2e18 && max < 9.2e18;
  const [least, greatest] = OF_TYPE[type.kind as IntegerKind];
  return min >= least && max <= greatest;
}

function ofType(type: HiveType): Bounds {
  if (type.kind === "decimal") return [-(10 ** (type.precision - type.scale)), 10 ** (type.precision - type.scale)];
  if (!isInteger(type)) return type.kind === "boolean" ? [0, 1] : ANY_NUMBER;
  return calendarOf(type) === "yyyyMMdd" ? [0, 99991231] : OF_TYPE[type.kind as IntegerKind];
}

function magnitude([min, max]: Bounds): number {
  return Math.max(-min, max);
}

function hull(all: readonly Bounds[]): Bounds {
  return all.reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])], [0, 0]);
}

/** The bounds of an exact sum, difference or product. */
export function combined(operator: string, [a, b]: Bounds, [c, d]: Bounds): Bounds {
  if (operator === "+") return [a + c, b + d];
  if (operator === "-") return [a - d, b - c];
  const products = [a * c, a * d, b * c, b * d];
  return products.some(Number.isNaN) ? ANY_NUMBER : [Math.min(...products), Math.max(...products)];
}

/** A total of flags or of counts is a count. Any other is taken to add at most four billion values at their largest. */
export function totalled(each: Bounds): Bounds {
  const size = magnitude(each);
  const most = size <= 1 || size === MOST_ROWS ? MOST_ROWS : size * 4e9;
  return [each[0] < 0 ? -most : 0, most];
}

const outputBounds = new WeakMap<Query, Map<string, Bounds>>();

function scopeOf({ from, steps }: Select): Scope {
  return (range) => {
    if (from?.range === range) return from.relation;
    for (const step of steps) {
      if (isJoin(step) && step.source.range === range) return step.source.relation;
      if (step.kind === "lateral" && step.range === range) return step;
    }
    return undefined;
  };
}

function ofOutput(query: Query, name: string): Bounds {
  const known = outputBounds.get(query) ?? new Map<string, Bounds>();
  let bounds = known.get(name);
  if (bounds !== undefined) return bounds;
  if (query.kind === "setOperation") bounds = hull(query.branches.map((branch) => ofOutput(branch, name)));
  const output = query.kind === "select" ? query.columns.find((column) => column.name === name) : undefined;
  if (output !== undefined) bounds = boundsOf(output.expression, scopeOf(query as Select));
  bounds ??= ANY_NUMBER;
  outputBounds.set(query, known.set(name, bounds));
  return bounds;
}

function ofColumn({ range, name }: Column, scope: Scope): Bounds {
  const relation = scope(range);
  if (relation === undefined || relation.kind === "scan") return ANY_NUMBER;
  if (relation.kind !== "lateral") return ofOutput(relation, name);
  return relation.call.callee.name === "posexplode" && name === "pos" ? POSITION : ANY_NUMBER;
}

function ofCall({ callee, args }: Call, scope: Scope): Bounds {
  if (callee.bounds !== undefined) return callee.bounds;
  const operand = (i: number): Bounds => (args[i] === undefined ? [0, 0] : boundsOf(args[i], scope));
  switch (callee.name) {
    case "sum":
      return totalled(operand(0));
    case "if":
      return hull([operand(1), operand(2)]);
    case "lag":
    case "lead":
      return hull([operand(0), operand(2)]);
    case "coalesce":
    case "nvl":
    case "greatest":
    case "least":
      return hull(args.map((_, i) => operand(i)));
    case "min":
    case "max":
    case "nullif":
    case "first_value":
    case "last_value":
      return operand(0);
    case "floor":
    case "ceil":
    case "ceiling": {
      const [min, max] = operand(0);
      return [Math.floor(min), Math.ceil(max)];
    }
    case "abs":
      return [0, magnitude(operand(0))];
    case "pmod":
      return [-magnitude(operand(1)), magnitude(operand(1))];
    default:
      return ANY_NUMBER;
  }
}

function ofOperation({ operator, args }: Expression & { kind: "operation" }, scope: Scope): Bounds {
  const operand = (i: number): Bounds => boundsOf(args[i] as Expression, scope);
  switch (operator) {
    case "+":
    case "-":
    case "*":
      return combined(operator, operand(0), operand(1));
    case "negate":
      return combined("-", [0, 0], operand(0));
    case "%":
      return [-magnitude(operand(1)), magnitude(operand(1))];
    case "div": {
      const [least, greatest] = operand(1);
      const most = magnitude(operand(0)) / (least === greatest ? Math.max(Math.abs(least), 1) : 1);
      return [-most, most];
    }
    case "cast":
      return operand(0);
    case "grouping":
      return [0, 1];
    case "case":
      return hull(args.flatMap((_, i) => (i % 2 === 1 || i === args.length - 1 ? [operand(i)] : [])));
    default:
      return ANY_NUMBER;
  }
}

function unclamped(node: Expression, scope: Scope): Bounds {
  switch (node.kind) {
    case "literal": {
      const value = Number(node.value);
      return node.type.kind === "string" || Number.isNaN(value) ? ANY_NUMBER : [value, value];
    }
    case "column":
      return ofColumn(node, scope);
    case "operation":
      return ofOperation(node, scope);
    case "call":
      return ofCall(node, scope);
    case "window":
      return ofCall(windowParts(node).call, scope);
    case "assumption":
      return boundsOf(node.args[0] as Expression, scope);
    case "calendar":
      return node.step.kind === "part" ? [0, PARTS[node.step.unit]] : ANY_NUMBER;
    default:
      return ANY_NUMBER;
  }
}

/** The bounds of a number's values. They are within its type, since a query that would leave the type fails. */
export function boundsOf(node: Expression, scope: Scope): Bounds {
  const [min, max] = unclamped(node, scope);
  const [least, greatest] = ofType(node.type);
  return [Math.max(min, least), Math.min(max, greatest)];
}
