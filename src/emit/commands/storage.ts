// The clauses of CREATE TABLE and of an export that say how rows are stored.

import { type Dialect, unsupported } from "../../dialect/dialects.js";
import { HqlError, showValue } from "../../schema/error.js";
import type { Buckets, PartitionTransform, Storage } from "../../schema/table-definition.js";
import { printText } from "../literal.js";
import { quote } from "../names.js";

const ICEBERG_HANDLER = "org.apache.iceberg.mr.hive.HiveIcebergStorageHandler";
const TEXT_SERDE = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
const JSON_SERDE = "org.apache.hive.hcatalog.data.JsonSerDe";

const DELIMITER_CLAUSES = [
  ["fields", "FIELDS TERMINATED BY"],
  ["escape", "ESCAPED BY"],
  ["items", "COLLECTION ITEMS TERMINATED BY"],
  ["mapKeys", "MAP KEYS TERMINATED BY"],
  ["lines", "LINES TERMINATED BY"],
  ["null", "NULL DEFINED AS"],
] as const;

/** For the places where HQL takes a bare word. */
function word(text: string, what: string): string {
  if (/^[A-Za-z][\w.]*$/.test(text)) return text;
  throw new HqlError(`${what} must be one word, but is ${showValue(text)}.`);
}

function count(value: number | undefined, what: string): number {
  if (value !== undefined && Number.isSafeInteger(value) && value > 0) return value;
  throw new HqlError(`${what} must be a whole number above 0, but is ${showValue(value)}.`);
}

export function printProperties(properties: Readonly<Record<string, string>>): string {
  const pairs = Object.entries(properties).map(([key, value]) => `${printText(key)}=${printText(value)}`);
  return pairs.length === 1 ? `(${pairs[0]})` : `(\n  ${pairs.join(",\n  ")}\n)`;
}

function printDelimiters(given: NonNullable<Storage["delimiters"]>): string {
  // The grammar has ESCAPED BY only after FIELDS.
  const delimiters = given.escape === undefined ? given : { ...given, fields: given.fields ?? "\x01" };
  const clauses = DELIMITER_CLAUSES.flatMap(([name, clause]) => {
    const value = delimiters[name];
    return value === undefined ? [] : `\n  ${clause} ${printText(value)}`;
  });
  return `ROW FORMAT DELIMITED${clauses.join("")}`;
}

/** The same delimiters as properties of Hive's text serde. Before Hive 3 it misspells one of them. */
function textSerde(delimiters: NonNullable<Storage["delimiters"]>): Storage["serde"] {
  const pairs = Object.entries({
    "field.delim": delimiters.fields,
    "escape.delim": delimiters.escape,
    "collection.delim": delimiters.items,
    "colelction.delim": delimiters.items,
    "mapkey.delim": delimiters.mapKeys,
    "line.delim": delimiters.lines,
    "serialization.null.format": delimiters.null,
  }).filter((pair): pair is [string, string] => pair[1] !== undefined);
  return { class: TEXT_SERDE, properties: Object.fromEntries(pairs) };
}

function serdeProperties({ serde }: Storage): string {
  const { properties = {} } = serde ?? {};
  return Object.keys(properties).length === 0 ? "" : `\nWITH SERDEPROPERTIES ${printProperties(properties)}`;
}

function storedAs(format: NonNullable<Storage["format"]>): string {
  if (typeof format === "string") return `STORED AS ${word(format, "A file format").toUpperCase()}`;
  return `STORED AS\n  INPUTFORMAT ${printText(format.input)}\n  OUTPUTFORMAT ${printText(format.output)}`;
}

function storedBy(storage: Storage, handler: string, dialect: Dialect): string[] {
  if (dialect.engine === "spark") throw unsupported("STORED BY", dialect, "Create the table from Hive.");
  const { format } = storage;
  if (handler === "iceberg" && dialect.name === "hive4") {
    return ["STORED BY ICEBERG", ...(typeof format === "string" ? [storedAs(format)] : [])];
  }
  const serde = storage.serde === undefined ? [] : [`ROW FORMAT SERDE ${printText(storage.serde.class)}`];
  const name = printText(handler === "iceberg" ? ICEBERG_HANDLER : handler);
  return [...serde, `STORED BY ${name}${serdeProperties(storage)}`];
}

/** The Spark data source that holds the table, if one does. */
export function providerOf({ provider, handler }: Storage, dialect: Dialect): string | undefined {
  if (dialect.engine !== "spark") return undefined;
  return handler === "iceberg" ? handler : provider && word(provider, "A provider");
}

export function printProvider(storage: Storage, dialect: Dialect): string | undefined {
  const provider = providerOf(storage, dialect);
  const { properties = {} } = storage.serde ?? {};
  const options = Object.keys(properties).length === 0 ? "" : `\nOPTIONS ${printProperties(properties)}`;
  return provider && `USING ${provider}${options}`;
}

function formatOfProvider(provider: string, dialect: Dialect): Storage["format"] {
  const name = provider.toLowerCase();
  if (name === "orc" || name === "parquet" || name === "avro") return name;
  throw unsupported(`A table USING ${provider}`, dialect, "Create it from Spark, or give it a storage.format.");
}

/** ROW FORMAT and STORED, for a table that no Spark data source holds. */
export function printFormat(storage: Storage, dialect: Dialect): string[] {
  const { handler, provider, serde, delimiters } = storage;
  if (handler !== undefined) return storedBy(storage, handler, dialect);
  const format = storage.format ?? (provider === undefined ? undefined : formatOfProvider(provider, dialect));
  if (format === "jsonfile" && dialect.name !== "hive4") {
    return printFormat({ ...storage, format: "textfile", serde: serde ?? { class: JSON_SERDE } }, dialect);
  }
  const isText = (format ?? "textfile") === "textfile";
  if (dialect.engine === "spark" && serde === undefined && delimiters?.null !== undefined && isText) {
    // Spark reads NULL DEFINED AS and ignores it.
    return printFormat({ format: "textfile", serde: textSerde(delimiters) }, dialect);
  }
  const lines = format === undefined ? [] : [storedAs(format)];
  if (serde !== undefined) return [`ROW FORMAT SERDE ${printText(serde.class)}${serdeProperties(storage)}`, ...lines];
  const delimited = delimiters !== undefined && (dialect.engine === "hive" || isText);
  if (delimited) return [printDelimiters(delimiters), ...lines];
  if (delimiters === undefined || format === "orc" || format === "parquet" || format === "avro") return lines;
  throw unsupported("ROW FORMAT DELIMITED on a file that is not text", dialect, "Create the table from Hive.");
}

export function printBuckets({ by, count: buckets, sortedBy = [] }: Buckets): string {
  const keys = sortedBy.map((key) => (typeof key === "string" ? quote(key) : `${quote(key.desc)} DESC`));
  const sorted = keys.length === 0 ? "" : ` SORTED BY (${keys.join(", ")})`;
  return `CLUSTERED BY (${by.map(quote).join(", ")})${sorted} INTO ${count(buckets, "A bucket count")} BUCKETS`;
}

export function printTransform({ transform, column, width }: PartitionTransform, dialect: Dialect): string {
  if (transform === "identity") return quote(column);
  const name = word(transform, "A partition transform");
  if (transform === "bucket" || transform === "truncate") {
    return `${name}(${count(width, `The width of ${name}(${column})`)}, ${quote(column)})`;
  }
  return `${name}${dialect.engine === "spark" ? "s" : ""}(${quote(column)})`;
}
