// Runs the engine tests once per engine, so that one shared JVM is alive at a time. Arguments go to Vitest.
import { spawnSync } from "node:child_process";

const { TYPED_HQL_TEST_ENGINE = "hive4,spark,hive2,hive3" } = process.env;
const failed = [];

for (const engine of TYPED_HQL_TEST_ENGINE.split(",")) {
  console.log(`\nEngine tests on ${engine}`);
  const env = { ...process.env, TYPED_HQL_TEST_ENGINE: engine };
  const args = ["vitest", "run", "--project", "engine", ...process.argv.slice(2)];
  if (spawnSync("npx", args, { env, stdio: "inherit" }).status !== 0) failed.push(engine);
}

if (failed.length > 0) {
  console.error(`Engine tests failed on ${failed.join(", ")}`);
  process.exitCode = 1;
}
