import { typeText } from "../../schema/hive-type.js";
import {
  type ColumnDefinition,
  everyColumn,
  qualifiedName,
  type TableDefinition,
} from "../../schema/table-definition.js";
import { foldCase, MAX_NESTING, type TableName } from "../base-parser.js";
import { type Diagnostic, diagnosticAt, ParseError } from "../diagnostic.js";
import type { Lexed } from "../lexer.js";
import type { Source, Span } from "../source.js";
import { altered, mergedClauses } from "./alter.js";
import { checked, type Draft, toDefinition, withAvroColumns } from "./draft.js";
import type { Alteration, ColumnSpec, CreateTable, DdlStatement } from "./syntax.js";

export type FindTable = (database: string | undefined, name: string) => TableDefinition | undefined;

/**
 * Gives the output columns of a view's or CTAS's query, whose unqualified tables are in `database`. It throws
 * {@link ParseError} if it cannot, and is then tried once more after the last file, when more tables are known.
 */
export type DescribeQuery = (
  query: Lexed,
  database: string | undefined,
  find: FindTable,
) => readonly ColumnDefinition[];

/** A table's name with the current database filled in, and where it was written. */
export interface Placed extends TableName {
  readonly source: Source;
}

/** A table or view that exists after the last statement. */
export interface CatalogEntry {
  readonly place: Placed;
  /** `undefined` if its columns are unknown. */
  readonly definition: TableDefinition | undefined;
  /** Why its columns are unknown, and any other definition that conflicts with it. */
  readonly diagnostics: readonly Diagnostic[];
  /** Those other definitions. */
  readonly rivals?: readonly TableDefinition[];
}

type Change = { readonly place: Placed; readonly alteration: Alteration };

interface Entry {
  place: Placed;
  readonly source: Source;
  draft: Draft | undefined;
  /** Set until the columns are known: LIKE and queries may name a table in a later file. */
  waiting:
    | { readonly create: CreateTable; readonly database: string | undefined; readonly changes: Change[] }
    | undefined;
  readonly diagnostics: Diagnostic[];
  /** Earlier definitions that this one must agree with. */
  readonly rivals: { readonly entry: Entry; readonly dropped: boolean }[];
}

/** Stops the making of a table whose DDL is sound but does not give its columns. */
class UnknownColumns extends ParseError {}

function keyOf(name: Pick<TableName, "database" | "name">): string {
  return `${name.database ?? "default"}.${name.name}`;
}

function definitionOf({ draft, place }: Entry): TableDefinition | undefined {
  return draft && toDefinition(draft, place.database, place.name);
}

function rivalsOf({ rivals }: Entry): TableDefinition[] {
  return rivals.flatMap(({ entry }) => [...rivalsOf(entry), definitionOf(entry) ?? []].flat());
}

/** The first thing that tells two definitions apart, leaving comments and storage aside. */
function difference(here: TableDefinition, there: TableDefinition): string | undefined {
  const [ours, theirs] = [here, there].map((table) =>
    everyColumn(table).map(
      ({ name, type }, index) => `${index < table.columns.length ? "" : "partition "}${name} ${typeText(type)}`,
    ),
  ) as [string[], string[]];
  const at = (ours.length > theirs.length ? ours : theirs).findIndex((_, index) => ours[index] !== theirs[index]);
  return at < 0 ? undefined : `column ${at + 1} is ${ours[at] ?? "missing"} here and ${theirs[at] ?? "missing"} there`;
}

/** Whether the order of two files was meant: their paths first differ in a number, as migrations do. */
function numbered(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return /\d/.test(a[at] ?? "") && /\d/.test(b[at] ?? "");
}

/** The tables that a run of DDL statements leaves behind. */
export class Catalog {
  private readonly entries = new Map<string, Entry>();
  /** Tables that one file created and another dropped. */
  private readonly dropped = new Map<string, { readonly entry: Entry; readonly by: Placed }>();
  private readonly earlyChanges: Change[] = [];
  /** The keys that hold a variable with no value, in this file; and the tables left under such keys in earlier ones. */
  private readonly templated: string[] = [];
  private readonly unnamed: Entry[] = [];
  private temporary = new Map<string, Entry>();
  private finishing = false;
  private depth = 0;

  constructor(
    private readonly report: (diagnostic: Diagnostic) => void,
    private readonly describeQuery: DescribeQuery | undefined,
  ) {}

