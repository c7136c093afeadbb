// TABLESAMPLE.

import type { Query, Scan } from "../../../plan/query.js";
import { isComplex } from "../../../schema/hive-type.js";
import { everyColumn, type TableDefinition } from "../../../schema/table-definition.js";
import type { Syntax, TableSyntax } from "../syntax.js";
import { columnNamed } from "./inserts.js";
import { type Reading, ResolveError, unsupported } from "./reading.js";

function sampledColumn(syntax: Syntax, table: TableDefinition): string {
  const column = syntax.kind === "name" ? columnNamed(everyColumn(table), syntax, "column") : undefined;
  if (column === undefined || isComplex(column.type))
    throw unsupported("A sample on anything but scalar columns", syntax);
  return column.name;
}

/** The relation with the sample that the FROM clause asks of it, if any. */
export function sampled(relation: Scan | Query, syntax: TableSyntax, reading: Reading): Scan | Query {
  if (syntax.sample === undefined) return relation;
  if (relation.kind !== "scan") throw unsupported("A sample of a query", syntax);
  const { table } = relation;
  const { bucket, of, on: written } = syntax.sample;
  if (!Number.isInteger(bucket) || !Number.isInteger(of) || bucket < 1 || bucket > of)
    throw new ResolveError(`There is no bucket ${bucket} out of ${of}. Buckets count from 1.`, syntax);
  const on = written.length > 0 ? written.map((each) => sampledColumn(each, table)) : table.buckets?.by;
  if (on === undefined)
    throw new ResolveError(`${table.name} has no buckets. Name the sample's columns with ON.`, syntax);
  reading.note(`The sample of ${table.name} uses another hash than Hive's, so it keeps other rows.`, syntax);
  return { ...relation, sample: { bucket, of, on } };
}
