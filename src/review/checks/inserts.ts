import { has, Trait } from "../../plan/expression.js";
import { partitionPredicate } from "../../plan/partitions.js";
import type { Query } from "../../plan/query.js";
import { waives } from "../../plan/rules.js";
import { type Insert, insertsOf, type Statement, tablesWritten } from "../../plan/statement.js";
import { tablesRead } from "../../plan/summary.js";
import { sameExpression } from "../../plan/traverse.js";
import { qualifiedName, sameTable, type TableDefinition } from "../../schema/table-definition.js";
import { isTableRead, type Survey, type TableRead } from "../survey.js";
import type { Doubt } from "./check.js";

const nameOf = (table: TableDefinition): string => qualifiedName(table).toLowerCase();

/** Whether this earlier write leaves no row of a previous run where the append goes. */
function clears(earlier: Statement, append: Insert): boolean {
  const covers = (partition: Insert["partition"]): boolean =>
    partition.every(({ value }, i) => sameExpression(value, append.partition[i]?.value ?? value));
  switch (earlier.kind) {
    case "drop":
    case "delete":
    case "createTableAs":
      return true;
    case "createTable":
      return earlier.temporary || !earlier.ifNotExists;
    case "truncate":
    case "dropPartition":
      return covers(earlier.partition);
    case "loadData":
      return earlier.overwrite && covers(earlier.partition);
    default:
      return insertsOf(earlier).some(
        ({ overwrite, table, partition }) => overwrite && sameTable(table, append.table) && covers(partition),
      );
  }
}

export function* unsafeAppends({ subject }: Survey): Iterable<Doubt> {
  const writers = new Map<string, Statement[]>();
  for (const statement of subject.statements) {
    const appends = insertsOf(statement).filter(({ overwrite }) => !overwrite);
    for (const insert of appends) {
      const name = nameOf(insert.table);
      // An append that looks at its own table is taken to leave out what is there.
      if (tablesRead(statement).some((table) => nameOf(table) === name)) continue;
      if (writers.get(name)?.some((earlier) => clears(earlier, insert))) continue;
      const cause = `This appends to ${qualifiedName(insert.table)}, so a retry or a rerun adds the same rows again.`;
      yield { rule: "unsafe-append", cause, at: [insert] };
    }
    if (appends.length > 0 && appends.length === insertsOf(statement).length) continue;
    for (const name of tablesWritten(statement).map(nameOf)) {
      if (!writers.get(name)?.push(statement)) writers.set(name, [statement]);
    }
  }
}

function samePartitions({ relation, range }: TableRead, other: TableRead): boolean {
  const [ours, theirs] = [partitionPredicate(relation, range), partitionPredicate(other.relation, range)];
  return ours === undefined || theirs === undefined ? ours === theirs : sameExpression(ours, theirs);
}

/** The one table under a query that could be a branch, which takes no join, lateral view or subquery. */
function soleScan(query: Query): TableRead | undefined {
  if (query.kind !== "select" || query.from === undefined || has(query, Trait.subquery)) return undefined;
  if (query.steps.some(({ kind }) => kind !== "filter")) return undefined;
  return isTableRead(query.from) ? query.from : soleScan(query.from.relation as Query);
}

/** How many earlier scans of a table an insert is compared with. */
const REACH = 32;

export function* missedMultiInserts({ subject }: Survey): Iterable<Doubt> {
  const { statements, running, language, sharesScans } = subject;
  if (!sharesScans) return;
  const written = new Set(statements.flatMap(tablesWritten).map(nameOf));
  const merged = running.flatMap((each) => (each.kind === "multiInsert" ? each.branches : []));
  const scanned = new Map<string, { readonly insert: Insert; readonly scan: TableRead }[]>();
  for (const insert of statements) {
    if (insert.kind !== "insert" || waives(insert.waivers, "multi-insert")) continue;
    const scan = soleScan(insert.query);
    if (scan?.size !== "large") continue;
    const name = nameOf(scan.relation.table);
    if (written.has(name)) continue;
    const earlier = scanned.get(name) ?? [];
    scanned.set(name, [...earlier.slice(-REACH), { insert, scan }]);
    if (merged.some(({ table, partition }) => table === insert.table && partition === insert.partition)) continue;
    // HQL has no .separateScan, and inserts that read different partitions share no work.
    const first = earlier.find((each) => language === "typescript" || samePartitions(scan, each.scan));
    if (first === undefined) continue;
    const cause = `This scans ${qualifiedName(scan.relation.table)} again, after the insert into ${qualifiedName(first.insert.table)}.`;
    yield { rule: "multi-insert", cause, at: [insert] };
  }
}
