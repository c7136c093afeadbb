import type { Setting } from "../dialect/setting.js";
import type { Scalar } from "../plan/expression.js";
import type { ColumnDefinition } from "../schema/table-definition.js";
import type { Call } from "./calls.js";
import type { AnyRow } from "./decode/rows.js";
import { HiveError, messageOf } from "./errors.js";
import type { Progress, QueryOptions } from "./options.js";
import type { Prepared, Stage } from "./prepare.js";
import { closeSession } from "./session.js";
import type { RefusedSetting } from "./settings.js";
import { newOutcome, type Outcome, rowBatches } from "./statement.js";
import { unlessAborted } from "./waiting.js";

/** One statement of a run. */
export interface RunStatement {
  /** Counts from 1. */
  readonly number: number;
  /** How many statements the run has. */
  readonly of: number;
  readonly kind: Prepared["kind"];
  readonly hql: string;
  readonly settings: readonly Setting[];
  /** The faults in the data for which it fails on purpose. */
  readonly checks?: Prepared["checks"];
  /** A query's result columns. */
  readonly columns?: readonly ColumnDefinition[] | undefined;
}

/** A statement that has finished. */
export interface StatementReport extends RunStatement {
  readonly milliseconds: number;
  readonly refusedSettings: readonly RefusedSetting[];
  /** A query's rows, unless `onRows` took them. */
  readonly rows?: AnyRow[];
}

/**
 * What `run` returns.
 *
 * @example
 * const { statements } = await hive.run(cityRevenue, { day: "2031-03-01" });
 * for (const { number, milliseconds } of statements) console.log(number, milliseconds);
 */
export interface RunReport {
  readonly statements: readonly StatementReport[];
  readonly milliseconds: number;
  /** What each `.latestPartition` came to, by its variable's name. */
  readonly latestPartitions: Readonly<Record<string, Scalar>>;
}

/**
 * What `run` takes. `timeout` covers the whole run, and `settings` apply to each of its statements.
 *
 * @example
 * await hive.run(cityRevenue, { day }, { onStatement: ({ number, of }) => console.log(`${number} of ${of} done`) });
 */
export interface RunOptions extends Omit<QueryOptions, "onProgress"> {
  /** Looks up the latest partitions and reports the statements, but runs none. */
  readonly dryRun?: boolean | undefined;
  readonly onProgress?: ((progress: Progress, statement: RunStatement) => void) | undefined;
  /** Called as each statement finishes. */
  readonly onStatement?: ((report: StatementReport) => void) | undefined;
  /** Takes the rows of the job's queries batch by batch, and is awaited. Returning `false` ends that query. */
  readonly onRows?: ((rows: AnyRow[], statement: RunStatement) => unknown) | undefined;
}

const EXCERPT_LENGTH = 100;

/** The line that says what a statement does: its INSERTs, or else its start. */
export function headline(hql: string): string {
  const line = (
    hql
      .match(/^INSERT .*/gm)
      ?.map((each, _, all) => (all.length > 1 ? each.replace(/ PARTITION .*/, "") : each))
      .join(", ") ?? hql
  ).replace(/\s+/g, " ");
  return line.length > EXCERPT_LENGTH ? `${line.slice(0, EXCERPT_LENGTH)}…` : line;
}

function failureText(failed: RunStatement, finished: number, cause: unknown, uncertain: boolean): string {
  const before =
    ["No statement had finished.", "Statement 1 had finished."][finished] ??
    `Statements 1 to ${finished} had finished.`;
  const outcome = uncertain ? " The server may have completed this one: check before you run it again." : "";
  // Hive reports a failed check as a failed task, and Spark one in an export as a failed insert, and no more.
  const checks = /return code|ASSERT_TRUE|Failed inserting/.test(messageOf(cause)) ? failed.checks : undefined;
  const suspects = checks?.map((check) => `Possible cause: ${check}\n`).join("") ?? "";
  return `Statement ${failed.number} of ${failed.of} failed (${headline(failed.hql)}): ${messageOf(cause)}\n${suspects}${before}${outcome}`;
}

/**
 * A run that stopped. Nothing is retried or undone, so the statements in `finished` have taken effect.
 *
 * @example
 * await hive.run(cityRevenue, { day }).catch((error) => {
 *   if (error instanceof JobError) console.error(error.failed.hql, error.finished.length, error.cause);
 * });
 */
