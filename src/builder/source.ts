// Tables and other sources, as the compiler sees them.

import type { RuleMessage } from "../plan/rules.js";
import type { ColumnType } from "../schema/column-type.js";
import type { Size, TableDefinition } from "../schema/table-definition.js";
import type { CalendarTag, IntegerTag, Typed } from "../schema/type-tags.js";
import type { Expr } from "./expr.js";
import type { Operand } from "./operand.js";
import type { Family, PlainFor } from "./result-types.js";

/** Marks a table's whole row. It survives a spread, which is how `no-select-star` sees one. */
export const WHOLE_ROW: unique symbol = Symbol("whole row");

export interface WholeRow {
  readonly [WHOLE_ROW]: Operand;
}

/** Column types by name. */
export type ColumnTypes = { readonly [name: string]: ColumnType };

/** A table's columns as expressions. */
export type TableRow<C extends ColumnTypes> = {
  readonly [Name in keyof C]: Expr<C[Name]["~type"], C[Name]["~null"], "row">;
} & WholeRow;

/**
 * Anything that `from` and the joins take: its alias, its row, its size and the partition keys it has yet to bound.
 *
 * @example
 * const withCity = (source: Source<"o", { city_id: Expr<"int", null, "row"> }>) =>
 *   from(source).mapJoin(cities.as("c"), ({ o, c }) => o.city_id.eq(c.id));
 */
export interface Source<
  out Alias extends string = string,
  out Row = unknown,
  out Z extends Size = Size,
  out Unbounded = never,
  out Only = string,
  out Declared extends Size = Size,
> {
  readonly "~alias": Alias;
  readonly "~row": Row;
  readonly "~size": Z;
  readonly "~unbounded": Unbounded;
  /** The one large table behind it, if there is just one. */
  readonly "~only": Only;
  /** The size that a table declares; a subquery declares none. */
  readonly "~declared": Declared;
}

/**
 * The row that callbacks get for a table or another source, for typing a helper.
 *
 * @example
 * const isPaid = (o: RowOf<typeof orders>) => o.status.eq("paid");
 */
export type RowOf<X extends { readonly "~row": unknown }> = X["~row"];

/** A subquery under an alias. */
export interface Subquery<out Alias extends string, out Row, out Z extends Size, out Only>
  extends Source<Alias, Row, Z, never, Only, "large"> {
  /**
   * Lets it be map-joined. Review lists the reason.
   * @example active.as("a").assumeSmall("at most a few thousand campaigns run at once")
   */
  assumeSmall(reason: string): Subquery<Alias, Row, "small", never>;
}

/** A value known before the query runs: a plain value, or a job's parameter. */
export type Constant<T> = PlainFor<T> | Operand<T extends IntegerTag ? IntegerTag : Family<T>, never, never>;

type Between<T> = { readonly from?: Constant<T>; readonly to?: Constant<T> };

type Bound<T> = Constant<T> | readonly Constant<T>[] | Between<T>;

type Bounds<P extends ColumnTypes> = { readonly [Key in keyof P]?: Bound<P[Key]["~type"]> };

type IsBound<Value, T> = [Value] extends [Constant<T> | readonly Constant<T>[]]
  ? true
  : [Value, Value[keyof Value]] extends [object, Constant<T>]
    ? true
    : false;

type Misvalued<Key extends string, T> = T extends `${"day" | "hour"}(${infer Format})`
  ? `partition-required: give ${Key} a plain value or a Param, never undefined, in its format: use .format('${Format}').`
  : `partition-required: give ${Key} a plain value or a Param of its type, a list or { from, to }, and never undefined.`;

type Faults<Spec, P extends ColumnTypes, Also = never> = Spec extends unknown
  ? {
      [Key in keyof Spec]-?: Key extends keyof P
        ? true extends IsBound<Spec[Key], P[Key]["~type"]> | ([Spec[Key]] extends [Also] ? true : never)
          ? never
          : Misvalued<Key & string, P[Key]["~type"]>
        : `${Key & string} is not one of the table's partition keys.`;
    }[keyof Spec]
  : never;

/** `Spec` if it is sound, else what is wrong with it. An intersection here would cost ten times as much to check. */
type Sound<Spec, Found> = [Found] extends [never] ? Spec : Found;

type Alternative<Spec> = Spec extends readonly (infer Item)[] ? Item : Spec;

/** Stands for the keys of a table that requires no key in particular, but one at least. */
export type AnyKey = "any key";

type Remaining<Unbounded, Keys> = [Keys] extends [never] ? Unbounded : Exclude<Unbounded, Keys | AnyKey>;

/** `small` describes one partition, so a list, a range or an open key makes the source large. */
type SizeWithin<Z, P extends ColumnTypes, Spec> = Z extends "small"
  ? Spec extends { readonly [Key in keyof P]: string | number | bigint | boolean | Operand }
    ? "small"
    : "large"
  : "large";

