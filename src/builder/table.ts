import { type ColumnType, hiveTypeOf } from "../schema/column-type.js";
import { HqlError, showValue } from "../schema/error.js";
import { isComplex } from "../schema/hive-type.js";
import { checkName, orderedNames, repeatedName } from "../schema/names.js";
import type {
  Buckets,
  ColumnDefinition,
  KeyValue,
  Size,
  Storage,
  TableDefinition,
} from "../schema/table-definition.js";
import type { CalendarTag, Typed } from "../schema/type-tags.js";
import type { AnyKey, ColumnTypes, Table } from "./source.js";
import { TableBuilder } from "./source-builder.js";

/** What {@link table} takes. */
export interface TableOptions<C, P, Z, Required> {
  /** Data columns, in DDL order. */
  readonly columns: C;
  /** Partition keys, in DDL order. They are never NULL. */
  readonly partitionBy?: P;
  /** Every column and partition key in DDL order. Needed only if a name is a whole number, which JavaScript moves. */
  readonly order?: readonly string[];
  /** Columns that are unique within one partition. */
  readonly key?: readonly (NoInfer<keyof C> & string)[];
  /** `small` if it fits in memory; on a partitioned table, if one partition does. */
  readonly size?: Z;
  /** The keys that every read must bound. By default the day key, or else year, month and day. */
  readonly requirePartition?: readonly Required[];
  readonly buckets?: Buckets<NoInfer<keyof C> & string>;
  /** By column, values that hold a large share of the rows. */
  readonly hotKeys?: { readonly [Name in NoInfer<keyof C>]?: readonly KeyValue[] };
  /** By column, placeholders such as `-1` that hold a large share of the rows and seldom match. */
  readonly junkKeys?: { readonly [Name in NoInfer<keyof C>]?: readonly KeyValue[] };
  readonly storage?: Storage;
  /** A view can be read but not written. */
  readonly view?: boolean;
  readonly comment?: string;
}

type DayKeys<P> = { [Key in keyof P]: P[Key] extends Typed<CalendarTag> ? Key : never }[keyof P];

type DefaultRequired<P> = [DayKeys<P>] extends [never]
  ? "year" | "month" | "day" extends keyof P
    ? "year" | "month" | "day"
    : AnyKey
  : DayKeys<P>;

type Unbounded<P, Required> = [keyof P] extends [never]
  ? never
  : [Required] extends [undefined]
    ? [Required] extends [never]
      ? AnyKey
      : DefaultRequired<P>
    : Required;

type AnyOptions = TableOptions<ColumnTypes, ColumnTypes, Size, string>;

function columnsFrom(types: ColumnTypes, order: AnyOptions["order"], table: string, keys: boolean): ColumnDefinition[] {
  return orderedNames(types, order, `The ${keys ? "partition keys" : "columns"} of ${table}`).map((name) => {
    const type = hiveTypeOf(types[name], `The column ${name} of ${table}`);
    const { nullable, description } = types[name] as ColumnType;
    if (keys && isComplex(type)) throw new HqlError(`The partition key ${name} of ${table} must have a scalar type.`);
    const column = { name: checkName(name, "column"), type, nullable: nullable && !keys };
    return description === undefined ? column : { ...column, comment: description };
  });
}

function checkListed(names: readonly string[] | undefined, among: object, what: string): void {
  const unknown = names?.find((name) => !Object.hasOwn(among, name));
  if (unknown === undefined) return;
  throw new HqlError(`${what} names ${showValue(unknown)}, but only these can be: ${Object.keys(among).join(", ")}.`);
}

export function splitName(fullName: string): Pick<TableDefinition, "database" | "name"> {
  const dot = String(fullName).indexOf(".");
  const database = dot < 0 ? undefined : checkName(fullName.slice(0, dot), "database");
  return { database, name: checkName(dot < 0 ? fullName : fullName.slice(dot + 1), "table") };
}

function definitionOf(fullName: string, options: AnyOptions): TableDefinition {
  const { columns: types, partitionBy = {}, order, size = "large", ...rest } = options;
  const { database, name } = splitName(fullName);
  const columns = columnsFrom(types ?? {}, order, fullName, false);
  const partitions = columnsFrom(partitionBy, order, fullName, true);
  if (columns.length === 0) throw new HqlError(`${fullName} needs at least one column in \`columns\`.`);
  const repeated = repeatedName([...columns, ...partitions].map((each) => each.name));
  if (repeated !== undefined) {
    throw new HqlError(
      `${fullName} has ${repeated} twice. Hive ignores case, and a partition key is not also a column.`,
    );
  }
  if (size !== "small" && size !== "large") {
    throw new HqlError(`The size of ${fullName} must be "small" or "large", but is ${showValue(size)}.`);
  }
  checkListed(options.key, types, `The key of ${fullName}`);
  checkListed(options.requirePartition, partitionBy, `requirePartition of ${fullName}`);
  checkListed(options.buckets?.by, types, `buckets of ${fullName}`);
  checkListed(Object.keys({ ...options.hotKeys, ...options.junkKeys }), types, `A hot or junk key of ${fullName}`);
  return { ...rest, database, name, columns, partitions, size } as TableDefinition;
}

/**
 * Declares a table. `typed-hql generate` writes these from DDL; by hand is equally fine.
 *
 * @example
 * const orders = table("shop.orders", {
 *   columns: { order_id: t.bigint.notNull(), amount: t.decimal(12, 2) },
 *   partitionBy: { dt: t.day("yyyy-MM-dd") },
 *   key: ["order_id"],
 * });
 */
export function table<
  Name extends string,
  C extends ColumnTypes,
  P extends ColumnTypes = Record<never, never>,
  Z extends Size = "large",
  Required extends keyof P | undefined = undefined,
>(name: Name, options: TableOptions<C, P, Z, Required>): NoInfer<Table<Name, C, P, Z, Unbounded<P, Required>>> {
  return new TableBuilder(definitionOf(name, Object(options) as AnyOptions)) as never;
}
