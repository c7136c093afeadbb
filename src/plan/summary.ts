// What a script touches and which rules it sets aside.

import type { TableDefinition } from "../schema/table-definition.js";
import { sourcesOf } from "./query.js";
import type { Waiver } from "./rules.js";
import { insertsOf, queriesOf, type Statement } from "./statement.js";
import { allQueries, allScans, expressionsOf, visitExpression } from "./traverse.js";

export function tablesRead(statement: Statement): TableDefinition[] {
  return allScans(queriesOf(statement)).map((source) => source.relation.table);
}

/** Each waiver once, however often its query is used. */
export function waiversOf(statements: readonly Statement[]): Waiver[] {
  const found = new Set<Waiver>();
  const add = (holder: { readonly waivers: readonly Waiver[] }): void => {
    for (const each of holder.waivers) found.add(each);
  };
  for (const query of allQueries(statements.flatMap(queriesOf))) {
    if (query.kind !== "select") continue;
    sourcesOf(query).forEach(add);
    for (const root of expressionsOf(query))
      visitExpression(root, (node) => "waiver" in node && found.add(node.waiver));
    add(query);
  }
  statements.flatMap(insertsOf).forEach(add);
  for (const each of statements) if (each.kind === "raw") found.add(each.waiver);
  return [...found];
}
