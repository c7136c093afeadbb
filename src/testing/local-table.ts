import { typeText } from "../schema/hive-type.js";
import { isIceberg, type Storage, type TableDefinition } from "../schema/table-definition.js";
import type { EngineName } from "./engines.js";

function localStorage(table: TableDefinition, engine: EngineName, hasIceberg: boolean): Storage {
  const { provider, serde, handler, delimiters, transactional, transforms, ...rest } = table.storage ?? {};
  const format = rest.format ?? (delimiters && "textfile");
  if (hasIceberg && isIceberg(table)) return { handler, transforms };
  if (transactional && engine !== "spark") return { format: "orc", transactional };
  if (serde === undefined && handler === undefined) {
    if (engine === "spark" && /^(orc|parquet)$/i.test(provider ?? "")) return { provider };
    if (format === "textfile") return { format, delimiters };
    if (format === "parquet") return { format };
  }
  // Hive cannot read this type back from ORC.
  const zoned = table.columns.some(({ type }) => typeText(type).includes("with local time zone"));
  return { format: zoned ? "textfile" : "orc" };
}

/**
 * The table that stands in for a production one. It is always a managed table inside the local warehouse, so a declared
 * LOCATION is never touched. ORC replaces a view, and any format that needs more than the engine's own jars.
 */
export function localTable(table: TableDefinition, engine: EngineName, hasIceberg: boolean): TableDefinition {
  return {
    ...table,
    view: false,
    // A schema's notNull is often a promise that no constraint backs, and constraints change Hive's plans.
    columns: table.columns.map((column) => ({ ...column, nullable: true })),
    storage: localStorage(table, engine, hasIceberg),
  };
}
