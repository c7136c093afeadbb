import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Report } from "../../src/review/report.js";
import { cli, inProject } from "../cli/run.js";

export const PLANTED = fileURLToPath(new URL("fixtures/planted", import.meta.url));

/** Runs `work` in a copy of the planted project. */
export async function inPlanted<T>(work: () => Promise<T>): Promise<T> {
  const [home, folder] = [process.cwd(), realpathSync(mkdtempSync(join(tmpdir(), "typed-hql-")))];
  cpSync(PLANTED, folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  process.chdir(folder);
  try {
    return await work();
  } finally {
    process.chdir(home);
    rmSync(folder, { recursive: true });
  }
}

/** Moves into a project with the planted tables and their config, and these files. */
export function inShop(files: Record<string, string | Uint8Array>): void {
  inProject(files);
  cpSync(join(PLANTED, "ddl"), "ddl", { recursive: true });
  for (const file of ["typed-hql.config.ts", "schema.ts", "tsconfig.json"])
    cpSync(join(PLANTED, file), file, { force: false });
}

export async function reviewed(...args: string[]): Promise<Report & { status: number }> {
  const { status, stdout, stderr } = await cli("review", ...args, "--format", "json");
  if (stdout === "") throw new Error(stderr);
  return { ...JSON.parse(stdout), status };
}

export const placed = ({ findings }: Pick<Report, "findings">) => findings.map(({ rule, line }) => `${line} ${rule}`);
