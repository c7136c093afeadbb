// The statements that an engine needs around those of a script.

import { type Dialect, unsupported } from "../../dialect/dialects.js";
import { OWN_WRITER } from "../../dialect/needs.js";
import { type CreateTableAs, tableFor } from "../../plan/commands.js";
import { has, NONE, Trait } from "../../plan/expression.js";
import { type Query, type Source, select } from "../../plan/query.js";
import { conform, pack, wrap } from "../../plan/reshape.js";
import {
  type Insert,
  insertColumns,
  insertsOf,
  type MultiInsert,
  type Statement,
  tablesWritten,
} from "../../plan/statement.js";
import { tablesRead } from "../../plan/summary.js";
import { expressionsOf, mapExpressions } from "../../plan/traverse.js";
import { isIceberg, sameTable, type TableDefinition } from "../../schema/table-definition.js";

function among(tables: readonly TableDefinition[], table: TableDefinition): boolean {
  return tables.some((each) => sameTable(each, table));
}

/**
 * Runs `rest` on a copy of the rows. The copy is never dropped first: after a failed overwrite it may be all that is
 * left of them, and two runs at once must not share it.
 */
function staged(
  statement: Statement,
  { database, databaseParameter, name }: TableDefinition,
  { range, relation }: Source,
  rest: (copy: Source) => Statement,
): Statement[] {
  const query = relation as Query;
  const table = tableFor(query, { database, databaseParameter, name: `${name}__staging` });
  const scan = { kind: "scan", table, partitions: NONE, sample: undefined } as const;
  return [
    { kind: "createTableAs", table, query, temporary: false, settings: statement.settings },
    rest({ range, relation: scan, filter: undefined, size: "large", waivers: NONE }),
    { kind: "drop", table, ifExists: false, purge: true },
  ];
}

/** Spark's own writer empties a static target before it reads. Hive's writer, which it can use, moves files last. */
function overwriteOwnSource(insert: Insert & Statement): Statement[] {
  const { table, partition, overwrite, settings = NONE } = insert;
  if (!overwrite || isIceberg(table) || partition.length < table.partitions.length) return [insert];
  const { provider, format, serde, delimiters } = table.storage ?? {};
  if (provider === undefined && (format ?? serde ?? delimiters) !== undefined) {
    return [{ ...insert, settings: [...settings, ...OWN_WRITER] }];
  }
  const rows = conform(insert.query, insertColumns(insert));
  const all = wrap(rows, "staged");
  return staged(insert, table, all.from as Source, (from) => ({ ...insert, query: select({ ...all, from }) }));
}

/** Spark runs branches one by one and reads the source anew for each, so a later one would see an earlier one's rows. */
function fanOutOwnSource(statement: MultiInsert & Statement, table: TableDefinition): Statement[] {
  const { source, branches } = statement;
  const readers = branches.flatMap(({ query }) => expressionsOf(query));
  const packed = pack({ from: source, steps: NONE, where: undefined }, readers, source.range.alias);
  return staged(statement, table, packed.source, (from) => ({
    ...statement,
    source: from,
    branches: branches.map((each) => {
      const query = mapExpressions(each.query, packed.redirect);
      return { ...each, query: select({ ...query, from }) };
    }),
  }));
}

function onSpark(statement: Statement): Statement[] {
  if (statement.kind !== "insert" && statement.kind !== "multiInsert") return [statement];
  const read = tablesRead(statement);
  const own = insertsOf(statement).find(({ table }) => among(read, table));
  if (own === undefined) return [statement];
  return statement.kind === "insert" ? overwriteOwnSource(statement) : fanOutOwnSource(statement, own.table);
}

/** Spark's stand-in for a temporary table is a view, which is computed anew each time that it is read. */
function checkLazy(create: CreateTableAs, later: readonly Statement[], dialect: Dialect): void {
  const { table, query } = create;
  const inputs = [table, ...tablesRead(create)];
  const lastUse = later.findLastIndex((each) =>
    among([...tablesRead(each), ...insertsOf(each).map((i) => i.table)], table),
  );
  const changed = later.slice(0, lastUse + 1).some((each) => tablesWritten(each).some((to) => among(inputs, to)));
  if (!changed && !has(query, Trait.volatile)) return;
  const construct = `The temporary table ${table.name}, whose rows could change while it is in use,`;
  throw unsupported(construct, dialect, "Make it an ordinary table, with replace.");
}

export function stepsFor(statements: readonly Statement[], dialect: Dialect): readonly Statement[] {
  if (dialect.engine !== "spark") return statements;
  statements.forEach((each, i) => {
    if (each.kind === "createTableAs" && each.temporary) checkLazy(each, statements.slice(i + 1), dialect);
  });
  return statements.flatMap(onSpark);
}
