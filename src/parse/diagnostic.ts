import type { Source, Span } from "./source.js";

/** Something wrong with, or worth knowing about, the input. */
export interface Diagnostic {
  readonly severity: "error" | "warning";
  readonly message: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  /** The line, and under it a marker at the place. */
  readonly excerpt?: string;
}

/** Stops the reading of one statement. Whoever reads the script turns it into a {@link Diagnostic} and goes on. */
export class ParseError extends Error {
  override readonly name: string = "ParseError";

  constructor(
    message: string,
    readonly span: Span,
  ) {
    super(message);
  }
}

const EXCERPT_REACH = 60;
const DOUBLE_WIDTH = /[\u1100-\u115F\u2E80-\uA4CF\uAC00-\uD7A3\uF900-\uFAFF\uFE30-\uFE4F\uFF00-\uFF60]/g;

function displayWidth(text: string): number {
  return text.replace(DOUBLE_WIDTH, "  ").length;
}

/** Keeps a file's control characters from acting on the terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, " ");
}

function excerpt(text: string, line: number, index: number, length: number): string {
  const from = Math.max(0, index - EXCERPT_REACH);
  const to = index + EXCERPT_REACH;
  const before = (from > 0 ? "…" : "") + text.slice(from, index);
  const marked = text.slice(index, Math.min(to, index + length));
  const shown = printable(before + text.slice(index, to)) + (to < text.length ? "…" : "");
  const marker = " ".repeat(displayWidth(before)) + "^".repeat(Math.max(1, displayWidth(marked)));
  return `${line} | ${shown.trimEnd()}\n${" ".repeat(String(line).length)} | ${marker}`;
}

export function diagnosticAt(
  severity: Diagnostic["severity"],
  message: string,
  source: Source,
  span: Span,
): Diagnostic {
  const { line, column } = source.position(span.start);
  const shown = excerpt(source.lineText(line), line, column - 1, span.end - span.start);
  return { severity, message, file: source.file, line, column, excerpt: shown };
}

/**
 * A diagnostic as compilers print one: place, severity, message, excerpt.
 *
 * @example
 * for (const diagnostic of result.diagnostics) console.error(formatDiagnostic(diagnostic));
 */
export function formatDiagnostic(diagnostic: Diagnostic): string {
  const place = [diagnostic.file, diagnostic.line, diagnostic.column].filter((part) => part !== undefined).join(":");
  const head = printable(`${place === "" ? "" : `${place}: `}${diagnostic.severity}: ${diagnostic.message}`);
  return diagnostic.excerpt === undefined ? head : `${head}\n${diagnostic.excerpt.replace(/^/gm, "  ")}`;
}
