// Turns users' names and text into TypeScript that says only that.

const IDENTIFIER = /^[\p{L}_$][\p{L}\p{Nd}_$]*$/u;
// Compilers differ on which letters of the newer and rarer scripts may be in a name.
const PORTABLE = /^[\w$\u00C0-\u024F\u0391-\u03C9\u0410-\u044F\u3041-\u30FA\u4E00-\u9FA5\uAC00-\uD7A3]*$/;
const RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export exports extends
  false finally for function if implements import in instanceof interface let module new null package private protected
  public require return static super switch this throw true try typeof undefined var void while with yield`.split(
    /\s+/,
  ),
);
/** Characters that end a line, reorder text on screen or cannot be saved as UTF-8. */
const UNSEEN = /[\p{Cc}\p{Cs}\u2028\u2029\u202A-\u202E\u2066-\u2069\uFEFF]/gu;

export function isIdentifier(name: string): boolean {
  return IDENTIFIER.test(name) && PORTABLE.test(name);
}

/** Whether a module can declare a constant of this name. */
export function isDeclarable(name: string): boolean {
  return isIdentifier(name) && !RESERVED.has(name);
}

/** The nearest name that can follow a dot. */
export function toIdentifier(name: string): string {
  const plain = Array.from(name, (character) => (isIdentifier(`_${character}`) ? character : "_")).join("");
  if (plain === "__proto__") return `${plain}_`;
  return isIdentifier(plain) ? plain : `_${plain}`;
}

export function stringText(value: string): string {
  return JSON.stringify(value).replace(UNSEEN, (unseen) => `\\u${unseen.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A key of an object literal. Only in brackets is `__proto__` an ordinary key. */
export function keyText(name: string): string {
  if (name === "__proto__") return '["__proto__"]';
  return isIdentifier(name) ? name : stringText(name);
}

/** Plain data as a literal on one line. */
export function valueText(value: unknown): string {
  if (typeof value === "string") return stringText(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`;
  return `{ ${Object.entries(value)
    .map(([key, each]) => `${keyText(key)}: ${valueText(each)}`)
    .join(", ")} }`;
}

/** The lines of a TSDoc comment. Its text can neither close it nor act as a tag such as `@deprecated`. */
export function docLines(text: string | undefined): string[] {
  if (text === undefined || text.trim() === "") return [];
  const safe = text
    .trim()
    .replaceAll("*/", "*\\/")
    .replace(/(?<!\w)@/g, "\\@");
  const lines = safe.split(/\r\n?|\n/).map((line) => line.replace(UNSEEN, " ").trim());
  return lines.length === 1 ? [`/** ${lines[0]} */`] : ["/**", ...lines.map((line) => ` * ${line}`.trimEnd()), " */"];
}
