import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { CompileRequest } from "./compile.js";
import { COMPILER_THREAD } from "./library.js";
import type { CodeFault } from "./merge.js";

/** The compiler makes much short-lived garbage, and recurses as deep as a chain of calls is long. */
const LIMITS = { maxYoungGenerationSizeMb: 192, stackSizeMb: 16 };

/** Starts the compiler, and gives a function that waits for it. Until that is called, it keeps no process alive. */
export function startCompiler(request: CompileRequest): () => Promise<CodeFault[]> {
  if (COMPILER_THREAD === undefined) return async () => (await import("./compile.js")).compileFaults(request);
  const thread = new Worker(COMPILER_THREAD, { workerData: request, resourceLimits: LIMITS });
  const answer = once(thread, "message");
  // A failure is raised by whoever waits.
  answer.catch(() => {});
  thread.unref();
  return async () => {
    thread.ref();
    return (await answer)[0];
  };
}
