// Spark's own text for a nested value leaves quotes unescaped, so the value is fetched as JSON.

import type { HiveType } from "../../schema/hive-type.js";
import { readNested } from "../decode/nested.js";
import { contains, fieldOf, type Lossless } from "./members.js";

const JSON_OPTIONS =
  "map('ignoreNullFields', 'false', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS', " +
  "'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')";

/** Spark's JSON writes a key in its internal form, which for these kinds is not its text. */
function hasOpaqueKey(type: HiveType): boolean {
  return type.kind === "map" && ["binary", "date", "timestamp"].includes(type.key.kind);
}

function withTextKeys(value: string, type: HiveType, depth: number): string {
  if (!contains(type, hasOpaqueKey)) return value;
  const [k, v] = [`k${depth}`, `v${depth}`];
  if (type.kind === "array") return `transform(${value}, ${v} -> ${withTextKeys(v, type.element, depth + 1)})`;
  if (type.kind === "struct") {
    const fields = type.fields.map((each) => `'${each.name}', ${withTextKeys(fieldOf(value, each), each.type, depth)}`);
    return `if(${value} IS NULL, NULL, named_struct(${fields.join(", ")}))`;
  }
  if (type.kind !== "map") return value;
  const map = `transform_values(${value}, (${k}, ${v}) -> ${withTextKeys(v, type.value, depth + 1)})`;
  const key = type.key.kind === "binary" ? `base64(${k})` : `CAST(${k} AS string)`;
  return hasOpaqueKey(type) ? `transform_keys(${map}, (${k}, ${v}) -> ${key})` : map;
}

export function losslessOnSpark(type: HiveType): Lossless {
  // Inside an array any type is accepted, so a column that is no longer nested shows as drift.
  return {
    spell: (column) => `to_json(array(${withTextKeys(column, type, 0)}), ${JSON_OPTIONS})`,
    read: (text) => readNested(text.slice(1, -1), type),
  };
}
