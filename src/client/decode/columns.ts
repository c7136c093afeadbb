import { decimal, type HiveType } from "../../schema/hive-type.js";
import type { ColumnDescription } from "../thrift/service.js";

/** A type whose members the protocol does not describe. Its values come as the server's text. */
interface OpaqueType {
  readonly kind: "array" | "map" | "struct" | "uniontype" | "other";
}

/** A column as the server describes it. */
export interface ServerColumn {
  readonly name: string;
  readonly type: HiveType | OpaqueType;
}

/** By Thrift's TTypeId. */
const KINDS = [
  "boolean",
  "tinyint",
  "smallint",
  "int",
  "bigint",
  "float",
  "double",
  "string",
  "timestamp",
  "binary",
  "array",
  "map",
  "struct",
  "uniontype",
  "other",
  "decimal",
  "void",
  "date",
  "varchar",
  "char",
  "interval_year_month",
  "interval_day_time",
  "timestamptz",
] as const;

function describedType(description: ColumnDescription): ServerColumn["type"] {
  const { id = -1, qualifiers } = description.type?.entries?.[0]?.primitive ?? {};
  const qualifier = (name: string): number | undefined => qualifiers?.byName?.get(name)?.number;
  const kind = KINDS[id] ?? "other";
  if (kind === "decimal") return decimal(qualifier("precision") ?? 38, qualifier("scale") ?? 0);
  if (kind !== "char" && kind !== "varchar") return { kind } as ServerColumn["type"];
  const length = qualifier("characterMaximumLength");
  return length === undefined ? { kind: "string" } : { kind, length };
}

/** Hive writes `alias.column`. The alias is kept only where it tells two columns apart; repeats get `_2`, `_3`. */
export function serverColumns(descriptions: readonly ColumnDescription[]): ServerColumn[] {
  const short = descriptions.map(({ name = "" }) => name.replace(/^[A-Za-z_]\w*\.(?=[^.]+$)/, ""));
  const uses = new Map<string, number>();
  for (const name of short) uses.set(name, (uses.get(name) ?? 0) + 1);
  const taken = new Set<string>();
  return descriptions.map((description, index) => {
    const wanted = (uses.get(short[index] ?? "") === 1 ? short[index] : description.name) ?? "";
    let name = wanted;
    for (let n = 2; taken.has(name) || (name !== wanted && uses.has(name)); n++) name = `${wanted}_${n}`;
    taken.add(name);
    return { name, type: describedType(description) };
  });
}
