// Imports the TPC-DS or TPC-H queries of a checkout of hortonworks/hive-testbench, and with an engine compares their
// rows with the originals': `npm run bench -- tpc FOLDER --suite tpcds [--engine spark | --url URL]`.
// Only the generated data is kept from one run to the next. Every row and time comes from this run.

import { rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { type EngineName, startLocalServer } from "typed-hql/testing";
import { importHql } from "../codegen/index.js";
import { readSchema } from "../codegen/read-schema.js";
import { compile } from "../src/builder/compile.js";
import { connect } from "../src/client/index.js";
import { describeBroken, loadJobs } from "../src/config/jobs.js";
import { typeErrors } from "./import/type-errors.js";
import { compareRows, type Pair } from "./tpc/compare.js";
import { generatedData, loadTables } from "./tpc/data.js";

const text = { type: "string" } as const;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { suite: text, work: text, url: text, engine: text, scale: text, only: text, seconds: text, timeout: text },
});
const {
  suite = "tpcds",
  work = ".scratch/tpc",
  scale = "0.1",
  only = ".",
  seconds = "Infinity",
  timeout = "300",
} = flags;
if (suite !== "tpcds" && suite !== "tpch") throw new Error("--suite is tpcds or tpch.");
if (flags.url !== undefined && flags.engine !== undefined) throw new Error("Give --url or --engine, not both.");
const limits = { deadline: Date.now() + Number(seconds) * 1000, timeout: Number(timeout) * 1000 };
const folder = positionals[0] ?? "hive-testbench";
const config = {
  ddl: [join(folder, suite === "tpch" ? "ddl-tpch/bin_flat/alltables.sql" : "ddl-tpcds/text/alltables.sql")],
};

/** For small data. Both sides run under them. */
const SPARK_SETTINGS = [
  "spark.sql.shuffle.partitions=1",
  "spark.sql.adaptive.enabled=false",
  "spark.sql.codegen.wholeStage=false",
];

function checkTypesAndText(files: readonly string[], pairs: readonly Pair[]): boolean {
  const errors = [...typeErrors(files.map((file) => resolve(file))).values()].filter((each) => each.length > 0);
  for (const [first] of errors) console.log(first?.slice(0, 400));
  const emitted = pairs.map(({ job }) =>
    (["hive2", "hive3", "hive4", "spark"] as const).map((dialect) => compile(job, { dialect })),
  );
  const raw = emitted.filter((all) => all.some(({ waivers }) => waivers.some(({ rule }) => rule === "raw"))).length;
  console.table({ imported: files.length, "type-checked": files.length - errors.length, emitted: emitted.length, raw });
  return errors.length + raw === 0;
}

async function checkRows(url: string, data: string, pairs: readonly Pair[]): Promise<boolean> {
  const hive = await connect({ url });
  try {
    const database = `${suite}_${scale.replace(".", "_")}`;
    await hive.execute(`CREATE DATABASE IF NOT EXISTS ${database}`);
    await hive.execute(`USE ${database}`);
    for (const setting of hive.dialect === "spark" ? SPARK_SETTINGS : []) await hive.execute(`SET ${setting}`);
    await loadTables(hive, (await readSchema(config, { lenient: true })).tables, data);
    return await compareRows(hive, pairs, join(work, `${database}-${hive.dialect}-rows`), limits);
  } finally {
    await hive.close();
  }
}

async function checkOnEngine(pairs: readonly Pair[]): Promise<boolean> {
  const data = generatedData(suite, scale, work);
  if (flags.url !== undefined) return checkRows(flags.url, data, pairs);
  const server = await startLocalServer({ engine: flags.engine as EngineName });
  return checkRows(server.url, data, pairs).finally(() => server.stop());
}

const out = join(work, `${suite}-jobs`);
rmSync(out, { recursive: true, force: true });
const imported = await importHql({ paths: [join(folder, `sample-queries-${suite}`)], out, config });
for (const file of imported.failed) console.log(`not imported: ${file}`);
const chosen = imported.jobs.filter(({ source }) => new RegExp(only).test(basename(source)));
if (chosen.length === 0) throw new Error(`No query in ${folder} was imported and matches --only.`);
const pairs: Pair[] = [];
for (const { source, file } of chosen) {
  const { jobs, broken } = await loadJobs([file]);
  for (const each of broken) console.log(describeBroken(each));
  if (jobs[0] !== undefined) pairs.push({ source, job: jobs[0].job });
}
const passed =
  (flags.url ?? flags.engine) === undefined
    ? checkTypesAndText(
        chosen.map(({ file }) => file),
        pairs,
      )
    : await checkOnEngine(pairs);
if (!passed || imported.failed.length > 0 || pairs.length < chosen.length) process.exitCode = 1;
