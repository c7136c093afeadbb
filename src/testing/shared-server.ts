import type { EngineName } from "./engines.js";
import { type LocalServer, type LocalServerOptions, startLocalServer } from "./server.js";

/**
 * Makes a `globalSetup` for Vitest that starts one server for the whole run. Every {@link startLocalHive} in the run
 * then takes a warehouse of its own on that server.
 *
 * @example
 * // hive.setup.ts, named in vitest.config.ts as test.globalSetup
 * export default shareLocalHive({ engine: "hive4" });
 */
export function shareLocalHive(options: LocalServerOptions = {}): () => Promise<() => Promise<void>> {
  return async () => {
    if (sharedServer(options) !== undefined) return async () => {};
    const { engine, url, stop } = await startLocalServer(options);
    // Test workers start later, and inherit the environment.
    Object.assign(process.env, { TYPED_HQL_TEST_ENGINE: engine, TYPED_HQL_TEST_URL: url });
    return () => {
      delete process.env.TYPED_HQL_TEST_URL;
      return stop();
    };
  };
}

/** The running server that the environment names, unless these options ask for a different one. */
export function sharedServer(options: LocalServerOptions): Pick<LocalServer, "engine" | "url"> | undefined {
  const { TYPED_HQL_TEST_URL: url, TYPED_HQL_TEST_ENGINE: engine } = process.env;
  const custom =
    (options.iceberg || undefined) ?? options.settings ?? options.jars ?? options.javaHome ?? options.javaOptions;
  if (!url || !engine || custom !== undefined || (options.engine ?? engine) !== engine) return undefined;
  return { engine: engine as EngineName, url };
}
