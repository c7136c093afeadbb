import type { Config } from "../src/config/config.js";
import { type DdlResult, readDdl } from "../src/parse/ddl/read.js";
import type { Diagnostic } from "../src/parse/diagnostic.js";
import { findFiles, readSources } from "../src/parse/files.js";
import { describeQuery } from "../src/parse/query/describe-query.js";
import { withNamesFilled } from "../src/parse/query/lenient-ddl.js";
import { type Variables, variableName } from "../src/parse/variables.js";
import { HqlError } from "../src/schema/error.js";
import { configureTables } from "./schema/configure.js";
import { Selection } from "./schema/patterns.js";

/** How far a long run has come, in tables. */
export interface GenerateProgress {
  readonly step: "reading" | "writing";
  readonly done: number;
  readonly total?: number;
}

export interface ReadSchemaOptions {
  /** Who logs in to the server, if its URL does not say. */
  readonly user?: string | undefined;
  readonly password?: string | undefined;
  /** For reading HQL: variables in tables' names need no values, and conflicting definitions are all kept. */
  readonly lenient?: boolean | undefined;
  readonly onProgress?: ((progress: GenerateProgress) => void) | undefined;
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}

export function variablesOf(config: Config): Variables {
  return new Map(Object.entries(config.variables ?? {}).map(([name, value]) => [variableName(name), value]));
}

function readFiles(
  paths: readonly string[],
  config: Config,
  selection: Selection,
  options: ReadSchemaOptions,
): DdlResult {
  const unreadable: Diagnostic[] = [];
  const files = findFiles(paths);
  let done = 0;
  const variables = variablesOf(config);
  const sources = readSources(files, config.encoding, (diagnostic) => unreadable.push(diagnostic));
  const { tables, diagnostics } = readDdl(
    options.lenient ? Array.from(sources, (source) => withNamesFilled(source, variables)) : sources,
    {
      variables,
      keepRivals: options.lenient,
      defaultDatabase: config.defaultDatabase?.toLowerCase(),
      describeQuery,
      select: selection.has,
      onTable: () => options.onProgress?.({ step: "reading", done: ++done }),
    },
  );
  return { tables, diagnostics: [...unreadable, ...diagnostics] };
}

/** The tables of the config's `ddl`, or else of its `url`, with `include`, `exclude` and `tables` applied. */
export async function readSchema(config: Config, options: ReadSchemaOptions = {}): Promise<DdlResult> {
  const selection = new Selection(config);
  let read: DdlResult;
  if (config.ddl !== undefined && config.ddl.length > 0) read = readFiles(config.ddl, config, selection, options);
  else if (config.url) {
    const { readServer } = await import("./server/read-server.js");
    const { user, password, onProgress } = options;
    read = await readServer({ url: config.url, user, password }, selection, onProgress);
  } else throw new HqlError("There is nothing to read. Give `ddl` or `url`.");
  const { tables, problems } = configureTables(read.tables, config.tables);
  // After an error, an entry may match nothing only because its table could not be read.
  const unmatched = hasErrors(read.diagnostics) ? [] : [...selection.unused(), ...problems];
  const faults = unmatched.map((problem): Diagnostic => ({ severity: "error", message: `The config's ${problem}` }));
  return { tables, diagnostics: [...read.diagnostics, ...faults] };
}
