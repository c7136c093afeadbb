import { type HiveType, isInteger, isText, STRING } from "../../schema/hive-type.js";
import type { ColumnDefinition, KeyValue, TableDefinition } from "../../schema/table-definition.js";
import type { Name } from "../base-parser.js";
import { ParseError } from "../diagnostic.js";
import type { Span } from "../source.js";
import { avroColumns } from "./avro.js";
import { isIcebergTable, storageOf } from "./storage.js";
import type { Clauses, ColumnSpec, Constraint } from "./syntax.js";

/** A table between its CREATE and its last ALTER. */
export interface Draft {
  readonly columns: readonly ColumnSpec[];
  readonly constraints: readonly Constraint[];
  readonly clauses: Readonly<Clauses>;
  readonly external: boolean;
  readonly view: boolean;
}

export function noSuchColumn(name: Name): ParseError {
  return new ParseError(`The table has no column ${name.text}.`, name);
}

/** Takes the columns from `avro.schema.literal` if the clauses hold one: Hive prefers it to the column list. */
export function withAvroColumns(draft: Draft, clauses: Clauses, span: Span): Draft {
  const literal = clauses.properties?.get("avro.schema.literal") ?? clauses.serdeProperties?.get("avro.schema.literal");
  if (literal === undefined || literal === "none") return draft;
  const columns = avroColumns(literal, span).map((field) => ({ ...field, name: { ...span, text: field.name } }));
  return { ...draft, columns };
}

/** Refuses what Hive would refuse: a name used twice, or a clause about a column that is not there. */
export function checked(draft: Draft, span: Span): Draft {
  const { partitionColumns = [], partitionFields = [], buckets, skew } = draft.clauses;
  const names = new Set<string>();
  for (const column of [...draft.columns, ...partitionColumns]) {
    const { name } = column;
    if (names.has(name.text)) {
      const fix = partitionColumns.includes(column) ? "Name a partition column in PARTITIONED BY only." : "Remove one.";
      throw new ParseError(`The table has the column ${name.text} twice. ${fix}`, name);
    }
    names.add(name.text);
  }
  const sorted = (buckets?.sortedBy ?? []).map((key) => (typeof key === "string" ? key : key.desc));
  const missing = [
    ...partitionFields.map((field) => field.column),
    ...draft.constraints.flatMap((constraint) => constraint.columns),
    ...[...(buckets?.by ?? []), ...sorted, ...(skew ? [skew.column] : [])].map((text) => ({ ...span, text })),
  ].find((name) => !names.has(name.text));
  if (missing !== undefined) throw noSuchColumn(missing);
  return draft;
}

/** The names of the data columns that act as partition keys. */
function promotedKeys({ columns, clauses }: Draft): readonly string[] {
  const fields = clauses.partitionFields ?? [];
  const keys = fields.map((field) => field.column.text);
  if (fields.some((field) => field.transform !== "identity")) return [];
  // Spark moves partition columns to the end. Iceberg and Delta do not, and inserts bind by position.
  const staysInPlace = isIcebergTable(clauses) || clauses.provider === "delta";
  return staysInPlace && keys.some((key, index) => columns.at(index - keys.length)?.name.text !== key) ? [] : keys;
}

function skewValue(text: string, type: HiveType): KeyValue[] {
  if (isText(type)) return [text];
  const digits = isInteger(type) ? /^(-?\d+)[LSY]?$/i.exec(text)?.[1] : undefined;
  if (digits === undefined) return [];
  return [Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits)];
}

export function toDefinition(draft: Draft, database: string | undefined, name: string): TableDefinition {
  const { clauses, constraints } = draft;
  const columnsOf = (kind: Constraint["kind"]): string[] =>
    constraints.flatMap((constraint) =>
      constraint.kind === kind ? constraint.columns.map((column) => column.text) : [],
    );
  const notNull = new Set(columnsOf("not null"));
  // This SerDe reads every column as a string, whatever type it was declared with.
  const allStrings = clauses.serde?.endsWith(".OpenCSVSerde") === true;
  const define = (column: ColumnSpec, isKey: boolean): ColumnDefinition => ({
    name: column.name.text,
    type: allStrings && !isKey ? STRING : column.type,
    nullable: !isKey && !notNull.has(column.name.text),
    ...(column.comment && column.comment !== "from deserializer" ? { comment: column.comment } : {}),
  });

  const promoted = promotedKeys(draft);
  const columns = draft.columns
    .filter((column) => !promoted.includes(column.name.text))
    .map((column) => define(column, false));
  const partitions = [
    ...promoted.flatMap((key) => draft.columns.filter((column) => column.name.text === key)),
    ...(clauses.partitionColumns ?? []),
  ].map((column) => define(column, true));
  const fields = promoted.length > 0 ? [] : (clauses.partitionFields ?? []);
  const transforms = fields.length > 0 ? fields.map((field) => ({ ...field, column: field.column.text })) : undefined;

  const key = columnsOf("primary key").filter((part) => columns.some((column) => column.name === part));
  const skewed = clauses.skew && columns.find((column) => column.name === clauses.skew?.column);
  const hot = skewed ? (clauses.skew?.values ?? []).flatMap((value) => skewValue(value, skewed.type)) : [];
  const storage = draft.view ? undefined : storageOf(clauses, draft.external, transforms);
  const comment = clauses.comment ?? clauses.properties?.get("comment");
  return {
    database,
    name,
    columns,
    partitions,
    size: "large",
    ...(key.length > 0 && { key }),
    ...(clauses.buckets && { buckets: clauses.buckets }),
    ...(skewed && hot.length > 0 && { hotKeys: { [skewed.name]: hot } }),
    ...(storage && { storage }),
    ...(draft.view && { view: true }),
    ...(comment ? { comment } : {}),
  };
}
