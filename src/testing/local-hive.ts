import { randomBytes } from "node:crypto";
import type { Target } from "../builder/source.js";
import { connect, type HiveClient } from "../client/client.js";
import { quote } from "../emit/names.js";
import { HqlError, showValue } from "../schema/error.js";
import type { EngineName } from "./engines.js";
import type { InputRow } from "./input-row.js";
import { loadTable, ROW_FUNCTION } from "./load.js";
import { localTable } from "./local-table.js";
import { type LocalServerOptions, startLocalServer } from "./server.js";
import { sharedServer } from "./shared-server.js";

/** How to start a local Hive. */
export interface LocalHiveOptions extends LocalServerOptions {
  /** Turns on ACID tables from the start. `load` does so by itself for a table declared transactional. */
  readonly transactions?: boolean;
}

/** The client that `connect` gives, on an empty warehouse of its own. */
export interface LocalHive extends HiveClient {
  readonly engine: EngineName;
  /** The URL of this warehouse, for code that connects by itself. Pass it `databases` too. */
  readonly url: string;
  /** The `databases` option with which this client compiles. */
  readonly databases: (name: string) => string;
  /**
   * A database's name on the server, for HQL written as text. On a shared server it has a private prefix.
   *
   * @example
   * await hive.execute(`SHOW PARTITIONS ${hive.database("shop")}.orders`);
   */
  database(name: string): string;
  /**
   * Creates the table and its database, and makes these its only rows. A nullable column that is left out is NULL.
   *
   * @example
   * await hive.load(shop.cities, [{ id: 1, name: "Oslo" }]);
   */
  load<T extends Target>(table: T, rows: readonly NoInfer<InputRow<T>>[]): Promise<void>;
  /** Deletes the warehouse, and stops the server unless it is shared. */
  close(): Promise<void>;
}

const TRANSACTION_SETTINGS = [
  "hive.support.concurrency=true",
  "hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
  // On MapReduce, the task that builds a map join's table cannot read an ACID table.
  "hive.auto.convert.join=false",
];

async function dropDatabases(client: HiveClient, prefix: string): Promise<void> {
  const names = (await client.execute("SHOW DATABASES")).rows.flatMap(Object.values) as string[];
  await client.execute("USE default");
  for (const name of names) if (name.startsWith(prefix)) await client.execute(`DROP DATABASE ${quote(name)} CASCADE`);
}

/**
 * Starts a real Hive on this machine and connects to it. The first call downloads it, which needs a JDK and Maven.
 * Under {@link shareLocalHive} it takes a private warehouse on the running server instead.
 *
 * @example
 * const hive = await startLocalHive();
 * await hive.load(shop.cities, [{ id: 1, name: "Oslo" }]);
 * const rows = await hive.query(from(shop.cities).select(({ cities }) => ({ name: cities.name })));
 * await hive.close();
 */
export async function startLocalHive(options: LocalHiveOptions = {}): Promise<LocalHive> {
  if (options.transactions && options.engine === "spark")
    throw new HqlError("Spark has no ACID tables. Use a Hive engine.");
  const shared = sharedServer(options);
  const server = shared === undefined ? await startLocalServer(options) : { ...shared, stop: undefined };
  const { engine } = server;
  const prefix = shared && `t${randomBytes(5).toString("hex")}`;
  const database = (name: string): string =>
    prefix === undefined || name.startsWith(prefix) ? name : `${prefix}_${name}`;

  const client = await connect({ url: server.url, databases: database, connectTimeout: 120_000 }).catch(
    async (error: unknown) => {
      await server.stop?.();
      throw error;
    },
  );
  const enableTransactions = async (): Promise<void> => {
    for (const setting of TRANSACTION_SETTINGS) await client.execute(`SET ${setting}`);
  };
  const createDatabase = (name: string): Promise<unknown> =>
    client.execute(`CREATE DATABASE IF NOT EXISTS ${quote(database(name))}`);

  // The metastore creates its own tables at first use, and deadlocks if two statements do so at once.
  let loading: Promise<unknown> = Promise.resolve();
  const load = async (target: Target | undefined, rows: readonly unknown[]): Promise<void> => {
    if (target?.definition === undefined) {
      throw new HqlError(`load needs a table made by table(), but got ${showValue(target)}.`);
    }
    const table = localTable(target.definition, engine);
    if (table.storage?.transactional) await enableTransactions();
    if (table.database !== undefined) await createDatabase(table.database);
    await loadTable(client, engine, table, table.database && database(table.database), rows);
  };

  let closing: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    try {
      if (prefix !== undefined) await dropDatabases(client, prefix);
    } finally {
      await client.close().finally(server.stop);
    }
  };

  try {
    if (options.transactions) await enableTransactions();
    await createDatabase("default");
    await client.execute(`USE ${quote(database("default"))}`);
    await client.execute(`CREATE TEMPORARY FUNCTION ${ROW_FUNCTION} AS 'typedhql.RowFile'`);
  } catch (error) {
    await client.close().finally(server.stop);
    throw error;
  }
  return {
    ...client,
    engine,
    url: server.url.replace("/default;", `/${database("default")};`),
    databases: database,
    database,
    load: (table, rows) => {
      const loaded = loading.then(() => load(table, rows));
      loading = loaded.catch(() => {});
      return loaded;
    },
    close: () => {
      closing ??= close();
      return closing;
    },
  };
}
