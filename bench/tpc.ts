// Imports the TPC-DS or TPC-H queries of a checkout of hortonworks/hive-testbench, and with a server compares their
// rows with the originals': `npm run bench -- tpc FOLDER --suite tpcds --work DIR [--url URL]`.
// Results are kept in DIR by the text that gave them, so a run that `--seconds` cuts short goes on where it stopped.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { importHql } from "../codegen/index.js";
import { readSchema } from "../codegen/read-schema.js";
import { compile } from "../src/builder/compile.js";
import { connect, type HiveClient } from "../src/client/index.js";
import { describeBroken, type FoundJob, loadJobs } from "../src/config/jobs.js";
import { splitScript } from "../src/parse/script.js";
import { Source } from "../src/parse/source.js";
import { typeErrors } from "./import/type-errors.js";
import { generatedData, loadTables, shared } from "./tpc/data.js";

const text = { type: "string" } as const;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { suite: text, work: text, url: text, scale: text, only: text, seconds: text, sessions: text },
});
const {
  suite = "tpcds",
  work = ".scratch/tpc",
  scale = "0.01",
  only = ".",
  seconds = "Infinity",
  sessions = "3",
  url,
} = flags;
const folder = positionals[0] ?? "hive-testbench";
const config = {
  ddl: [join(folder, suite === "tpch" ? "ddl-tpch/bin_flat/alltables.sql" : "ddl-tpcds/text/alltables.sql")],
};
const out = join(work, `${suite}-jobs`);

interface Outcome {
  readonly rows?: readonly (readonly (string | null)[])[];
  readonly error?: string;
  readonly ms: number;
}

type Step = Pick<ReturnType<typeof compile>["statements"][number], "hql" | "settings">;

/** The rows of a script's queries. `undefined` if they are not known and the time is up. */
async function outcome(hive: HiveClient, steps: readonly Step[], deadline: number): Promise<Outcome | undefined> {
  const key = createHash("sha1")
    .update(
      JSON.stringify([hive.dialect, scale, steps], (_, value) => (typeof value === "bigint" ? `${value}` : value)),
    )
    .digest("hex");
  const file = join(work, "results", `${key}.json`);
  if (existsSync(file)) return JSON.parse(readFileSync(file, "utf8"));
  if (Date.now() > deadline) return undefined;
  const start = Date.now();
  let result: Omit<Outcome, "ms"> = {};
  try {
    for (const { hql, settings } of steps) {
      const { rows } = await hive.execute(hql, {
        settings: Object.fromEntries(settings.map(({ key, value }) => [key, value])),
        timeout: 60_000,
      });
      const texts = rows.map((row) => Object.values(row).map((value) => (value === null ? null : String(value))));
      result = { rows: [...(result.rows ?? []), ...texts] };
    }
  } catch (error) {
    result = {
      error: String(error)
        .replace(/^.*Error running query: /, "")
        .slice(0, 300),
    };
  }
  writeFileSync(file, JSON.stringify({ ...result, ms: Date.now() - start }));
  return outcome(hive, steps, deadline);
}

/** Sums of doubles depend on their order, and engines differ on a quotient's last places. */
function sameValue(a: string | null, b: string | null): boolean {
  return (
    a === b ||
    (a !== null &&
      b !== null &&
      /\./.test(a + b) &&
      Math.abs(Number(a) - Number(b)) <= 1e-6 * Math.max(1, Math.abs(Number(a))))
  );
}

function verdict(original: Outcome, ours: Outcome): string {
  if (ours.rows === undefined) return original.rows === undefined ? "both rejected" : "OURS REJECTED";
  if (original.rows === undefined) return "original rejected";
  const sameRow = (a: readonly (string | null)[], b: readonly (string | null)[] = []) =>
    a.length === b.length && a.every((value, i) => sameValue(value, b[i] ?? null));
  if (original.rows.length !== ours.rows.length) return "DIFFERENT";
  if (original.rows.every((row, i) => sameRow(row, ours.rows?.[i])))
    return original.rows.length > 0 ? "same" : "same, empty";
  const left = [...ours.rows];
  const matched = original.rows.every((row) => {
    const at = left.findIndex((other) => sameRow(row, other));
    return at >= 0 && left.splice(at, 1).length === 1;
  });
  return matched ? "same, in another order" : "DIFFERENT";
}

