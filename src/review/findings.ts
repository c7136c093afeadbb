// From faults to findings: each once, with its severity, unless a comment sets it aside.

import type { Config } from "../config/config.js";
import type { Sources } from "./files.js";
import type { Finding, WaiverUse } from "./report.js";
import { REVIEW_RULES, type Severity } from "./rules.js";
import type { Fault, Suppression } from "./subject.js";
import { suppressionFault } from "./suppression.js";

export const CODE_FILE = /\.[cm]?[jt]sx?$/;

export interface Settled {
  readonly findings: readonly Finding[];
  readonly suppressed: number;
  /** By job, the comments that set one of its findings aside. */
  readonly waivers: ReadonlyMap<string | undefined, readonly WaiverUse[]>;
}

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

function severityOf({ rule, severity, blocking }: Fault, configured: Config["review"]): Severity | "off" {
  if (blocking) return "error";
  const chosen = configured?.[rule];
  // A harmless case of a serious rule stays a note, whatever the rule is raised to.
  if (severity === "info" && REVIEW_RULES[rule].severity !== "info" && chosen !== "off") return "info";
  return chosen ?? severity ?? REVIEW_RULES[rule].severity;
}

function byPlace(a: Finding, b: Finding): number {
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.line - b.line || a.column - b.column;
}

export function settle(
  faults: readonly Fault[],
  suppressions: readonly Suppression[],
  configured: Config["review"],
  sources: Sources,
): Settled {
  const valid = suppressions.filter((each) => suppressionFault(each) === undefined);
  const coveredLines = valid.flatMap((comment) =>
    Array.from({ length: comment.lastLine - comment.firstLine + 1 }, (_, i) => ({
      comment,
      line: comment.firstLine + i,
    })),
  );
  const comments = groupBy(coveredLines, ({ comment, line }) => `${line} ${comment.place.file}`);
  const all = [...faults, ...suppressions.flatMap((each) => suppressionFault(each) ?? [])];
  // A helper that many jobs share has its fault once.
  const groups = groupBy(all, ({ rule, place, cause }) =>
    [rule, place.file, place.line, place.column, cause].join("\0"),
  );
  const findings: Finding[] = [];
  const used: (WaiverUse & { readonly job: string | undefined })[] = [];
  let suppressed = 0;
  for (const group of groups.values()) {
    const fault = group[0] as Fault;
    const { rule, place, cause, blocking = false } = fault;
    const severity = severityOf(fault, configured);
    if (severity === "off") continue;
    const near = blocking ? undefined : comments.get(`${place.line} ${place.file}`);
    const comment = near?.find((each) => each.comment.rules.includes(rule))?.comment;
    if (comment !== undefined) {
      suppressed++;
      for (const { job } of group) used.push({ rule, reason: comment.reason, ...comment.place, job });
      continue;
    }
    const { fix: codeFix, hqlFix = codeFix } = REVIEW_RULES[rule];
    const fix = fault.fix ?? (CODE_FILE.test(place.file) ? codeFix : hqlFix);
    const jobs = [...new Set(group.flatMap(({ job }) => job ?? []))];
    findings.push({ rule, severity, ...place, cause, fix, code: sources.code(place), jobs, blocking });
  }
  const waivers = new Map(
    Array.from(
      groupBy(used, ({ job }) => job),
      ([job, uses]) => [job, uses.map(({ job: _, ...use }) => use)],
    ),
  );
  return { findings: findings.sort(byPlace), suppressed, waivers };
}
