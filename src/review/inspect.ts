// Reviews one state of a project: the working tree, or the base.

import type { ConnectOptions } from "../client/options.js";
import { findJobFiles } from "../config/jobs.js";
import { HQL_EXTENSIONS } from "../parse/files.js";
import { tablesWritten } from "../plan/statement.js";
import { HqlError, showValue } from "../schema/error.js";
import type { TableDefinition } from "../schema/table-definition.js";
import { checkPlans } from "./checks/index.js";
import { describeJob } from "./describe.js";
import { Sources, shownPath } from "./files.js";
import { CODE_FILE, groupBy, settle } from "./findings.js";
import type { ReviewOptions } from "./options.js";
import type { Finding, JobReport } from "./report.js";
import type { ReviewRule } from "./rules.js";
import { tunedFor } from "./short-run.js";
import type { Fault, Suppression } from "./subject.js";
import { IGNORE } from "./suppression.js";
import { type Survey, surveyOf } from "./survey.js";
import { mergeFaults } from "./typescript/merge.js";
import { startCompiler } from "./typescript/start.js";

export interface Inspection {
  readonly files: readonly string[];
  /** The files that threw when they were loaded, or hold a job that did. */
  readonly brokenFiles: ReadonlySet<string>;
  readonly jobs: readonly JobReport[];
  /** By job, the tables that it reads or writes. */
  readonly tables: ReadonlyMap<string, readonly TableDefinition[]>;
  readonly findings: readonly Finding[];
  readonly suppressed: number;
  readonly unreadable: number;
}

export interface Depth {
  /** Whether to run the compiler, which takes most of the time. */
  readonly compile: boolean;
  /** The server to ask what each job would read. */
  readonly server?: ConnectOptions | undefined;
}

/** By rule, the one that only echoes it: a join on `a.id = a.id` has no key, but its author need not hear that. */
const SYMPTOMS: Partial<Record<ReviewRule, ReviewRule>> = {
  "self-comparison": "no-cartesian",
  "date-pattern": "unchecked-call",
};

function withoutSymptoms(faults: readonly Fault[]): Fault[] {
  const key = (rule: string | undefined, { place }: Fault): string => `${rule} ${place.line} ${place.file}`;
  const echoes = new Set(faults.map((fault) => key(SYMPTOMS[fault.rule], fault)));
  return faults.filter((fault) => fault.blocking || !echoes.has(key(fault.rule, fault)));
}

/** The compiler does not know which job a fault belongs to, but a file with one job leaves no doubt. */
function withOwners(faults: readonly Fault[], surveys: readonly Survey[]): Fault[] {
  const byFile = groupBy(surveys, ({ subject }) => subject.place.file);
  return faults.map((fault) => {
    const jobs = byFile.get(fault.place.file);
    return fault.job === undefined && jobs?.length === 1 ? { ...fault, job: jobs[0]?.subject.id } : fault;
  });
}

async function commentsIn(files: readonly string[], sources: Sources): Promise<Suppression[]> {
  const code = [...new Set(files)].flatMap((file) => (CODE_FILE.test(file) && sources.get(file)) || []);
  const commented = code.filter(({ text }) => text.toLowerCase().includes(IGNORE));
  return commented.length === 0 ? [] : commented.flatMap((await import("./typescript/comments.js")).suppressionsIn);
}

async function inspectFiles(files: readonly string[], options: ReviewOptions, depth: Depth): Promise<Inspection> {
  const code = files.filter((file) => CODE_FILE.test(file));
  const scripts = files.filter((file) => !CODE_FILE.test(file));
  const compiled = depth.compile && code.length > 0 && startCompiler({ files: code, project: options.project });
  const sources = new Sources();
  const readings = scripts.length > 0 ? await (await import("./hql.js")).readHql(scripts, options, sources) : [];
  if (code.length > 0) readings.push(await (await import("./typescript/load.js")).loadSubjects(code, options, sources));
  const surveys = readings.flatMap(({ subjects }) => subjects).map(surveyOf);
  let faults = withoutSymptoms([...readings.flatMap((each) => each.faults), ...surveys.flatMap(checkPlans)]);
  const unused = Object.keys(options.params ?? {}).find(
    (name) => !surveys.some(({ subject }) => subject.bindings.has(name)),
  );
  if (compiled && unused !== undefined && scripts.length === 0 && !faults.some(({ blocking }) => blocking))
    throw new HqlError(`No job has a parameter ${showValue(unused)}. Check the name after --param.`);
  if (compiled) faults = mergeFaults(await compiled(), faults);
  const measured = depth.server && (await (await import("./server.js")).measureReads(depth.server, surveys, options));
  faults = withOwners([...faults, ...(measured?.faults ?? [])], surveys);
  const comments = await commentsIn([...code, ...faults.map(({ place }) => place.file)], sources);
  const suppressions = [...readings.flatMap((each) => each.suppressions), ...comments];
  const { findings, suppressed, waivers } = settle(faults, suppressions, options.review, sources);
  const tablesOf = ({ subject, scans }: Survey): TableDefinition[] => [
    ...scans.map(({ relation }) => relation.table),
    ...subject.statements.flatMap(tablesWritten),
  ];
  return {
    files,
    brokenFiles: new Set(readings.flatMap(({ brokenFiles = [] }) => brokenFiles)),
    jobs: surveys.map((survey) => describeJob(survey, waivers.get(survey.subject.id) ?? [], measured?.measures)),
    tables: new Map(surveys.map((survey) => [survey.subject.id, tablesOf(survey)])),
    findings,
    suppressed,
    unreadable: readings.reduce((sum, each) => sum + each.unreadable, 0),
  };
}

export async function inspect(options: ReviewOptions, depth: Depth): Promise<Inspection> {
  const files = findJobFiles(options.paths, HQL_EXTENSIONS).map((file) => shownPath(file));
  const work = () => inspectFiles(files, options, depth);
  return files.some((file) => CODE_FILE.test(file)) ? work() : tunedFor(files, work);
}
