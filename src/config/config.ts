import type { DialectName } from "../dialect/dialects.js";
import type { ReviewRule, Severity } from "../review/rules.js";
import type { DayFormat, HourFormat } from "../schema/calendar.js";
import type { KeyValue, Size } from "../schema/table-definition.js";

/**
 * What DDL cannot say about a table. Under a pattern, each fact applies to the tables that have its columns.
 *
 * @example
 * const cities: TableConfig = { size: "small", key: ["id"], notNull: ["id", "name"] };
 */
export interface TableConfig {
  /** `small` fits in memory, so it is map-joined. On a partitioned table it describes one partition. */
  readonly size?: Size;
  /** Columns that are unique within one partition. */
  readonly key?: readonly string[];
  /** Columns that never hold NULL. */
  readonly notNull?: readonly string[];
  /** By column, the format of the day or hour that a string or int holds. */
  readonly days?: Readonly<Record<string, DayFormat | HourFormat>>;
  /** Partition keys that every read must bound. By default the day keys, or year, month and day. */
  readonly requirePartition?: readonly string[];
  /** By column, values that hold a large share of the rows. */
  readonly hotKeys?: Readonly<Record<string, readonly KeyValue[]>>;
  /** By column, placeholders such as `-1` that hold a large share of the rows and seldom match. */
  readonly junkKeys?: Readonly<Record<string, readonly KeyValue[]>>;
}

/**
 * The default export of `typed-hql.config.ts`. Paths are relative to that file, and flags override it.
 *
 * @example
 * const config: Config = { ddl: ["ddl"], out: "schema", jobs: ["jobs"] };
 */
export interface Config {
  /** The version of this format. Left out, it is 1. */
  readonly version?: 1;
  /** DDL files, folders or globs, read in this order. One that starts with `!` leaves files out. */
  readonly ddl?: readonly string[];
  /** The folder that `generate` writes the schema to. */
  readonly out?: string;
  /** The encoding of DDL and HQL files, such as `gbk`. UTF-8 by default. */
  readonly encoding?: string;
  /** Values for the `${name}` in DDL files. */
  readonly variables?: Readonly<Record<string, string>>;
  /** The database of tables whose DDL names none. */
  readonly defaultDatabase?: string;
  /** Only tables that match one of these patterns are generated: `shop.*`, `*.dim_*`, or `orders` in any database. */
  readonly include?: readonly string[];
  /** Tables that match one of these patterns are left out. */
  readonly exclude?: readonly string[];
  /** By table or pattern. Patterns apply in order, and a table's own entry last. */
  readonly tables?: Readonly<Record<string, TableConfig>>;
  /** Also keep column comments as `.comment(…)`, so that a CREATE TABLE made from the schema has them. */
  readonly keepComments?: boolean;
  /** Job files, folders or globs. */
  readonly jobs?: readonly string[];
  /** The engine to write HQL for. */
  readonly dialect?: DialectName;
  /** Renames databases in emitted HQL: `{ shop: "shop_test" }`. */
  readonly databases?: Readonly<Record<string, string>>;
  /** A HiveServer2 URL. Take it from `process.env` if it holds a password. */
  readonly url?: string | undefined;
  /** The severity of review's findings, by rule. */
  readonly review?: { readonly [Rule in ReviewRule]?: Severity | "off" };
}

/**
 * Gives the config its types.
 *
 * @example
 * export default defineConfig({
 *   ddl: ["ddl"],
 *   out: "schema",
 *   tables: { "shop.*": { days: { dt: "yyyy-MM-dd" } }, "shop.cities": { size: "small", key: ["id"] } },
 * });
 */
export function defineConfig(config: Config): Config {
  return config;
}
