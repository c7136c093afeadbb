import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CONFIG_FILE, loadConfig } from "../src/config/load.js";
import { HqlError } from "../src/schema/error.js";
import { generate } from "./generate.js";

const CONFIG = `import { defineConfig } from "typed-hql";

export default defineConfig({
  ddl: ["ddl"],
  out: "schema",
  jobs: ["jobs"],
  dialect: "hive3",
  // What DDL cannot say, by table or pattern.
  tables: {
    "shop.*": { days: { dt: "yyyy-MM-dd" } },
    "shop.orders": { key: ["order_id"], notNull: ["order_id"] },
    "shop.cities": { key: ["id"], size: "small" },
  },
});
`;

const DDL = `CREATE DATABASE IF NOT EXISTS shop;
USE shop;

CREATE TABLE orders (
  order_id BIGINT,
  user_id  BIGINT COMMENT 'NULL for a guest',
  city_id  INT,
  status   STRING COMMENT 'placed, paid or cancelled',
  amount   DECIMAL(12, 2)
)
PARTITIONED BY (dt STRING)
STORED AS ORC;

CREATE TABLE cities (
  id   INT,
  name STRING
)
STORED AS ORC;

CREATE TABLE city_revenue (
  city    STRING,
  revenue DECIMAL(22, 2),
  buyers  BIGINT
)
COMMENT 'Paid orders of the seven days up to dt, by city'
PARTITIONED BY (dt STRING)
STORED AS ORC;
`;

const JOB = `import { fn, from, job, t } from "typed-hql";
import { shop } from "../schema/index.js";

export const cityRevenue = job({ day: t.day("yyyy-MM-dd") }, ({ day }) => [
  from(shop.orders.partition({ dt: { from: day.minusDays(6), to: day } }).as("o"))
    .mapJoin(shop.cities.as("c"), ({ o, c }) => o.city_id.eq(c.id))
    .where(({ o }) => o.status.eq("paid"))
    .groupBy(({ c }) => ({ city: c.name }))
    .aggregate(({ o }) => ({ buyers: fn.count(o.user_id).distinct(), revenue: fn.sum(o.amount) }))
    .insertOverwrite(shop.city_revenue, { dt: day }),
]);
`;

const TSCONFIG = `{
  "compilerOptions": {
    "target": "ES2022",
    "module": "NodeNext",
    "strict": true,
    "skipLibCheck": true,
    "noEmit": true
  }
}
`;

/** Writes a small working project and gives the paths it created. It overwrites nothing. */
export async function initProject(folder: string): Promise<string[]> {
  const taken = [CONFIG_FILE, "ddl", "schema", "jobs/city-revenue.ts"]
    .map((name) => join(folder, name))
    .filter(existsSync);
  if (taken.length > 0) {
    throw new HqlError(
      `init overwrites nothing, and found ${taken.join(", ")}. Give it a new folder, as in \`typed-hql init etl\`, ` +
        "or read DDL that you have with `typed-hql generate ddl --out schema`.",
    );
  }
  const samples = {
    [CONFIG_FILE]: CONFIG,
    "ddl/shop.hql": DDL,
    "jobs/city-revenue.ts": JOB,
    "tsconfig.json": TSCONFIG,
  };
  const files = Object.entries(samples)
    .map(([name, text]) => ({ path: join(folder, name), text }))
    .filter(({ path }) => !existsSync(path));
  for (const { path, text } of files) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: "wx" });
  }
  const { written } = await generate(await loadConfig(join(folder, CONFIG_FILE)));
  return [...files.map(({ path }) => path), ...written.map((name) => join(folder, "schema", name))];
}
