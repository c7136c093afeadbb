import type { EngineName } from "typed-hql/testing";

/** The engine of this run. */
export const engine = (process.env.TYPED_HQL_TEST_ENGINE ?? "hive4") as EngineName;

const folders = ["hive", "hive2", "hive3", "hive4", "spark"];

/** A suite in one of these folders runs only on the engines whose names start with the folder's. */
export const otherEnginesSuites = folders
  .filter((name) => !engine.startsWith(name))
  .map((name) => `test/engine/${name}/**`);
