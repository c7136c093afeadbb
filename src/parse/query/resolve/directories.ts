import { literal } from "../../../plan/literal.js";
import type { Query } from "../../../plan/query.js";
import type { Statement } from "../../../plan/statement.js";
import { STRING } from "../../../schema/hive-type.js";
import type { FileFormat, Storage } from "../../../schema/table-definition.js";
import type { DirectoryTarget } from "../syntax.js";
import { pathValue } from "./literals.js";
import { reprojected } from "./projection.js";
import { type Reading, ResolveError } from "./reading.js";

const FORMATS: readonly FileFormat[] = ["orc", "parquet", "textfile", "sequencefile", "rcfile", "avro", "jsonfile"];

/** The query with its bare NULLs as strings, since a file or a table needs a type for each column. */
export function storable(reading: Reading, query: Query): Query {
  const asText = () => literal(null, STRING);
  const columns = query.columns.map(({ name, type }, at) => ({
    name,
    at,
    change: type.kind === "void" ? asText : undefined,
  }));
  return reprojected(reading, query, columns);
}

function storageOf(target: DirectoryTarget): Storage {
  const { provider, options, delimiters } = target;
  const unknown = [provider, target.format, ...options.values(), ...Object.values(delimiters)].find((text) =>
    text?.includes("${"),
  );
  if (unknown !== undefined) {
    throw new ResolveError(`The format of an export cannot wait for ${unknown}. Give its value with --var.`, target);
  }
  if (provider !== undefined) {
    return {
      provider,
      serde: options.size === 0 ? undefined : { class: provider, properties: Object.fromEntries(options) },
    };
  }
  const format = FORMATS.find((each) => each === (target.format ?? "textfile"));
  if (format !== undefined) return format === "textfile" ? { format, delimiters } : { format };
  throw new ResolveError(`${target.format} is not a file format. Use ${FORMATS.join(", ")}.`, target);
}

export function resolveDirectory(target: DirectoryTarget, query: Query, reading: Reading): Statement {
  const path = pathValue(reading, "text" in target.path ? target.path.text : "");
  const { local } = target;
  return reading.at(
    { kind: "export", query: storable(reading, query), path, local, storage: storageOf(target) },
    target,
  );
}
