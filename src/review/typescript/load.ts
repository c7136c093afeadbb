// Runs job files, noting the line that made each node.

import { bindingsOf, compileScript, scriptOf } from "../../builder/compile.js";
import { type FoundJob, loadJobs } from "../../config/jobs.js";
import { dialectNamed } from "../../dialect/dialects.js";
import { printScript } from "../../emit/script.js";
import { optimize } from "../../optimize/index.js";
import { notingFailures, recordOrigins } from "../../plan/origin.js";
import { RULES } from "../../plan/rules.js";
import { HqlError } from "../../schema/error.js";
import { type Sources, shownPath, startOf } from "../files.js";
import type { ReviewOptions } from "../options.js";
import type { Place } from "../report.js";
import { isReviewRule } from "../rules.js";
import type { Fault, Reading, Subject } from "../subject.js";
import { placeInStack } from "./stack.js";

/** Enough to reach the user's frame from the deepest of the builder's. */
const STACK_DEPTH = 24;

/** Runs users' files so that what they print stays out of the report, and they cannot end the review as a success. */
async function contained<T>(work: () => Promise<T>): Promise<T> {
  const [{ stackTraceLimit }, { write }, { exit }] = [Error, process.stdout, process];
  Error.stackTraceLimit = STACK_DEPTH;
  process.stdout.write = process.stderr.write.bind(process.stderr);
  process.exit = () => {
    throw new HqlError("The file calls process.exit when it is loaded. Keep scripts out of the folders of jobs.");
  };
  try {
    return await work();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
    process.stdout.write = write;
    process.exit = exit;
  }
}

function faultOf(error: unknown, place: Place, job?: string): Fault {
  const { rule, message = String(error) } = Object(error) as { rule?: unknown; message?: string };
  const text = String(message).split("\nRequire stack:")[0] ?? "";
  if (!isReviewRule(rule)) return { rule: "job-error", place, cause: text.trim(), job, blocking: true };
  const [cause = "", fix] = text.slice(rule.length + 2).split(" Fix: ");
  const isOwnFix = fix !== undefined && !Object.values<string>(RULES).includes(fix);
  return {
    rule,
    place,
    cause,
    job,
    blocking: true,
    ...(isOwnFix && { fix: fix.charAt(0).toUpperCase() + fix.slice(1) }),
  };
}

function compiled(
  { job }: FoundJob,
  options: ReviewOptions,
): Pick<Subject, "hql" | "rewrites" | "running" | "bindings"> {
  const script = scriptOf(job);
  const given = Object.entries(options.params ?? {});
  const params = Object.fromEntries(given.filter(([name]) => script.parameters.some((each) => each.name === name)));
  const { statements, rewrites } = compileScript(script, {
    dialect: options.dialect,
    databases: options.databases,
    params,
  });
  const bindings = bindingsOf(script, params);
  const running = optimize(script.statements, { dialect: dialectNamed(options.dialect), bindings, switches: true });
  return { hql: printScript(statements), rewrites, running: running.statements, bindings };
}

export async function loadSubjects(
  files: readonly string[],
  options: ReviewOptions,
  sources: Sources,
): Promise<Reading> {
  const origins = recordOrigins();
  const failures = new Map<object, unknown>();
  const loaded = await contained(() => notingFailures(failures, () => loadJobs(files)));
  const jobs = loaded.jobs.filter(({ job }) => !failures.has(job));
  const fileOf = new Map<object, string>(loaded.jobs.map(({ job, file }) => [job, file]));
  const failed = Array.from(failures, ([job, error]) => ({ error, file: fileOf.get(job) ?? (files[0] as string) }));
  const broken = [...loaded.broken, ...failed];
  const locate = (node: object): Place | undefined => placeInStack(origins.get(node), sources);
  const faults = broken.map(({ file, error }) => faultOf(error, placeInStack(error, sources) ?? startOf(file)));
  const subjects = jobs.map((found): Subject => {
    const script = scriptOf(found.job);
    const { statements } = script;
    const made = locate(script);
    const start = startOf(found.file);
    // A job that a helper made belongs to the file that exports it.
    const place = made?.file === start.file ? made : start;
    const id = `${shownPath(found.file)}#${found.name}`;
    const sharesScans = options.dialect !== "spark";
    const plain = {
      id,
      name: found.name,
      language: "typescript",
      place,
      statements,
      sharesScans,
      locate,
      prunes: () => false,
    } as const;
    try {
      return { ...plain, ...compiled(found, options) };
    } catch (error) {
      faults.push(faultOf(error, place, id));
      return { ...plain, hql: "", rewrites: [], running: statements, bindings: new Map() };
    }
  });
  return { subjects, faults, suppressions: [], unreadable: 0, brokenFiles: broken.map(({ file }) => file) };
}
