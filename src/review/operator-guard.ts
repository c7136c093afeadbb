// `a.eq(1) || b.eq(2)` compiles, runs and drops its second half, so `emit` and `run` look for it as review does.

import type { Config } from "../config/config.js";
import { HqlError } from "../schema/error.js";

/** The operators that raise no error of their own on an expression. Most job files have none, and need no compiler. */
const MAY_BE_SILENT = /\|\||&&|\?|==|!|\bif\b/;

/** Throws if the user's code, given as text by file, applies a JavaScript operator to an expression. */
export async function refuseOperators(code: ReadonlyMap<string, string>, severities: Config["review"]): Promise<void> {
  const suspects = [...code].flatMap(([file, text]) => (MAY_BE_SILENT.test(text) ? file : []));
  if (suspects.length === 0) return;
  const { operatorFindings } = await import("./typescript/operator-findings.js");
  const lines = operatorFindings(suspects, severities)
    .filter(({ severity }) => severity === "error")
    .map(({ file, line, column, rule, cause, fix }) => `${file}:${line}:${column}: ${rule}: ${cause} ${fix}`);
  if (lines.length > 0) throw new HqlError(lines.join("\n"));
}
