import { placesOf } from "../../codegen/import/import-hql.js";
import { printJobFile } from "../../codegen/import/job-file.js";
import { printSchema } from "../../codegen/schema/print.js";
import { compileScript } from "../../src/builder/compile.js";
import { readDdl } from "../../src/parse/ddl/read.js";
import { readScript, TableIndex } from "../../src/parse/query/index.js";
import { Source } from "../../src/parse/source.js";
import { DDL } from "./cases.js";

export const { tables } = readDdl([new Source("ddl.hql", DDL)]);

export function read(text: string, schema = tables, file = "job.hql") {
  return readScript(new Source(file, text), new TableIndex(schema));
}

/** The files that importing these scripts gives, by path. */
export function importedFiles(scripts: Record<string, string>): Record<string, string> {
  const jobs = Object.entries(scripts).map(([name, text]) => {
    const script = read(text, tables, `${name}.hql`);
    if (script.unreadable[0]) throw new Error(`${name}: ${script.unreadable[0].message}`);
    return [`${name}.ts`, printJobFile(script, placesOf(tables), "./schema/index.js")];
  });
  return Object.fromEntries([...jobs, ...Array.from(printSchema(tables), ([name, text]) => [`schema/${name}`, text])]);
}

/** The HQL of a script's plans, with no rewrite. */
export function emitted(text: string, dialect = "hive4", schema = tables): string {
  const { parameters, statements, unreadable } = read(text, schema);
  if (unreadable[0]) throw new Error(`${unreadable[0].message} in ${text}`);
  const script = { parameters, statements: statements.map(({ plan }) => plan) };
  return compileScript(script, { dialect, optimize: false } as never)
    .statements.map(({ hql }) => hql)
    .join(";\n");
}