export class JobError extends HiveError {
  override readonly name: string = "JobError";
  readonly failed: RunStatement;
  readonly finished: readonly StatementReport[];
  /** A write was cut off with no word from the server, so it may or may not have taken effect. */
  readonly uncertain: boolean;

  constructor(
    failed: RunStatement,
    finished: readonly StatementReport[],
    cause: unknown,
    context: { sent: boolean; aborted: boolean },
  ) {
    const known = cause instanceof HiveError ? cause : undefined;
    const kind = known?.kind ?? (context.aborted ? "aborted" : "statement");
    const uncertain =
      context.sent && failed.kind !== "fetch" && failed.kind !== "resource" && known?.kind !== "statement";
    super(kind, failureText(failed, finished.length, cause, uncertain), {
      sqlState: known?.sqlState,
      errorCode: known?.errorCode,
      cause,
    });
    this.failed = failed;
    this.finished = finished;
    this.uncertain = uncertain;
  }
}

async function runStatement(
  call: Call,
  prepared: Prepared,
  statement: RunStatement,
  outcome: Outcome,
  options: RunOptions,
): Promise<StatementReport> {
  const { dryRun, onProgress, onRows } = options;
  const startedAt = performance.now();
  const watched = { ...call, onProgress: onProgress && ((progress: Progress) => onProgress(progress, statement)) };
  const rows: AnyRow[] = [];
  for await (const batch of dryRun ? [] : rowBatches(watched, prepared, outcome)) {
    if (onRows === undefined) for (const row of batch) rows.push(row);
    else if ((await unlessAborted(Promise.resolve(onRows(batch, statement)), call.signal)) === false) break;
  }
  const report = {
    ...statement,
    milliseconds: Math.round(performance.now() - startedAt),
    refusedSettings: outcome.refusedSettings,
  };
  return prepared.kind === "fetch" && onRows === undefined && !dryRun ? { ...report, rows } : report;
}

async function runInOrder(call: Call, stages: readonly Stage[], options: RunOptions): Promise<RunReport> {
  const startedAt = performance.now();
  const finished: StatementReport[] = [];
  const latestPartitions: Record<string, Scalar> = {};
  let of = stages.reduce((sum, stage) => sum + stage.statements.length, 0);
  const described = ({ kind, hql, settings, columns, checks }: Prepared): RunStatement => ({
    number: finished.length + 1,
    of,
    kind,
    hql,
    settings,
    ...(checks && { checks }),
    columns: columns?.map(({ name, type, nullable }) => ({ name, type, nullable })),
  });
  const failure = (prepared: Prepared, cause: unknown, sent: boolean): JobError =>
    new JobError(described(prepared), finished, cause, { sent, aborted: call.signal.aborted });
  for (const stage of stages) {
    const { statements, latest } = await stage.resolve(call).catch((cause: unknown) => {
      throw finished.length === 0 ? cause : failure(stage.statements[0] as Prepared, cause, false);
    });
    of += statements.length - stage.statements.length;
    Object.assign(latestPartitions, latest);
    for (const prepared of statements) {
      const outcome = newOutcome();
      const report = await runStatement(call, prepared, described(prepared), outcome, options).catch(
        (cause: unknown) => {
          throw failure(prepared, cause, outcome.sent);
        },
      );
      finished.push(report);
      options.onStatement?.(report);
    }
  }
  return { statements: finished, milliseconds: Math.round(performance.now() - startedAt), latestPartitions };
}

const MAKES_TEMPORARY_TABLE = /^CREATE (OR REPLACE )?TEMPORARY (?!FUNCTION|MACRO)/i;

/** Runs the statements in order, and stops at the first failure. */
export async function runStages(call: Call, stages: readonly Stage[], options: RunOptions): Promise<RunReport> {
  try {
    return await runInOrder(call, stages, options);
  } catch (error) {
    // The job did not reach its drops, and what it left in the session would trip the next run.
    const statements = stages.flatMap((stage) => stage.statements);
    if (statements.some(({ hql }) => MAKES_TEMPORARY_TABLE.test(hql))) await closeSession(call.lease.session);
    throw error;
  }
}
