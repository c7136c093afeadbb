import { HqlError } from "../../schema/error.js";
import type { FileFormat, Storage } from "../../schema/table-definition.js";
import { queryOf } from "../expr-builder.js";
import type { Statement } from "../statement.js";
import { checkOptions, checkStorable, type Rows, statementOf } from "./options.js";
import { type Path, pathOf } from "./path.js";

/** How {@link exportTo} writes its files. */
export interface ExportOptions {
  /** The directory is on the server's own disk. */
  readonly local?: boolean;
  /** The default is `textfile`. */
  readonly format?: FileFormat;
  /** For text. Fields are parted by `\x01` and NULL is `\N` unless given here. */
  readonly delimiters?: Storage["delimiters"];
  /** A Spark data source such as `csv`, in place of a format. */
  readonly using?: { readonly provider: string; readonly options?: Readonly<Record<string, string>> };
}

function storageOf({ format, delimiters, using }: ExportOptions): Storage {
  if (using !== undefined && format === undefined && delimiters === undefined) {
    return { provider: using.provider, serde: using.options && { class: using.provider, properties: using.options } };
  }
  if (using === undefined && (format ?? "textfile") === "textfile") {
    return { format: "textfile", delimiters: { ...delimiters, fields: delimiters?.fields ?? "\x01" } };
  }
  if (using === undefined && delimiters === undefined) return { format };
  throw new HqlError("exportTo takes one of delimiters, a format other than textfile, and using.");
}

/**
 * Replaces a directory with a query's rows. A query that ends in `orderBy` gives one sorted file.
 *
 * @example
 * exportTo(path`/exports/${day}`, report, { delimiters: { fields: "\t" } });
 */
export function exportTo(directory: Path, rows: Rows<unknown>, options: ExportOptions = {}): Statement {
  checkOptions(options, ["local", "format", "delimiters", "using"], "exportTo");
  const query = queryOf(rows);
  checkStorable(query.columns, "An export");
  const local = options.local === true;
  return statementOf({ kind: "export", query, path: pathOf(directory), local, storage: storageOf(options) });
}
