// The compile-time side of `insert-shape` and `multi-insert`.

import type { RULES, RuleMessage } from "../plan/rules.js";
import type { Typed } from "../schema/type-tags.js";
import type { Operand } from "./operand.js";
import type { Fits } from "./result-types.js";
import type { ColumnTypes, Constant, Target } from "./source.js";
import type { Statement } from "./statement.js";

type Named<Name> = Name & (string | number);

type Sized<T> = T extends string ? `is ${T} and ` : "";

type Misfit<Name, Given, Wanted, Nulls> = Given extends Operand
  ? Wanted extends Typed
    ? false extends Fits<Given["~type"], Wanted["~type"]>
      ? `${Named<Name>} ${Sized<Given["~type"]>}needs .cast`
      : Given["~null"] & null extends Wanted["~null"] & Nulls
        ? never
        : `${Named<Name>} can be NULL`
    : never
  : never;

type Problems<Row, C, P, Static> =
  | `${Named<Exclude<keyof C, keyof Row>>} is missing`
  | `${Named<Exclude<keyof P, keyof Row | Static>>} is missing: select it, or pass it after the table`
  | {
      [Name in keyof Row]: Name extends keyof C
        ? Misfit<Name, Row[Name], C[Name], null>
        : Name extends Exclude<keyof P, Static>
          ? Misfit<Name, Row[Name], P[Name], never>
          : `${Named<Name>} is extra`;
    }[keyof Row];

/** `Accepted` if the row is exactly what the table takes besides its `Static` keys, else what is wrong. */
export type Shaped<Row, C, P, Static, Accepted> = [Problems<Row, C, P, Static>] extends [never]
  ? Accepted
  : `insert-shape: ${Problems<Row, C, P, Static>}; ${(typeof RULES)["insert-shape"]}`;

/** One value for each of these partition keys. */
export type StaticPartition<P extends ColumnTypes, Keys extends keyof P> = {
  readonly [Key in Keys]: Constant<P[Key]["~type"]>;
};

/** An insert into the table `Writes`, whose only source is the large table `Scans`. */
export interface Insert<out Writes = string, out Scans = string> extends Statement {
  readonly "~writes": Writes;
  readonly "~scans": Scans;
  /**
   * Keeps its own scan, though another insert reads the same table. Review lists the reason.
   * @example yesterday.insertOverwrite(archive, { dt }).separateScan("reads another partition")
   */
  separateScan(reason: string): Insert<Writes, never>;
}

/** The two inserts. `Only` is the large table that is the rows' only source. */
export interface Insertable<out Only> {
  /**
   * Replaces the table, or partitions of it. Columns match by name, and keys not given come from the select.
   * @example revenue.insertOverwrite(shop.city_revenue, { dt: day })
   */
  insertOverwrite<Row, Name, C, P extends ColumnTypes, Keys extends keyof P = never>(
    this: { readonly "~columns": Row },
    table: Shaped<Row, C, P, Keys, Target<Name, C, P>>,
    partition?: StaticPartition<P, Keys>,
  ): Insert<Name, Only>;
  /**
   * Appends. Running it twice adds the rows twice, so prefer {@link insertOverwrite}.
   * @example events.insertInto(shop.audit)
   */
  insertInto<Row, Name, C, P extends ColumnTypes, Keys extends keyof P = never>(
    this: { readonly "~columns": Row },
    table: Shaped<Row, C, P, Keys, Target<Name, C, P>>,
    partition?: StaticPartition<P, Keys>,
  ): Insert<Name, Only>;
}

type Scanned<Step> = Step extends Insert<unknown, infer Table> ? (string extends Table ? never : Table) : never;

type Written<Step> = Step extends { readonly "~writes": infer Table } ? Table : never;

type ScannedTwice<Steps, Found = never> = Steps extends readonly [infer First, ...infer Rest]
  ? Rest extends readonly []
    ? Found
    : ScannedTwice<Rest, Found | (Scanned<First> & Scanned<Rest[number]>)>
  : Found;

/** `Steps`, unless two of them scan one large table that the job does not write. */
export type ScansOnce<Steps extends readonly unknown[]> = [
  Exclude<ScannedTwice<Steps>, Written<Steps[number]>>,
] extends [never]
  ? Steps
  : RuleMessage<"multi-insert">;
