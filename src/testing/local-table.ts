import type { HiveType } from "../schema/hive-type.js";
import type { Storage, TableDefinition } from "../schema/table-definition.js";
import type { EngineName } from "./engines.js";
import type { Limit } from "./row-file.js";

/** Whether the engine can write the table as declared, with nothing more installed. */
function isBuiltIn({ format, provider, serde, handler }: Storage, engine: EngineName): boolean {
  if (serde !== undefined || handler !== undefined) return false;
  if (provider !== undefined) return engine === "spark" && /^(orc|parquet)$/i.test(provider);
  return format === "orc" || format === "parquet" || format === "textfile";
}

/**
 * The table that stands in for a production one. It is always a managed table inside the local warehouse, so a declared
 * LOCATION is never touched. ORC replaces a view and any format that is not built in.
 */
export function localTable(table: TableDefinition, engine: EngineName): TableDefinition {
  const declared = table.storage ?? {};
  const { format, provider, delimiters } = declared;
  const storage: Storage = isBuiltIn(declared, engine) ? { format, provider, delimiters } : { format: "orc" };
  const transactional = declared.transactional === true && engine !== "spark";
  return { ...table, view: false, storage: transactional ? { format: "orc", transactional } : storage };
}

function textProblem(value: unknown, type: HiveType, { delimiters = {} }: Storage): string | undefined {
  const { null: nullText = "\\N", escape: _, ...separators } = delimiters;
  const isEmptyText = (member: unknown): boolean => member === "" || (member as unknown[] | null)?.length === 0;
  const ambiguous =
    typeof value === "string"
      ? value === nullText ||
        [...value].some((character) => "\n\r\x01\x02\x03\x04\x05\x06\x07\b".includes(character)) ||
        Object.values(separators).some((separator) => separator && value.includes(separator))
      : type.kind === "array" && Array.isArray(value) && value.length === 1 && isEmptyText(value[0]);
  return ambiguous ? "would not come back unchanged from a text table. Store the table as ORC." : undefined;
}

/** The values that this table would change without a word, on this engine. */
export function limitOf(table: TableDefinition, engine: EngineName): Limit {
  const { storage = {}, partitions } = table;
  return (value, type, column) => {
    if (engine === "spark" && type.kind === "timestamp" && /\.\d{6}0*[1-9]/.test(String(value))) {
      return "is finer than the microseconds that Spark keeps. Use at most six digits after the point.";
    }
    if (partitions.some((key) => key.name === column)) {
      return value === ""
        ? "is empty, which Hive would store as __HIVE_DEFAULT_PARTITION__. Give it a value."
        : undefined;
    }
    return storage.format === "textfile" ? textProblem(value, type, storage) : undefined;
  };
}
