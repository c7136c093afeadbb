import { execFileSync } from "node:child_process";
import { existsSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";
import type { HiveClient } from "../../src/client/index.js";
import { typeText } from "../../src/schema/hive-type.js";
import type { TableDefinition } from "../../src/schema/table-definition.js";

/** It has 1.9 million rows at every scale. No query reads a row that neither a customer nor a sale refers to. */
const REFERRED_DEMOGRAPHICS = `WHERE cd_demo_sk IN (
  SELECT c_current_cdemo_sk FROM customer UNION ALL SELECT ss_cdemo_sk FROM store_sales
  UNION ALL SELECT cs_bill_cdemo_sk FROM catalog_sales UNION ALL SELECT wr_refunded_cdemo_sk FROM web_returns
  UNION ALL SELECT wr_returning_cdemo_sk FROM web_returns)`;

/** Generates a suite's rows with Trino's generators, unless they are there, and gives their folder. */
export function generatedData(suite: string, scale: string, work: string): string {
  const [jars, folder] = [resolve(work, "jars"), resolve(work, `${suite}-${scale}`)];
  if (existsSync(folder)) return folder;
  const run = (command: string, ...args: string[]) => execFileSync(command, args, { stdio: "inherit" });
  run("mvn", "-q", "-f", "bench/tpc/pom.xml", "dependency:copy-dependencies", `-DoutputDirectory=${jars}`);
  run("java", "-cp", join(jars, "*"), "bench/tpc/Generate.java", suite, scale, `${folder}.part`);
  renameSync(`${folder}.part`, folder);
  return folder;
}

/** Copies the text files into ORC tables of the current database. The server must be able to read `folder`. */
export async function loadTables(hive: HiveClient, tables: readonly TableDefinition[], folder: string): Promise<void> {
  const loaded = new Set((await hive.execute("SHOW TABLES")).rows.flatMap((row) => Object.values(row)));
  const isFiltered = (name: string): boolean => name === "customer_demographics";
  // Its filter reads the other tables.
  const inOrder = tables.toSorted((a, b) => Number(isFiltered(a.name)) - Number(isFiltered(b.name)));
  for (const { name, columns } of inOrder.filter(({ name }) => !loaded.has(name))) {
    await hive.execute(
      `CREATE EXTERNAL TABLE IF NOT EXISTS ${name}_text (${columns.map((each) => `${each.name} ${typeText(each.type)}`)})
      ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' LOCATION 'file://${join(folder, name)}'
      TBLPROPERTIES ('serialization.null.format' = '')`,
    );
    const filter = isFiltered(name) ? REFERRED_DEMOGRAPHICS : "";
    await hive.execute(`CREATE TABLE ${name} STORED AS ORC AS SELECT * FROM ${name}_text ${filter}`);
  }
}
