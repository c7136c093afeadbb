import { statSync } from "node:fs";
import { setFlagsFromString } from "node:v8";

/** At about this much HQL, the optimizing compiler starts to pay for itself when a core is free. */
const SHORT_RUN_BYTES = 1_500_000;

/**
 * Runs a review of HQL files. On a short one, V8's optimizing compiler would take 40% of the processor time, and the
 * run would end before its code paid that back.
 */
export async function tunedFor<Result>(files: readonly string[], work: () => Promise<Result>): Promise<Result> {
  const bytes = files.reduce((sum, file) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0);
  if (bytes > SHORT_RUN_BYTES) return work();
  setFlagsFromString("--no-opt");
  try {
    return await work();
  } finally {
    setFlagsFromString("--opt");
  }
}
