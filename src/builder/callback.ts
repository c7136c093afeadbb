// What the builder knows while a user's callback runs.

import type { Expression } from "../plan/expression.js";
import { describe } from "../plan/operators.js";
import { ruleError } from "../plan/rules.js";
import { HqlError, showValue } from "../schema/error.js";

export interface Tracked {
  readonly node: Expression;
  used: boolean;
  earlier: Tracked | undefined;
}

let calls = 0;
let running = 0;
let grouped = false;
let newest: Tracked | undefined;

/** Whether an aggregate made now sees at least one row, as it does under GROUP BY. */
export function hasRows(): boolean {
  return grouped;
}

/** Tells one run of a callback from every other; 0 outside any. */
export function currentCall(): number {
  return running;
}

/** Remembers a predicate, to see that the running callback goes on to use it. */
export function track(predicate: Tracked): void {
  if (running === 0) return;
  predicate.earlier = newest;
  newest = predicate;
}

function unused({ node }: Tracked): HqlError {
  const subject = node.args[0] === undefined ? describe(node) : `A predicate on ${describe(node.args[0])}`;
  return ruleError("unused-predicate", `${subject} was built in a callback but is missing from its result.`);
}

/** Calls a callback and turns its result into plan nodes with `read`. `keys` is given only under GROUP BY. */
export function runCallback<Result>(
  callback: unknown,
  scope: object,
  read: (result: unknown) => Result,
  keys?: object,
  groupsHaveRows: boolean = false,
): Result {
  if (typeof callback !== "function") {
    throw new HqlError(`Expected a callback such as ({ o }) => o.id, but got ${showValue(callback)}.`);
  }
  const wasRunning = running;
  const wasGrouped = grouped;
  const before = newest;
  running = ++calls;
  grouped = groupsHaveRows;
  try {
    const result = read(callback(scope, keys));
    for (let each = newest; each !== before && each !== undefined; each = each.earlier) {
      if (!each.used) throw unused(each);
    }
    return result;
  } finally {
    running = wasRunning;
    grouped = wasGrouped;
    newest = before;
  }
}

/** An operand that must vary by row. A bare string there is a column's name by mistake, and would be a constant. */
export function refuseName(value: unknown, place: string): void {
  if (typeof value !== "string") return;
  const fix = `Use the column from the callback's row, as in o.${/^\w+$/.test(value) ? value : "id"}, or lit(…) for a constant.`;
  throw new HqlError(`${place} got the text ${showValue(value)}, which is not a column. ${fix}`);
}