  /** A file is a session: its temporary tables end with it, and its `${target}` is not the next file's. */
  endFile(): void {
    this.temporary = new Map();
    for (const key of this.templated.splice(0)) {
      const entry = this.entries.get(key);
      if (entry !== undefined && this.entries.delete(key)) this.unnamed.push(entry);
    }
  }

  readonly find: FindTable = (database, name) => {
    const entry = this.lookUp({ database, name });
    return entry && definitionOf(entry);
  };

  /** Applies a statement of a file whose current database is `database`. Throws {@link ParseError}. */
  apply(statement: DdlStatement, source: Source, database: string | undefined): void {
    if ("database" in statement) {
      const doomed =
        statement.kind === "use"
          ? []
          : [...this.entries.values()].filter(({ place }) => place.database === statement.database.name);
      for (const { place } of doomed)
        this.drop({ ...statement.database, database: place.database, name: place.name, source });
      return;
    }
    const place = { ...statement.table, database: statement.table.database ?? database, source };
    if (statement.kind === "create") this.create(statement, place, database);
    else if (statement.kind === "drop") this.drop(place);
    else if (statement.alteration.kind !== "rename") this.alter({ place, alteration: statement.alteration });
    else {
      const { to } = statement.alteration;
      this.alter({ place, alteration: { kind: "rename", to: { ...to, database: to.database ?? place.database } } });
    }
  }

  /** Settles what waited for later files, and gives the tables in the order they were created. */
  finish(): CatalogEntry[] {
    this.finishing = true;
    for (const change of this.earlyChanges) {
      const { place, alteration } = change;
      const entry = this.entries.get(keyOf(place));
      // A script may alter the table that it is about to drop and create anew.
      if (entry !== undefined && entry.source !== place.source) this.attempt(place.source, () => this.alter(change));
      if (entry !== undefined || alteration.kind === "set" || alteration.kind === "unset") continue;
      this.report(
        diagnosticAt(
          "warning",
          `No file creates ${qualifiedName(place)}, so this ALTER has no effect.`,
          place.source,
          place,
        ),
      );
    }
    const gone = [...this.dropped.values()].map(({ entry, by }): CatalogEntry => {
      const message = `${qualifiedName(by)} is left out: it is created at ${entry.source.place(entry.place.start)} and dropped here.`;
      return { place: by, definition: undefined, diagnostics: [diagnosticAt("warning", message, by.source, by)] };
    });
    const standing = [...this.entries.values(), ...this.unnamed].map((entry): CatalogEntry => {
      this.settle(entry);
      const definition = definitionOf(entry);
      return {
        place: entry.place,
        definition,
        diagnostics: [...entry.diagnostics, ...this.conflicts(entry, definition)],
        rivals: rivalsOf(entry).filter((rival) => definition === undefined || difference(definition, rival)),
      };
    });
    return [...standing, ...gone];
  }

  private conflicts({ place, rivals }: Entry, definition: TableDefinition | undefined): Diagnostic[] {
    return rivals.flatMap(({ entry, dropped }) => {
      this.settle(entry);
      const other = definitionOf(entry);
      const differs = definition && other && difference(definition, other);
      if (!differs) return entry.diagnostics;
      const there = entry.place.source.place(entry.place.start);
      const migration = dropped && numbered(entry.source.file, place.source.file);
      const message = migration
        ? `${qualifiedName(place)} replaces the definition at ${there}: ${differs}.`
        : `${qualifiedName(place)} is also defined at ${there}, and ${differs}. Remove one, or leave its file out.`;
      return [diagnosticAt(migration ? "warning" : "error", message, place.source, place)];
    });
  }

  private lookUp(name: Pick<TableName, "database" | "name">): Entry | undefined {
    const entry = this.temporary.get(keyOf(name)) ?? this.entries.get(keyOf(name));
    if (entry !== undefined && this.finishing) this.settle(entry);
    return entry;
  }

  private create(create: CreateTable, place: Placed, database: string | undefined): void {
    const waiting = { create, database, changes: [] };
    const entry: Entry = { place, source: place.source, draft: undefined, waiting, diagnostics: [], rivals: [] };
    this.settle(entry);
    if (create.temporary) this.temporary.set(keyOf(place), entry);
    else this.enter(entry, create.orReplace);
  }

