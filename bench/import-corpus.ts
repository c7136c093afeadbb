// How many HQL files import, type-check and emit: `npm run bench -- import-corpus LIST OUT`.
// Each line of LIST is an HQL file and then its DDL files or folders, parted by tabs.

import { readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { importHql } from "../codegen/index.js";
import { compile } from "../src/builder/compile.js";
import { describeBroken, type FoundJob, loadJobs } from "../src/config/jobs.js";
import { typeErrors } from "./import/type-errors.js";

const [list, out] = process.argv.slice(2);
if (list === undefined || out === undefined) throw new Error("Give the list of files, and a folder for the jobs.");
const entries = readFileSync(list, "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split("\t"));

const imported: string[] = [];
for (const [i, [path = "", ...ddl]] of entries.entries()) {
  const folder = join(out, `job-${i}`);
  rmSync(folder, { recursive: true, force: true });
  const { jobs, diagnostics } = await importHql({ paths: [path], out: folder, config: { ddl } });
  const cause = diagnostics.find(({ severity }) => severity === "error") ?? diagnostics.at(-1);
  if (jobs[0] === undefined) console.log(`not imported: ${path}:${cause?.line}: ${cause?.message}`);
  else imported.push(resolve(jobs[0].file));
}

const typed: string[] = [];
for (const [file, errors] of typeErrors(imported)) {
  if (errors.length === 0) typed.push(file);
  else console.log(`type error: ${errors[0]?.slice(0, 400)}`);
}

/** A script written for Spark may use what Hive lacks, and the reverse. */
function emitProblem(job: FoundJob["job"]): string | undefined {
  const problems = (["hive4", "spark"] as const).flatMap((dialect) => {
    try {
      compile(job, { dialect });
      return [];
    } catch (error) {
      return [String(error)];
    }
  });
  return problems.length === 2 ? problems.join(" ") : undefined;
}

let emitted = 0;
for (const file of typed) {
  const { jobs, broken } = await loadJobs([file]);
  const problem = broken[0] ? describeBroken(broken[0]) : jobs.map(({ job }) => emitProblem(job)).find(Boolean);
  if (problem === undefined) emitted++;
  else console.log(`not emitted: ${file}: ${problem.slice(0, 400)}`);
}
console.table({ files: entries.length, imported: imported.length, "type-checked": typed.length, emitted });
