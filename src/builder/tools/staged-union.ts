import { isStorable, staged } from "../../optimize/staging.js";
import { inherit } from "../../plan/origin.js";
import { type Query, setOperation } from "../../plan/query.js";
import { conform } from "../../plan/reshape.js";
import { tablesRead } from "../../plan/summary.js";
import { HqlError } from "../../schema/error.js";
import { checkName } from "../../schema/names.js";
import type { Insert } from "../insert-types.js";
import { InsertBuilder, type Statement, StatementBuilder } from "../statement.js";

/**
 * Runs each branch of a huge UNION ALL as a statement of its own, into a staging table, and then writes the target
 * once. A failure leaves the target untouched, and a rerun starts clean.
 *
 * The tables are `<prefix>_1`, `<prefix>_2` and so on, in the target's database; any of those names are dropped first.
 * Runs that may overlap need different prefixes.
 *
 * @example
 * stagedUnion(web.unionAll(app).unionAll(stores).insertOverwrite(dws.sales, { dt: day }), "sales_staging");
 */
export function stagedUnion(insert: Insert, prefix: string): Statement {
  const node = insert instanceof InsertBuilder ? insert.insert : undefined;
  const union = node?.query;
  if (node === undefined || union?.kind !== "setOperation" || union.operator !== "UNION ALL") {
    throw new HqlError("stagedUnion takes the insert of a union: a.unionAll(b).insertOverwrite(table).");
  }
  if (!isStorable(union)) {
    throw new HqlError("stagedUnion needs columns that a table can hold. Cast any bare NULL, and use plain names.");
  }
  checkName(prefix, "table");
  const used = [node.table, ...tablesRead(node)].map(({ name }) => name.toLowerCase());
  const stages = union.branches.map((branch, i) => {
    const name = `${prefix}_${i + 1}`;
    if (used.includes(name.toLowerCase()))
      throw new HqlError(`stagedUnion would drop ${name}, which the insert uses. Choose another prefix.`);
    return staged(conform(branch, union.columns), {
      name,
      beside: node.table,
      temporary: false,
      settings: node.settings,
    });
  });
  const query = setOperation("UNION ALL", stages.map(({ read }): Query => read) as [Query, ...Query[]]);
  const statements = [
    ...stages.flatMap(({ create }) => create),
    inherit(node, { ...node, query }),
    ...stages.map(({ drop }) => drop),
  ];
  return new StatementBuilder(statements) as never;
}