/** Spellings that only Hive has: `+ 14 days` with no INTERVAL, and a temporary table. */
function forSpark({ hql, settings }: Step): Step {
  const spelt = hql.replace(/([+-])\s*(\d+)\s+days\b(?=\s*\))/gi, "$1 interval $2 days");
  return { hql: spelt.replace(/create temporary table (\w+) stored as orc/i, "create temporary view $1"), settings };
}

async function session(): Promise<HiveClient> {
  const hive = await connect({ url: url as string });
  const database = `${suite}_${scale.replace(".", "_")}`;
  const tuning = [
    "spark.sql.shuffle.partitions=1",
    "spark.sql.adaptive.enabled=false",
    "spark.sql.codegen.wholeStage=false",
  ];
  await hive.execute(`CREATE DATABASE IF NOT EXISTS ${database}`);
  await hive.execute(`USE ${database}`);
  for (const setting of hive.dialect === "spark" ? tuning : []) await hive.execute(`SET ${setting}`);
  return hive;
}

async function compareRows(
  sessions: readonly HiveClient[],
  pairs: readonly (readonly [string, FoundJob])[],
): Promise<void> {
  const deadline = Date.now() + Number(seconds) * 1000;
  await loadTables(sessions, (await readSchema(config, { lenient: true })).tables, generatedData(suite, scale, work));
  mkdirSync(join(work, "results"), { recursive: true });
  const names = new Map<string, string[]>();
  const total = { original: 0, ours: 0 };
  await shared(sessions, pairs, async (hive, [source, { job }], i) => {
    const written = Array.from(splitScript(new Source(source, readFileSync(source, "utf8"))), ({ text }) => ({
      // Spark refuses to drop what is not there, which Hive allows.
      hql: text.replace(/^drop\s+(view|table)\s+(?!if)/i, "drop $1 if exists "),
      settings: [],
    }));
    const scripts = [
      hive.dialect === "spark" ? written.map(forSpark) : written,
      compile(job, { dialect: hive.dialect }).statements,
    ];
    const results: (Outcome | undefined)[] = [];
    // Whichever runs second finds the engine warmer, so they take turns.
    for (const at of i % 2 === 0 ? [0, 1] : [1, 0]) results[at] = await outcome(hive, scripts[at] ?? [], deadline);
    const [original, ours] = results;
    const found = original && ours ? verdict(original, ours) : "not run yet";
    names.set(found, [...(names.get(found) ?? []), basename(source).replace(/\D/g, "")]);
    if (original?.error || ours?.error)
      console.log(basename(source), JSON.stringify({ original: original?.error, ours: ours?.error }));
    if (original?.rows === undefined || ours?.rows === undefined) return;
    total.original += original.ms;
    total.ours += ours.ms;
  });
  for (const [found, queries] of names) console.log(`${found}: ${queries.length} (${queries.join(" ")})`);
  console.log(`Ours took ${(total.ours / total.original).toFixed(2)} of the originals' ${total.original} ms.`);
}

rmSync(out, { recursive: true, force: true });
const imported = await importHql({ paths: [join(folder, `sample-queries-${suite}`)], out, config });
const chosen = imported.jobs.filter(({ source }) => new RegExp(only).test(basename(source)));
const pairs: [string, FoundJob][] = [];
for (const { source, file } of chosen) {
  const { jobs, broken } = await loadJobs([file]);
  for (const each of broken) console.log(describeBroken(each));
  if (jobs[0] !== undefined) pairs.push([source, jobs[0]]);
}
if (url === undefined) {
  const errors = [...typeErrors(chosen.map(({ file }) => resolve(file))).values()].filter((each) => each.length > 0);
  for (const [first] of errors) console.log(first?.slice(0, 400));
  const emitted = pairs.map(([, { job }]) =>
    (["hive2", "hive3", "hive4", "spark"] as const).map((dialect) => compile(job, { dialect })),
  );
  const raw = emitted.filter(([compiled]) => compiled?.waivers.some(({ rule }) => rule === "raw")).length;
  console.table({
    failed: imported.failed.length,
    imported: chosen.length,
    "type-checked": chosen.length - errors.length,
    emitted: emitted.length,
    raw,
  });
} else {
  const opened: HiveClient[] = [];
  while (opened.length < Number(sessions)) opened.push(await session());
  await compareRows(opened, pairs).finally(() => Promise.all(opened.map((hive) => hive.close())));
}
