import { type LocalHive, type LocalHiveOptions, startLocalHive } from "typed-hql/testing";
import { afterAll } from "vitest";
import { engine } from "./engine.js";

export const dialect = engine;

const opened: LocalHive[] = [];

afterAll(async () => {
  for (const hive of opened.splice(0)) await hive.close();
});

/** An empty warehouse on this run's engine. It is closed when the test file ends. */
export async function testHive(options: LocalHiveOptions = {}): Promise<LocalHive> {
  const hive = await startLocalHive({ engine, ...options });
  opened.push(hive);
  return hive;
}
