import type { Query } from "../../../plan/query.js";
import { everyColumn, qualifiedName, type TableDefinition } from "../../../schema/table-definition.js";
import type { TableName } from "../../base-parser.js";
import { variablesIn } from "../../variables.js";
import type { TableIndex } from "../table-index.js";
import { parameterName } from "./parameters.js";
import { type Reading, ResolveError, suggestion } from "./reading.js";

/** `tmp_${day}` gives `tmp_day`. */
export function withoutVariables(name: string): string {
  let plain = name;
  for (const use of variablesIn(name).reverse()) {
    plain = plain.slice(0, use.index) + parameterName(use.name).toLowerCase() + plain.slice(use.index + use.length);
  }
  return plain;
}

/** The variable that is the whole of this name, if one is. */
function wholeVariable(name: string | undefined): string | undefined {
  const [use] = variablesIn(name ?? "");
  return use !== undefined && use.length === name?.length ? use.name : undefined;
}

/** The tables that one script can reach: the schema's, and those that it has made so far. */
export class Tables {
  /** Set by USE. It may hold a variable. */
  database: string | undefined;
  private readonly originals = new Map<TableDefinition, TableDefinition>();
  private readonly own = new Map<string, TableDefinition | Query>();
  private readonly known = new Map<string, TableDefinition>();

  constructor(
    private readonly index: Pick<TableIndex, "find"> & Partial<TableIndex>,
    private readonly examples: () => ReadonlyMap<string, string> = () => new Map(),
  ) {}

  declared(table: TableDefinition): TableDefinition {
    return this.originals.get(table) ?? this.index.original?.(table) ?? table;
  }

  private key({ database = this.database, name }: TableName): string {
    return `${database ?? ""}.${name}`;
  }

  /** A name that Hive can hold. A variable in it stands for itself, apart from one that is the whole database. */
  nameFor(written: TableName, reading: Reading): Pick<TableDefinition, "database" | "name"> {
    const example = this.examples()
      .get(wholeVariable(written.name) ?? "")
      ?.toLowerCase();
    const parts =
      example !== undefined && /^\w+(\.\w+)?$/.test(example) ? example.split(".") : [withoutVariables(written.name)];
    const name = parts.at(-1) as string;
    if (name !== written.name)
      reading.note(`The table ${written.name} is named ${parts.join(".")} here, on every run.`, written);
    return { database: parts.at(-2) ?? written.database ?? this.database, name };
  }

  /** Puts a table in a database that a variable names, which makes the variable a parameter. */
  inDatabase(
    table: TableDefinition,
    database: string | undefined,
    reading: Reading,
    written: TableName,
  ): TableDefinition {
    if (database === undefined || !database.includes("{")) return table;
    const variable = wholeVariable(database);
    if (variable === undefined) {
      throw new ResolveError(`The database ${database} is built from a variable. Give its value with --var.`, written);
    }
    const { name } = reading.parameters.text(variable);
    const placed = { ...table, database: `\${${name}}`, databaseParameter: name };
    this.originals.set(placed, this.declared(table));
    return placed;
  }

  /** Adds a table that the script creates, or a temporary view. */
  define(name: TableName, relation: TableDefinition | Query): void {
    this.own.set(this.key(name), relation);
  }

  ownTable(name: TableName): TableDefinition | undefined {
    const own = this.own.get(this.key(name));
    return own === undefined || "kind" in own ? undefined : own;
  }

  ownView(name: TableName): Query | undefined {
    const own = this.own.get(this.key(name));
    return own !== undefined && "kind" in own ? own : undefined;
  }

  /** Ends a temporary view. A dropped table keeps its columns, since a later statement may drop it again. */
  forget(name: TableName): void {
    if (this.ownView(name) !== undefined) this.own.delete(this.key(name));
  }

  lookUp(written: TableName, reading: Reading): TableDefinition | Query | undefined {
    const key = this.key(written);
    const found = this.own.get(key) ?? this.known.get(key) ?? this.inSchema(written, reading);
    if (found !== undefined && !this.own.has(key)) this.known.set(key, found as TableDefinition);
    return found;
  }

  find(written: TableName, reading: Reading): TableDefinition | Query {
    const found = this.lookUp(written, reading);
    if (found !== undefined) return found;
    const [use] = variablesIn(written.name);
    const name = qualifiedName({ database: written.database ?? this.database, name: written.name });
    const example = this.examples().get(wholeVariable(written.name) ?? "");
    if (example !== undefined) {
      const message = `The script's comments give ${example} for ${name}, and the schema has no such table. Add its DDL, or name another with --var ${use?.name}=….`;
      throw new ResolveError(message, written);
    }
    const others = this.index.named?.(written.name).map(qualifiedName) ?? [];
    const near =
      others.length > 0
        ? ` It has ${others.join(", ")}.`
        : suggestion(written.name, this.index.tables?.map((table) => table.name) ?? []);
    throw use === undefined
      ? new ResolveError(`The schema has no table ${name}.${near || " Add its DDL."}`, written)
      : new ResolveError(`The table ${name} is not known. Name it with --var ${use.name}=….`, written);
  }

  private inSchema(written: TableName, reading: Reading): TableDefinition | undefined {
    const database = written.database ?? this.database;
    const variable = wholeVariable(written.name);
    if (variable !== undefined) return this.byVariable(variable, written, reading);
    // The DDL that creates `tmp_${day}` is read under the same fixed name.
    const name = withoutVariables(written.name);
    const find = (home: string | undefined) => this.chosen(this.index.find(home, name), written, reading);
    const table = database?.includes("{")
      ? (find(undefined) ?? find(this.examples().get(wholeVariable(database) ?? "")))
      : find(database);
    if (table !== undefined && name !== written.name)
      return this.assumed(table, "on every run", { ...written, database }, reading);
    return table && this.inDatabase(table, database, reading, written);
  }

  /** Of several definitions of one table, the first that the script fits. */
  private chosen(
    definitions: readonly TableDefinition[],
    written: TableName,
    reading: Reading,
  ): TableDefinition | undefined {
    if (definitions.length < 2) return definitions[0];
    const table = definitions[reading.guesses.choice(this.key(written), definitions.length)] as TableDefinition;
    const message = `The DDL defines ${table.name} in ${definitions.length} ways. ${written.name} is taken to be the one with ${everyColumn(table).length} columns.`;
    reading.note(message, written);
    reading.report("assumed-table", "note", message, written);
    return table;
  }

  private assumed(table: TableDefinition, why: string, written: TableName, reading: Reading): TableDefinition {
    const message = `${written.name} is taken to be ${qualifiedName(table)}, ${why}.`;
    reading.note(message, written);
    reading.report("assumed-table", "note", `${message} Name another with --var.`, written);
    const placed = this.inDatabase(table, written.database, reading, written);
    this.known.set(this.key(written), placed);
    return placed;
  }

  /** The table that the script's usage comment gives for a variable, or that the variable is named after. */
  private byVariable(variable: string, written: TableName, reading: Reading): TableDefinition | undefined {
    const parts = this.examples().get(variable)?.toLowerCase().split(".");
    const find = (home: string | undefined, name: string) => this.chosen(this.index.find(home, name), written, reading);
    const shown = parts && find(parts.at(-2), parts.at(-1) as string);
    if (shown !== undefined) return this.assumed(shown, "as the script's comments show", written, reading);
    const namesake =
      find(undefined, parts?.at(-1) ?? "") ??
      find(undefined, variable.toLowerCase().replace(/_(table|tbl)(_name)?$/, ""));
    return namesake && this.assumed(namesake, "going by its name", written, reading);
  }
}
