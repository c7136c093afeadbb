import type { Config } from "../src/config/config.js";
import { validConfig } from "../src/config/validate.js";
import type { Diagnostic } from "../src/parse/diagnostic.js";
import { HqlError } from "../src/schema/error.js";
import type { TableDefinition } from "../src/schema/table-definition.js";
import { type GenerateProgress, hasErrors, readSchema } from "./read-schema.js";
import { applyChanges, planChanges, readGenerated } from "./schema/folder.js";

/**
 * A config, and how to run.
 *
 * @example
 * const options: GenerateOptions = { ddl: ["ddl"], out: "schema", check: true };
 */
export interface GenerateOptions extends Config {
  /** Write nothing, and fail if the folder is not what would be written. */
  readonly check?: boolean | undefined;
  /** Who logs in to the server, if `url` does not say. */
  readonly user?: string | undefined;
  readonly password?: string | undefined;
  readonly onProgress?: ((progress: GenerateProgress) => void) | undefined;
}

/**
 * What {@link generate} found and did.
 *
 * @example
 * const { ok, drift } = await generate({ ddl: ["ddl"], out: "schema", check: true });
 */
export interface GenerateResult {
  /** False after an error or, with `check`, on drift. Nothing has then been written. */
  readonly ok: boolean;
  readonly tables: readonly TableDefinition[];
  readonly diagnostics: readonly Diagnostic[];
  /** The names of the files written; with `check`, of those that would be. */
  readonly written: readonly string[];
  /** The names of the stale files removed; with `check`, of those that would be. */
  readonly removed: readonly string[];
  /** With `check`, the lines of a diff by table and column. */
  readonly drift: readonly string[];
}

/**
 * Writes a schema folder from DDL files, or from a server if `ddl` is not given. Faults in the DDL come back as
 * diagnostics, all at once; wrong options throw.
 *
 * @example
 * const result = await generate({ ddl: ["ddl"], out: "schema" });
 * for (const diagnostic of result.diagnostics) console.error(formatDiagnostic(diagnostic));
 */
export async function generate({
  check,
  user,
  password,
  onProgress,
  ...options
}: GenerateOptions): Promise<GenerateResult> {
  const config = validConfig(options, "generate");
  const { out } = config;
  if (out === undefined) throw new HqlError("generate needs `out`, the folder to write the schema to.");
  const { tables, diagnostics } = await readSchema(config, { user, password, onProgress });
  const before = readGenerated(out);
  if (tables.length === 0 && !hasErrors(diagnostics)) {
    // A wrong path must not empty a schema.
    const severity = [...before.keys()].some((name) => name !== "index.ts") ? "error" : "warning";
    const fix = severity === "error" ? ` To empty the schema, delete ${out}.` : "";
    diagnostics.push({
      severity,
      message: `No table was found, or each is dropped or left out. Check the paths and \`exclude\`.${fix}`,
    });
  }
  if (hasErrors(diagnostics)) return { ok: false, tables, diagnostics, written: [], removed: [], drift: [] };

  const { printSchema } = await import("./schema/print.js");
  let done = 0;
  const onTable = (): void => onProgress?.({ step: "writing", done: ++done, total: tables.length });
  const after = printSchema(tables, { keepComments: config.keepComments, onTable });
  const changes = planChanges(out, before, after);
  const upToDate = changes.written.length + changes.removed.length === 0;
  if (!check) applyChanges(out, after, changes);
  const drift = check && !upToDate ? (await import("./schema/drift.js")).describeDrift(before, after) : [];
  return { ok: !check || upToDate, tables, diagnostics, ...changes, drift };
}
