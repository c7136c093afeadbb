import { basename } from "node:path";
import { printStructure, StructureKind, VariableDeclarationKind } from "ts-morph";
import type { ReadScript, ReadStatement } from "../../src/parse/query/index.js";
import type { TableDefinition } from "../../src/schema/table-definition.js";
import { tableExpression } from "../schema/print.js";
import { keyText } from "../typescript-text.js";
import { type Code, fitsOneLine, hugging, indented, layOut, NEWLINE, object } from "./code.js";
import { CommentSlots, commentLines } from "./comments.js";
import { camelCase, FileContext, freeName, JobContext, type SchemaPlace } from "./job-context.js";
import { statementsCode } from "./statements.js";

const STYLE = { indentNumberOfSpaces: 2 };

function importOf(names: ReadonlyMap<string, string>, moduleSpecifier: string): string[] {
  const namedImports = Array.from(names, ([name, local]) => ({ name, alias: local === name ? undefined : local })).sort(
    (a, b) => a.name.localeCompare(b.name, "en"),
  );
  if (namedImports.length === 0) return [];
  return [printStructure({ kind: StructureKind.ImportDeclaration, namedImports, moduleSpecifier }, STYLE)];
}

function constant(name: string, initializer: string, isExported: boolean): string {
  const declarationKind = VariableDeclarationKind.Const;
  const text = printStructure(
    { kind: StructureKind.VariableStatement, declarationKind, isExported, declarations: [{ name, initializer }] },
    STYLE,
  );
  // ts-morph hangs the lines of an initializer one level deeper than people do.
  return text.replaceAll("\n  ", "\n");
}

function jobCode(statements: readonly ReadStatement[], file: FileContext): Code {
  const job = new JobContext(file);
  const { steps, after } = statementsCode(statements, job);
  const list: Code =
    steps.length === 0 ? "[]" : ["[", indented(steps.map((step) => [NEWLINE, step, ","])), NEWLINE, "]"];
  const used = file.script.parameters.filter(({ name }) => job.parametersUsed.has(name));
  const types = object(used.map(({ name, type }) => [`${keyText(name)}: `, job.type(type)]));
  const pattern =
    used.length === 0
      ? ""
      : object(used.map(({ name }) => (job.parameter(name) === name ? name : `${name}: ${job.parameter(name)}`)));
  const isShort = job.declarations.map((code) => fitsOneLine(code));
  const spaced = job.declarations.map((code, i) => [code, NEWLINE, isShort[i] && isShort[i + 1] ? "" : NEWLINE]);
  const block = [spaced, "return ", list, ";"];
  const body = job.declarations.length === 0 ? list : ["{", indented([NEWLINE, block]), NEWLINE, "}"];
  const isBrief = layOut([types, pattern]).length < 70;
  const parameters: Code = ["(", pattern, ") => ", body];
  if (isBrief) return [hugging(job.use("job"), { line: types }, ["(", { line: pattern }, ") => ", body]), after];
  return [job.use("job"), "(", indented([NEWLINE, types, ",", NEWLINE, parameters, ","]), NEWLINE, ")", after];
}

function sections({ statements, source }: ReadScript): Map<string, ReadStatement[]> {
  const own = basename(source.file).replace(/\.[^.]*$/, "");
  const several = new Set(statements.map(({ section }) => section)).size > 1;
  const found = new Map<string, ReadStatement[]>();
  for (const statement of statements) {
    const name = several ? (statement.section ?? own) : own;
    if (!found.get(name)?.push(statement)) found.set(name, [statement]);
  }
  return found;
}

/** A script as a module of jobs. `schemaPath` is where it imports the schema from. */
export function printJobFile(
  script: ReadScript,
  schema: ReadonlyMap<TableDefinition, SchemaPlace>,
  schemaPath: string,
): string {
  const { source, comments, notes } = script;
  const heading = comments.filter(({ start }) => start < (script.statements[0]?.span.start ?? 0));
  const slots = new CommentSlots(source.text, comments.slice(heading.length));
  const file = new FileContext(script, schema, slots, new Set([...schema.values()].map(({ namespace }) => namespace)));
  const name = (base: string): string => {
    const free = freeName(camelCase(base), file.taken);
    file.taken.add(free);
    return free;
  };
  const named = Array.from(sections(script), ([section, statements]) => [name(section), statements] as const);
  const jobs = named.map(([exported, statements]) => [exported, jobCode(statements, file)] as const);
  const tables = [...file.ownTables].map(([table, own]) => constant(own, tableExpression(table, true), false));
  const closing = slots.fill().flatMap(({ text }) => commentLines(text));
  const remarks = [`Imported from ${basename(source.file)}.`, ...notes.map(({ text }) => text)];
  const parts = [
    remarks.flatMap((text) => commentLines(`-- ${text}`)),
    heading.flatMap(({ text }) => commentLines(text)),
    [...importOf(file.imports, "typed-hql"), ...importOf(file.namespaces, schemaPath)],
    ...tables.map((table) => [table]),
    ...jobs.map(([exported, code]) => [constant(exported, layOut(code, `export const ${exported} = `.length), true)]),
    closing,
  ];
  return `${parts.flatMap((lines) => (lines.length === 0 ? [] : lines.join("\n"))).join("\n\n")}\n`;
}
