// Where this copy of the library is, whether it runs from its sources or from its build.

import { dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(import.meta.url);
const fromSources = here.endsWith(".ts");
const folder = fromSources ? join(dirname(here), "../..") : dirname(here);

/** The compiler's `paths`. Jobs are run with this copy, whichever the project has, so they are checked against it too. */
export const LIBRARY_TYPES: Record<string, string[]> = fromSources
  ? { "typed-hql": [join(folder, "index.ts")], "typed-hql/*": [join(folder, "*/index.ts")] }
  : { "typed-hql": [join(folder, "index.d.ts")], "typed-hql/*": [join(folder, "*.d.ts")] };

/** Node cannot start a thread from TypeScript sources. */
export const COMPILER_THREAD: string | undefined = fromSources ? undefined : join(folder, "review-thread.js");

/** `path` is absolute. */
export function isUserFile(path: string): boolean {
  return !path.startsWith(folder + sep) && !path.includes(`${sep}node_modules${sep}`);
}
