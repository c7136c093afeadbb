import type { Config } from "../config/config.js";

/** The config, with the command line's flags laid over it. */
export interface ReviewOptions extends Config {
  /** Job files and files of HQL, or folders and globs that hold them. */
  readonly paths: readonly string[];
  /** If set, the compiler also checks the files under this folder that use the library and hold no job. */
  readonly project?: string | undefined;
  readonly params?: Readonly<Record<string, string>> | undefined;
}
