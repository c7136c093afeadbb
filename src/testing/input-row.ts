import type { Simplify } from "type-fest";
import type { ColumnTypes, Target } from "../builder/source.js";
import type { InputOf } from "../schema/type-tags.js";

type NotNull<C extends ColumnTypes> = {
  readonly [Name in keyof C as null extends C[Name]["~null"] ? never : Name]: InputOf<C[Name]["~type"]>;
};

type Nullable<C extends ColumnTypes> = {
  readonly [Name in keyof C as null extends C[Name]["~null"] ? Name : never]?: InputOf<C[Name]["~type"]> | null;
};

type Keys<P extends ColumnTypes> = { readonly [Key in keyof P]: InputOf<P[Key]["~type"]> };

/**
 * A row that `load` takes for a table: its partition keys and NOT NULL columns, and any of the others.
 *
 * @example
 * const order = (order_id: number): InputRow<typeof shop.orders> => ({ order_id, dt: "2031-03-01" });
 */
export type InputRow<T extends Target> = Simplify<
  NotNull<T["~columns"]> & Nullable<T["~columns"]> & Keys<T["~partitions"]>
>;
