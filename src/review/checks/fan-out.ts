import { type Call, type Expression, has, Trait } from "../../plan/expression.js";
import type { Select } from "../../plan/query.js";
import { qualifiedName } from "../../schema/table-definition.js";
import type { Survey } from "../survey.js";
import { type Doubt, nodesOf } from "./check.js";
import { JoinedRows, type Leaf } from "./joined-rows.js";

function addsUp(node: Expression): node is Call {
  return node.kind === "call" && !node.distinct && (node.callee.name === "sum" || node.callee.name === "count");
}

function nameOf({ source: { relation, range } }: Leaf): string {
  return relation.kind === "scan" ? qualifiedName(relation.table) : range.alias;
}

/** The leaves whose rows the total could be meant to take once each. */
function grains(total: Call, rows: JoinedRows): readonly Leaf[] {
  const read = [...new Set(total.args.flatMap((arg) => rows.reads(arg).values.map(({ leaf }) => leaf)))];
  // Counting the matches of a lookup, or adding up a looked-up price, is meant per row that looks it up.
  const lookedUp = (leaf: Leaf): boolean =>
    leaf !== rows.leaves[0] && (total.callee.name === "count" || leaf.source.size === "small");
  return read.every(lookedUp) ? rows.leaves : read;
}

function* inflatedTotals(query: Select, groupBy: readonly Expression[]): Iterable<Doubt> {
  const totals = [...nodesOf(query)].filter(addsUp);
  if (totals.length === 0) return;
  const rows = new JoinedRows(query);
  const keys = groupBy.flatMap((key) => rows.reads(key).all);
  const fromLeaf = new Map(rows.leaves.map((leaf) => [leaf, rows.following(keys, [leaf])]));
  for (const total of totals) {
    const candidates = grains(total, rows);
    if (candidates.some((leaf) => fromLeaf.get(leaf)?.repeating.length === 0)) continue;
    const [grain] = candidates;
    const known = grain && fromLeaf.get(grain);
    const culprit = known?.repeating[0];
    if (grain === undefined || known === undefined || culprit === undefined) continue;
    const loose = (culprit.key ?? []).filter((slot) => !known.has(slot)).map(({ name }) => name);
    const cause =
      `This ${total.callee.name} takes a row of ${nameOf(grain)} once for each match in ${nameOf(culprit)}, ` +
      `whose rows also differ by ${loose.join(", ")}.`;
    yield { rule: "fan-out", cause, at: [total, query] };
  }
}

export function* fanOuts({ selects }: Survey): Iterable<Doubt> {
  for (const query of selects) {
    if (query.groupBy !== undefined && has(query, Trait.join)) yield* inflatedTotals(query, query.groupBy);
  }
}