  private enter(entry: Entry, replaces: boolean): void {
    const key = keyOf(entry.place);
    const { source } = entry.place;
    if (replaces) this.drop(entry.place);
    const dropped = this.dropped.get(key);
    const standing = this.entries.get(key);
    this.dropped.delete(key);
    if (standing !== undefined) {
      standing.rivals.push({ entry, dropped: false });
      return;
    }
    // Most DDL files start by dropping their table, so that DROP does not say which of two files is the newer.
    if (dropped?.by.source === source) {
      entry.rivals.push({ entry: dropped.entry, dropped: true });
      entry.diagnostics.push(...this.conflicts(dropped.entry, definitionOf(dropped.entry)));
    }
    if (key.includes("{")) this.templated.push(key);
    this.entries.set(key, entry);
  }

  private drop(place: Placed): void {
    const key = keyOf(place);
    if (this.temporary.delete(key)) return;
    const entry = this.entries.get(key);
    this.entries.delete(key);
    if (entry !== undefined && entry.source !== place.source) this.dropped.set(key, { entry, by: place });
  }

  private alter(change: Change): void {
    const { place, alteration } = change;
    const entry = this.lookUp(place);
    if (entry === undefined) this.earlyChanges.push(change);
    else if (alteration.kind === "rename") {
      const wasTemporary = this.temporary.delete(keyOf(place));
      entry.place = { ...alteration.to, source: place.source };
      if (wasTemporary) this.temporary.set(keyOf(entry.place), entry);
      else if (this.entries.delete(keyOf(place))) this.enter(entry, false);
    } else if (entry.draft !== undefined) entry.draft = altered(entry.draft, alteration, place);
    else entry.waiting?.changes.push(change);
  }

  private attempt(source: Source, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      this.report(diagnosticAt("error", error.message, source, error.span));
    }
  }

  /** Works out an entry's columns if it can. Once every file is read, a failure is final. */
  private settle(entry: Entry): void {
    const { waiting } = entry;
    if (waiting === undefined || this.depth > MAX_NESTING) return;
    entry.waiting = undefined;
    this.depth++;
    try {
      entry.draft = this.draftOf(waiting.create, waiting.database);
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      const unknown = error instanceof UnknownColumns;
      const message = unknown ? `${qualifiedName(entry.place)} is left out: ${error.message}` : error.message;
      if (unknown && !this.finishing) entry.waiting = waiting;
      else entry.diagnostics.push(diagnosticAt(unknown ? "warning" : "error", message, entry.source, error.span));
    } finally {
      this.depth--;
    }
    for (const { place, alteration } of waiting.changes) {
      this.attempt(place.source, () => {
        if (entry.draft !== undefined && alteration.kind !== "rename")
          entry.draft = altered(entry.draft, alteration, place);
      });
    }
  }

  private draftOf(create: CreateTable, database: string | undefined): Draft {
    const { table, like, query, constraints, clauses, external, view } = create;
    const own = { columns: create.columns, constraints, clauses, external, view };
    if (like !== undefined) {
      const model = { database: like.database ?? database, name: like.name };
      const draft = this.lookUp(model)?.draft;
      if (draft === undefined)
        throw new UnknownColumns(
          `it is LIKE ${qualifiedName(model)}, whose columns no file gives. Add that table's DDL.`,
          like,
        );
      // LIKE copies columns and storage, but neither constraints nor table properties.
      const copied = { ...draft.clauses, properties: undefined, comment: undefined };
      return { ...own, columns: draft.columns, clauses: mergedClauses(copied, clauses) };
    }
    const columns =
      query !== undefined && own.columns.length === 0 ? this.queryColumns(create, query, database) : own.columns;
    const draft = withAvroColumns({ ...own, columns }, clauses, table);
    if (draft.columns.length > 0) return checked(draft, table);
    if ((clauses.serde ?? clauses.format ?? clauses.provider ?? clauses.handler) === undefined) {
      throw new ParseError("This table has no columns. List them in brackets after its name.", table);
    }
    throw new UnknownColumns(
      "its columns are in its data or schema files, not in its DDL. List them, or read it with --url.",
      table,
    );
  }

  private queryColumns({ table, viewColumns }: CreateTable, query: Lexed, database: string | undefined): ColumnSpec[] {
    const unknown = (cause: string, span: Span): UnknownColumns =>
      new UnknownColumns(`${cause} Read it from a server with --url.`, span);
    if (this.describeQuery === undefined) throw unknown("its columns come from a query.", table);
    let output: readonly ColumnDefinition[];
    try {
      output = this.describeQuery(query, database, this.find);
    } catch (error) {
      throw error instanceof ParseError ? unknown(`its query could not be typed. ${error.message}`, error.span) : error;
    }
    return output.map(({ name, type }, index) => ({
      name: { ...table, text: foldCase(name) },
      type,
      ...viewColumns[index],
    }));
  }
}
