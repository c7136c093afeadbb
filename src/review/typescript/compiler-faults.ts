// The compiler's errors, each as one finding.

import { ts } from "ts-morph";
import { RULES, type RuleName } from "../../plan/rules.js";
import { REVIEW_RULES } from "../rules.js";
import type { Fault } from "../subject.js";
import type { CodeFault } from "./merge.js";
import { lineAt, nodeAt, placeAt } from "./program.js";

const RULE_IN_MESSAGE = new RegExp(String.raw`["'\x60](${Object.keys(RULES).join("|")}): `, "g");
const INSERT_PROBLEM = /insert-shape: ([^;$]*(?:is missing|is extra|needs \.cast|can be NULL));/g;
const MISSING_PROPERTY = /^Property '(.*?)' does not exist on type '(.*?)'\.(?: Did you mean '(.*)'\?)?$/s;
const ROW_TYPE = /^(?:TableRow|RowOf|Nullable|Narrowed|\{ readonly \S+: Expr)\b/;
const SCOPE_TYPE = /^\{ readonly \S+: (?:TableRow|RowOf|Nullable|\{ readonly)/;
const GIVEN_TYPE = /^(?:Argument of t|T)ype '(?:Expr<"([^"]+)"|(\w+)')/;
const LONGEST_MESSAGE = 300;

function isJobCall(node: ts.Node): boolean {
  return ts.isCallExpression(node) && /(?:^|\.)job$/.test(node.expression.getText());
}

export function surroundings(start: ts.Node, end: number = start.end): Pick<CodeFault, "step" | "chain"> {
  const file = start.getSourceFile();
  let [from, to, chain] = [start.getStart(), end, start];
  for (let node = start; node.parent !== undefined && !isJobCall(node.parent); node = node.parent) {
    const { parent } = node;
    if (!ts.isCallExpression(parent)) continue;
    chain = parent;
    const name = ts.isPropertyAccessExpression(parent.expression) ? parent.expression.name : parent.expression;
    if (node !== parent.expression || name === start) [from, to] = [name.getStart(), parent.getEnd()];
  }
  return { step: [lineAt(file, from), lineAt(file, to)], chain: chain.getStart() };
}

function linesOf(message: string | ts.DiagnosticMessageChain): string[] {
  return typeof message === "string" ? [message] : [message.messageText, ...(message.next ?? []).flatMap(linesOf)];
}

function cut(text: string): string {
  return text.length > LONGEST_MESSAGE ? `${text.slice(0, LONGEST_MESSAGE)}…` : text;
}

/** A rule's words are in the type that was expected, which the compiler prints last. */
function ruleIn(lines: readonly string[]): RuleName | undefined {
  const names = lines.flatMap((line) => Array.from(line.matchAll(RULE_IN_MESSAGE), ([, name]) => name as RuleName));
  const differs = (member: string): boolean => lines.some((line) => line.includes(`property '"~${member}"'`));
  if (differs("level")) return "not-aggregated";
  // Every output's type names this rule, whatever is wrong with the output.
  const refused = lines.some((line) => line.includes('Refused<"not-aggregated'));
  return (
    names.findLast((name) => refused || name !== "not-aggregated") ?? (differs("type") ? "type-mismatch" : undefined)
  );
}

function explained(diagnostic: ts.Diagnostic): Pick<Fault, "rule" | "cause" | "fix"> {
  const lines = linesOf(diagnostic.messageText);
  const [first = ""] = lines;
  const [, property, owner = "", near] = MISSING_PROPERTY.exec(first) ?? [];
  if (property !== undefined && ROW_TYPE.test(owner)) {
    return { rule: "unknown-column", cause: `There is no column ${property}.`, fix: near && `Did you mean ${near}?` };
  }
  if (property !== undefined && SCOPE_TYPE.test(owner))
    return {
      rule: "type-error",
      cause: `No source is named ${property}.`,
      fix: "Use a source's name, or the one given to .as().",
    };
  const rule = near === undefined ? ruleIn(lines) : undefined;
  if (rule === undefined) {
    const detail = near ? ` Did you mean ${near}?` : lines.length > 1 ? ` ${cut(lines.at(-1) as string)}` : "";
    return {
      rule: "type-error",
      cause: `${near ? `There is no ${property}.` : cut(first)}${detail} (TS${diagnostic.code})`,
    };
  }
  const given = rule === "type-mismatch" && GIVEN_TYPE.exec(first)?.slice(1).join("");
  if (given) return { rule, cause: `A value of type ${given} does not fit here.` };
  const problems = Array.from(first.matchAll(INSERT_PROBLEM), ([, problem]) => problem);
  return { rule, cause: problems.length > 0 ? `In this insert, ${problems.join("; ")}.` : REVIEW_RULES[rule].summary };
}

/** An error on an expression that holds another error is that one's echo. */
function isInnermost({ start = 0, length = 0 }: ts.Diagnostic, all: readonly ts.Diagnostic[]): boolean {
  return !all.some(
    ({ start: other = 0, length: size = 0 }) => size < length && other >= start && other + size <= start + length,
  );
}

export function compilerFaults(program: ts.Program, file: ts.SourceFile): CodeFault[] {
  const [syntax] = program.getSyntacticDiagnostics(file);
  const diagnostics = syntax ? [syntax] : program.getSemanticDiagnostics(file);
  const errors = diagnostics.filter(({ category }) => category === ts.DiagnosticCategory.Error);
  return errors.flatMap((diagnostic): CodeFault[] => {
    const { start = 0, length = 0 } = diagnostic;
    const fault = explained(diagnostic);
    // This one is about a job's whole list, whatever else is wrong inside it.
    if (fault.rule !== "multi-insert" && !isInnermost(diagnostic, errors)) return [];
    const around = surroundings(nodeAt(file, start), start + length);
    return [{ ...fault, severity: "error", place: placeAt(file, start), ...around }];
  });
}
