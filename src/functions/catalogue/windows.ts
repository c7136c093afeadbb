import type { Expression } from "../../plan/expression.js";
import { unifiedType, widen } from "../../plan/operators.js";
import { irregular, type Quirks, type Resolved, ranking } from "../entry.js";

function neighbour(args: readonly Expression[], name: string): Resolved {
  const [value, offset, fallback] = args as [Expression, Expression?, Expression?];
  if (offset === undefined || fallback === undefined) return { args, type: value.type, nullable: true };
  const type = unifiedType([value, fallback], name);
  const nullable = value.nullable || fallback.nullable;
  return { args: [widen(value, type), offset, widen(fallback, type)], type, nullable };
}

const PLACE: Quirks = { needsOrder: true, bounds: [1, 2e9] };
const offset = irregular("window", "neighbour", ["any", "count?", "any?"], neighbour, { needsOrder: true });

export const WINDOWS = {
  /** The row's place in its window, from 1, with no ties. */
  row_number: ranking([], "int", "never", PLACE),
  /** The row's rank, from 1. Ties share a rank and leave a gap. */
  rank: ranking([], "int", "never", PLACE),
  /** The row's rank, from 1. Ties share a rank and leave no gap. */
  dense_rank: ranking([], "int", "never", PLACE),
  /** The row's rank on a scale from 0 to 1. */
  percent_rank: ranking([], "double", "never", { needsOrder: true }),
  /** The share of the window's rows that sort before this one or tie with it. */
  cume_dist: ranking([], "double", "never", { needsOrder: true }),
  /** `ntile(n)`: which of `n` equal parts of the window the row is in, from 1. */
  ntile: ranking(["positive"], "int", "never", PLACE),
  /** `lag(x, rows = 1, fallback?)`: the value in an earlier row; the fallback, or NULL, if there is no such row. */
  lag: offset,
  /** `lead(x, rows = 1, fallback?)`: the value in a later row; the fallback, or NULL, if there is no such row. */
  lead: offset,
  /** `first_value(x, skipNulls = false)`: the value in the frame's first row. */
  first_value: ranking(["any", "flag?"], "same", "empty"),
  /** `last_value(x, skipNulls = false)`: the value in the frame's last row. The default frame ends at this row. */
  last_value: ranking(["any", "flag?"], "same", "empty"),
};
