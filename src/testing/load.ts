import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { HiveClient } from "../client/client.js";
import { printText } from "../emit/literal.js";
import { quote } from "../emit/names.js";
import { typeText } from "../schema/hive-type.js";
import type { ColumnDefinition, TableDefinition } from "../schema/table-definition.js";
import type { EngineName } from "./engines.js";
import { limitOf } from "./local-table.js";
import { encodeRows } from "./row-file.js";

export const ROW_FUNCTION = "typed_hql_rows";

function createTable(name: string, { columns, partitions, buckets, storage }: TableDefinition): string {
  const list = (each: readonly ColumnDefinition[]): string =>
    each.map((column) => `${quote(column.name)} ${typeText(column.type, quote)}`).join(", ");
  return [
    `CREATE TABLE ${name} (${list(columns)})`,
    storage?.provider ? `USING ${storage.provider}` : "",
    partitions.length > 0 ? `PARTITIONED BY (${list(partitions)})` : "",
    buckets ? `CLUSTERED BY (${buckets.by.map(quote).join(", ")}) INTO ${buckets.count} BUCKETS` : "",
    storage?.format ? `STORED AS ${storage.format}` : "",
    storage?.transactional ? "TBLPROPERTIES ('transactional'='true')" : "",
  ].join(" ");
}

const SETTINGS = {
  "hive.exec.dynamic.partition.mode": "nonstrict",
  "hive.exec.max.dynamic.partitions": 10_000,
  "hive.exec.max.dynamic.partitions.pernode": 10_000,
  "hive.merge.mapfiles": false,
  "hive.stats.column.autogather": false,
};

/** Replaces a table with one that holds just these rows. Bad rows are refused before anything is dropped. */
export async function loadTable(
  client: HiveClient,
  engine: EngineName,
  table: TableDefinition,
  database: string | undefined,
  rows: readonly unknown[],
): Promise<void> {
  const encoded = encodeRows(table, rows, limitOf(table, engine));
  const name = database === undefined ? quote(table.name) : `${quote(database)}.${quote(table.name)}`;
  await client.execute(`DROP TABLE IF EXISTS ${name} PURGE`);
  await client.execute(createTable(name, table));
  if (rows.length === 0) return;

  const folder = await mkdtemp(join(tmpdir(), "typed-hql-rows-"));
  try {
    const file = join(folder, "rows");
    await writeFile(file, encoded);
    const keys = table.partitions.map((key) => quote(key.name)).join(", ");
    const target = keys === "" ? name : `${name} PARTITION (${keys})`;
    await client.execute(`INSERT INTO TABLE ${target} SELECT ${ROW_FUNCTION}(${printText(file)})`, {
      settings: SETTINGS,
    });
  } finally {
    await rm(folder, { recursive: true });
  }
}
