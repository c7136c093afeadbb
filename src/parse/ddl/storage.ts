import type { FileFormat, Storage } from "../../schema/table-definition.js";
import { variablesIn } from "../variables.js";
import type { Clauses, Properties } from "./syntax.js";

/** Each format, with the ends of the class names that SHOW CREATE TABLE prints for it. */
const FORMATS: readonly (readonly [FileFormat, input: RegExp, serde: RegExp])[] = [
  ["orc", /\.OrcInputFormat$/, /\.OrcSerde$/],
  ["parquet", /ParquetInputFormat$/, /\.ParquetHiveSerDe$/],
  ["avro", /\.AvroContainerInputFormat$/, /\.AvroSerDe$/],
  ["rcfile", /\.RCFileInputFormat$/, /\.LazyBinaryColumnarSerDe$/],
  ["sequencefile", /\.SequenceFileInputFormat$/, /\.LazySimpleSerDe$/],
  ["textfile", /\.mapred\.TextInputFormat$/, /\.LazySimpleSerDe$/],
  ["jsonfile", /^$/, /\.serde2\.JsonSerDe$/],
];

/** The format that a word after STORED AS names. Hive also takes ORCFILE, PARQUETFILE and AVROFILE. */
export function formatNamed(word: string | undefined): FileFormat | undefined {
  return FORMATS.find(([name]) => name === word || `${name}file` === word)?.[0];
}

const DELIMITER_PROPERTIES = [
  ["field.delim", "fields"],
  ["escape.delim", "escape"],
  ["collection.delim", "items"],
  ["colelction.delim", "items"], // Hive 2's spelling
  ["mapkey.delim", "mapKeys"],
  ["line.delim", "lines"],
  ["serialization.null.format", "null"],
] as const;

/** Table properties that say how files are read or written. The rest are statistics, addresses and bookkeeping. */
const FORMAT_PROPERTY =
  /^(?:orc\.|parquet\.|skip\.|write\.(?!.*path)|avro\.output\.|format-version$|transactional_properties$)/;
/** Generated code is committed, so what may be a credential or an address stays out of it. */
const PRIVATE_PROPERTY =
  /passw|pwd|secret|token|credential|auth|jaas|user|(?:access|api|account|private).?key|ur[il]$|path$|^avro\.schema\.|^serialization\.format$/i;

function kept(properties: Properties | undefined, keep: (key: string) => boolean): Record<string, string> | undefined {
  const entries = [...(properties ?? [])].filter(
    ([key, value]) => keep(key) && !PRIVATE_PROPERTY.test(key) && variablesIn(value).length === 0,
  );
  return entries.length === 0 ? undefined : Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** A property whose name and value Hive reads in any letter case. */
function flag({ properties }: Clauses, name: string): string | undefined {
  return (properties?.get(name) ?? properties?.get(name.toUpperCase()))?.toLowerCase();
}

export function isIcebergTable(clauses: Clauses): boolean {
  const { handler = "", provider } = clauses;
  return (
    /^iceberg$|IcebergStorageHandler$/i.test(handler) ||
    provider === "iceberg" ||
    flag(clauses, "table_type") === "iceberg"
  );
}

function formatOf({ format, provider, serdeProperties }: Clauses): Storage["format"] {
  const given = format ?? (provider === "hive" ? serdeProperties?.get("fileFormat")?.toLowerCase() : undefined);
  if (typeof given === "object") return FORMATS.find(([, input]) => input.test(given.input))?.[0] ?? given;
  return formatNamed(given);
}

function rowFormatOf(clauses: Clauses, format: Storage["format"]): Pick<Storage, "delimiters" | "serde"> {
  const { serde, serdeProperties, properties } = clauses;
  const usual = FORMATS.find(([name]) => name === (format ?? "textfile"))?.[2];
  if (serde !== undefined && !usual?.test(serde)) {
    return { serde: { class: serde, ...present({ properties: kept(serdeProperties, () => true) }) } };
  }
  const delimiters: Record<string, string | undefined> = {};
  for (const [key, name] of DELIMITER_PROPERTIES) {
    delimiters[name] ??= properties?.get(key) ?? serdeProperties?.get(key) ?? clauses.delimiters?.[name];
  }
  return { delimiters: present(delimiters) };
}

/** The object without its undefined fields, or `undefined` if none is left. */
function present<Fields extends object>(fields: Fields): Fields | undefined {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
  return entries.length === 0 ? undefined : (Object.fromEntries(entries) as Fields);
}

/**
 * Storage in one spelling, whether the DDL was written by hand or printed by a server. LOCATION is left out: a copy
 * of the table made for a test must not share the real one's files.
 */
export function storageOf(clauses: Clauses, external: boolean, transforms: Storage["transforms"]): Storage | undefined {
  const iceberg = isIcebergTable(clauses);
  const handler = iceberg ? "iceberg" : clauses.handler;
  const provider =
    iceberg || clauses.provider === "hive" || clauses.provider?.includes("{") ? undefined : clauses.provider;
  const format = formatOf(clauses);
  // Hive 4 turns a plain CREATE TABLE into an external table, and marks it so.
  const isExternal =
    (flag(clauses, "external") ?? String(external)) === "true" && flag(clauses, "translated_to_external") !== "true";
  return present({
    format,
    handler,
    provider,
    external: isExternal || undefined,
    transactional: flag(clauses, "transactional") === "true" || undefined,
    ...(handler === undefined && provider === undefined && rowFormatOf(clauses, format)),
    properties: kept(
      clauses.properties,
      (key) => FORMAT_PROPERTY.test(key) && clauses.properties?.get(key) !== "default",
    ),
    transforms,
  });
}
