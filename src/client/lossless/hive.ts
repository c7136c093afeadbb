// Hive loses two things on the way to a client. It prints nested binary data as if it were UTF-8. And it passes
// results through a delimited file, where a lone member has no delimiter: [''] arrives as [], and [NULL] as NULL.
// So a stand-in is fetched, which carries sizes beside arrays and base64 in place of bytes.

import type { Dialect } from "../../dialect/dialects.js";
import { HqlError } from "../../schema/error.js";
import { BOOLEAN, type HiveType, INT, isText } from "../../schema/hive-type.js";
import { PART, readNested } from "../decode/nested.js";
import { contains, fieldOf, type Lossless, membersOf } from "./members.js";

/** Hive cannot map over a collection, so members that need a stand-in are spelled out by index, up to this many. */
const MAX_SPELLED_MEMBERS = 256;

type Select = (value: string) => string;

interface StandIn {
  readonly spell: Select;
  /** The type of the expression that `spell` gives. */
  readonly type: HiveType;
  restore(standIn: unknown): unknown;
}

interface Context {
  readonly column: string;
  readonly dialect: Dialect;
  /** How many members of each collection are spelled out. */
  readonly width: number;
}

function isBinary(type: HiveType): boolean {
  return type.kind === "binary";
}

function canHaveLoneMember(type: HiveType): boolean {
  return type.kind === "array" || (type.kind === "struct" && type.fields.length === 1);
}

function isLossy(type: HiveType): boolean {
  return contains(type, (each) => isBinary(each) || canHaveLoneMember(each));
}

/** How many collections deep the spelling out goes. */
function spelledDepth(type: HiveType): number {
  const lossy = membersOf(type).filter(isLossy);
  const below = Math.max(0, ...lossy.map(spelledDepth));
  return lossy.length > 0 && (type.kind === "array" || type.kind === "map") ? below + 1 : below;
}

/** Whether a value that came with no stand-in can have been nothing else on the server. */
function isCertain(value: unknown, type: HiveType): boolean {
  if (value === null) return !canHaveLoneMember(type);
  switch (type.kind) {
    case "array": {
      const array = value as unknown[];
      if (array.length === 0) return !isText(type.element) && !canHaveLoneMember(type.element);
      return array.every((member) => isCertain(member, type.element));
    }
    case "map":
      return [...(value as Map<unknown, unknown>).values()].every((member) => isCertain(member, type.value));
    case "struct":
      return type.fields.every((field) => isCertain((value as Record<string, unknown>)[field.name], field.type));
    case "uniontype": {
      const union = value as { tag: number; value: unknown };
      return isCertain(union.value, type.members[union.tag] as HiveType);
    }
    default:
      return true;
  }
}

function itself(type: HiveType, spell: Select = (value) => value): StandIn {
  return { spell, type, restore: (value) => value };
}

function applied(select: Select, standIn: StandIn): StandIn {
  return { ...standIn, spell: (value) => standIn.spell(select(value)) };
}

/** Several stand-ins for one value, as a struct. `restore` gets each of them restored. */
function bundle<Parts extends unknown[]>(parts: readonly StandIn[], restore: (...parts: Parts) => unknown): StandIn {
  return {
    spell: (value) => `named_struct(${parts.map((part, i) => `'${PART}${i}', ${part.spell(value)}`).join(", ")})`,
    type: { kind: "struct", fields: parts.map(({ type }, i) => ({ name: `${PART}${i}`, type })) },
    restore: (standIn) => {
      const fields = Object.values(standIn ?? {});
      return standIn === null ? null : restore(...(parts.map((part, i) => part.restore(fields[i])) as Parts));
    },
  };
}

const SIZE = itself(INT, (collection) => `size(${collection})`);
const NO_SIZE = -1;

/** Before Hive 4 the optimizer takes every struct to be NOT NULL, but it cannot see through IN. */
function presence(dialect: Dialect): StandIn {
  return itself(BOOLEAN, (struct) =>
    dialect.name === "hive4" ? `${struct} IS NOT NULL` : `${struct} IN (${struct}, NULL)`,
  );
}

