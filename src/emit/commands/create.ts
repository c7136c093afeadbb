import { type Dialect, unsupported } from "../../dialect/dialects.js";
import type { CreateDatabase, CreateTable, CreateTableAs, CreateView, Drop, Path } from "../../plan/commands.js";
import type { Query } from "../../plan/query.js";
import { HqlError } from "../../schema/error.js";
import { isComplex } from "../../schema/hive-type.js";
import {
  type ColumnDefinition,
  everyColumn,
  isIceberg,
  qualifiedName,
  type Storage,
  type TableDefinition,
} from "../../schema/table-definition.js";
import { printDatabase, printTableName } from "../constant.js";
import type { Context } from "../context.js";
import { printText, printType } from "../literal.js";
import { quote } from "../names.js";
import { withClause } from "../source.js";
import { checked, fitsText, textFormatOf } from "./guards.js";
import { printPath } from "./path.js";
import { printBuckets, printFormat, printProperties, printProvider, printTransform, providerOf } from "./storage.js";

function lines(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}

function printComment(comment: string | undefined): string {
  return comment === undefined ? "" : `COMMENT ${printText(comment)}`;
}

export function printCreateDatabase(command: CreateDatabase, context: Context): string {
  const { database, ifNotExists, comment, location } = command;
  return lines(
    `CREATE DATABASE ${ifNotExists ? "IF NOT EXISTS " : ""}${printDatabase(database, context)}`,
    printComment(comment),
    location && `LOCATION ${printPath(location, context)}`,
  );
}

/** A new table that names no format is ORC: Hive's own default, text, cannot hold every string. */
function storageOf({ storage = {} }: TableDefinition): Storage {
  const { format, handler, provider, serde, delimiters, external, location } = storage;
  const open = [format, handler, provider, serde, delimiters, location].every((each) => each === undefined);
  return open && !external ? { ...storage, format: "orc" } : storage;
}

function printColumns(columns: readonly ColumnDefinition[], notNull: boolean, dialect: Dialect): string {
  const list = columns.map(({ name, type, nullable, comment }) => {
    const constraint = notNull && !nullable && !isComplex(type) && "NOT NULL";
    return [quote(name), printType(type, dialect), constraint, printComment(comment)].filter(Boolean).join(" ");
  });
  return `(\n  ${list.join(",\n  ")}\n)`;
}

/** Hive has the constraint from 3.0, on tables whose files it owns. Spark keeps it for Iceberg alone. */
function takesNotNull({ table, temporary }: CreateTable, dialect: Dialect): boolean {
  if (dialect.engine === "spark") return isIceberg(table);
  return dialect.name !== "hive2" && !temporary && !table.storage?.external && table.storage?.handler === undefined;
}

function propertiesOf(table: TableDefinition, dialect: Dialect): Record<string, string> {
  const { properties, transactional, format } = storageOf(table);
  const own: Record<string, string> = {};
  if (isIceberg(table)) {
    if (typeof format === "string" && dialect.name !== "hive4") own["write.format.default"] = format;
  } else if (transactional) {
    if (dialect.engine === "spark") throw unsupported("An ACID table", dialect, "Create it from Hive, or use Iceberg.");
    if (dialect.name === "hive2" && table.buckets === undefined) {
      throw unsupported("An ACID table with no buckets", dialect, `Declare buckets on ${qualifiedName(table)}.`);
    }
    own.transactional = "true";
  }
  return { ...own, ...properties };
}

/** Everything from the buckets to the properties. */
function printStorage(table: TableDefinition, location: Path | undefined, context: Context): string {
  const { dialect } = context;
  const storage = storageOf(table);
  const properties = propertiesOf(table, dialect);
  const place = location === undefined ? storage.location && printText(storage.location) : printPath(location, context);
  return lines(
    table.buckets && printBuckets(table.buckets),
    ...(providerOf(storage, dialect) === undefined ? printFormat(storage, dialect) : []),
    place && `LOCATION ${place}`,
    Object.keys(properties).length > 0 && `TBLPROPERTIES ${printProperties(properties)}`,
  );
}

