import { RULES, type RuleName } from "../plan/rules.js";

/** Only an error fails a review, unless `--fail-on` says otherwise. */
export type Severity = "error" | "warning" | "info";

export const SEVERITIES: readonly Severity[] = ["error", "warning", "info"];

export interface Rule {
  readonly severity: Severity;
  /** What the rule finds. It stands in for the cause where nothing more exact is known. */
  readonly summary: string;
  readonly fix: string;
  /** The fix in a file of HQL, where `fix` names the builder's methods. */
  readonly hqlFix?: string | undefined;
}

function rule(severity: Severity, summary: string, fix: string, hqlFix?: string): Rule {
  return { severity, summary, fix, hqlFix };
}

function compiled(name: RuleName, summary: string, hqlFix?: string, severity: Severity = "error"): Rule {
  const text = RULES[name];
  return rule(severity, summary, text.charAt(0).toUpperCase() + text.slice(1), hqlFix);
}

const BUILDER_RULES: Readonly<Record<RuleName, Rule>> = {
  "no-select-star": compiled("no-select-star", "A query takes a table's whole row.", "Name the columns."),
  "partition-required": compiled("partition-required", "A partitioned table is read with no bound."),
  "small-table-first": compiled("small-table-first", "A small table is joined after a large source."),
  "mapjoin-small-only": compiled("mapjoin-small-only", "A large source is map-joined."),
  "multi-insert": compiled(
    "multi-insert",
    "Two inserts scan the same large table.",
    "Read it once: FROM source INSERT … SELECT … INSERT … SELECT ….",
    "warning",
  ),
  "order-by-needs-limit": compiled("order-by-needs-limit", "A global sort has no limit."),
  "no-cartesian": compiled("no-cartesian", "A join has no key."),
  "type-mismatch": compiled(
    "type-mismatch",
    "Values of unlike types meet.",
    "Give both sides one type and format, with CAST or date_format.",
  ),
  "insert-shape": compiled(
    "insert-shape",
    "An insert does not give exactly the table's columns.",
    "Select exactly the table's columns, in its order and with its types.",
  ),
  "not-aggregated": compiled(
    "not-aggregated",
    "A column, aggregate or window stands where it has no value.",
    "Group by it or aggregate it.",
  ),
  "duplicate-alias": compiled("duplicate-alias", "Two sources have one name.", "Give one another alias."),
  "unused-predicate": compiled("unused-predicate", "A predicate is built and then dropped."),
};

/** Every rule that review reports. docs/rules.md has a section for each. */
export const REVIEW_RULES = {
  ...BUILDER_RULES,
  "outer-join-filter": rule(
    "error",
    "A filter on the optional side turns an outer join into an inner one.",
    "Move the test into the join's condition, or write an inner join.",
  ),
  "self-comparison": rule("error", "A value is compared with itself.", "Take one side from the other source."),
  "fan-out": rule(
    "error",
    "A join repeats the rows of a sum or a count.",
    "Join on the whole key, aggregate before the join, or use a semi join.",
  ),
  "date-pattern": rule("error", "A date pattern has a letter in the wrong case.", "Write yyyy-MM-dd HH:mm:ss."),
  "js-operator": rule(
    "error",
    "A JavaScript operator is applied to an expression.",
    "Use the expression's own method, which becomes HQL.",
  ),
  "unknown-column": rule("error", "A column does not exist.", "Check its name, or bring the schema up to date."),
  "ambiguous-column": rule("error", "Two sources have the column.", "Put the source's alias before it."),
  "invalid-setting": rule("error", "A setting has a wrong name or value.", "Correct the setting, or remove it."),
  "insert-order": rule(
    "warning",
    "An insert's names suggest another order than the table's.",
    "Select the columns in the table's order.",
  ),
  "unsafe-append": rule(
    "warning",
    "Running the job again would append the same rows again.",
    "Use .insertOverwrite, or leave out the rows that are already there with .antiJoin.",
    "Use INSERT OVERWRITE, or leave out the rows that are already there with NOT EXISTS.",
  ),
  "clock-partition": rule(
    "warning",
    "Partitions are chosen by the clock, so a past day cannot be run again.",
    "Take the day as a parameter of the job.",
    "Take the day from a variable that the scheduler sets.",
  ),
  "every-snapshot": rule(
    "warning",
    "A daily job reads a table's whole history.",
    "Bound it from below too, or read one snapshot with .latestPartition.",
    "Compare the key with one day, or bound it on both sides.",
  ),
  "partition-not-pruned": rule(
    "warning",
    "A test of a partition key skips no partition.",
    "Bound the key with .partition({…}), and check how .and and .or are nested.",
    "Put brackets round the OR, or bound the key on both of its sides.",
  ),
  "not-small": rule(
    "error",
    "A source that is treated as small is too large for a map join.",
    'Remove size: "small" or .assumeSmall, and join it as a large table.',
    'Remove size: "small" from its entry in the config.',
  ),
  "unchecked-call": rule("info", "A call's types are not checked.", "Check its arguments by hand."),
  "assumed-table": rule(
    "info",
    "Which table a name means is guessed.",
    "Give its variables with --var, and define it once.",
  ),
  "type-error": rule("error", "TypeScript refuses the code.", "Correct it as the compiler says."),
  "job-error": rule("error", "A job cannot be loaded or turned into HQL.", "Correct it: the job cannot run as it is."),
  unreadable: rule(
    "error",
    "A statement could not be read, so it was not checked.",
    "Correct it, or review it by hand.",
  ),
  "bad-suppression": rule(
    "error",
    "A suppression comment names no rule or gives no reason.",
    "Write: typed-hql-ignore rule-name: the reason.",
  ),
} as const satisfies Record<string, Rule>;

/**
 * The name of a rule that review reports.
 *
 * @example
 * const rule: ReviewRule = "fan-out";
 */
export type ReviewRule = keyof typeof REVIEW_RULES;

export function isReviewRule(name: unknown): name is ReviewRule {
  return typeof name === "string" && Object.hasOwn(REVIEW_RULES, name);
}
