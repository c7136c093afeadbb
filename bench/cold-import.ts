// How long a fresh process takes to import each library's root entry.

import { execFileSync } from "node:child_process";
import { median, OURS, report } from "./report.js";

const times = new Map<string, number[]>([OURS, "knex", "kysely", "drizzle-orm"].map((name) => [name, []]));
for (let round = 0; round < 15; round++) {
  for (const [name, list] of times) {
    const code = `const start = performance.now(); await import("${name}"); console.log(performance.now() - start);`;
    list.push(
      Number(execFileSync(process.execPath, ["--input-type=module", "-e", code], { encoding: "utf8", env: {} })),
    );
  }
}
const figures = Object.fromEntries([...times].map(([name, list]) => [name, median(list)]));
report("Cold import, ms", [{ measure: "root entry", figures, better: "lower", target: 4 }]);
