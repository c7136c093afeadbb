import { type Drop, tableFor } from "../plan/commands.js";
import { NONE } from "../plan/expression.js";
import { type Query, type Select, select } from "../plan/query.js";
import type { Statement } from "../plan/statement.js";
import { typeText } from "../schema/hive-type.js";
import type { TableDefinition } from "../schema/table-definition.js";
import { passThrough } from "./scope.js";

/** A query's rows, put in a table for a later statement. */
export interface Staged {
  /** It first drops what a failed run left. */
  readonly create: readonly Statement[];
  readonly read: Select;
  readonly drop: Statement;
}

export interface StagingPlace {
  readonly name: string;
  /** The table that is being written, whose database is sure to be writable. */
  readonly beside: TableDefinition | undefined;
  readonly temporary: boolean;
  readonly settings: Statement["settings"];
}

/** ORC, since a text table would corrupt line breaks. */
export function staged(query: Query, { name, beside, temporary, settings }: StagingPlace): Staged {
  const place = { database: beside?.database, databaseParameter: beside?.databaseParameter, name };
  const table = tableFor(query, place, { format: "orc" });
  const drop: Drop = { kind: "drop", table, ifExists: true, purge: false };
  const range = { alias: "staged" };
  const relation = { kind: "scan", table, partitions: NONE, sample: undefined } as const;
  const from = { range, relation, filter: undefined, size: query.size, waivers: NONE };
  return {
    create: [drop, { kind: "createTableAs", table, query, temporary, settings }],
    read: select({ from, columns: passThrough(range, table.columns) }),
    drop,
  };
}

/** Whether a table can hold each column under its name. */
export function isStorable({ columns }: Query): boolean {
  return columns.every(
    ({ name, type }) => /^\w+$/.test(name) && !/void|interval|time zone|uniontype/.test(typeText(type)),
  );
}
