// CREATE, DROP and USE inside a script.

import type { Query } from "../../../plan/query.js";
import type { Statement as Plan } from "../../../plan/statement.js";
import { STRING } from "../../../schema/hive-type.js";
import type { TableDefinition } from "../../../schema/table-definition.js";
import { checked, toDefinition, withAvroColumns } from "../../ddl/draft.js";
import type { CreateTable, DdlStatement } from "../../ddl/syntax.js";
import type { Lexed } from "../../lexer.js";
import { parseQuery } from "../grammar/statements.js";
import { stored } from "./conversions.js";
import { resolveQuery } from "./queries.js";
import { type Reading, ResolveError, unsupported } from "./reading.js";
import { withColumnNames } from "./sources.js";

function definitionOf(create: CreateTable, query: Query | undefined, reading: Reading): TableDefinition {
  const { table: written, like, constraints, clauses, external, view } = create;
  const { database, name } = reading.tables.nameFor(written, reading);
  const home = database?.includes("{") ? undefined : database;
  const model = like && reading.tables.find(like, reading);
  if (model !== undefined && !("kind" in model))
    return { ...(reading.tables.declared.get(model) ?? model), database: home, name };
  const given = (model ?? query)?.columns ?? [];
  const columns =
    create.columns.length > 0
      ? create.columns
      : given.map((each) => ({
          name: { ...written, text: each.name },
          type: each.type.kind === "void" ? STRING : stored(each.type),
        }));
  const draft = withAvroColumns({ columns, constraints, clauses, external, view }, clauses, written);
  if (draft.columns.length > 0) return toDefinition(checked(draft, written), home, name);
  throw new ResolveError(
    `The columns of ${name} are in its files, so it cannot be typed. List them after its name.`,
    written,
  );
}

function created(create: CreateTable, reading: Reading): Plan[] {
  const { tables } = reading;
  const selected = create.query && resolveQuery(parseQuery(create.query), new Map(), reading);
  const query =
    selected &&
    withColumnNames(
      reading,
      selected,
      create.viewColumns.map((each) => each.name),
    );
  if (query !== undefined && create.view && create.temporary) {
    reading.defineView(create.table, query);
    return [];
  }
  const declared = definitionOf(create, query, reading);
  const table = tables.inDatabase(declared, tables.nameFor(create.table, reading).database, reading, create.table);
  tables.created.add(declared);
  tables.define(create.table, table);
  return query === undefined ? [] : [{ kind: "fetch", query }];
}

export function resolveDefinition(ddl: DdlStatement | undefined, { statement }: Lexed, reading: Reading): Plan[] {
  if (ddl?.kind === "create") return created(ddl, reading);
  if (ddl?.kind === "use") reading.tables.database = ddl.database.name;
  else if (ddl?.kind === "drop") reading.tables.forget(ddl.table);
  else if (ddl !== undefined) throw unsupported(ddl.kind.toUpperCase(), statement);
  return [];
}
