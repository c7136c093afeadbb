import type { HiveType } from "../schema/hive-type.js";
import type { Storage, TableDefinition } from "../schema/table-definition.js";
import type { EngineName } from "./engines.js";
import type { Limit } from "./row-file.js";

// Values that their type allows, but that a real table was seen to change without a word.

const DEFAULT_PARTITION = "__HIVE_DEFAULT_PARTITION__";
const TEXT_SEPARATORS = [..."\n\r\x01\x02\x03\x04\x05\x06\x07\b"];

function typeProblem(value: unknown, { kind }: HiveType, engine: EngineName): string | undefined {
  if (kind === "float" && Number.isFinite(value) && !Number.isFinite(Math.fround(value as number))) {
    return "is too large for a float. Use t.double.";
  }
  if ((kind === "date" || kind === "timestamp") && /^1582-10-(0[5-9]|1[0-4])/.test(String(value))) {
    return "is one of the ten days that the Gregorian reform skipped, which engines move. Use another day.";
  }
  if (kind === "timestamp" && engine === "spark" && /\.\d{6}0*[1-9]/.test(String(value))) {
    return "is finer than the microseconds that Spark keeps. Use at most six digits after the point.";
  }
  return undefined;
}

function partitionProblem(value: unknown, engine: EngineName): string | undefined {
  if (value === "" || value === DEFAULT_PARTITION) return `would be stored as ${DEFAULT_PARTITION}. Give it a value.`;
  return value === false && engine === "hive2" ? "would be read as true on Hive 2. Use a string key." : undefined;
}

function orcProblem(value: unknown, type: HiveType, engine: EngineName): string | undefined {
  if (typeof value !== "string") return undefined;
  if (type.kind === "timestamp" && value < "1970") {
    const shifts = /^1969-12-31 23:59:59\.0{0,2}[1-9]/.test(value) || (engine === "hive2" && /\.000+[1-9]/.test(value));
    if (shifts) return "would come back from ORC a second off. Leave out the fraction, or use Parquet.";
  }
  if (engine === "hive2" && "length" in type && Buffer.byteLength(value) > type.length) {
    return `takes more than ${type.length} bytes, and Hive 2 cuts an ORC ${type.kind} by bytes. Use t.string.`;
  }
  return undefined;
}

/** In a text file, an array or struct with one member is written just as that member is. */
function hasLoneBlankMember(value: unknown, type: HiveType): boolean {
  if (type.kind === "struct") return type.fields.length === 1 && (Object.values(value as object)[0] ?? null) === null;
  if (type.kind !== "array" || !Array.isArray(value) || value.length !== 1) return false;
  const [member] = value;
  return member === null || (member?.length ?? member?.size) === 0;
}

function textProblem(value: unknown, type: HiveType, { delimiters = {} }: Storage): string | undefined {
  const { null: nullText = "\\N", escape: _, ...separators } = delimiters;
  const changes =
    typeof value === "string"
      ? value === nullText || [...TEXT_SEPARATORS, ...Object.values(separators)].some((each) => value.includes(each))
      : hasLoneBlankMember(value, type);
  return changes ? "would not come back unchanged from a text table. Store the table as ORC." : undefined;
}

/** The values that this table would change, on this engine. */
export function limitOf({ storage = {}, partitions }: TableDefinition, engine: EngineName): Limit {
  const format = storage.provider?.toLowerCase() ?? storage.format;
  const keys = new Set(partitions.map((key) => key.name));
  return (value, type, column) => {
    const problem = typeProblem(value, type, engine);
    if (problem !== undefined) return problem;
    if (keys.has(column)) return partitionProblem(value, engine);
    if (format === "orc") return orcProblem(value, type, engine);
    return format === "textfile" ? textProblem(value, type, storage) : undefined;
  };
}
