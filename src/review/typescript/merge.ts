import { groupBy } from "../findings.js";
import type { Fault } from "../subject.js";

/** A fault, with the code round it in which the same mistake may show again. */
export interface CodeFault extends Fault {
  /** The lines of the builder's call that holds it: from the method's name to its closing bracket. */
  readonly step: readonly [number, number];
  /** Where the whole chain of calls starts in its file. */
  readonly chain: number;
}

/** What a JavaScript operator on an expression leads the compiler or the builder to say. */
export const AFTER_OPERATOR = new Set([
  "type-error",
  "job-error",
  "type-mismatch",
  "unused-predicate",
  "not-aggregated",
]);

export function holds({ step: [first, last] }: CodeFault, { place }: Fault): boolean {
  return place.line >= first && place.line <= last;
}

/** Whether what the compiler saw is what went wrong when the job was loaded or checked. */
function isSame(seen: CodeFault, thrown: Fault): boolean {
  if (seen.rule === "multi-insert") return thrown.rule === seen.rule && holds(seen, thrown);
  // A file that does not parse, or imports what is not there, fails with no line of its own.
  if (thrown.rule === "job-error" && thrown.place.line === 1) return seen.rule === "type-error";
  if (!holds(seen, thrown)) return false;
  if (seen.rule === "js-operator") return AFTER_OPERATOR.has(thrown.rule);
  return seen.rule === thrown.rule || thrown.blocking === true;
}

/** One fault from two views of it. The compiler knows the place better, and the builder the cause. */
function merged(seen: CodeFault, thrown: Fault): CodeFault {
  const vague = thrown.rule === "job-error" || ["js-operator", "unknown-column"].includes(seen.rule);
  const { job, blocking = false } = thrown;
  return vague ? { ...seen, job, blocking } : { ...seen, ...thrown, fix: thrown.fix, place: seen.place };
}

/** The compiler's faults and those found by running the jobs, each once. */
export function mergeFaults(compiled: readonly CodeFault[], thrown: readonly Fault[]): Fault[] {
  const byFile = groupBy(compiled, ({ place }) => place.file);
  const alone = thrown.filter((fault) => {
    const seen = byFile.get(fault.place.file) ?? [];
    const sameRule = seen.findIndex((each) => each.rule === fault.rule && isSame(each, fault));
    const at = sameRule >= 0 ? sameRule : seen.findIndex((each) => isSame(each, fault));
    if (at >= 0) seen[at] = merged(seen[at] as CodeFault, fault);
    return at < 0;
  });
  return [...[...byFile.values()].flat(), ...alone];
}
