// Reads files of HQL into subjects.

import { readSchema, variablesOf } from "../../codegen/read-schema.js";
import { CONFIG_FILE } from "../config/load.js";
import type { Diagnostic } from "../parse/diagnostic.js";
import { readSources } from "../parse/files.js";
import { type ReadScript, readScript, TableIndex } from "../parse/query/index.js";
import type { Span } from "../parse/source.js";
import { checkPartitions } from "../plan/checks.js";
import { RULES } from "../plan/rules.js";
import { type Sources, shownPath, startOf } from "./files.js";
import type { ReviewOptions } from "./options.js";
import type { Place } from "./report.js";
import { isReviewRule } from "./rules.js";
import type { Fault, Reading, Subject, Suppression } from "./subject.js";
import { readSuppression } from "./suppression.js";

/** The reader says what is wrong in one sentence, and how to mend it in the rest. */
function split(message: string): Pick<Fault, "cause" | "fix"> {
  const end = message.search(/(?<=\.) [A-Z]/);
  return end < 0 ? { cause: message } : { cause: message.slice(0, end), fix: message.slice(end + 1) };
}

function unreadableFile({ file = CONFIG_FILE, line = 1, column = 1, message }: Diagnostic): Fault {
  return { rule: "unreadable", place: { file: shownPath(file), line, column }, ...split(message) };
}

/** A comment covers its own line. Alone on it, it also covers the next line, or all of a statement that it precedes. */
function suppressionsIn(script: ReadScript, placeAt: (span: Span) => Place): Suppression[] {
  const { source, comments, statements, unreadable } = script;
  const spans = [...statements.map(({ span }) => span), ...unreadable.map(({ statement }) => statement)];
  const ends = new Map(spans.map(({ start, end }) => [start, end]));
  const starts = new Map(comments.map((comment) => [comment.start, comment]));
  const nextCode = (offset: number): number => {
    const visible = /\S/g;
    for (visible.lastIndex = offset; ; ) {
      const at = visible.exec(source.text)?.index ?? offset;
      const comment = starts.get(at);
      if (comment === undefined) return at;
      visible.lastIndex = comment.end;
    }
  };
  return comments.flatMap((comment) => {
    const place = placeAt(comment);
    const lines = (): [number, number] => {
      if (
        source
          .lineText(place.line)
          .slice(0, place.column - 1)
          .trim() !== ""
      )
        return [place.line, place.line];
      const next = nextCode(comment.end);
      return [place.line, source.position(ends.get(next) ?? next).line];
    };
    return readSuppression(comment.text, place, lines) ?? [];
  });
}

function readingOf(script: ReadScript, options: ReviewOptions): Reading {
  const { source, findings, unreadable } = script;
  const id = shownPath(source.file);
  const placeAt = ({ start }: Span): Place => ({ file: id, ...source.position(start) });
  const statements = script.statements.map(({ plan }) => plan);
  const spans = new Map<object, Span>(script.statements.map(({ plan, span }) => [plan, span]));
  const spanOf = (node: object): Span | undefined => script.spanOf(node) ?? spans.get(node);
  const unbounded = new Set(findings.filter(({ rule }) => rule === "partition-required").map(({ span }) => span.start));
  const subject: Subject = {
    id,
    name: id.replace(/^.*\//, ""),
    language: "hql",
    place: startOf(source.file),
    hql: source.text,
    rewrites: [],
    statements,
    running: statements,
    bindings: new Map(),
    sharesScans: options.dialect !== "spark",
    locate: (node) => {
      const span = spanOf(node);
      return span && placeAt(span);
    },
    prunes: (read) => checkPartitions(read) !== undefined && !unbounded.has(spanOf(read)?.start ?? -1),
  };
  const found = findings.map(({ rule, severity, message, span }): Fault => {
    const own = severity === "note" ? "info" : Object.hasOwn(RULES, rule) ? severity : undefined;
    return {
      rule: isReviewRule(rule) ? rule : "unreadable",
      severity: own,
      place: placeAt(span),
      job: id,
      ...split(message),
    };
  });
  const unread = unreadable
    .filter(({ rule }) => rule === undefined)
    .map(({ message, span }): Fault => ({ rule: "unreadable", place: placeAt(span), job: id, ...split(message) }));
  return {
    subjects: statements.length + unreadable.length > 0 ? [subject] : [],
    faults: [...found, ...unread],
    suppressions: suppressionsIn(script, placeAt),
    unreadable: unreadable.length,
  };
}

export async function readHql(files: readonly string[], options: ReviewOptions, sources: Sources): Promise<Reading[]> {
  const hasSchema = (options.ddl?.length ?? 0) > 0 || options.url !== undefined;
  const { tables, diagnostics } = hasSchema
    ? await readSchema(options, { lenient: true })
    : { tables: [], diagnostics: [] };
  const reviewed = new Set(files);
  // A file that is both DDL and under review has its faults reported once, when it is read as a script.
  const unreadDdl = diagnostics.filter(({ severity, file = "" }) => severity === "error" && !reviewed.has(file));
  const failures: Diagnostic[] = [];
  const index = new TableIndex(tables);
  const variables = variablesOf({ variables: { ...options.variables, ...options.params } });
  const readings = Array.from(
    readSources(files, options.encoding, (failure) => failures.push(failure)),
    (source) => {
      sources.add(source);
      return readingOf(readScript(source, index, variables), options);
    },
  );
  // A table that is missing for this cause makes each statement that uses it an error of its own.
  const ddlFaults = unreadDdl.map(
    (each): Fault => ({ ...unreadableFile(each), severity: each.file ? "warning" : "error" }),
  );
  const faults = [...ddlFaults, ...failures.map(unreadableFile)];
  return [{ subjects: [], faults, suppressions: [], unreadable: faults.length }, ...readings];
}
