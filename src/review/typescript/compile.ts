import type { ts } from "ts-morph";
import type { Fault } from "../subject.js";
import { compilerFaults } from "./compiler-faults.js";
import { AFTER_OPERATOR, type CodeFault, holds } from "./merge.js";
import { operatorFaults } from "./operators.js";
import { programOf } from "./program.js";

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

export interface CompileRequest {
  readonly files: readonly string[];
  readonly project: string | undefined;
}

/** Type-checks these files and what they import. */
export function compileFaults({ files, project }: CompileRequest): CodeFault[] {
  const { program, files: checked } = programOf(files, project);
  return checked.flatMap((file) => faultsIn(program, file));
}
