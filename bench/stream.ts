// Streams two million rows from a real server in three ways, each in a process of its own:
//   npm run build && npx jiti bench/stream.ts [engine] [rounds]
// TYPED_HQL_TEST_URL names a running server; without it a local one is started.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { connect } from "../src/client/index.js";
import { startLocalServer } from "../src/testing/index.js";

const ROWS = 2_000_000;
const [engine = "hive4", rounds = "3"] = process.argv.slice(2);
/** hive-driver gets all the heap it wants. */
const READERS = { "typed-hql": ["--max-old-space-size=128"], "bare fetch loop": [], "hive-driver": [] };

interface Measure {
  readonly rows: number;
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly peakRssMb: number;
}

const server = process.env.TYPED_HQL_TEST_URL ? undefined : await startLocalServer({ engine: engine as "hive4" });
const url = server?.url ?? (process.env.TYPED_HQL_TEST_URL as string);
const hive = await connect({ url });
await hive.execute("CREATE DATABASE IF NOT EXISTS stream_bench");
await hive.execute(`CREATE TABLE IF NOT EXISTS stream_bench.orders STORED AS ORC AS
  SELECT CAST(n AS bigint) * 1000003 AS id, n % 1000 AS city, concat('customer-', n) AS name,
    CAST(n / 100 AS decimal(12,2)) AS amount, CAST(n AS double) / 7 AS score, if(n % 5 = 0, NULL, 'paid') AS status
  FROM (SELECT posexplode(split(repeat(',', ${ROWS - 1}), ',')) AS (n, blank)) numbers WHERE n < ${ROWS}`);

const reader = fileURLToPath(new URL("stream-reader.mjs", import.meta.url));
const best = new Map<string, Measure>();
for (let round = 0; round < Number(rounds); round++) {
  for (const [name, flags] of Object.entries(READERS)) {
    const env = { ...process.env, TYPED_HQL_TEST_URL: url };
    const measure: Measure = JSON.parse(
      execFileSync(process.execPath, [...flags, reader, name], { env, encoding: "utf8" }),
    );
    console.error(name, JSON.stringify(measure));
    if (measure.rows !== ROWS) throw new Error(`${name} read ${measure.rows} rows.`);
    if (measure.seconds < (best.get(name)?.seconds ?? Number.POSITIVE_INFINITY)) best.set(name, measure);
  }
}
console.log(`${hive.server.name} ${hive.server.version}, best of ${rounds}`);
console.table(Object.fromEntries(best));
await hive.execute("DROP TABLE stream_bench.orders");
await hive.close();
await server?.stop();
