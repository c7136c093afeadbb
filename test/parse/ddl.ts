import { type ReadDdlOptions, readDdl } from "../../src/parse/ddl/read.js";
import { Source } from "../../src/parse/source.js";
import { typeText } from "../../src/schema/hive-type.js";
import { type ColumnDefinition, qualifiedName, type TableDefinition } from "../../src/schema/table-definition.js";

/** `db.name(a int, b string!) by (dt string)`, where `!` marks NOT NULL. */
export function outline(table: TableDefinition): string {
  const list = (columns: readonly ColumnDefinition[], mark: string) =>
    columns.map(({ name, type, nullable }) => `${name} ${typeText(type)}${nullable ? "" : mark}`).join(", ");
  const keys = table.partitions.length === 0 ? "" : ` by (${list(table.partitions, "")})`;
  return `${qualifiedName(table)}(${list(table.columns, "!")})${keys}`;
}

export function read(files: string | Record<string, string>, options?: ReadDdlOptions) {
  const entries = Object.entries(typeof files === "string" ? { "a.hql": files } : files);
  const { tables, diagnostics } = readDdl(
    entries.map(([file, text]) => new Source(file, text)),
    options,
  );
  const notes = diagnostics.map(
    (d) => `${[d.file, d.line, d.column].filter(Boolean).join(":")} ${d.severity}: ${d.message}`,
  );
  return { tables, outlines: tables.map(outline), notes };
}

/** The tables of DDL that must read without a diagnostic. */
export function tablesOf(files: string | Record<string, string>, options?: ReadDdlOptions): TableDefinition[] {
  const { tables, notes } = read(files, options);
  if (notes.length > 0) throw new Error(notes.join("\n"));
  return tables;
}
