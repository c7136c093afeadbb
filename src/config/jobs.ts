import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { JOB, type Job } from "../builder/job.js";
import { findFiles } from "../parse/files.js";
import { HqlError } from "../schema/error.js";
import { userModuleImporter } from "./load.js";

export interface FoundJob {
  /** The name it is exported under; for a default export, the file's. */
  readonly name: string;
  readonly file: string;
  readonly job: Job<object>;
}

export interface BrokenFile {
  readonly file: string;
  readonly error: unknown;
}

const CODE_EXTENSIONS = ["ts", "mts", "cts", "js", "mjs", "cjs"];
const NOT_A_JOB_FILE = /\.(test|spec|config|d)\.[cm]?[jt]s$/;

/** The code files under these paths. Loading a file runs it, so tests and configs count only if named outright. */
export function findJobFiles(paths: readonly string[], otherExtensions: readonly string[] = []): string[] {
  return findFiles(paths, [...CODE_EXTENSIONS, ...otherExtensions]).filter(
    (file) => paths.includes(file) || !NOT_A_JOB_FILE.test(file),
  );
}

export interface LoadedJobs {
  readonly jobs: readonly FoundJob[];
  readonly broken: readonly BrokenFile[];
  /** By path, the text of the files and of the TypeScript that they import. */
  readonly code: ReadonlyMap<string, string>;
}

/** Every job that these files export, each once. A file that throws does not hide the others. */
export async function loadJobs(files: readonly string[]): Promise<LoadedJobs> {
  const code = new Map<string, string>();
  const importModule = await userModuleImporter(true, code);
  const jobs = new Map<object, FoundJob>();
  const broken: BrokenFile[] = [];
  // An index only passes jobs on, so it comes last and they are credited to their own files.
  const isIndex = (file: string): number => Number(/^index\./.test(basename(file)));
  for (const file of files.toSorted((a, b) => isIndex(a) - isIndex(b))) {
    try {
      // Plain JavaScript is run by Node itself, so the importer never sees its text.
      code.set(resolve(file), readFileSync(file, "utf8"));
      for (const [key, value] of Object.entries(await importModule(file))) {
        if (typeof value !== "object" || value === null || !(JOB in value) || jobs.has(value)) continue;
        const name = key === "default" ? basename(file).replace(/\.[^.]+$/, "") : key;
        jobs.set(value, { name, file, job: value as unknown as Job<object> });
      }
    } catch (error) {
      broken.push({ file, error });
    }
  }
  return { jobs: [...jobs.values()], broken, code };
}

/** `file:line:column: message`, with the place where the file's own code led to the error if the stack shows it. */
export function describeBroken({ file, error }: BrokenFile): string {
  if (!(error instanceof Error)) return `${file}: ${String(error)}`;
  const frame = error.stack?.split("\n").find((line) => /^\s+at /.test(line) && line.includes(`${basename(file)}:`));
  return `${file}${/:\d+:\d+/.exec(frame?.slice(frame.lastIndexOf(basename(file))) ?? "")?.[0] ?? ""}: ${error.message}`;
}

/** The job exported under this name, or all if none is asked for. */
export function jobsNamed(jobs: readonly FoundJob[], name: string | undefined): readonly FoundJob[] {
  return name === undefined ? jobs : jobs.filter((each) => each.name === name);
}

export function noJobFound(paths: readonly string[]): HqlError {
  return new HqlError(
    `No job is exported under ${paths.join(", ")}. Write \`export const daily = job({…}, () => […])\`.`,
  );
}