function sizedArray(type: HiveType): StandIn {
  return bundle([SIZE, itself(type)], (size: number | null, array: unknown[] | null) => {
    if ((size ?? NO_SIZE) === NO_SIZE) return null;
    if (size !== 1 || array?.length === 1) return array;
    return [array === null ? null : ""];
  });
}

function spelledArray(elementType: HiveType, context: Context): StandIn {
  const { column, width } = context;
  const element = standInFor(elementType, context);
  const first = (count: number, array: string): string =>
    `array(${Array.from({ length: count }, (_, index) => element.spell(`${array}[${index}]`)).join(", ")})`;
  // Most collections are short, and every member spelled out takes room on the wire.
  const few = Math.ceil(Math.sqrt(width)) + 1;
  const head = itself(
    { kind: "array", element: element.type },
    (array) => `if(size(${array}) <= ${few}, ${first(few, array)}, ${first(width, array)})`,
  );
  const whole = itself(
    { kind: "array", element: elementType },
    (array) => `if(size(${array}) > ${width}, ${array}, NULL)`,
  );
  const parts = contains(elementType, isBinary) ? [SIZE, head] : [SIZE, head, whole];
  return bundle(parts, (size: number | null, standIns: unknown[], plain?: unknown[] | null) => {
    if (size === null || size === NO_SIZE) return null;
    const members = standIns.slice(0, size).map(element.restore);
    const rest = plain?.slice(members.length) ?? [];
    if (members.length + rest.length === size && rest.every((each) => isCertain(each, elementType)))
      return members.concat(rest);
    throw new HqlError(
      `The column ${column} has a collection of ${size} members, and past the first ${width} Hive cannot send ` +
        "binary data or an empty or NULL array intact. Explode it with a lateral view, and select the members.",
    );
  });
}

function unionStandIn(type: HiveType, { column }: Context): StandIn {
  const refusal = (): HqlError =>
    new HqlError(
      `Hive cannot send binary data or an empty or NULL array intact in the uniontype of ${column}. Leave the column out.`,
    );
  if (contains(type, isBinary)) throw refusal();
  const restore = (value: unknown): unknown => {
    if (isCertain(value, type)) return value;
    throw refusal();
  };
  return { ...itself(type), restore };
}

function standInFor(type: HiveType, context: Context): StandIn {
  if (!isLossy(type)) return itself(type);
  switch (type.kind) {
    case "array":
      return isLossy(type.element) ? spelledArray(type.element, context) : sizedArray(type);
    case "map": {
      const keys = applied((map) => `map_keys(${map})`, standInFor({ kind: "array", element: type.key }, context));
      const values = applied(
        (map) => `map_values(${map})`,
        standInFor({ kind: "array", element: type.value }, context),
      );
      return bundle([SIZE, keys, values], (size: number | null, keyList: unknown[], valueList: unknown[]) =>
        (size ?? NO_SIZE) === NO_SIZE ? null : new Map(keyList.map((key, i) => [key, valueList[i]])),
      );
    }
    case "struct": {
      const fields = type.fields.map((field) =>
        applied((struct) => fieldOf(struct, field), standInFor(field.type, context)),
      );
      return bundle([presence(context.dialect), ...fields], (present: boolean | null, ...values: unknown[]) =>
        present ? Object.fromEntries(type.fields.map(({ name }, i) => [name, values[i]])) : null,
      );
    }
    case "uniontype":
      return unionStandIn(type, context);
    default:
      return itself(type, (binary) => `base64(${binary})`);
  }
}

/** `undefined` where Hive's own text is exact. */
export function losslessOnHive(type: HiveType, column: string, dialect: Dialect): Lossless | undefined {
  if (!isLossy(type)) return undefined;
  const width = Math.max(2, Math.floor(MAX_SPELLED_MEMBERS ** (1 / Math.max(1, spelledDepth(type)))));
  const standIn = standInFor(type, { column, dialect, width });
  return { spell: standIn.spell, read: (text) => standIn.restore(readNested(text, standIn.type)) };
}
