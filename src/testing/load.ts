import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createTable } from "../builder/commands/create.js";
import { TableBuilder } from "../builder/source-builder.js";
import type { HiveClient } from "../client/client.js";
import { printText } from "../emit/literal.js";
import { quote } from "../emit/names.js";
import { isIceberg, type TableDefinition } from "../schema/table-definition.js";
import { limitOf } from "./limits.js";
import { localTable } from "./local-table.js";
import { encodeRows } from "./row-file.js";

const INSERT_SETTINGS = {
  "hive.exec.dynamic.partition.mode": "nonstrict",
  "hive.exec.max.dynamic.partitions": 10_000,
  "hive.exec.max.dynamic.partitions.pernode": 10_000,
  "hive.merge.mapfiles": false,
  "hive.stats.column.autogather": false,
};

const TRANSACTION_SETTINGS = [
  "hive.support.concurrency=true",
  "hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
  // On MapReduce, the task that builds a map join's table cannot read an ACID table.
  "hive.auto.convert.join=false",
];

export async function enableTransactions(client: HiveClient): Promise<void> {
  for (const setting of TRANSACTION_SETTINGS) await client.execute(`SET ${setting}`);
}

/** Registers the function through which rows reach a table. */
export async function enableLoading(client: HiveClient): Promise<void> {
  await client.execute("CREATE TEMPORARY FUNCTION typed_hql_rows AS 'typedhql.RowFile'");
}

async function hasIceberg(client: HiveClient): Promise<boolean> {
  return JSON.stringify((await client.execute("SET spark.sql.extensions")).rows).includes("Iceberg");
}

async function insert(client: HiveClient, target: string, encoded: Uint8Array): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "typed-hql-rows-"));
  try {
    const file = join(folder, "rows");
    await writeFile(file, encoded);
    const hql = `INSERT INTO TABLE ${target} SELECT typed_hql_rows(${printText(file)})`;
    await client.execute(hql, { settings: INSERT_SETTINGS });
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Replaces a table with one that holds just these rows. Bad rows are refused before anything is dropped. */
export async function loadTable(
  client: HiveClient,
  databases: (name: string) => string,
  declared: TableDefinition,
  rows: readonly unknown[],
): Promise<void> {
  const { dialect } = client;
  const table = localTable(declared, dialect, isIceberg(declared) && (await hasIceberg(client)));
  const encoded = encodeRows(declared, rows, limitOf(table, dialect));
  const create = createTable(new TableBuilder(table) as never).toHql({ dialect, databases });

  const database = table.database && quote(databases(table.database));
  const name = database ? `${database}.${quote(table.name)}` : quote(table.name);
  if (table.storage?.transactional) await enableTransactions(client);
  if (database) await client.execute(`CREATE DATABASE IF NOT EXISTS ${database}`);
  await client.execute(`DROP TABLE IF EXISTS ${name} PURGE`);
  await client.execute(create);
  if (rows.length === 0) return;
  const keys = isIceberg(table) ? "" : table.partitions.map((key) => quote(key.name)).join(", ");
  await insert(client, keys ? `${name} PARTITION (${keys})` : name, encoded);
}
