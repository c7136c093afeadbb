import { existsSync } from "node:fs";
import type { ConnectOptions } from "../client/options.js";
import { findJobFiles, noJobFound } from "../config/jobs.js";
import { HQL_EXTENSIONS } from "../parse/files.js";
import { HqlError } from "../schema/error.js";
import { BASELINE_FILE, newFindings, readBaseline, writeBaseline } from "./baseline.js";
import { type Inspection, inspect } from "./inspect.js";
import type { ReviewOptions } from "./options.js";
import type { Report } from "./report.js";
import type { Severity } from "./rules.js";

export interface Request {
  readonly options: ReviewOptions;
  /** Gives the options anew, from the config in the working directory. It is called inside the base's copy. */
  readonly reread: () => Promise<ReviewOptions>;
  readonly server?: ConnectOptions | undefined;
  readonly base?: string | undefined;
  /** A file; `false` for none; by default typed-hql.baseline.json, if there is one. */
  readonly baseline?: string | false | undefined;
  readonly updateBaseline?: boolean | undefined;
}

const NO_PROJECT: Inspection = {
  files: [],
  brokenFiles: new Set(),
  jobs: [],
  tables: new Map(),
  findings: [],
  suppressed: 0,
  unreadable: 0,
};

/** The paths that match a file here. A change may have made the others. */
function existing(paths: readonly string[]): string[] {
  return paths.filter((path) => {
    try {
      return findJobFiles([path.replace(/^!/, "")], HQL_EXTENSIONS).length > 0;
    } catch (error) {
      if (error instanceof HqlError) return false;
      throw error;
    }
  });
}

async function inspectBase(request: Request): Promise<Inspection> {
  try {
    const options = await request.reread();
    const paths = existing(options.paths.length > 0 ? options.paths : request.options.paths);
    return await inspect({ ...options, paths, ddl: existing(options.ddl ?? []) }, { compile: false });
  } catch (error) {
    // The base has no config yet, or no file to review: everything is new.
    if (error instanceof HqlError) return NO_PROJECT;
    throw error;
  }
}

export async function review(request: Request): Promise<Report> {
  const { options } = request;
  const git = request.base === undefined ? undefined : await import("./base.js");
  const base = git?.findBase(request.base as string);
  const baselineFile =
    request.baseline ?? (request.updateBaseline || existsSync(BASELINE_FILE) ? BASELINE_FILE : false);
  const head = await inspect(options, { compile: true, server: request.server });
  if (
    head.jobs.length + head.brokenFiles.size + head.unreadable === 0 &&
    head.findings.every(({ severity }) => severity !== "error")
  )
    throw noJobFound(options.paths);
  if (baselineFile && request.updateBaseline) writeBaseline(baselineFile, head.findings, new Set(head.files));
  const unaccepted = newFindings(head.findings, baselineFile ? readBaseline(baselineFile) : []);
  const before = base && (await git?.atBase(base, head.files, () => inspectBase(request)));
  const { jobs, findings, unchangedJobs } = before
    ? (await import("./compare.js")).compare(before, head, unaccepted)
    : { jobs: head.jobs, findings: unaccepted, unchangedJobs: 0 };
  const count = (severity: Severity): number => findings.filter((each) => each.severity === severity).length;
  const summary = {
    jobs: jobs.length,
    errors: count("error"),
    warnings: count("warning"),
    infos: count("info"),
    unreadable: head.unreadable,
    suppressed: head.suppressed,
    baselined: head.findings.length - unaccepted.length,
    unchangedJobs,
    oldFindings: unaccepted.length - findings.length,
  };
  return { version: 1, base: request.base, summary, findings, jobs };
}
