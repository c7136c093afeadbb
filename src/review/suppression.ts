import { showValue } from "../schema/error.js";
import type { Place } from "./report.js";
import { isReviewRule } from "./rules.js";
import type { Fault, Suppression } from "./subject.js";

export const IGNORE = "typed-hql-ignore";

const DIRECTIVE = new RegExp(String.raw`^(?:--|//|/\*)[\s*]*${IGNORE}(?![\w-])([^:]*)(?::([^]*))?$`, "i");

/** Reads `typed-hql-ignore rule, rule: reason` from a comment that covers these lines. */
export function readSuppression(
  comment: string,
  place: Place,
  lines: () => readonly [number, number],
): Suppression | undefined {
  const [found, names = "", reason = ""] = DIRECTIVE.exec(comment.replace(/\*\/$/, "")) ?? [];
  if (found === undefined) return undefined;
  const [firstLine, lastLine] = lines();
  const rules = names
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  return { place, rules, reason: reason.trim(), firstLine, lastLine };
}

/** A comment with such a fault suppresses nothing. */
export function suppressionFault({ rules, reason, place }: Suppression): Fault | undefined {
  const unknown = rules.find((name) => !isReviewRule(name));
  let cause: string | undefined;
  if (rules.length === 0) cause = "This suppression names no rule.";
  else if (reason === "") cause = "This suppression gives no reason.";
  else if (unknown !== undefined) cause = `There is no rule ${showValue(unknown)}.`;
  return cause === undefined ? undefined : { rule: "bad-suppression", cause, place };
}
