import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../client/client.js";
import { prepare } from "../client/prepare.js";
import { headline, type RunOptions, type RunStatement } from "../client/run.js";
import { callSettings } from "../client/settings.js";
import type { Config } from "../config/config.js";
import { describeBroken, type FoundJob, findJobFiles, jobsNamed, loadJobs, noJobFound } from "../config/jobs.js";
import type { DialectName } from "../dialect/dialects.js";
import { printScript } from "../emit/script.js";
import { refuseOperators } from "../review/operator-guard.js";
import { HqlError } from "../schema/error.js";
import { type Format, printable, type RowPrinter, rowPrinter } from "./run-output.js";
import { counted, type Terminal } from "./shared.js";

export interface RunFlags {
  readonly job?: string;
  readonly url?: string;
  readonly user?: string;
  readonly param?: Record<string, string>;
  readonly database?: Record<string, string>;
  readonly set?: Record<string, string>;
  readonly dialect?: DialectName;
  readonly format: Format;
  readonly formulaGuard: boolean;
  readonly timeout?: number;
  readonly log?: boolean;
  readonly dryRun?: boolean;
}

type WrongUsage = (problem: string) => never;

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;
const DRAIN_POLL_MS = 2;

async function chosenJob(
  file: string,
  name: string | undefined,
  config: Config,
  wrongUsage: WrongUsage,
): Promise<FoundJob> {
  const { jobs, broken, code } = await loadJobs(findJobFiles([file]));
  if (broken.length > 0) throw new HqlError(broken.map(describeBroken).join("\n"));
  if (jobs.length === 0) throw noJobFound([file]);
  await refuseOperators(code, config.review);
  const [found, ...others] = jobsNamed(jobs, name);
  if (found !== undefined && others.length === 0) return found;
  return wrongUsage(`choose one job with --job: ${jobs.map((each) => each.name).join(", ")}`);
}

function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(1)} s`;
}

function label({ number, of, hql }: RunStatement): string {
  return `[${number}/${of}] ${printable(headline(hql))}`;
}

/** Waits for a slow reader of the output; false if it has gone, as `head` does. */
async function readerKeepsUp(): Promise<boolean> {
  while (process.stdout.writableNeedDrain && process.stdout.errored === null) await sleep(DRAIN_POLL_MS);
  return process.stdout.errored === null;
}

/** Rows go to standard output, and everything else to standard error. */
function reporting(flags: RunFlags, terminal: Terminal): RunOptions {
  let print: RowPrinter | undefined;
  let count = 0;
  const show = (rows: Parameters<RowPrinter>[0], { columns = [] }: RunStatement): void => {
    print ??= rowPrinter(flags.format, columns, flags.formulaGuard);
    const lines = print(rows);
    if (lines.length > 0) terminal.out(lines.join("\n"));
    count += rows.length;
  };
  return {
    onLog: flags.log ? (line) => terminal.err(printable(line.trimEnd())) : undefined,
    onProgress({ state, fraction, elapsed }, { number, of }) {
      const percent = fraction === undefined ? "" : ` ${Math.floor(fraction * 100)}%`;
      terminal.progress(`[${number}/${of}] ${state}${percent}, ${seconds(elapsed)}`);
    },
    onRows(rows, statement) {
      show(rows, statement);
      return readerKeepsUp();
    },
    onStatement(report) {
      const isQuery = report.kind === "fetch";
      if (isQuery) show([], report);
      for (const { key, reason } of report.refusedSettings)
        terminal.err(`warning: ran without the tuning setting ${key}: ${printable(reason)}`);
      terminal.err(`${label(report)}: ${isQuery ? `${counted(count, "row")} in ` : ""}${seconds(report.milliseconds)}`);
      [print, count] = [undefined, 0];
    },
  };
}

/** The first Ctrl-C cancels on the server; a second one ends the process as usual. */
async function cancellable(terminal: Terminal, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  const cancel = (name: string): void => {
    terminal.err("Cancelling on the server…");
    controller.abort(new HqlError(`Cancelled by ${name}.`));
  };
  for (const name of STOP_SIGNALS) process.once(name, cancel);
  await work(controller.signal).finally(() => {
    for (const name of STOP_SIGNALS) process.off(name, cancel);
  });
}

export async function runJobFile(
  file: string,
  flags: RunFlags,
  config: Config,
  terminal: Terminal,
  wrongUsage: WrongUsage,
): Promise<void> {
  const { job, name } = await chosenJob(file, flags.job, config, wrongUsage);
  const { url = config.url, user, param: params = {}, set: settings, dialect, timeout, dryRun } = flags;
  const databases = { ...config.databases, ...flags.database };
  if (!url) {
    const stages = prepare(job, { dialect: dialect ?? config.dialect, params, databases }, callSettings(settings));
    return terminal.out(printScript(stages.flatMap((stage) => stage.statements)).trimEnd());
  }
  await cancellable(terminal, async (signal) => {
    const hive = await connect({
      url,
      user,
      password: process.env.TYPED_HQL_PASSWORD || undefined,
      dialect,
      databases,
      signal,
    });
    const options = { signal, timeout, settings, ...(dryRun ? { dryRun } : reporting(flags, terminal)) };
    const { statements, milliseconds, latestPartitions } = await hive.run(job, params, options).finally(hive.close);
    for (const [variable, value] of Object.entries(latestPartitions))
      terminal.err(`${variable} = ${printable(String(value))}`);
    if (dryRun) terminal.out(printScript(statements).trimEnd());
    else terminal.err(`Ran ${name}: ${counted(statements.length, "statement")} in ${seconds(milliseconds)}.`);
  });
}
