// Runs benchmarks against the built package, as plain JavaScript: `npm run bench -- type-cost`.

import { execFileSync } from "node:child_process";
import { build } from "tsup";

const [name, ...args] = process.argv.slice(2);
const names = name === undefined ? ["build-speed", "type-cost", "cold-import", "editor"] : [name];
const entry = names.map((each) => `bench/${each}.ts`);
await build({
  entry,
  outDir: "bench/dist",
  format: "esm",
  external: [/^(typed-hql|typescript|knex|kysely|drizzle-orm)/],
  silent: true,
  config: false,
});
for (const each of names) {
  execFileSync(process.execPath, ["--max-old-space-size=8192", `bench/dist/${each}.js`, ...args], { stdio: "inherit" });
}
