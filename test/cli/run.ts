import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { runCli } from "../../src/cli/program.js";

export function writeFiles(files: Record<string, string | Uint8Array>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}

/** Moves into a new folder with these files until the test ends, and gives its path. */
export function inProject(files: Record<string, string | Uint8Array> = {}): string {
  const [home, folder] = [process.cwd(), realpathSync(mkdtempSync(join(tmpdir(), "typed-hql-")))];
  process.chdir(folder);
  onTestFinished(() => {
    process.chdir(home);
    rmSync(folder, { recursive: true });
  });
  writeFiles({ "package.json": '{ "type": "module" }', ...files });
  return folder;
}

export function filesIn(folder: string): Record<string, string> {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

/** Runs the command line in this process. */
export async function cli(...args: string[]): Promise<{ status: number; stdout: string; stderr: string }> {
  const text = { stdout: "", stderr: "" };
  const stream = (name: keyof typeof text) => ({ write: (chunk: string) => (text[name] += chunk) });
  const status = await runCli(args, stream("stdout"), stream("stderr"));
  return { status, ...text };
}
