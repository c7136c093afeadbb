import { type Bindings, evaluate } from "../../plan/constants.js";
import { has, NONE, Trait } from "../../plan/expression.js";
import { both } from "../../plan/operators.js";
import { type Select, type Source, select } from "../../plan/query.js";
import { hasTail, pack } from "../../plan/reshape.js";
import { waives } from "../../plan/rules.js";
import type { Insert, Statement } from "../../plan/statement.js";
import { allScans, expressionsOf, mapExpressions } from "../../plan/traverse.js";
import { isIceberg, type TableDefinition } from "../../schema/table-definition.js";
import { eitherOf } from "../nodes.js";
import { HIVE, type Switchable } from "../rewrite.js";
import { moved, sameRows } from "../scans.js";
import { hasWindow } from "../scope.js";
import { aggregatesOf } from "../stages.js";

type Plain = Insert & Pick<Statement, "settings">;
type Branch = Insert<Select & { readonly from: Source }> & Pick<Statement, "settings">;

/** Spark scans once for each branch all the same. */
export const MERGE_INSERTS: Switchable = { name: "merge-inserts", dialects: HIVE };

/** How many statements one merge spans. Each branch keeps a file writer open in every task. */
const REACH = 32;

/** Databases are renamed late and may turn out to be one, and a view may read anything. */
function mayBeOne(a: TableDefinition, b: TableDefinition): boolean {
  if (a.view || b.view || a.name.toLowerCase() === b.name.toLowerCase()) return true;
  const [first, second] = [a.storage?.location, b.storage?.location];
  return first !== undefined && second !== undefined && (first.startsWith(second) || second.startsWith(first));
}

function reads(reader: Insert, table: TableDefinition): boolean {
  return allScans([reader.query]).some(({ relation }) => mayBeOne(relation.table, table));
}

/** Two tables, or two static partitions that are known to differ. */
function writeApart(a: Insert, b: Insert, bindings: Bindings): boolean {
  if (!mayBeOne(a.table, b.table)) return true;
  const { partitions, storage } = a.table;
  if (a.table !== b.table || storage?.transactional || isIceberg(a.table)) return false;
  if (a.partition.length < partitions.length || b.partition.length < partitions.length) return false;
  return a.partition.some(({ key, value }) => {
    const theirs = b.partition.find((each) => each.key === key)?.value;
    const values = [evaluate(value, bindings), theirs && evaluate(theirs, bindings)];
    return !values.includes(undefined) && String(values[0]).toLowerCase() !== String(values[1]).toLowerCase();
  });
}

/** Whether it makes no difference which of the two runs first. */
function independent(a: Insert, b: Insert, bindings: Bindings): boolean {
  return writeApart(a, b, bindings) && !reads(a, b.table) && !reads(b, a.table);
}

function isBranch(insert: Plain): insert is Branch {
  const { query, table } = insert;
  if (query.kind !== "select" || query.from === undefined) return false;
  if (has(query, Trait.volatile | Trait.subquery) || hasTail(query) || hasWindow(query)) return false;
  // These can need a derived table, which a branch cannot have.
  if (
    query.distinct ||
    query.groupingSets !== undefined ||
    (query.groupBy?.length === 0 && (query.having !== undefined || aggregatesOf(query).length === 0))
  )
    return false;
  return !waives(insert.waivers, "multi-insert") && table.buckets === undefined && !reads(insert, table);
}

function sameInput({ query: a }: Branch, { query: b }: Branch): boolean {
  if (a.steps.length + b.steps.length === 0) return sameRows(a.from, b.from);
  return a.from === b.from && a.steps.length === b.steps.length && a.steps.every((step, i) => step === b.steps[i]);
}

function sameSettings({ settings: a = NONE }: Branch, { settings: b = NONE }: Branch): boolean {
  return a.length === b.length && a.every(({ key, value }, i) => key === b[i]?.key && value === b[i].value);
}

function merged(inserts: readonly [Branch, ...Branch[]]): Statement {
  const input = inserts[0].query;
  const queries = inserts.map(({ query }) =>
    mapExpressions(select({ ...query, from: undefined, steps: NONE }), (node) => moved(node, query.from, input.from)),
  );
  // Filters that let each insert skip partitions and stripes, or shrink a join, must still do so.
  const filters = queries.flatMap((query) => query.where ?? []);
  const where = filters.length === queries.length ? eitherOf(filters) : undefined;
  const { source, redirect } =
    input.steps.length > 0
      ? pack({ from: input.from, steps: input.steps, where }, queries.flatMap(expressionsOf), "joined")
      : { source: { ...input.from, filter: both(input.from.filter, where) }, redirect: undefined };
  const branches = inserts.map((insert, i) => {
    const query = queries[i] as Select;
    return { ...insert, query: select({ ...(redirect ? mapExpressions(query, redirect) : query), from: source }) };
  });
  return {
    kind: "multiInsert",
    source,
    branches,
    settings: inserts[0].settings ?? NONE,
  };
}

/** Inserts that read the same rows become one multi-insert, at the place of the first, if nothing depends on their order. */
export function mergeInserts(statements: readonly Statement[], bindings: Bindings): readonly Statement[] {
  const result: Statement[] = [];
  const taken = new Set<number>();
  for (const [at, first] of statements.entries()) {
    if (taken.has(at)) continue;
    if (first.kind !== "insert" || !isBranch(first)) {
      result.push(first);
      continue;
    }
    const group: [Branch, ...Branch[]] = [first];
    for (let next = at + 1; next < Math.min(statements.length, at + REACH); next++) {
      const later = statements[next] as Statement;
      if (later.kind !== "insert") break;
      if (taken.has(next) || !isBranch(later) || !sameInput(first, later) || !sameSettings(first, later)) continue;
      if (!statements.slice(at, next).every((each) => independent(each as Insert, later, bindings))) continue;
      group.push(later);
      taken.add(next);
    }
    result.push(group.length > 1 ? merged(group) : first);
  }
  return taken.size === 0 ? statements : result;
}
