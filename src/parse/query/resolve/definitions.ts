// CREATE, DROP and USE inside a script.

import type { IToken } from "chevrotain";
import { type Path, tableFor } from "../../../plan/commands.js";
import type { Query } from "../../../plan/query.js";
import type { Statement as Plan } from "../../../plan/statement.js";
import { checkName } from "../../../schema/names.js";
import type { TableDefinition } from "../../../schema/table-definition.js";
import { foldCase, type TableName } from "../../base-parser.js";
import { checked, toDefinition, withAvroColumns } from "../../ddl/draft.js";
import { parseDdl } from "../../ddl/parser.js";
import { definitionProblem } from "../../ddl/read.js";
import type { CreateTable } from "../../ddl/syntax.js";
import type { Lexed } from "../../lexer.js";
import { K, nameOf, spanOf, stringOf, T } from "../../tokens.js";
import { parseQuery } from "../grammar/statements.js";
import { imported, stored } from "./conversions.js";
import { storable } from "./directories.js";
import { insertByName, targetTable } from "./inserts.js";
import { pathValue } from "./literals.js";
import { resolveQuery } from "./queries.js";
import { type Reading, ResolveError, unsupported } from "./reading.js";
import { withColumnNames } from "./sources.js";
import { verbatim } from "./verbatim.js";

function locationIn(tokens: readonly IToken[], reading: Reading): Path | undefined {
  const at = tokens.findIndex((token, i) => token.tokenType === K.LOCATION && tokens[i + 1]?.tokenType === T.String);
  return at < 0 ? undefined : pathValue(reading, stringOf(tokens[at + 1] as IToken));
}

/** The name that a statement gives, with no columns yet. */
function named(
  written: TableName,
  reading: Reading,
): { declared: TableDefinition; place: (table: TableDefinition) => TableDefinition } {
  const { database, name } = reading.tables.nameFor(written, reading);
  const home = database?.includes("{") ? undefined : database && checkName(database, "database");
  const declared: TableDefinition = {
    database: home,
    name: checkName(name, "table"),
    columns: [],
    partitions: [],
    size: "large",
  };
  return { declared, place: (table) => reading.tables.inDatabase(table, database, reading, written) };
}

function definitionOf(
  create: CreateTable,
  { database, name }: TableDefinition,
  query: Query | undefined,
  reading: Reading,
): TableDefinition {
  const { table: written, like, constraints, clauses, external, view } = create;
  const model = like && reading.tables.find(like, reading);
  if (model !== undefined && !("kind" in model)) {
    const { columns, partitions, buckets, storage } = model;
    return {
      database,
      name,
      columns,
      partitions,
      size: "large",
      buckets,
      storage: { ...storage, external, location: undefined },
    };
  }
  const given = ((model ?? query)?.columns ?? []).map((each) => ({
    name: { ...written, text: each.name },
    type: stored(each.type),
  }));
  const draft = withAvroColumns(
    { columns: create.columns.length > 0 ? create.columns : given, constraints, clauses, external, view },
    clauses,
    written,
  );
  if (draft.columns.length === 0) {
    throw new ResolveError(
      `The columns of ${name} are in its files, so it cannot be typed. List them after its name.`,
      written,
    );
  }
  // With no word on storage Hive writes text, and the builder ORC.
  const isStored = query !== undefined || clauses.format || clauses.provider || clauses.handler || clauses.serde;
  const table = toDefinition(
    checked(isStored ? draft : { ...draft, clauses: { ...clauses, format: "textfile" } }, written),
    database,
    name,
  );
  const problem = definitionProblem(table);
  if (problem === undefined) return table;
  throw new ResolveError(`${name} cannot be typed: ${problem}.`, written);
}

/** The query of a view or of CREATE TABLE AS. */
function storedQuery({ query, viewColumns }: CreateTable, reading: Reading): Query | undefined {
  if (query === undefined) return undefined;
  const names = viewColumns.map((each) => each.name);
  const selected = withColumnNames(reading, resolveQuery(parseQuery(query), new Map(), reading), names);
  return storable(reading, selected);
}

