import { HqlError, showValue } from "./error.js";

export type NameKind = "database" | "table" | "column" | "field" | "alias" | "function" | "parameter";

const PLAIN_NAME = /^\w+$/;
// Names have no escapes: script splitters and variable substitution act even between backticks.
const UNSAFE_IN_NAME = /[;'"\\.:\p{Cc}\p{Cs}\uFFFE\uFFFF]|--|\$\{|^\s|\s$/u;

/** Why Hive cannot hold this name safely, or `undefined` if it can. */
export function nameProblem(name: string): string | undefined {
  if (PLAIN_NAME.test(name)) return undefined;
  if (name === "") return "is empty";
  const unsafe = UNSAFE_IN_NAME.exec(name);
  return unsafe === null ? undefined : `holds ${showValue(unsafe[0])}, which Hive cannot quote in a name`;
}

export function checkName(name: unknown, kind: NameKind): string {
  const problem = typeof name === "string" ? nameProblem(name) : "is not a string";
  if (problem !== undefined) throw new HqlError(`The ${kind} name ${showValue(name)} ${problem}. Rename it.`);
  return name as string;
}

/** JavaScript moves such keys to the front of an object, whatever order they were written in. */
export function isIndexLike(name: string): boolean {
  return /^(0|[1-9]\d{0,9})$/.test(name) && Number(name) < 2 ** 32 - 1;
}

/** The first name that repeats an earlier one. Hive ignores letter case in names. */
export function repeatedName(names: readonly string[]): string | undefined {
  const seen = new Set<string>();
  for (const name of names) {
    const before = seen.size;
    if (seen.add(name.toLowerCase()).size === before) return name;
  }
  return undefined;
}

/** The keys of an object that a user wrote, refusing the one key that an object literal swallows. */
export function ownNames(object: object, place: string): string[] {
  if (typeof object !== "object" || object === null) {
    throw new HqlError(`${place} must be a plain object of names, not ${showValue(object)}.`);
  }
  const prototype: unknown = Object.getPrototypeOf(object);
  if (prototype !== Object.prototype && prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    throw new HqlError(
      `${place} must be a plain object of names. If one name is __proto__, write it as ["__proto__"]: ` +
        "without brackets JavaScript drops it.",
    );
  }
  return Object.keys(object);
}

/** The keys of an object in the order they were meant, for the places where Hive binds by position. */
export function orderedNames(object: object, order: readonly string[] | undefined, place: string): string[] {
  const names = ownNames(object, place);
  if (order === undefined) {
    const moved = names.length > 1 ? names.find(isIndexLike) : undefined;
    if (moved === undefined) return names;
    throw new HqlError(
      `${place}: JavaScript moves the key ${moved} to the front, so the order is lost. List the names in \`order\`.`,
    );
  }
  const listed = order.filter((name) => Object.hasOwn(object, name));
  if (new Set(listed).size === names.length && listed.length === names.length) return listed;
  throw new HqlError(`${place}: \`order\` must list each of ${names.join(", ")} once.`);
}
