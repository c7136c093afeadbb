import { type CalendarFormat, DAY_FORMATS, type DayFormat, HOUR_FORMATS, type HourFormat } from "./calendar.js";
import { HqlError, showValue } from "./error.js";
import { decimal, type HiveType, isComplex, MAX_DECIMAL_PRECISION, type PrimitiveKind } from "./hive-type.js";
import { checkName, orderedNames, repeatedName } from "./names.js";
import type { ArrayOf, MapOf, ScalarTag, StructOf, Typed, UnionOf } from "./type-tags.js";

/**
 * A Hive type, made by {@link t}, for a column, a parameter or a cast.
 *
 * @example
 * const money: ColumnType<"decimal(12,2)"> = t.decimal(12, 2);
 */
export class ColumnType<out T = unknown, out N = null> implements Typed<T, N> {
  declare readonly "~type": T;
  declare readonly "~null": N;

  constructor(
    readonly hiveType: HiveType,
    readonly nullable: boolean = true,
    readonly description?: string,
  ) {}

  /**
   * Declares that the column never holds NULL.
   *
   * @example
   * t.bigint.notNull();
   */
  notNull(): ColumnType<T, never> {
    return new ColumnType(this.hiveType, false, this.description);
  }

  /**
   * Sets the COMMENT that CREATE TABLE writes.
   *
   * @example
   * t.string.comment("ISO 3166 code");
   */
  comment(text: string): ColumnType<T, N> {
    return new ColumnType(this.hiveType, this.nullable, text);
  }
}

/** The data behind a `t.…` argument, with a clear error for anything else. */
export function hiveTypeOf(type: unknown, place: string): HiveType {
  const hiveType = (type as ColumnType | undefined)?.hiveType;
  if (hiveType !== undefined) return hiveType;
  throw new HqlError(`${place} needs a type such as t.string or t.decimal(12, 2), but got ${showValue(type)}.`);
}

function primitive<K extends PrimitiveKind>(kind: K): ColumnType<K> {
  return new ColumnType({ kind });
}

function inRange(value: number, min: number, max: number, what: string): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw new HqlError(`${what} must be a whole number from ${min} to ${max}, but is ${showValue(value)}.`);
}

function calendar(format: CalendarFormat, known: readonly string[], storage: ColumnType | undefined): HiveType {
  if (!known.includes(format)) {
    throw new HqlError(`The format ${showValue(format)} is not one that sorts in time order. Use ${known.join(", ")}.`);
  }
  const kind = storage === undefined ? "string" : hiveTypeOf(storage, "The storage of a day or hour").kind;
  if (kind === "string" || (kind === "int" && /^[yMdH]+$/.test(format))) return { kind, calendar: format };
  throw new HqlError(`A ${format} value cannot be stored as ${kind}. Use t.string, or t.int for an all-digit format.`);
}

type Stored<Tag extends string, Storage> = Storage extends "int" ? `int ${Tag}` : Tag;

/**
 * Hive's types. Each is nullable until `.notNull()`.
 *
 * @example
 * const columns = { id: t.bigint.notNull(), tags: t.array(t.string), dt: t.day("yyyy-MM-dd") };
 */
export const t = {
  boolean: primitive("boolean"),
  tinyint: primitive("tinyint"),
  smallint: primitive("smallint"),
  int: primitive("int"),
  /** Read as a JavaScript `bigint`. */
  bigint: primitive("bigint"),
  float: primitive("float"),
  double: primitive("double"),
  string: primitive("string"),
  /** Read as a `Uint8Array`. */
  binary: primitive("binary"),
  /** Read as text, `2031-03-01`. */
  date: primitive("date"),
  /** Read as text, `2031-03-01 12:00:00.5`. */
  timestamp: primitive("timestamp"),
  /** TIMESTAMP WITH LOCAL TIME ZONE, from Hive 3. Read as text. */
  timestamptz: primitive("timestamptz"),

  /** Read as text, so that no digit is lost. */
  decimal<P extends number, S extends number = 0>(precision: P, scale?: S): ColumnType<`decimal(${P},${S})`> {
    inRange(precision, 1, MAX_DECIMAL_PRECISION, "A decimal's precision");
    return new ColumnType(decimal(precision, inRange(scale ?? 0, 0, precision, "A decimal's scale")));
  },

  char<L extends number>(length: L): ColumnType<`char(${L})`> {
    return new ColumnType({ kind: "char", length: inRange(length, 1, 255, "A char's length") });
  },

  varchar<L extends number>(length: L): ColumnType<`varchar(${L})`> {
    return new ColumnType({ kind: "varchar", length: inRange(length, 1, 65535, "A varchar's length") });
  },

  /** A calendar day held in a string, or in an int: `t.day("yyyyMMdd", t.int)`. */
  day<F extends DayFormat, S extends "string" | "int" = "string">(
    format: F,
    storage?: ColumnType<S>,
  ): ColumnType<NoInfer<Stored<`day(${F})`, S>>> {
    return new ColumnType(calendar(format, DAY_FORMATS, storage));
  },

  /** A day and its hour held in a string, or in an int: `t.hour("yyyyMMddHH", t.int)`. */
  hour<F extends HourFormat, S extends "string" | "int" = "string">(
    format: F,
    storage?: ColumnType<S>,
  ): ColumnType<NoInfer<Stored<`hour(${F})`, S>>> {
    return new ColumnType(calendar(format, HOUR_FORMATS, storage));
  },

  array<E>(element: ColumnType<E>): ColumnType<ArrayOf<E>> {
    return new ColumnType({ kind: "array", element: hiveTypeOf(element, "t.array") });
  },

  /** Read as a JavaScript `Map`. */
  map<K extends ScalarTag, V>(key: ColumnType<K>, value: ColumnType<V>): ColumnType<MapOf<K, V>> {
    const keyType = hiveTypeOf(key, "t.map");
    if (isComplex(keyType)) throw new HqlError(`A map's key cannot be of type ${keyType.kind}. Use a scalar type.`);
    return new ColumnType({ kind: "map", key: keyType, value: hiveTypeOf(value, "t.map") });
  },

  /** `order` is needed only when a field's name is a whole number, which JavaScript moves to the front. */
  struct<F extends Record<string, ColumnType>>(
    fields: F,
    order?: readonly string[],
  ): ColumnType<StructOf<{ [Name in keyof F]: F[Name]["~type"] }>> {
    const names = orderedNames(fields, order, "t.struct");
    const repeated = repeatedName(names);
    if (names.length === 0) throw new HqlError("t.struct needs at least one field.");
    if (repeated !== undefined) throw new HqlError(`t.struct has the field ${repeated} twice: Hive ignores case.`);
    return new ColumnType({
      kind: "struct",
      fields: names.map((name) => ({ name: checkName(name, "field"), type: hiveTypeOf(fields[name], name) })),
    });
  },

  /** Read as `{ tag, value }`. */
  uniontype<M extends readonly ColumnType[]>(...members: M): ColumnType<UnionOf<{ [I in keyof M]: M[I]["~type"] }>> {
    return new ColumnType({ kind: "uniontype", members: members.map((member) => hiveTypeOf(member, "t.uniontype")) });
  },
};
