import { checkPartitions, findViolations } from "../../plan/checks.js";
import type { PartitionBound, Source as PlanSource } from "../../plan/query.js";
import { RULES, type Violation } from "../../plan/rules.js";
import type { Statement as Plan } from "../../plan/statement.js";
import { ParseError } from "../diagnostic.js";
import { type Comment, splitScript } from "../script.js";
import type { Source, Span } from "../source.js";
import type { Variables } from "../variables.js";
import { exampleValues, fixedByExample } from "./examples.js";
import { Guesses } from "./resolve/guesses.js";
import { placed, Reading, ResolveError } from "./resolve/reading.js";
import { Session } from "./resolve/session.js";
import { Tables } from "./resolve/tables.js";
import type { ReadScript, ReadStatement, Unreadable } from "./script-model.js";
import { isShellScript, readShell, type ShellScript } from "./shell.js";
import type { TableIndex } from "./table-index.js";

/** Each reading settles at least one guess, and real scripts settle in three. */
const MAX_READINGS = 8;
/** How many combinations of conflicting table definitions are tried. */
const MAX_CHOICES = 32;

/** What HQL's author can do, where a rule's own fix names the builder's methods. */
const FIXES: Readonly<Partial<Record<Violation["rule"], string>>> = {
  "partition-required": "Compare its partition keys with constants, or it scans every partition.",
  "small-table-first": "Start from the small table, or name it in a MAPJOIN hint.",
  "mapjoin-small-only": "A map join holds it in memory: remove the hint, or declare the table small in the config.",
  "order-by-needs-limit": "A global sort runs on one reducer: add a LIMIT, or use DISTRIBUTE BY and SORT BY.",
  "no-cartesian": "Every row would meet every row: join on a key.",
  "not-aggregated": "Group by it or aggregate it.",
};

/** Whether Hive prunes this source, by predicates that the plan cannot hold as bounds. */
function prunes(source: PlanSource, reading: Reading): boolean {
  const { relation, range } = source;
  const names = reading.pruned.get(range);
  if (relation.kind !== "scan" || names === undefined) return false;
  const keys = relation.table.partitions.filter((key) => names.has(key.name));
  const bounds = keys.map((key): PartitionBound => ({ key, values: [], from: undefined, to: undefined }));
  const partitions = [...relation.partitions, { kind: "anyOf", alternatives: [bounds] } as const];
  return checkPartitions({ ...source, relation: { ...relation, partitions } }) === undefined;
}

function reportViolations(plan: Plan, statement: Span, reading: Reading): void {
  for (const { rule, detail, node } of findViolations(plan)) {
    if (rule === "partition-required" && prunes(node as PlanSource, reading)) continue;
    const span = reading.spans.get(node) ?? statement;
    const message = `${detail} ${FIXES[rule] ?? RULES[rule]}`;
    // Hive refuses such a statement, so there is no meaning to keep.
    if (rule === "not-aggregated") throw new ResolveError(message, span, rule);
    reading.report(rule, "error", message, span);
  }
}

function reportUnpruned(reading: Reading): void {
  for (const { range, key, message, span } of reading.unpruned) {
    if (!reading.pruned.get(range)?.has(key)) reading.report("partition-not-pruned", "warning", message, span);
  }
}

function readOnce(source: Source, shell: ShellScript | undefined, reading: Reading, variables: Variables): ReadScript {
  const statements: ReadStatement[] = [];
  const unreadable: Unreadable[] = [];
  const comments: Comment[] = [];
  const session = new Session(reading, variables, comments);
  let end = 0;
  for (const statement of splitScript(source)) {
    const span = { start: statement.start, end: statement.end };
    const section = shell?.sections.findLast((each) => each.start <= span.start)?.name;
    for (const comment of statement.comments) comments.push(comment);
    end = span.end;
    try {
      const plans = session.read(statement);
      for (const plan of plans) reportViolations(plan, span, reading);
      for (const plan of plans) statements.push({ plan, span, section });
    } catch (thrown) {
      const error = placed(thrown, span);
      if (!(error instanceof ParseError)) throw error;
      const rule = error instanceof ResolveError ? error.rule : undefined;
      const place = { start: error.span.start, end: error.span.end };
      unreadable.push({ message: error.message, span: place, statement: span, rule });
      if (rule !== undefined) reading.report(rule, "error", error.message, place);
    }
  }
  for (const last of source.text.slice(end).matchAll(/--[^\n]*|\/\*[\s\S]*?\*\//g)) {
    comments.push({ start: end + last.index, end: end + last.index + last[0].length, text: last[0] });
  }
  reportUnpruned(reading);
  const { findings, notes, spans, names, tables } = reading;
  return {
    source,
    parameters: reading.parameters.all(),
    statements,
    comments,
    findings: findings.sort((a, b) => a.span.start - b.span.start),
    unreadable,
    notes,
    spanOf: (node) => spans.get(node),
    nameOf: (query) => names.get(query),
    declared: (table) => tables.declared(table),
  };
}

/**
 * Reads a file of HQL, or the HQL in a shell script, into plans. A statement that cannot be read is listed with its
 * cause, and reading goes on with the next. `variables` are filled in as text; the others become parameters.
 */
export function readScript(file: Source, index: TableIndex, variables: Variables = new Map()): ReadScript {
  const shell = isShellScript(file) ? readShell(file) : undefined;
  const fixed = shell === undefined ? fixedByExample(file.text, variables) : [];
  const given = new Map([
    ...(shell?.constants ?? fixed.map(({ name, value }) => [name, value] as const)),
    ...variables,
  ]);
  const guesses = new Guesses();
  let examples: ReadonlyMap<string, string> | undefined;
  const shown = (): ReadonlyMap<string, string> => {
    examples ??= exampleValues(file.text);
    return examples;
  };
  const settled = (): ReadScript => {
    for (let count = 1; ; count++) {
      guesses.revised = false;
      const reading = new Reading(new Tables(index, shown), guesses);
      for (const { name, value, span } of fixed) {
        reading.note(
          `\${${name}} is fixed at ${value}, as the script's comments show. Give another value with --var.`,
          span,
        );
      }
      const script = readOnce(shell?.source ?? file, shell, reading, given);
      if (!guesses.revised || count === MAX_READINGS) return script;
    }
  };
  let best = settled();
  for (let count = 1; best.unreadable.length > 0 && count < MAX_CHOICES && guesses.chooseAgain(); count++) {
    const other = settled();
    if (other.unreadable.length < best.unreadable.length) best = other;
  }
  return best;
}
