import { showValue } from "../../schema/error.js";

/** What a setting takes: a kind of value, or one of some words. */
export type ValueKind = "boolean" | "int" | "long" | "float" | "size" | "time" | "text" | readonly string[];

// SET has no quoting. These would end it, open a comment or a string for a script splitter, or be substituted.
const UNSENDABLE = /[;'"`\\\p{Cc}\p{Cs}\u2028\u2029]|--|\/\*|\$\{|^\s|\s$/u;

const PATTERNS = {
  boolean: [/^(true|false)$/i, "true or false"],
  int: [/^[+-]?\d+$/, "a whole number below 2^31, with no unit"],
  long: [/^[+-]?\d+$/, "a whole number below 2^63, with no unit"],
  float: [/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?[fd]?$/i, "a number"],
  size: [/^-?\d+\s*([kmgtp]b?|b|bytes?)?$/i, "a number of bytes"],
  time: [/^-?\d+\s*[a-z]*$/i, "a length of time such as 60s"],
} as const;

const BITS = { int: 31n, long: 63n } as const;

/** Why this text cannot stand in a SET at all. */
export function sendingProblem(key: string, value: string): string | undefined {
  if (!/^\w+([.-]\w+)*$/.test(key)) return `${showValue(key)} is not the name of a setting.`;
  const found = UNSENDABLE.exec(value)?.[0];
  return found && `The value of ${key} holds ${showValue(found)}, which SET cannot carry. Put it in the site's files.`;
}

/** Why a value is not of the kind that its key takes. */
export function kindProblem(key: string, value: string, kind: ValueKind): string | undefined {
  if (kind === "text") return undefined;
  let wanted: string;
  if (typeof kind === "string") {
    const [pattern, words] = PATTERNS[kind];
    const limit = kind === "int" || kind === "long" ? 1n << BITS[kind] : undefined;
    if (pattern.test(value) && (limit === undefined || (BigInt(value) >= -limit && BigInt(value) < limit))) {
      return undefined;
    }
    wanted = words;
  } else if (kind.some((choice) => choice.toLowerCase() === value.toLowerCase())) return undefined;
  else wanted = `one of ${kind.join(", ")}`;
  return `${key} takes ${wanted}, but got ${showValue(value)}.`;
}
