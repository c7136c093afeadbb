import { type ColumnType, type Expr, type Operand, t, table } from "typed-hql";

type Columns = Record<string, ColumnType>;

/** The cases are written over columns that are never NULL, where the claims of the types are strongest. */
export type Inputs<C extends Columns> = { [Name in keyof C]: Expr<C[Name]["~type"], never, "row"> } & {
  id: Expr<"int", never, "row">;
};

export interface Suite<Cases = Record<string, Operand>> {
  readonly name: string;
  readonly kind: "rows" | "groups";
  readonly columns: Columns;
  /** Numbered from 1. Row 0, with NULL in every column, is added. */
  readonly rows: readonly (readonly unknown[])[];
  readonly cases: (inputs: never) => Cases;
  /** Cases whose values depend on the clock, chance or the engine. Only their type and NULLs are compared. */
  readonly varying: readonly string[];
}

/** Expressions over a small table. A `groups` suite is grouped by its column `g`. */
export function suite<C extends Columns, Cases>(
  name: string,
  data: { columns: C; rows: Suite["rows"]; kind?: Suite["kind"]; varying?: Suite["varying"] },
  cases: (inputs: Inputs<C>) => Cases,
): Suite<Cases> {
  return { name, kind: "rows", varying: [], ...data, cases };
}

/** The suite's table, declared with or without NOT NULL. */
export function tableOf({ name, columns }: Suite<unknown>, nullable: boolean) {
  const declared = Object.entries(columns).map(([column, type]) => [column, nullable ? type : type.notNull()]);
  return table(`cases.${name}_inputs`, { columns: { id: t.int.notNull(), ...Object.fromEntries(declared) } });
}
