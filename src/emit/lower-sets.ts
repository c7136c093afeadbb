// INTERSECT and EXCEPT as one UNION ALL and a group. Hive runs them this way itself, but only under its cost-based
// optimizer, which a lateral view, a script or a server's settings can switch off.

import { call, ordering, window } from "../plan/calls.js";
import { type Expression, NONE } from "../plan/expression.js";
import { literal } from "../plan/literal.js";
import { and, compare } from "../plan/operators.js";
import { output, type Query, type Select, type SetOperation, select, setOperation } from "../plan/query.js";
import { freshName, wrap } from "../plan/reshape.js";
import { INT } from "../schema/hive-type.js";

/** For ALL, each repeat of a row gets a number, which makes the repeats distinct rows. */
function tagged(query: Query, side: number, sideName: string, copyName: string | undefined): Select {
  const rows = wrap(query, side === 1 ? "left_side" : "right_side");
  const partitionBy = rows.columns.map((each) => each.expression);
  const rowNumber = call({ name: "row_number", kind: "window" }, NONE, INT, false);
  const copy = window({
    call: rowNumber,
    partitionBy,
    orderBy: [ordering(partitionBy[0] as Expression)],
    frame: undefined,
  });
  const copies = copyName === undefined ? [] : [output(copyName, copy)];
  return select({ ...rows, columns: [...rows.columns, ...copies, output(sideName, literal(side, INT))] });
}

export function asGroups({ operator, branches, columns }: SetOperation): Query {
  const taken = new Set(columns.map(({ name }) => name.toLowerCase()));
  const sideName = freshName("side", taken);
  const copyName = operator.endsWith("ALL") ? freshName("copy_no", taken) : undefined;
  return branches.reduce((left, right) => {
    const sides = setOperation("UNION ALL", [
      tagged(left, 1, sideName, copyName),
      tagged(right, 2, sideName, copyName),
    ]);
    const rows = wrap(sides, "both_sides");
    const all = rows.columns.map((each) => each.expression);
    const is = (name: "min" | "max", side: number): Expression =>
      compare("=", call({ name, kind: "aggregate" }, all.slice(-1), INT, false), literal(side, INT));
    const having = operator.startsWith("INTERSECT") ? and([is("min", 1), is("max", 2)]) : is("max", 1);
    return select({ ...rows, columns: rows.columns.slice(0, columns.length), groupBy: all.slice(0, -1), having });
  });
}
