// Runs a random case with and without the optimizer, and says how the rows differ.

import { compile } from "../../../src/index.js";
import { REWRITE_NAMES } from "../../../src/optimize/index.js";
import { typeText } from "../../../src/schema/hive-type.js";
import { randomJob, randomQuery } from "./generator.js";
import { contents, targets } from "./warehouse.js";

const FORCED = Object.fromEntries(REWRITE_NAMES.map((name) => [name, true]));

/** One seed in 25 is a job. Odd seeds also run the rewrites that are no default. */
export function randomCase(seed, dialect) {
  const isJob = seed % 25 === 0;
  const subject = isJob ? randomJob(seed) : randomQuery(seed);
  const optimize = seed % 2 === 1 || (isJob && dialect === "spark") ? FORCED : true;
  const [naive, optimized] = [false, optimize].map((each) => compile(subject, { dialect, optimize: each }));
  const text = ({ statements }) => JSON.stringify(statements.map(({ hql, settings }) => [hql, settings]));
  return { seed, isJob, naive, optimized, changed: text(naive) !== text(optimized) };
}

/** Queries on so few rows spend their time in planning and code generation. */
const QUICK_SPARK = [
  "spark.sql.shuffle.partitions=1",
  "spark.sql.leafNodeDefaultParallelism=1",
  "spark.sql.adaptive.enabled=false",
  "spark.sql.codegen.wholeStage=false",
  "spark.sql.codegen.factoryMode=NO_CODEGEN",
];

/** A view of literal rows spares Spark the metastore and the files. */
function viewOf({ definition: { name, columns } }, rows) {
  const cell = (value) => (typeof value === "string" ? `'${value}'` : String(value ?? null));
  const row = (values) => `(${columns.map((each) => `CAST(${cell(values[each.name])} AS ${typeText(each.type)})`)})`;
  const names = columns.map((each) => each.name);
  return `CREATE TEMPORARY VIEW ${name} AS SELECT * FROM VALUES ${[...rows, {}].map(row)} AS t(${names}) LIMIT ${rows.length}`;
}

export async function loadWarehouse(hive) {
  const onSpark = hive.dialect === "spark";
  if (onSpark) for (const setting of QUICK_SPARK) await hive.execute(`SET ${setting}`);
  for (const [table, rows] of contents) await (onSpark ? hive.execute(viewOf(table, rows)) : hive.load(table, rows));
  for (const table of targets) await hive.load(table, []);
}

const READ_TARGETS = targets.map(({ definition: { name } }) => `SELECT '${name}' AS t, k, j, v, s FROM ${name}`);

async function rowsOf(hive, { statements }, isJob) {
  const found = [];
  const execute = async (hql, settings = []) => {
    const { rows } = await hive.execute(hql, {
      timeout: 20_000,
      settings: Object.fromEntries(settings.map(({ key, value }) => [key, value])),
    });
    found.push(...rows);
  };
  if (isJob) {
    for (const { definition } of targets) await execute(`TRUNCATE TABLE ${definition.name}`);
    await execute(`INSERT INTO TABLE ${targets[0].definition.name} SELECT k, j, v, s FROM tiny`);
  }
  for (const { hql, settings } of statements) await execute(hql, settings);
  if (isJob) for (const hql of READ_TARGETS) await execute(hql);
  return found
    .map((row) =>
      Object.values(row)
        .map((value) => (value === null ? "NULL" : `'${value}'`))
        .join(","),
    )
    .sort();
}

/** The sorted rows of each side. */
export async function bothSides(hive, { naive, optimized, isJob }) {
  const rows = (side, name) =>
    rowsOf(hive, side, isJob).catch((cause) => {
      throw new Error(`The ${name} HQL failed: ${cause.message}`, { cause });
    });
  return { naive: await rows(naive, "plain"), optimized: await rows(optimized, "optimized") };
}
