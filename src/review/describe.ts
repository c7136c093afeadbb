// What a job does to the warehouse, in words that a reviewer can take in at a glance.

import { type Bindings, evaluate, isConstant, variableName } from "../plan/constants.js";
import type { Expression } from "../plan/expression.js";
import { readsEveryPartition } from "../plan/partitions.js";
import {
  derived,
  isJoin,
  type Join,
  type PartitionBound,
  type PartitionFilter,
  type Query,
  type Source,
  select,
} from "../plan/query.js";
import { type Insert, insertColumns, insertsOf, type Statement, tablesWritten } from "../plan/statement.js";
import { waiversOf } from "../plan/summary.js";
import { type ColumnDefinition, qualifiedName } from "../schema/table-definition.js";
import type { ColumnLineage, JobReport, JoinUse, Measure, Read, WaiverUse, Write } from "./report.js";
import { placeOf, type Subject } from "./subject.js";
import { type Survey, selectsOf, type TableRead } from "./survey.js";

const LISTED_VALUES = 6;

function distinct<T>(items: readonly T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

function valueText(node: Expression, bindings: Bindings): string {
  if (!isConstant(node)) return "a computed value";
  const value = evaluate(node, bindings);
  if (value !== undefined) return String(value);
  return node.kind === "parameter" && node.lookup ? "the latest" : `\${${variableName(node)}}`;
}

function listed(texts: readonly string[], separator: string): string {
  const more = texts.length > LISTED_VALUES ? ` and ${texts.length - LISTED_VALUES} more` : "";
  return texts.slice(0, LISTED_VALUES).join(separator) + more;
}

function filterText(filter: PartitionFilter, bindings: Bindings): string {
  const text = (node: Expression): string => valueText(node, bindings);
  if (filter.kind === "span") return `${text(filter.first)} to ${text(filter.last)}`;
  const boundText = ({ key, values, from, to }: PartitionBound): string => {
    if (values === undefined) return key.name + (from ? ` from ${text(from)}` : "") + (to ? ` to ${text(to)}` : "");
    const list = listed(values.map(text), ", ");
    return values.length === 1 ? `${key.name} = ${list}` : `${key.name} in (${list})`;
  };
  const alternatives = filter.alternatives.map((bounds) => bounds.map(boundText).join(", "));
  return listed(alternatives, " or ") || "no partition";
}

function readOf(source: TableRead, { bindings, prunes }: Subject): Read {
  const { relation } = source;
  const table = qualifiedName(relation.table);
  if (relation.table.partitions.length === 0)
    return { table, partitions: "whole table", fullScan: relation.table.size === "large" };
  const filters = relation.partitions.map((filter) => filterText(filter, bindings));
  if (prunes(source)) return { table, partitions: [...filters, "chosen by a filter"].join(", "), fullScan: false };
  return { table, partitions: filters.join(", ") || "all partitions", fullScan: readsEveryPartition(relation) };
}

function writesOf(statement: Statement, bindings: Bindings): Write[] {
  const fixedText = ({ key, value }: Insert["partition"][number]): string =>
    `${key.name} = ${valueText(value, bindings)}`;
  const inserts = insertsOf(statement);
  if (statement.kind === "export") {
    const path = statement.path.map((part) => valueText(part, bindings)).join("");
    return [{ table: path, partitions: "directory", mode: "overwrite" }];
  }
  if (inserts.length === 0) {
    const mode = statement.kind.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    const partitions = "partition" in statement ? statement.partition.map(fixedText).join(", ") : "";
    return tablesWritten(statement).map((table) => ({ table: qualifiedName(table), partitions, mode }));
  }
  return inserts.map(({ table, partition, overwrite }) => {
    const keys = table.partitions.map((key) => {
      const fixed = partition.find((each) => each.key === key);
      return fixed ? fixedText(fixed) : `${key.name} from the rows`;
    });
    const mode = overwrite ? "overwrite" : "append";
    return { table: qualifiedName(table), partitions: keys.join(", ") || "whole table", mode };
  });
}

/** A derived table that only filters one table goes by that table's name. */
function sourceName({ relation, range }: Source): string {
  let inner = relation;
  while (inner.kind === "select" && inner.from && !inner.groupBy && inner.steps.length === 0)
    inner = inner.from.relation;
  return inner.kind === "scan" ? qualifiedName(inner.table) : range.alias;
}

function joinOf({ kind, source, strategy, tactic }: Join, { language }: Subject): JoinUse {
  const unchosen = language === "hql" ? "left to the engine" : "shuffle";
  const way = strategy === "map" ? "map join" : strategy === "auto" ? unchosen : strategy;
  return { kind, source: sourceName(source), strategy: tactic ? `${way}, ${tactic.kind}` : way };
}

type Filling = readonly [table: string, query: Query, columns: readonly ColumnDefinition[]];

/** The columns that a statement fills, each from the query's output of the same name. */
function fillings(statement: Statement, bindings: Bindings): Filling[] {
  switch (statement.kind) {
    case "createTableAs":
    case "createView":
      return [[qualifiedName(statement.table), statement.query, statement.query.columns]];
    case "export":
      return writesOf(statement, bindings).map(({ table }) => [table, statement.query, statement.query.columns]);
    case "update":
      return [[qualifiedName(statement.table), statement.rows, statement.rows.columns]];
    case "merge": {
      const { table, rows, query, range, clauses } = statement;
      const changes: Join = {
        kind: "cross",
        source: { ...derived(query, range.alias), range },
        on: undefined,
        strategy: "auto",
      };
      const filled = clauses.map(({ values }) => select({ from: rows.from, steps: [changes], columns: values }));
      return filled.map((each) => [qualifiedName(table), each, each.columns]);
    }
    default:
      return insertsOf(statement).map((insert) => [qualifiedName(insert.table), insert.query, insertColumns(insert)]);
  }
}

function lineageOf({ subject, lineage }: Survey): ColumnLineage[] {
  const written = new Map<string, ColumnLineage>();
  for (const [table, query, columns] of subject.statements.flatMap((each) => fillings(each, subject.bindings))) {
    if (query.kind === "select") lineage.add(query);
    for (const { name: column } of columns) {
      const origins = [...lineage.ofOutput(query, column).columns.values()];
      const sources = origins.map((origin) => ({ table: qualifiedName(origin.table), column: origin.column }));
      const key = `${table}\0${column}`;
      const earlier = written.get(key)?.sources;
      written.set(key, { table, column, sources: earlier ? distinct([...earlier, ...sources]) : sources });
    }
  }
  return [...written.values()];
}

export function describeJob(
  survey: Survey,
  suppressed: readonly WaiverUse[],
  measures: ReadonlyMap<TableRead, Measure> | undefined,
): JobReport {
  const { subject, scans } = survey;
  const { id, name, language, place, hql, rewrites, statements, running, bindings } = subject;
  // The waivers in a plan that was read from HQL are the reader's, for an import, and not the author's.
  const waivers = waiversOf(language === "hql" ? [] : statements).map((each) => ({
    rule: each.rule,
    reason: each.reason,
    ...placeOf(subject, each),
  }));
  return {
    id,
    name,
    language,
    ...place,
    hql,
    reads: distinct(scans.map((source) => ({ ...readOf(source, subject), measure: measures?.get(source) }))),
    writes: distinct(statements.flatMap((statement) => writesOf(statement, bindings))),
    joins: selectsOf(running).flatMap(({ steps }) => steps.filter(isJoin).map((join) => joinOf(join, subject))),
    rewrites,
    waivers: distinct([...waivers, ...suppressed]).sort((a, b) => a.line - b.line),
    lineage: lineageOf(survey),
  };
}
