import type { Frame } from "../plan/expression.js";
import { HqlError } from "../schema/error.js";
import type { WindowSpec } from "./expr.js";

export function frameOf({ rows, range }: WindowSpec): Frame | undefined {
  const bounds = rows ?? range;
  if (bounds === undefined) return undefined;
  const from = bounds[0] === "unbounded" ? -Infinity : bounds[0];
  const to = bounds[1] === "unbounded" ? Infinity : bounds[1];
  const whole = bounds.length === 2 && bounds.every((each) => each === "unbounded" || Number.isSafeInteger(each));
  if (whole && from <= to && (rows === undefined || range === undefined))
    return { unit: rows ? "rows" : "range", from, to };
  throw new HqlError('A window takes one frame, rows or range, of two rising offsets: [-6, 0] or ["unbounded", 0].');
}
