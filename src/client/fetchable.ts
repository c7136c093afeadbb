import type { Dialect } from "../dialect/dialects.js";
import { call } from "../plan/calls.js";
import { type Expression, NONE } from "../plan/expression.js";
import { output, type Query, type Select, select, sourcesOf } from "../plan/query.js";
import { wrap } from "../plan/reshape.js";
import { visitExpression } from "../plan/traverse.js";
import { isComplex, STRING } from "../schema/hive-type.js";
import type { DeclaredColumn } from "./decode/rows.js";
import { losslessOnHive } from "./lossless/hive.js";
import type { Lossless } from "./lossless/members.js";
import { losslessOnSpark } from "./lossless/spark.js";

/** Whether the output is a table's column as it is stored, so that its type is the schema's word and not a guess. */
function isStored(query: Query, name: string): boolean {
  if (query.kind !== "select") return false;
  const expression = query.columns.find((each) => each.name === name)?.expression;
  if (expression?.kind !== "column") return false;
  const relation = sourcesOf(query).find((source) => source.range === expression.range)?.relation;
  return relation !== undefined && (relation.kind === "scan" || isStored(relation, expression.name));
}

function sortsByNestedValue({ orderBy, sortBy, distributeBy }: Select): boolean {
  let found = false;
  for (const key of [...orderBy, ...sortBy].map((each) => each.expression).concat(distributeBy)) {
    visitExpression(key, (node) => {
      found ||= isComplex(node.type);
    });
  }
  return found;
}

/** Selects from the query. Hive drops a derived table's sort unless it has a limit, so such a sort moves outside. */
function outside(query: Query): Select {
  if (query.kind !== "select" || query.limit !== undefined || sortsByNestedValue(query)) return wrap(query);
  const { orderBy, sortBy, distributeBy } = query;
  const unsorted = select({ ...query, orderBy: NONE, sortBy: NONE, distributeBy: NONE });
  return select({ ...wrap(unsorted), orderBy, sortBy, distributeBy });
}

function spelled(value: Expression, way: Lossless): Expression {
  return call({ name: "lossless", kind: "scalar", spell: ([text = ""]) => way.spell(text) }, [value], STRING, true);
}

/** The query to send in place of this one so that every value arrives intact, and how to read its columns. */
export function fetchable(query: Query, dialect: Dialect): { query: Query; columns: DeclaredColumn[] } {
  const ways = query.columns.map(({ name, type }) => {
    if (!isComplex(type)) return undefined;
    return dialect.engine === "spark" ? losslessOnSpark(type) : losslessOnHive(type, name, dialect);
  });
  const columns = query.columns.map(({ name, type, nullable }, i) => ({
    name,
    type,
    nullable,
    stored: type.kind === "decimal" && isStored(query, name),
    read: ways[i]?.read,
  }));
  if (ways.every((way) => way === undefined)) return { query, columns };
  const outer = outside(query);
  const outputs = outer.columns.map((each, i) => {
    const way = ways[i];
    return way === undefined ? each : output(each.name, spelled(each.expression, way));
  });
  return { query: select({ ...outer, columns: outputs }), columns };
}
