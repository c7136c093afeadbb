// A copy of the project as it was at a Git commit. The working tree, the index and the refs are only read.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { HqlError, showValue } from "../schema/error.js";

function git(args: readonly string[], cwd: string, env?: NodeJS.ProcessEnv): string {
  return execFileSync("git", args, { cwd, env: { ...process.env, ...env }, encoding: "utf8", stdio: "pipe" }).trim();
}

function orElse(attempt: () => string, otherwise: (error: unknown) => string): string {
  try {
    return attempt();
  } catch (error) {
    return otherwise(error);
  }
}

export interface Base {
  readonly root: string;
  readonly commit: string;
}

/** The commit at which this branch left `ref`, so that what others have changed there since is not shown as ours. */
export function findBase(ref: string): Base {
  const refuse = (message: string) => (cause: unknown) => {
    throw new HqlError(message, { cause });
  };
  const root = orElse(
    () => git(["rev-parse", "--show-toplevel"], "."),
    refuse("--base needs Git, and a working directory inside a Git repository."),
  );
  const tip = orElse(
    () => git(["rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`], root),
    refuse(`Git has no commit ${showValue(ref)}. Check the name; in CI, fetch it first (fetch-depth: 0).`),
  );
  // A shallow clone may not reach the common ancestor.
  const commit = orElse(
    () => git(["merge-base", tip, "HEAD"], root),
    () => tip,
  );
  return { root: realpathSync(root), commit };
}

/** Lends the copy the packages that are installed for these files, which Git does not hold. */
function linkPackages(root: string, copy: string, files: readonly string[]): void {
  const linked = new Set<string>();
  for (const file of files) {
    for (let folder = dirname(resolve(file)); !relative(root, folder).startsWith(".."); folder = dirname(folder)) {
      if (linked.has(folder)) break;
      linked.add(folder);
      const [packages, link] = [join(folder, "node_modules"), join(copy, relative(root, folder), "node_modules")];
      if (existsSync(packages) && existsSync(dirname(link)) && !existsSync(link))
        symlinkSync(packages, link, "junction");
    }
  }
}

/** Runs `work` with the working directory moved to its counterpart in the base. */
export async function atBase<T>({ root, commit }: Base, files: readonly string[], work: () => Promise<T>): Promise<T> {
  const [home, { JITI_FS_CACHE: caching }] = [process.cwd(), process.env];
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "typed-hql-base-")));
  try {
    const copy = join(scratch, "tree");
    const env = { GIT_INDEX_FILE: join(scratch, "index"), GIT_LFS_SKIP_SMUDGE: "1" };
    git(["-c", "core.splitIndex=false", "read-tree", commit], root, env);
    git(["checkout-index", "--all", `--prefix=${copy}/`], root, env);
    const folder = join(copy, relative(root, home));
    mkdirSync(folder, { recursive: true });
    linkPackages(root, copy, files);
    process.chdir(folder);
    // The loader would keep each file of the copy in the project's cache, under a path that never comes again.
    process.env.JITI_FS_CACHE = "false";
    return await work();
  } finally {
    process.chdir(home);
    if (caching === undefined) delete process.env.JITI_FS_CACHE;
    else process.env.JITI_FS_CACHE = caching;
    rmSync(scratch, { recursive: true, force: true });
  }
}
