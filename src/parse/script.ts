import { ParseError } from "./diagnostic.js";
import { BACKTICKED, BLOCK_COMMENT, LINE_COMMENT, STRING } from "./patterns.js";
import type { Source, Span } from "./source.js";
import { variableName } from "./variables.js";

export interface Comment extends Span {
  /** As written, with its `--` or its brackets. */
  readonly text: string;
}

/** One statement of a script. Its span starts at its first word and leaves the semicolon out. */
export interface Statement extends Span {
  readonly source: Source;
  readonly text: string;
  /** Its first word in lower case, or its first character if that is no letter. */
  readonly verb: string;
  /** The comments between the statement before and this one. */
  readonly comments: readonly Comment[];
  /** False at the end of a file with no last semicolon, and before DDL that follows without one, as in SHOW CREATE TABLE. */
  readonly terminated: boolean;
}

const GAP = new RegExp(String.raw`[\s;]+|${LINE_COMMENT}|/\*[^]*?\*/`, "y");
const VERB = /[a-z]+\b|./iy;
const NEXT_DDL = String.raw`\n[ \t]*(?:use +[^\s;]+ *;|(?:create|alter|drop)\s+(?:(?:or|replace|external|temporary|materialized)\s+){0,3}(?:table|view)\b)`;
const IN_STATEMENT = new RegExp(
  String.raw`${STRING}|${BACKTICKED}|${LINE_COMMENT}|${BLOCK_COMMENT}|\\;|\b(?:show|explain)\s+create\b|(;|${NEXT_DDL})`,
  "gi",
);
// A command's argument is plain text: `/*` may be part of a path, and a quote need not be closed.
const IN_COMMAND = new RegExp(String.raw`'[^'\n]*'|"[^"\n]*"|\\;|(;|${NEXT_DDL})`, "gi");
const IN_SHELL_COMMAND = /([;\n])/g;
/** Comments beyond this many in a row are not kept. */
const MAX_COMMENTS = 10_000;
const COMMANDS = new Set(["set", "reset", "add", "dfs", "source", "list"]);

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

function statementEnd(text: string, start: number, verb: string): number {
  const pattern = verb === "!" ? IN_SHELL_COMMAND : COMMANDS.has(verb) ? IN_COMMAND : IN_STATEMENT;
  try {
    for (let match = matchAt(pattern, text, start); match !== null; match = pattern.exec(text)) {
      if (match[1] !== undefined) return match.index;
    }
  } catch (error) {
    // Millions of escapes in one string exhaust the matcher. Such a statement is past every reader's length limit.
    if (!(error instanceof RangeError)) throw error;
  }
  return text.length;
}

/**
 * Cuts a script at the semicolons outside strings, names and comments. It never fails: what is wrong with a statement
 * shows when that statement is read. `text` may be the source's text with parts blanked out.
 */
export function* splitScript(source: Source, text: string = source.text): Generator<Statement> {
  let comments: Comment[] = [];
  let start = 0;
  while (start < text.length) {
    const gap = matchAt(GAP, text, start)?.[0];
    if (gap !== undefined) {
      const isComment = gap[0] === "-" || gap[0] === "/";
      if (isComment && comments.length < MAX_COMMENTS) comments.push({ start, end: start + gap.length, text: gap });
      start += gap.length;
      continue;
    }
    const verb = (matchAt(VERB, text, start)?.[0] ?? "").toLowerCase();
    const stop = statementEnd(text, start, verb);
    const body = text.slice(start, stop).trimEnd();
    yield { source, start, end: start + body.length, text: body, verb, comments, terminated: text[stop] === ";" };
    comments = [];
    start = stop;
  }
}

/** What `SET key=value` sets. */
export interface Assignment {
  readonly key: string;
  readonly value: string;
  /** The name under which `${…}` finds the value. */
  readonly variable: string;
}

/** Reads the text of a SET statement; `undefined` for any other, and for a SET that only prints. */
export function assignmentOf(text: string): Assignment | undefined {
  const equals = text.indexOf("=");
  if (equals < 0 || !/^set\s/i.test(text)) return undefined;
  const key = text.slice(3, equals).trim();
  return { key, value: text.slice(equals + 1).trim(), variable: variableName(key) };
}

export const MAX_STATEMENT_LENGTH = 4_000_000;

/** For a statement that is to be parsed. One that is passed over may be any length. */
export function withinLimit(statement: Statement): Statement {
  if (statement.text.length <= MAX_STATEMENT_LENGTH) return statement;
  throw new ParseError(
    `This statement is longer than ${MAX_STATEMENT_LENGTH} characters. Is a semicolon missing?`,
    statement,
  );
}
