import { randomBytes } from "node:crypto";
import type { Target } from "../builder/source.js";
import { connect, type HiveClient } from "../client/client.js";
import { quote } from "../emit/names.js";
import { HqlError, showValue } from "../schema/error.js";
import type { EngineName } from "./engines.js";
import type { InputRow } from "./input-row.js";
import { enableLoading, enableTransactions, loadTable } from "./load.js";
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

async function openWarehouse(
  url: string,
  databases: (name: string) => string,
  options: LocalHiveOptions,
): Promise<HiveClient> {
  const client = await connect({ url, databases, connectTimeout: 120_000 });
  try {
    if (options.transactions) await enableTransactions(client);
    await client.execute(`CREATE DATABASE IF NOT EXISTS ${quote(databases("default"))}`);
    await client.execute(`USE ${quote(databases("default"))}`);
    await enableLoading(client);
    return client;
  } catch (error) {
    await client.close();
    throw error;
  }
}

/** A server that is not shared has no prefix, and its databases end with it. */
async function dropDatabases(client: HiveClient, prefix: string | undefined): Promise<void> {
  if (prefix === undefined) return;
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
  const shared = sharedServer(options);
  if (options.transactions && (shared ?? options).engine === "spark") {
    throw new HqlError("Spark has no ACID tables. Use a Hive engine, or the iceberg option.");
  }
  const server = shared === undefined ? await startLocalServer(options) : { ...shared, stop: undefined };
  const prefix = shared && `t${randomBytes(5).toString("hex")}_`;
  const database = (name: string): string => (prefix === undefined || name.startsWith(prefix) ? name : prefix + name);
  const client = await openWarehouse(server.url, database, options).catch(async (error: unknown) => {
    await server.stop?.();
    throw error;
  });

  let loading: Promise<unknown> = Promise.resolve();
  let closing: Promise<void> | undefined;
  return {
    ...client,
    engine: server.engine,
    url: server.url.replace("/default;", `/${database("default")};`),
    database,
    databases: database,
    async load(table, rows) {
      if (table?.definition === undefined) {
        throw new HqlError(`load needs a table made by table(), but got ${showValue(table)}.`);
      }
      // One at a time: two loads may create the same database, or replace the same table.
      const loaded = loading.then(() => loadTable(client, database, table.definition, rows));
      loading = loaded.catch(() => {});
      await loaded;
    },
    close() {
      closing ??= dropDatabases(client, prefix).finally(client.close).finally(server.stop);
      return closing;
    },
  };
}