/** The columns between the brackets, and the PARTITIONED BY clause. */
function layoutOf(table: TableDefinition, dialect: Dialect): [readonly ColumnDefinition[], string | false] {
  const { columns, partitions, storage = {} } = table;
  const { transforms = [] } = storage;
  if (transforms.length === 0 && providerOf(storage, dialect) === undefined) {
    return [columns, partitions.length > 0 && `PARTITIONED BY ${printColumns(partitions, false, dialect)}`];
  }
  if (dialect.name === "hive2" || dialect.name === "hive3") {
    throw unsupported("Partitioning by a transform", dialect, "Create the table from Hive 4 or Spark.");
  }
  const keys = new Set([
    ...partitions.map(({ name }) => quote(name)),
    ...transforms.map((each) => printTransform(each, dialect)),
  ]);
  const clause = `PARTITIONED BY ${dialect.engine === "hive" ? "SPEC " : ""}(${[...keys].join(", ")})`;
  return [everyColumn(table), keys.size > 0 && clause];
}

export function printCreateTable(command: CreateTable, context: Context): string {
  const { table, ifNotExists, temporary, location } = command;
  const { dialect } = context;
  if (temporary && dialect.engine === "spark") {
    throw unsupported("An empty temporary table", dialect, "Use createTableAs with temporary, or an ordinary table.");
  }
  if (temporary && table.partitions.length > 0 && dialect.name !== "hive4") {
    throw unsupported("A partitioned temporary table", dialect, "Make its keys columns.");
  }
  const provider = printProvider(table.storage ?? {}, dialect);
  const external = table.storage?.external === true && provider === undefined;
  const [columns, partitionedBy] = layoutOf(table, dialect);
  const kind = `${temporary ? "TEMPORARY " : ""}${external ? "EXTERNAL " : ""}TABLE`;
  const name = `${ifNotExists ? "IF NOT EXISTS " : ""}${printTableName(table, context)}`;
  return lines(
    `CREATE ${kind} ${name} ${printColumns(columns, takesNotNull(command, dialect), dialect)}`,
    provider,
    printComment(table.comment),
    partitionedBy,
    printStorage(table, location, context),
  );
}

function printBody(query: Query, context: Context): string {
  const text = context.printQuery(query, context);
  return `AS\n${withClause(context)}${text}`;
}

export function printCreateTableAs({ table, query, temporary }: CreateTableAs, context: Context): string {
  const { dialect } = context;
  const name = printTableName(table, context);
  if (temporary && dialect.engine === "spark") {
    if (table.database === undefined) return `CREATE OR REPLACE TEMPORARY VIEW ${name} ${printBody(query, context)}`;
    throw unsupported("A temporary table inside a database", dialect, `Name it ${table.name}, with no database.`);
  }
  const external = table.storage?.external === true;
  if (dialect.name !== "hive4" && dialect.engine === "hive" && (external || table.storage?.handler !== undefined)) {
    throw unsupported("An external or Iceberg table made from a query", dialect, "Use createTable, then an insert.");
  }
  const text = textFormatOf(table.storage);
  const check = text && fitsText(text, `the text table ${table.name}`, context);
  return lines(
    `CREATE ${temporary ? "TEMPORARY " : ""}${external ? "EXTERNAL " : ""}TABLE ${name}`,
    printProvider(table.storage ?? {}, dialect),
    printComment(table.comment),
    printStorage(table, undefined, context),
    printBody(check ? checked(query, () => check, false) : query, context),
  );
}

export function printCreateView({ table, query }: CreateView, context: Context): string {
  const body = printBody(query, context);
  const [temporary] = context.functions ?? [];
  if (temporary !== undefined || (context.files?.length ?? 0) > 0) {
    throw new HqlError(
      `The view ${qualifiedName(table)} needs ${temporary?.name ?? "a script's file"}, which only this session has. Use createTableAs.`,
    );
  }
  return lines(`CREATE OR REPLACE VIEW ${printTableName(table, context)}`, printComment(table.comment), body);
}

export function printDrop({ table, ifExists, purge }: Drop, context: Context): string {
  const name = `${ifExists ? "IF EXISTS " : ""}${printTableName(table, context)}`;
  return table.view ? `DROP VIEW ${name}` : `DROP TABLE ${name}${purge ? " PURGE" : ""}`;
}
