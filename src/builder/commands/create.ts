import { tableFor } from "../../plan/commands.js";
import { traced } from "../../plan/origin.js";
import type { Query } from "../../plan/query.js";
import type { Statement as StatementNode } from "../../plan/statement.js";
import { allScans } from "../../plan/traverse.js";
import type { ColumnType } from "../../schema/column-type.js";
import { HqlError } from "../../schema/error.js";
import {
  qualifiedName,
  type Size,
  type Storage,
  sameTable,
  type TableDefinition,
} from "../../schema/table-definition.js";
import { queryOf } from "../expr-builder.js";
import type { Operand } from "../operand.js";
import type { Table, Target } from "../source.js";
import { databaseNamed, definitionOfTable, TableBuilder } from "../source-builder.js";
import { type Statement, StatementBuilder } from "../statement.js";
import { splitName } from "../table.js";
import { checkOptions, checkStorable, type Rows, statementOf, storedTable } from "./options.js";
import { type Path, pathOf } from "./path.js";

type Database = string | Operand<"string", never, never>;

/**
 * CREATE DATABASE. The name may be a job's parameter.
 *
 * @example
 * createDatabase("shop", { ifNotExists: true });
 */
export function createDatabase(
  name: Database,
  options: { readonly ifNotExists?: boolean; readonly comment?: string; readonly location?: Path } = {},
): Statement {
  checkOptions(options, ["ifNotExists", "comment", "location"], "createDatabase");
  return statementOf({
    kind: "createDatabase",
    database: databaseNamed(name),
    ifNotExists: options.ifNotExists === true,
    comment: options.comment,
    location: "location" in options ? pathOf(options.location) : undefined,
  });
}

/**
 * CREATE TABLE from a table's definition. A managed table that names no format is ORC.
 *
 * @example
 * createTable(shop.orders, { ifNotExists: true });
 */
export function createTable(
  table: Target<string, unknown, unknown>,
  options: { readonly ifNotExists?: boolean; readonly temporary?: boolean; readonly location?: Path } = {},
): Statement {
  checkOptions(options, ["ifNotExists", "temporary", "location"], "createTable");
  return statementOf({
    kind: "createTable",
    table: storedTable(table, "createTable"),
    ifNotExists: options.ifNotExists === true,
    temporary: options.temporary === true,
    location: "location" in options ? pathOf(options.location) : undefined,
  });
}

type TypesOf<Row> = {
  readonly [Name in keyof Row]: Row[Name] extends Operand<infer T, infer N> ? ColumnType<T, N & null> : never;
};

/**
 * A statement that makes a table or a view, which later statements read as `table`.
 *
 * @example
 * const paid = createTableAs("paid", paidOrders, { temporary: true });
 * const steps = [paid, from(paid.table).aggregate(() => ({ n: fn.count() })).insertOverwrite(shop.totals)];
 */
export interface Creation<Name extends string, Row, Z extends Size> extends Statement {
  readonly table: Table<Name, TypesOf<Row>, Record<never, never>, Z, never>;
}

class CreationBuilder extends StatementBuilder {
  readonly table: TableBuilder;

  constructor(definition: TableDefinition, statements: readonly StatementNode[]) {
    super(statements.map(traced));
    this.table = new TableBuilder(definition);
  }

  override withSettings(...list: unknown[]): CreationBuilder {
    return new CreationBuilder(this.table.definition, super.withSettings(...list).statements);
  }
}

interface Naming {
  /** For a name that has none, when the database is a job's parameter. */
  readonly database?: Database;
  readonly comment?: string;
}

function definitionFor(name: string, query: Query, options: Naming, storage?: Storage): TableDefinition {
  const place = { ...splitName(name), ...("database" in options && databaseNamed(options.database)) };
  const table = tableFor(query, place, storage);
  checkStorable(table.columns, name);
  if (allScans([query]).some(({ relation }) => sameTable(relation.table, table))) {
    throw new HqlError(`The query for ${qualifiedName(table)} reads that very name. Use insertOverwrite, or another.`);
  }
  return options.comment === undefined ? table : { ...table, comment: options.comment };
}

/**
 * CREATE TABLE AS SELECT, in ORC unless `storage` says otherwise. `replace` drops a table of that name first.
 *
 * @example
 * const paid = createTableAs("work.paid", paidOrders, { replace: true });
 */
export function createTableAs<Name extends string, Row, Z extends Size>(
  name: Name,
  rows: Rows<Row, Z>,
  options: Naming & { readonly temporary?: boolean; readonly replace?: boolean; readonly storage?: Storage } = {},
): Creation<Name, Row, Z> {
  checkOptions(options, ["temporary", "replace", "storage", "database", "comment"], "createTableAs");
  const temporary = options.temporary === true;
  const query = queryOf(rows);
  const table = definitionFor(name, query, options, options.storage);
  const create = { kind: "createTableAs", table, query, temporary } as const;
  if (options.replace !== true) return new CreationBuilder(table, [create]) as never;
  if (temporary) {
    throw new HqlError(`replace could drop a permanent ${name}. Leave it out: a job drops its temporary tables.`);
  }
  return new CreationBuilder(table, [{ kind: "drop", table, ifExists: true, purge: false }, create]) as never;
}

/**
 * CREATE OR REPLACE VIEW.
 *
 * @example
 * const paid = createView("shop.paid_orders", paidOrders);
 */
export function createView<Name extends string, Row, Z extends Size>(
  name: Name,
  rows: Rows<Row, Z>,
  options: Naming = {},
): Creation<Name, Row, Z> {
  checkOptions(options, ["database", "comment"], "createView");
  const query = queryOf(rows);
  const table = { ...definitionFor(name, query, options), view: true };
  return new CreationBuilder(table, [{ kind: "createView", table, query }]) as never;
}

/**
 * DROP TABLE or DROP VIEW, of a table or of a bare name. `purge` skips the trash.
 *
 * @example
 * drop(work.paid, { ifExists: true });
 */
export function drop(
  table: Target<string, unknown, unknown> | string,
  options: {
    readonly ifExists?: boolean;
    readonly purge?: boolean;
    /** These two go with a name. */
    readonly view?: boolean;
    readonly database?: Database;
  } = {},
): Statement {
  const byName = typeof table === "string";
  checkOptions(options, ["ifExists", "purge", ...(byName ? (["view", "database"] as const) : [])], "drop");
  const { ifExists, purge, view } = options;
  const named = (name: string): TableDefinition => ({
    ...splitName(name),
    ...("database" in options && databaseNamed(options.database)),
    columns: [],
    partitions: [],
    size: "large",
    view: view === true,
  });
  return statementOf({
    kind: "drop",
    table: byName ? named(table) : definitionOfTable(table),
    ifExists: ifExists === true,
    purge: purge === true,
  });
}
