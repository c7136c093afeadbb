// npm run bench:engine [-- CASE…] [--runs N] [--engine E] [--url URL --log FILE] [--results FILE]
// With --url it uses a running local server and keeps its tables; with --results, runs add up in one file.

import { deepStrictEqual, fail, ok } from "node:assert";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { connect } from "../../src/client/index.js";
import { compile, type DialectName, job } from "../../src/index.js";
import { startLocalServer } from "../../src/testing/index.js";
import type { Case } from "./case.js";
import { type Counters, countersIn } from "./counters.js";
import { PRACTICE_CASES } from "./practice-cases.js";
import { REWRITE_CASES } from "./rewrite-cases.js";
import { TOOL_CASES } from "./tool-cases.js";
import { SETUP } from "./warehouse.js";

interface Step {
  readonly hql: string;
  readonly settings: Readonly<Record<string, string>>;
}

interface Measure extends Counters {
  readonly seconds: number;
}

type Results = Record<string, { readonly naive: Measure; readonly ours: Measure }>;

const text = { type: "string" } as const;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { ...text, default: "3" },
    engine: { ...text, default: "hive4" },
    url: text,
    log: text,
    results: text,
  },
});
const dialect = flags.engine as DialectName;
const CASES = [...REWRITE_CASES, ...TOOL_CASES, ...PRACTICE_CASES];
const named = (name: string): Case => CASES.find((each) => each.name === name) ?? fail(`There is no case ${name}.`);
const chosen = positionals.length === 0 ? CASES : positionals.map(named);

// The test server's defaults suit tiny data; these restore Hadoop's sort buffer and the JVM's compiler.
const server =
  flags.url === undefined
    ? await startLocalServer({
        engine: dialect,
        javaOptions: ["-XX:TieredStopAtLevel=4", "-Xmx4g"],
        settings: { "mapreduce.task.io.sort.mb": 100 },
      })
    : undefined;
const logFile = flags.log ?? join(server?.folder ?? "", "server.log");
const hive = await connect({ url: flags.url ?? server?.url ?? "" });

async function prepare(): Promise<void> {
  await hive.execute("CREATE DATABASE IF NOT EXISTS bench");
  await hive.execute("USE bench");
  if ((await hive.execute("SHOW TABLES LIKE 'unioned'")).rows.length > 0) return;
  for (const hql of SETUP) await hive.execute(hql, { settings: { "hive.exec.dynamic.partition.mode": "nonstrict" } });
}

/** Overflow wraps, as it does in the hand-written HQL, so that both sides do the same arithmetic. */
function ourSteps({ name, ours, rewrite, optIn }: Case): Step[] {
  const optimize = optIn && rewrite ? { [rewrite]: true } : true;
  const { statements, rewrites } = compile(
    job({}, () => [ours].flat()),
    { dialect, optimize, overflow: "wrap" },
  );
  ok(rewrite === undefined || rewrites.includes(rewrite), `${name} did not use ${rewrite}.`);
  return statements.map(({ hql, settings }) => ({
    hql,
    settings: Object.fromEntries(settings.map(({ key, value }) => [key, value])),
  }));
}

async function run(
  steps: readonly Step[],
  { reducers, check, clear }: Case,
): Promise<{ measure: Measure; rows: string[] }> {
  if (clear !== undefined) await hive.execute(clear);
  const shared: Step["settings"] = reducers === undefined ? {} : { "mapreduce.job.reduces": String(reducers) };
  const [logStart, start] = [statSync(logFile).size, performance.now()];
  let rows: readonly object[] = [];
  for (const { hql, settings } of steps) ({ rows } = await hive.execute(hql, { settings: { ...settings, ...shared } }));
  const seconds = (performance.now() - start) / 1000;
  const counters = countersIn(readFileSync(logFile).subarray(logStart).toString());
  if (check !== undefined) ({ rows } = await hive.execute(check));
  return {
    measure: { seconds, ...counters },
    rows: rows.map((row) => Object.values(row).map(String).join("|")).sort(),
  };
}

/** The two sides take turns, and each keeps its best time. */
async function measure(each: Case): Promise<Results[string]> {
  const sides = { naive: [each.naive].flat().map((hql) => ({ hql, settings: {} })), ours: ourSteps(each) };
  const best = (a: Measure | undefined, b: Measure): Measure => (a !== undefined && a.seconds <= b.seconds ? a : b);
  let result: Results[string] | undefined;
  let rounds = 0;
  do {
    const [ours, naive] = [await run(sides.ours, each), await run(sides.naive, each)];
    ok(naive.rows.length > 0, `${each.name} gave no rows.`);
    deepStrictEqual(ours.rows, naive.rows, `${each.name} gave other rows.`);
    result = { naive: best(result?.naive, naive.measure), ours: best(result?.ours, ours.measure) };
  } while (++rounds < Number(flags.runs));
  return result;
}

function report(results: Results): void {
  const lines = Object.entries(results).map(([name, { naive, ours }]) => {
    const pair = (show: (side: Measure) => string | number): string =>
      `${show(naive).toLocaleString("en")} → ${show(ours).toLocaleString("en")}`;
    const cells = [
      pair((side) => side.seconds.toFixed(1)),
      `${(naive.seconds / ours.seconds).toFixed(2)}x`,
      ...(["jobs", "read", "shuffled"] as const).map((counter) => pair((side) => side[counter])),
      pair((side) => `${side.largestReducer.toLocaleString("en")} (${side.imbalance.toFixed(2)})`),
    ];
    return `| ${name} | ${cells.join(" | ")} |`;
  });
  console.log("| Case | Seconds | Gain | Jobs | Rows read | Rows shuffled | Largest reducer (over the mean) |");
  console.log(["|---|---|---|---|---|---|---|", ...lines].join("\n"));
  const counted = Object.entries(results).filter(([name]) => !PRACTICE_CASES.includes(named(name)));
  const mean = (without?: string): string => {
    const logs = counted.flatMap(([name, { naive, ours }]) =>
      name === without ? [] : Math.log(naive.seconds / ours.seconds),
    );
    return `${Math.exp(logs.reduce((total, each) => total + each, 0) / logs.length).toFixed(2)}x`;
  };
  console.log(`\nGeometric mean of ${counted.length} cases: ${mean()}; without combine: ${mean("combine")}`);
}

try {
  await prepare();
  const results: Results =
    flags.results && existsSync(flags.results) ? JSON.parse(readFileSync(flags.results, "utf8")) : {};
  for (const each of chosen) {
    console.error(`Running ${each.name}`);
    try {
      results[each.name] = await measure(each);
    } catch (error) {
      console.error(error);
      delete results[each.name];
      process.exitCode = 1;
    }
    if (flags.results) writeFileSync(flags.results, JSON.stringify(results));
  }
  report(results);
} finally {
  await hive.close();
  await server?.stop();
}