function created(create: CreateTable, { tokens }: Lexed, reading: Reading): Plan[] {
  const { temporary, ifNotExists, view, orReplace } = create;
  const query = storedQuery(create, reading);
  if (query !== undefined && view && temporary) {
    reading.defineView(create.table, query);
    return [];
  }
  const { declared, place } = named(create.table, reading);
  const written = definitionOf(create, declared, query, reading);
  const location = locationIn(tokens.slice(0, tokens.length - (create.query?.tokens.length ?? 0)), reading);
  const isPlain = written.partitions.length === 0 && !written.buckets && !location && create.columns.length === 0;
  const own =
    query && (view || isPlain)
      ? { ...tableFor(query, { database: declared.database, name: declared.name }, written.storage), view }
      : written;
  const table = place(own);
  reading.tables.define(create.table, table);
  if (query !== undefined && view) return [{ kind: "createView", table, query }];
  if (query !== undefined && ifNotExists) {
    reading.note(`CREATE TABLE IF NOT EXISTS ${table.name} AS fails here if the table exists.`, create.table);
  }
  const before: Plan[] = orReplace ? [{ kind: "drop", table, ifExists: true, purge: false }] : [];
  if (query !== undefined && isPlain) return [...before, { kind: "createTableAs", table, query, temporary }];
  const empty: Plan = {
    kind: "createTable",
    table,
    ifNotExists: ifNotExists && query === undefined,
    temporary,
    location,
  };
  return query === undefined ? [...before, empty] : [...before, empty, insertByName(table, query, create, reading)];
}

function dropped(written: TableName, { tokens }: Lexed, reading: Reading): Plan[] {
  const { tables } = reading;
  if (tables.ownView(written) !== undefined) {
    tables.forget(written);
    return [];
  }
  const { declared, place } = named(written, reading);
  const view = tokens[1]?.tokenType === K.VIEW;
  const table = tables.ownTable(written) ?? place({ ...declared, view });
  // Hive lets a missing table be dropped, with or without IF EXISTS.
  return [{ kind: "drop", table, ifExists: true, purge: tokens.at(-1)?.tokenType === K.PURGE }];
}

function createdDatabase({ tokens }: Lexed, reading: Reading): Plan {
  const ifNotExists = tokens[2]?.tokenType === K.IF;
  const token = tokens[ifNotExists ? 5 : 2] ?? (tokens[1] as IToken);
  const { declared, place } = named({ database: foldCase(nameOf(token)), name: "any", ...spanOf(token) }, reading);
  const { database, databaseParameter } = place(declared);
  return {
    kind: "createDatabase",
    database: { database, databaseParameter },
    ifNotExists,
    location: locationIn(tokens, reading),
  };
}

/** `STORED AS ${format}` says nothing until the run, and a table's definition cannot wait for that. */
function withoutUnknownFormat(lexed: Lexed, reading: Reading): Lexed {
  const { tokens } = lexed;
  const at = tokens.findIndex((token, i) => token.tokenType === K.STORED && tokens[i + 2]?.tokenType === T.Variable);
  const format = at < 0 ? undefined : tokens[at + 2];
  if (format === undefined) return lexed;
  reading.note(`STORED AS ${format.image} is taken to be ORC. Give another format with --var.`, spanOf(format));
  const orc = { ...format, image: "orc", tokenType: T.Word, tokenTypeIdx: T.Word.tokenTypeIdx as number };
  return { ...lexed, tokens: tokens.with(at + 2, orc) };
}

/** The builder has no ALTER TABLE, so it stays as text. After a rename the table answers to its new name too. */
function altered(lexed: Lexed, reading: Reading): Plan {
  const why = "the builder has no such ALTER TABLE";
  const ddl = parseDdl(lexed);
  if (ddl?.kind !== "alter" || ddl.alteration.kind !== "rename") return verbatim(lexed, 2, why, reading);
  const old = targetTable(ddl.table, reading);
  const { declared, place } = named(ddl.alteration.to, reading);
  const { databaseParameter: _, ...table } = old;
  const renamed = place({ ...table, database: declared.database, name: declared.name });
  reading.tables.define(ddl.alteration.to, renamed);
  const parts = [`ALTER ${old.view ? "VIEW" : "TABLE"} `, " RENAME TO ", ""];
  return { kind: "raw", parts, operands: [old, renamed], waiver: imported("raw", why) };
}

export function resolveDefinition(given: Lexed, reading: Reading): Plan[] {
  const lexed = withoutUnknownFormat(given, reading);
  const [verb, object, third] = lexed.tokens.slice(0, 3).map((token) => token.tokenType);
  if (verb === K.CREATE && (object === K.DATABASE || object === K.SCHEMA)) return [createdDatabase(lexed, reading)];
  if (verb === K.DROP && object === K.TEMPORARY && (third === K.FUNCTION || third === K.MACRO)) return [];
  if (verb === K.ALTER && object === K.TABLE) return [altered(lexed, reading)];
  const ddl = parseDdl(lexed);
  if (ddl?.kind === "create") return created(ddl, lexed, reading);
  if (ddl?.kind === "drop") return dropped(ddl.table, lexed, reading);
  if (ddl?.kind !== "use") {
    const words = lexed.tokens.slice(0, 2).map((token) => token.image.toUpperCase());
    throw unsupported(`This form of ${words.join(" ")}`, lexed.statement);
  }
  reading.tables.database = ddl.database.name;
  return [];
}
