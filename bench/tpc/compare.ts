// Runs each original and its job on one server, one statement at a time, and reports on their rows and times.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { compile } from "../../src/builder/compile.js";
import type { HiveClient } from "../../src/client/index.js";
import type { FoundJob } from "../../src/config/jobs.js";
import { splitScript } from "../../src/parse/script.js";
import { Source } from "../../src/parse/source.js";
import { median } from "../report.js";
import { isFailure, type Outcome, type Row, verdict } from "./verdict.js";

export interface Pair {
  /** The original's file. */
  readonly source: string;
  readonly job: FoundJob["job"];
}

export interface Limits {
  /** No query starts after this time. */
  readonly deadline: number;
  /** For one statement, in milliseconds. */
  readonly timeout: number;
}

type Step = Pick<ReturnType<typeof compile>["statements"][number], "hql" | "settings">;

async function outcome(hive: HiveClient, steps: readonly Step[], timeout: number): Promise<Outcome> {
  const start = performance.now();
  const rows: Row[] = [];
  try {
    for (const { hql, settings } of steps) {
      const given = Object.fromEntries(settings.map(({ key, value }) => [key, value]));
      const result = await hive.execute(hql, { settings: given, timeout });
      // By the list of columns, since an object puts a name such as `1` first.
      for (const row of result.rows) rows.push(result.columns.map(({ name }) => row[name]));
    }
    return { rows, ms: performance.now() - start };
  } catch (error) {
    const message = String(error).replace(/^.*Error running query: /, "");
    return { error: message.slice(0, 300), ms: performance.now() - start };
  }
}

/** What only Hive takes: `+ 14 days`, `INTERVAL (5)`, a temporary table, and a drop of what is not there. */
function forSpark(hql: string): string {
  return hql
    .replace(/([+-])\s*(\d+)\s+days\b(?=\s*\))/gi, "$1 interval $2 days")
    .replace(/\binterval\s*\((\d+)\)/gi, "interval $1")
    .replace(/create temporary table (\w+) stored as orc/i, "create temporary view $1")
    .replace(/^drop\s+(view|table)\s+(?!if)/i, "drop $1 if exists ");
}

function plainStep(hql: string): Step {
  return { hql, settings: [] };
}

/** A script that ends by creating a table gives no rows, so its result is read from that table. */
function resultQueries(script: readonly string[]): string[] {
  const table = /^create\s+table\s+(\w+)/i.exec(script.at(-1) ?? "")?.[1];
  return table === undefined ? [] : [`SELECT * FROM ${table}`];
}

/** Writes both sides of each query to `folder`, and tells whether every query ran with no failure. */
export async function compareRows(
  hive: HiveClient,
  pairs: readonly Pair[],
  folder: string,
  { deadline, timeout }: Limits,
): Promise<boolean> {
  mkdirSync(folder, { recursive: true });
  const groups = new Map<string, string[]>();
  const times: { original: number; ours: number }[] = [];
  let passed = true;
  for (const [i, { source, job }] of pairs.entries()) {
    const name = basename(source, ".sql");
    const list = (group: string) => groups.set(group, [...(groups.get(group) ?? []), name.replace(/\D/g, "")]);
    if (Date.now() > deadline) {
      list("NOT RUN");
      passed = false;
      continue;
    }
    const written = Array.from(splitScript(new Source(source, readFileSync(source, "utf8"))), ({ text }) => text);
    const sent = hive.dialect === "spark" ? written.map(forSpark) : written;
    if (sent.some((hql, at) => hql !== written[at])) list("(original respelt for Spark)");
    const readBack = resultQueries(written);
    const statements = [...compile(job, { dialect: hive.dialect }).statements, ...readBack.map(plainStep)];
    const runOriginal = () => outcome(hive, [...sent, ...readBack].map(plainStep), timeout);
    // Whichever runs second finds the engine warmer, so they take turns.
    const early = i % 2 === 0 ? await runOriginal() : undefined;
    const ours = await outcome(hive, statements, timeout);
    const original = early ?? (await runOriginal());
    const found = verdict(original, ours);
    list(found);
    passed &&= !isFailure(found);
    if (original.rows && ours.rows) times.push({ original: original.ms, ours: ours.ms });
    const shown = ({ rows, error, ms }: Outcome) => `${error ?? `${rows?.length} rows`} in ${Math.round(ms)} ms`;
    console.log(`${name}: ${found}. Original: ${shown(original)}. Ours: ${shown(ours)}.`);
    const record = { verdict: found, original, ours, hql: statements.map(({ hql }) => hql) };
    const json = JSON.stringify(record, (_, value) => (typeof value === "bigint" ? `${value}` : value));
    writeFileSync(join(folder, `${name}.json`), json);
  }
  for (const [group, queries] of groups) console.log(`${group}: ${queries.length} (${queries.join(" ")})`);
  if (times.length > 0) {
    const total = (side: "original" | "ours") => Math.round(times.reduce((sum, each) => sum + each[side], 0));
    const typical = median(times.map(({ original, ours }) => ours / original));
    console.log(
      `On the ${times.length} that both ran, ours took ${total("ours")} ms and the originals ${total("original")} ms:`,
      `a ratio of ${(total("ours") / total("original")).toFixed(2)}, and ${typical.toFixed(2)} for the median query.`,
    );
  }
  return passed;
}