type Newest<P extends ColumnTypes> = {
  readonly [Key in keyof P]?: Constant<P[Key]["~type"]> | Between<P[Key]["~type"]> | "latest";
};

type TimeKeys<P extends ColumnTypes> =
  | {
      [Key in keyof P]: P[Key] extends Typed<CalendarTag> ? Key : never;
    }[keyof P]
  | "year"
  | "month"
  | "day"
  | "hour"
  | "hr"
  | AnyKey;

/** A table on its way into a query. */
export interface TableSource<
  out Alias extends string,
  out Row,
  in out P extends ColumnTypes,
  out Z extends Size,
  out Unbounded,
  out Name,
> extends Source<Alias, Row, Z, Unbounded, Name, Z> {
  /**
   * Names it for callbacks. Without this its name is the table's.
   * @example from(orders.as("o"))
   */
  as<const As extends string>(alias: As): TableSource<As, Row, P, Z, Unbounded, Name>;
  /**
   * Bounds partition keys, each by a value, a list or an inclusive range. A list of such objects means OR.
   * @example orders.partition({ dt: { from: day.minusDays(6), to: day } })
   */
  partition<Spec extends Bounds<P> | readonly [] | readonly object[], U, Declared>(
    this: { readonly "~unbounded": U; readonly "~size": Declared },
    bounds: Sound<Spec, Faults<Alternative<Spec>, P>>,
  ): TableSource<Alias, Row, P, SizeWithin<Declared, P, Spec>, Remaining<U, keyof Alternative<Spec>>, Name>;
  /**
   * Every partition from one day or hour to another, both included, across year, month, day and hour keys.
   * @example events.partitionRange(end.minusHours(3), end)
   */
  partitionRange<U>(
    this: { readonly "~unbounded": U },
    first: Operand<CalendarTag, never, never> | string,
    last: Operand<CalendarTag, never, never> | string,
  ): TableSource<Alias, Row, P, "large", Exclude<U, TimeKeys<P>>, Name>;
  /**
   * The newest partition by the one key given as a range or as `"latest"`. It is looked up before the query runs.
   * @example segments.latestPartition({ snapshot: { to: day } })
   */
  latestPartition<Spec extends Newest<P>, U, Declared>(
    this: { readonly "~unbounded": U; readonly "~size": Declared },
    bounds: Sound<Spec, Faults<Spec, P, "latest">>,
  ): TableSource<
    Alias,
    Row,
    P,
    [Declared, keyof P] extends ["small", keyof Spec] ? "small" : "large",
    Remaining<U, keyof Spec>,
    Name
  >;
  /**
   * Reads every partition, on purpose. Review lists the reason.
   * @example legacy.allPartitions("the batch number says nothing about order dates")
   */
  allPartitions(reason: string): TableSource<Alias, Row, P, "large", never, Name>;
  /**
   * Lets it be map-joined. Review lists the reason.
   * @example refunds.partition({ dt: day }).assumeSmall("a day has a few thousand refunds")
   */
  assumeSmall(reason: string): TableSource<Alias, Row, P, "small", Unbounded, Name>;
  /**
   * One bucket out of several, counting from 1, by a hash of one or more columns. The same rows come back on every run.
   * @example users.sample({ bucket: 1, of: 100, on: "user_id" })
   */
  sample<R>(
    this: { readonly "~row": R },
    sample: {
      readonly bucket: number;
      readonly of: number;
      readonly on: (keyof R & string) | readonly (keyof R & string)[];
    },
  ): TableSource<Alias, Row, P, Z, Unbounded, Name>;
}

/** A table that can be written. */
export interface Target<out Name = string, out C = ColumnTypes, out P = ColumnTypes> {
  readonly "~name": Name;
  readonly "~columns": C;
  readonly "~partitions": P;
  /** The table as plain data. */
  readonly definition: TableDefinition;
}

type AliasOf<Name extends string> = Name extends `${string}.${infer Alias}` ? Alias : Name;

type NotNull<P extends ColumnTypes> = { readonly [Key in keyof P]: ColumnType<P[Key]["~type"], never> };

/**
 * A table, made by {@link table}: its name, columns, partition keys, size and the keys that a read must bound.
 *
 * @example
 * const nameOf = (anyTable: Target) => anyTable.definition.name;
 */
export interface Table<
  in out Name extends string,
  in out C extends ColumnTypes,
  in out P extends ColumnTypes,
  out Z extends Size,
  out Unbounded,
> extends TableSource<AliasOf<Name>, TableRow<C & NotNull<P>>, P, Z, Unbounded, Name>,
    Target<Name, C, P> {
  /**
   * The same table in another database, which may be a job's parameter.
   * @example shop.orders.inDatabase(db)
   */
  inDatabase(database: string | Operand<"string", never, never>): Table<AliasOf<Name>, C, P, Z, Unbounded>;
}

/** `Accepted` if the source has bounded its partitions, else the rule's words. */
export type Bounded<Unbounded, Accepted> = [Unbounded] extends [never] ? Accepted : RuleMessage<"partition-required">;
