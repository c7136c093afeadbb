import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import type { Config } from "../../src/config/config.js";
import { validConfig } from "../../src/config/validate.js";
import { type Diagnostic, diagnosticAt } from "../../src/parse/diagnostic.js";
import { findFiles, readSources } from "../../src/parse/files.js";
import { type ReadScript, readScript, TableIndex } from "../../src/parse/query/index.js";
import { HqlError } from "../../src/schema/error.js";
import type { TableDefinition } from "../../src/schema/table-definition.js";
import { readSchema, variablesOf } from "../read-schema.js";
import { applyChanges, planChanges, readGenerated } from "../schema/folder.js";
import { schemaLayout } from "../schema/layout.js";
import { printSchema } from "../schema/print.js";
import type { SchemaPlace } from "./job-context.js";
import { printJobFile } from "./job-file.js";

/**
 * What to import, and where to.
 *
 * @example
 * const options: ImportOptions = { paths: ["etl"], out: "jobs", config: { ddl: ["ddl"] } };
 */
export interface ImportOptions {
  /** HQL files, folders or globs. A shell script is read if it is named or matched by a glob. */
  readonly paths: readonly string[];
  /** The folder for the jobs. */
  readonly out: string;
  /** Where the tables come from. The schema is written to its `out`, or else to `schema` among the jobs. */
  readonly config: Config;
}

/**
 * What {@link importHql} did.
 *
 * @example
 * const { jobs, failed } = await importHql({ paths: ["etl"], out: "jobs", config: { ddl: ["ddl"] } });
 */
export interface ImportResult {
  /** Each HQL file that was imported, with its TypeScript file and the number of waivers in it. */
  readonly jobs: readonly { readonly source: string; readonly file: string; readonly waivers: number }[];
  /** The HQL files that were not. A diagnostic says why. */
  readonly failed: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

function commonFolder(files: readonly string[]): string {
  let folder = dirname(resolve(files[0] ?? "."));
  for (const file of files) while (relative(folder, file).split(sep)[0] === "..") folder = dirname(folder);
  return folder;
}

/** Each file keeps its place below the folder that they share. Files that differ only in their ending keep it. */
function jobPaths(files: readonly string[], out: string): Map<string, string> {
  const root = commonFolder(files);
  const stems = files.map((file) => relative(root, file).replace(/\.[^./\\]*$/, ""));
  const counts = new Map<string, number>();
  for (const stem of stems) counts.set(stem.toLowerCase(), (counts.get(stem.toLowerCase()) ?? 0) + 1);
  return new Map(
    files.map((file, i) => [
      file,
      join(out, `${counts.get(stems[i]?.toLowerCase() ?? "") === 1 ? stems[i] : relative(root, file)}.ts`),
    ]),
  );
}

export function placesOf(tables: readonly TableDefinition[]): Map<TableDefinition, SchemaPlace> {
  return new Map(
    schemaLayout(tables).flatMap(({ namespace, tables }) =>
      [...tables].map(([name, table]) => [table, { namespace, name }] as const),
    ),
  );
}

/** Jobs from an earlier import read this folder too, so it may gain tables but lose none. */
function writeSchema(folder: string, tables: readonly TableDefinition[], { keepComments }: Config): void {
  const before = readGenerated(folder);
  const after = printSchema(tables, { keepComments });
  const namesIn = (files: ReadonlyMap<string, string>): string[] =>
    [...files.values()].flatMap((text) =>
      Array.from(text.matchAll(/^(?:export )?const \S+ = table\("(.*)", \{$/gm), (match) => match[1] as string),
    );
  const kept = new Set(namesIn(after));
  const lost = namesIn(before).find((name) => !kept.has(name));
  if (lost !== undefined) {
    throw new HqlError(
      `${folder} holds the table ${lost}, which this DDL lacks. Add its DDL, or choose another --out.`,
    );
  }
  applyChanges(folder, after, planChanges(folder, before, after));
}

function remarks({ source, unreadable, notes, findings, statements }: ReadScript): Diagnostic[] {
  if (unreadable.length > 0) return unreadable.map(({ message, span }) => diagnosticAt("error", message, source, span));
  if (statements.length === 0)
    return [{ severity: "warning", file: source.file, message: "This file holds no statement to import." }];
  const assumed = new Set(findings.flatMap(({ rule, span }) => (rule === "assumed-table" ? [span.start] : [])));
  return notes.map(({ text, span }) => ({
    severity: "warning",
    message: assumed.has(span.start) ? `${text} Name another with --var.` : text,
    file: source.file,
    ...source.position(span.start),
  }));
}

/**
 * Writes a TypeScript job for each HQL file, and the schema that they read. A file is imported whole or not at all,
 * and no existing job is overwritten. Faults in the HQL come back as diagnostics; wrong options throw.
 *
 * @example
 * const { diagnostics } = await importHql({ paths: ["etl"], out: "jobs", config: { ddl: ["ddl"] } });
 * for (const diagnostic of diagnostics) console.error(formatDiagnostic(diagnostic));
 */
export async function importHql({ paths, out, config: given }: ImportOptions): Promise<ImportResult> {
  const config = validConfig(given, "importHql");
  const files = findFiles(paths);
  const read = await readSchema(config, { lenient: true });
  // A faulty table matters only if a script reads it, and that script then fails.
  const diagnostics = read.diagnostics.map((each): Diagnostic => ({ ...each, severity: "warning" }));
  const [index, places, targets] = [new TableIndex(read.tables), placesOf(read.tables), jobPaths(files, out)];
  const schemaFolder = config.out ?? join(out, "schema");
  const variables = variablesOf(config);
  const ready: (ImportResult["jobs"][number] & { readonly text: string })[] = [];
  for (const source of readSources(files, config.encoding, (diagnostic) => diagnostics.push(diagnostic))) {
    const script = readScript(source, index, variables);
    for (const remark of remarks(script)) diagnostics.push(remark);
    if (script.unreadable.length > 0 || script.statements.length === 0) continue;
    const file = targets.get(source.file) as string;
    const schemaPath = relative(dirname(file), join(schemaFolder, "index.js"))
      .replaceAll(sep, "/")
      .replace(/^(?!\.\.\/)/, "./");
    const text = printJobFile(script, places, schemaPath);
    if (
      resolve(dirname(file)) !== resolve(schemaFolder) &&
      (!existsSync(file) || readFileSync(file, "utf8") === text)
    ) {
      ready.push({ source: source.file, file, text, waivers: text.split('"imported: ').length - 1 });
    } else {
      const message = `It is not imported, as ${file} exists or is among the schema's files. Move that, or choose another --out.`;
      diagnostics.push({ severity: "error", file: source.file, message });
    }
  }
  if (ready.length > 0) writeSchema(schemaFolder, read.tables, config);
  for (const { file, text } of ready.filter(({ file }) => !existsSync(file))) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: "wx" });
  }
  const faulty = new Set(diagnostics.flatMap(({ severity, file }) => (severity === "error" ? [file] : [])));
  return {
    jobs: ready.map(({ text: _, ...job }) => job),
    failed: files.filter((file) => faulty.has(file)),
    diagnostics,
  };
}
