import type { ts } from "ts-morph";
import { groupBy } from "../findings.js";
import type { Fault } from "../subject.js";
import { type CodeFault, compilerFaults } from "./compiler-faults.js";
import { operatorFaults } from "./operators.js";
import { programOf } from "./program.js";

/** What a JavaScript operator on an expression leads the compiler or the builder to say. */
const AFTER_OPERATOR = new Set(["type-error", "job-error", "type-mismatch", "unused-predicate", "not-aggregated"]);

function holds({ step: [first, last] }: CodeFault, { place }: Fault): boolean {
  return place.line >= first && place.line <= last;
}

/** After a mistake the types of the rest of its chain are wrong, and that shows as these. */
const ECHOES = new Set(["type-error", "insert-shape"]);

function faultsIn(program: ts.Program, file: ts.SourceFile): CodeFault[] {
  const operators = operatorFaults(program, file);
  const explained = (fault: Fault): boolean =>
    AFTER_OPERATOR.has(fault.rule) && operators.some((each) => holds(each, fault));
  const faults = [...operators, ...compilerFaults(program, file).filter((fault) => !explained(fault))];
  const faulty = new Set(faults.filter(({ rule }) => !ECHOES.has(rule)).map(({ chain }) => chain));
  return faults.filter(({ rule, chain }) => !ECHOES.has(rule) || faulty.size < faulty.add(chain).size);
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

/** Type-checks these files and what they import, and adds what it finds to the faults found by running them. */
export function addCompilerFaults(
  thrown: readonly Fault[],
  files: readonly string[],
  project: string | undefined,
): Fault[] {
  const { program, files: checked } = programOf(files, project);
  const byFile = groupBy(
    checked.flatMap((file) => faultsIn(program, file)),
    ({ place }) => place.file,
  );
  const alone = thrown.filter((fault) => {
    const seen = byFile.get(fault.place.file) ?? [];
    const sameRule = seen.findIndex((each) => each.rule === fault.rule && isSame(each, fault));
    const at = sameRule >= 0 ? sameRule : seen.findIndex((each) => isSame(each, fault));
    if (at >= 0) seen[at] = merged(seen[at] as CodeFault, fault);
    return at < 0;
  });
  return [...[...byFile.values()].flat(), ...alone];
}
