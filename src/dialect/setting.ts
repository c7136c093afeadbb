import type { DialectName } from "./dialects.js";

/** A session setting that holds for one statement. */
export interface Setting {
  readonly key: string;
  readonly value: string;
  /** The result depends on it. Otherwise it only tunes, and the statement may run without it. */
  readonly required: boolean;
  /** The only dialects that it is for. A compiled statement has just those of its own dialect. */
  readonly dialects?: readonly DialectName[] | undefined;
}
