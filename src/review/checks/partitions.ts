import { type Expression, has, isOperation, Trait } from "../../plan/expression.js";
import { readsEveryPartition } from "../../plan/partitions.js";
import { type PartitionBound, type Scan, sourcesOf } from "../../plan/query.js";
import { insertColumns } from "../../plan/statement.js";
import { columnsIn } from "../../plan/traverse.js";
import { calendarOf } from "../../schema/hive-type.js";
import { type ColumnDefinition, qualifiedName } from "../../schema/table-definition.js";
import { groupBy } from "../findings.js";
import { isTableRead, rowTerms, type Survey } from "../survey.js";
import type { Doubt } from "./check.js";

/** The tests inside a term, however AND, OR and NOT combine them. */
function testsIn(term: Expression): readonly Expression[] {
  const combines = term.kind === "operation" && ["and", "or", "not"].includes(term.operator);
  return combines ? term.args.flatMap(testsIn) : [term];
}

export function* clockPartitions({ selects, inserts, lineage }: Survey): Iterable<Doubt> {
  for (const query of selects) {
    if (!has(query, Trait.volatile)) continue;
    for (const test of rowTerms(query).flatMap(testsIn)) {
      const { clock, columns } = lineage.of(test);
      const key = [...columns.values()].find(({ table, column }) =>
        table.partitions.some(({ name }) => name === column),
      );
      if (clock === undefined || key === undefined) continue;
      const cause = `${clock.callee.name}() chooses the partitions of ${qualifiedName(key.table)} that are read, so a rerun or a late run reads others.`;
      yield { rule: "clock-partition", cause, at: [test, clock, query] };
    }
  }
  for (const insert of inserts) {
    for (const { name } of insertColumns(insert).slice(insert.table.columns.length)) {
      const { clock } = lineage.ofOutput(insert.query, name);
      if (clock === undefined) continue;
      const cause = `${clock.callee.name}() chooses the partition of ${qualifiedName(insert.table)} that is written, so a rerun or a late run writes another.`;
      yield { rule: "clock-partition", cause, at: [clock, insert] };
    }
  }
}

/** Without a config, only its name tells that a key holds a day. */
const DAY_NAME = /^(?:dt|ds|pt|day|date|snapshot|\w+_(?:dt|day|date))$/i;

function holdsDay({ name, type }: ColumnDefinition): boolean {
  return calendarOf(type) !== undefined || type.kind === "date" || DAY_NAME.test(name);
}

function boundsOn(key: ColumnDefinition, { partitions }: Scan): PartitionBound[] {
  const all = partitions.flatMap((filter) => (filter.kind === "anyOf" ? filter.alternatives.flat() : []));
  return all.filter((bound) => bound.key === key);
}

function isUpperLimit(term: Expression): boolean {
  if (term.kind !== "operation") return false;
  const side = ["<", "<="].includes(term.operator) ? 0 : [">", ">="].includes(term.operator) ? 1 : -1;
  return term.args[side]?.kind === "column";
}

export function* everySnapshot({ scans, inserts, selects, subject }: Survey): Iterable<Doubt> {
  const writtenKeys = inserts.flatMap(({ partition }) => partition.map(({ key }) => key));
  const daily = writtenKeys.some(holdsDay);
  const tests = selects.flatMap(rowTerms).filter((term) => !isUpperLimit(term));
  const tested = groupBy(columnsIn(tests), ({ range }) => range);
  for (const source of scans) {
    const { relation, range, waivers } = source;
    const { table, partitions } = relation;
    // A read with no bound at all is partition-required's, and a waiver has given its reason.
    if (partitions.length === 0 || partitions.some(({ kind }) => kind === "span")) continue;
    if (waivers.some(({ rule }) => rule === "partition-required")) continue;
    const days = table.partitions.filter(holdsDay);
    const [key] = days;
    if (key === undefined || days.some((day) => boundsOn(day, relation).some(({ values, from }) => values ?? from)))
      continue;
    const limits = boundsOn(key, relation).flatMap(({ to }) => to ?? []);
    if (!daily && !limits.some((limit) => has(limit, Trait.parameter))) continue;
    // Another test of the key, such as one of its month, may bound it from below.
    if (tested.get(range)?.some((each) => days.some(({ name }) => name === each.name))) continue;
    if (limits.length === 0 && subject.prunes(source)) continue;
    const bound = limits.length > 0 ? "is bounded only from above" : "has no bound";
    const cause = `${key.name} ${bound}, so each run reads the whole history of ${qualifiedName(table)}.`;
    yield { rule: "every-snapshot", cause, at: [source, range] };
  }
}

/** The reader of HQL reports these itself, while it moves predicates into scans. */
export function* unprunedTests({ selects, subject }: Survey): Iterable<Doubt> {
  if (subject.language === "hql") return;
  for (const query of selects) {
    const choices = rowTerms(query).filter((term) => isOperation(term, "or"));
    for (const { relation, range } of sourcesOf(query).filter(isTableRead)) {
      if (!readsEveryPartition(relation)) continue;
      for (const { name } of relation.table.partitions) {
        const tests = (node: Expression): boolean =>
          columnsIn([node]).some((each) => each.range === range && each.name === name);
        const term = choices.find(({ args }) => args.some(tests) && !args.every(tests));
        const cause = `This test of ${name} skips no partition, since one side of the OR does not bound it.`;
        if (term !== undefined) yield { rule: "partition-not-pruned", cause, at: [term, query] };
      }
    }
  }
}
