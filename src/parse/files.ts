import { readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { TextDecoder } from "node:util";
import { globSync } from "tinyglobby";
import { HqlError, showValue } from "../schema/error.js";
import type { Diagnostic } from "./diagnostic.js";
import { Source } from "./source.js";

/** What a folder is searched for. A file that is named, or matched by a glob, may end in anything. */
export const HQL_EXTENSIONS = ["hql", "sql", "ddl", "hiveql", "hive", "q"] as const;
const MAX_FILE_BYTES = 64 * 1024 * 1024;

/** Orders `2_add.sql` before `10_drop.sql`, the same way on every machine. */
function sortKey(path: string): string {
  return `${path.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(24, "0"))}\0${path}`;
}

function expand(path: string, extensions: readonly string[]): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats !== undefined && !stats.isDirectory()) return [relative(".", path)];
  const ignore = ["**/node_modules/**"];
  const found = stats
    ? globSync(
        extensions.map((end) => `**/*.${end}`),
        { cwd: path, ignore, caseSensitiveMatch: false },
      ).map((file) => join(path, file))
    : globSync(path, { ignore });
  const keyed = found
    .map((file) => relative(".", file))
    .map((file) => ({ file, key: sortKey(file.replaceAll("\\", "/")) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ file }) => file);
}

/** The files under these paths and globs, each once, less those under a path that starts with `!`. */
export function findFiles(paths: readonly string[], extensions: readonly string[] = HQL_EXTENSIONS): string[] {
  const wanted = new Set<string>();
  const unwanted = new Set<string>();
  for (const path of paths) {
    const files = expand(path.replace(/^!/, ""), extensions);
    if (files.length === 0) {
      const ends = extensions.map((end) => `.${end}`).join(", ");
      throw new HqlError(`${path} matches no file. Check the path; a folder is searched for ${ends}.`);
    }
    for (const file of files) (path.startsWith("!") ? unwanted : wanted).add(file);
  }
  return [...wanted].filter((file) => !unwanted.has(file));
}

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch (cause) {
    throw new HqlError(`There is no encoding ${showValue(encoding)}. Use a name such as gbk or utf-16le.`, { cause });
  }
}

/** Reads files one at a time. One that cannot be read is reported and passed over. */
export function* readSources(
  files: readonly string[],
  encoding: string | undefined,
  report: (diagnostic: Diagnostic) => void,
): Generator<Source> {
  const decoder = decoderFor(encoding ?? "utf-8");
  for (const file of files) {
    let text: string;
    try {
      if (statSync(file).size > MAX_FILE_BYTES)
        throw new Error(`it is larger than ${MAX_FILE_BYTES / 2 ** 20} MB. Split it`);
      text = decoder.decode(readFileSync(file));
    } catch (error) {
      const message =
        (error as NodeJS.ErrnoException).code === "ERR_ENCODING_INVALID_ENCODED_DATA"
          ? `This file is not valid ${decoder.encoding}. Name its encoding with --encoding (such as gbk or utf-16le), or save it as UTF-8.`
          : `This file cannot be read: ${(error as Error).message}.`;
      report({ severity: "error", file, message });
      continue;
    }
    yield new Source(file, text);
  }
}
