import { HqlError, showValue } from "../schema/error.js";
import { traced } from "./origin.js";

/** Each rule's fix, then its cause. The compiler, run-time errors and review all show these words. */
export const RULES = {
  "no-select-star": "name the columns, or use pick(row, …) or allColumns(row, reason). A whole row reads every column.",
  "partition-required": "add .partition({…}) or .allPartitions(reason). An unbounded read scans every partition.",
  "small-table-first": "use .mapJoin, or start from the small table. A small table must not follow a large one.",
  "mapjoin-small-only": "use .join, or source.assumeSmall(reason). A map join holds its whole source in memory.",
  "multi-insert": "use .multiInsert, or insert.separateScan(reason). Two inserts each scan the same large table.",
  "order-by-needs-limit":
    "add .limit(n) or .unlimited(reason), or use distributeBy and sortBy. A global sort runs on one reducer.",
  "no-cartesian": "join on a key, or use .crossJoin(source, reason). Every row would meet every row.",
  "type-mismatch":
    "use .cast(type), or .isNull() for NULL. Hive converts unlike types silently and matches wrong rows.",
  "insert-shape": "select exactly the table's columns, with .cast or .assumeNotNull where one is wider or nullable.",
  "not-aggregated": "group by it or aggregate it. Filter aggregates in .having, and windows in an outer query.",
  "duplicate-alias": "rename one with .as(). Two sources have the same name.",
  "unused-predicate": "combine predicates with .and() and .or(). JavaScript's && and || drop one side.",
} as const;

export type RuleName = keyof typeof RULES;

/** A rule's message as a type. */
export type RuleMessage<Name extends RuleName> = `${Name}: ${(typeof RULES)[Name]}`;

/** A broken rule. */
export interface Violation {
  readonly rule: RuleName;
  /** One sentence on this case. */
  readonly detail: string;
  /** The plan node at fault, whose origin gives the place. */
  readonly node: object;
}

/** `fix` is for a case that the rule's usual fix would not mend. */
export function ruleError(rule: RuleName, detail: string, fix: string = RULES[rule]): HqlError {
  return new HqlError(`${detail} Fix: ${fix}`, { rule });
}

export function enforce(violation: Violation | undefined): void {
  if (violation !== undefined) throw ruleError(violation.rule, violation.detail);
}

/** A rule set aside on purpose. `not-null` and `raw` stand for `assumeNotNull` and raw fragments. */
export interface Waiver {
  readonly rule: RuleName | "not-null" | "raw";
  readonly reason: string;
}

export function waiver(rule: Waiver["rule"], reason: string): Waiver {
  if (typeof reason === "string" && reason.trim() !== "") return traced({ rule, reason });
  throw new HqlError(`A waiver needs a reason that a reviewer can read, but got ${showValue(reason)}.`, { rule });
}

export function waives(waivers: readonly Waiver[], rule: RuleName): boolean {
  return waivers.some((each) => each.rule === rule);
}
