import { type Dialect, isOldHive } from "../dialect/dialects.js";

// Before Hive 4 a wildcard misses a line break, unless the pattern is plain text with % at its ends.
const PLAIN_BETWEEN_WILDCARDS = /^%?(?:[^%_\\]|\\[%_])*%?$/;

/**
 * The regular expression for a LIKE pattern that this dialect would read in its own way. A backslash escapes `%`, `_`
 * and itself, and is otherwise plain text.
 */
export function likeAsRegex(pattern: string, dialect: Dialect): string | undefined {
  if (!/\\(?![%_])/.test(pattern) && (!isOldHive(dialect) || PLAIN_BETWEEN_WILDCARDS.test(pattern))) return undefined;
  const regex = pattern.replace(/\\[%_\\]|%+|[_\\^$.|?*+()[\]{}]/g, (piece) => {
    if (piece.startsWith("%")) return ".*";
    if (piece === "_") return ".";
    return piece === "\\%" || piece === "\\_" ? piece.charAt(1) : `\\${piece.at(-1)}`;
  });
  return `(?s)^${regex}\\z`;
}
