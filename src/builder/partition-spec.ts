// Turns what users pass to `.partition` and its kin into the plan's filters.

import { isConstant } from "../plan/constants.js";
import { column, type Expression, parameter } from "../plan/expression.js";
import { literal, scalarLiteral } from "../plan/literal.js";
import { lookupName } from "../plan/lookup-name.js";
import { calendar, describe, expectComparable } from "../plan/operators.js";
import { type TimeKey, timeKeys } from "../plan/partitions.js";
import type { PartitionBound, PartitionFilter } from "../plan/query.js";
import { ruleError } from "../plan/rules.js";
import type { PartitionValue } from "../plan/statement.js";
import { fitsInto } from "../plan/type-rules.js";
import { DAY_FORMATS, HOUR_FORMATS, isHourFormat, parseMoment } from "../schema/calendar.js";
import { HqlError, showValue } from "../schema/error.js";
import { calendarOf, describeType, INT, isInteger } from "../schema/hive-type.js";
import { type ColumnDefinition, qualifiedName, type TableDefinition } from "../schema/table-definition.js";
import { ExprBuilder, nodeOf } from "./expr-builder.js";

type Spec = Readonly<Record<string, unknown>>;

function isSpec(value: unknown): value is Spec {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof ExprBuilder);
}

function keyNamed(table: TableDefinition, name: string): ColumnDefinition {
  for (const key of table.partitions) if (key.name === name) return key;
  const keys = table.partitions.map((key) => key.name).join(", ") || "none";
  throw new HqlError(`${qualifiedName(table)} has no partition key ${showValue(name)}. Its keys: ${keys}.`);
}

function specOf(value: unknown, table: TableDefinition): Spec {
  if (isSpec(value)) return value;
  throw new HqlError(`Partitions of ${qualifiedName(table)} are given as { key: value }, but got ${showValue(value)}.`);
}

function constantFor(key: ColumnDefinition, value: unknown, table: TableDefinition): Expression {
  if (value === undefined || value === null) {
    throw ruleError("partition-required", `The value for ${key.name} of ${qualifiedName(table)} is ${value}.`);
  }
  if (!(value instanceof ExprBuilder)) return scalarLiteral(value, key.type, `The ${key.name}`);
  const node = nodeOf(value);
  expectComparable(column({ alias: table.name }, key), node);
  if (isConstant(node)) return node;
  throw new HqlError(
    `The value for ${key.name} must be known before the query runs, but is ${describe(node)}. ` +
      "Use a plain value or a job's parameter; day arithmetic on those is fine.",
  );
}

function boundOf(key: ColumnDefinition, value: unknown, table: TableDefinition): PartitionBound {
  if (!isSpec(value)) {
    const values = Array.isArray(value)
      ? Array.from(value, (each) => constantFor(key, each, table))
      : [constantFor(key, value, table)];
    return { key, values, from: undefined, to: undefined };
  }
  const ends = Object.keys(value);
  if (ends.length === 0 || ends.some((end) => end !== "from" && end !== "to")) {
    throw ruleError("partition-required", `A range of ${key.name} takes from, to or both, but has {${ends}}.`);
  }
  const from = "from" in value ? constantFor(key, value.from, table) : undefined;
  return { key, values: undefined, from, to: "to" in value ? constantFor(key, value.to, table) : undefined };
}

function boundsOf(value: unknown, table: TableDefinition): PartitionBound[] {
  const spec = specOf(value, table);
  return Object.keys(spec).map((name) => boundOf(keyNamed(table, name), spec[name], table));
}

export function anyOf(table: TableDefinition, spec: unknown): PartitionFilter {
  const alternatives = Array.isArray(spec)
    ? Array.from(spec, (each) => boundsOf(each, table))
    : [boundsOf(spec, table)];
  return { kind: "anyOf", alternatives };
}

function endOf(value: unknown): Expression {
  if (typeof value === "string") {
    const format = [...DAY_FORMATS, ...HOUR_FORMATS].find((each) => parseMoment(value, each));
    if (format !== undefined) return literal(value, { kind: "string", calendar: format });
  }
  const node = nodeOf(value);
  if (calendarOf(node.type) !== undefined && isConstant(node)) return node;
  throw new HqlError(`A range runs between two days or hours such as "2031-03-01 23", but got ${describe(node)}.`);
}

export function span(table: TableDefinition, from: unknown, to: unknown): PartitionFilter {
  const first = endOf(from);
  const last = endOf(to);
  const [firstIsHour, lastIsHour] = [first, last].map((end) => isHourFormat(calendarOf(end.type) ?? "yyyyMMdd"));
  if (firstIsHour !== lastIsHour) {
    throw new HqlError("A range runs between two days or two hours, not one of each. Use .atHour() on the day.");
  }
  const [coarsest] = timeKeys(table, first);
  if (firstIsHour || !isHourFormat(calendarOf((coarsest as TimeKey).key.type) ?? "yyyyMMdd"))
    return { kind: "span", first, last };
  // The key holds hours, and the last day has 24 of them.
  const at = (day: Expression, hour: number): Expression => calendar({ kind: "atHour" }, day, literal(hour, INT));
  return { kind: "span", first: at(first, 0), last: at(last, 23) };
}

/** Fixes one key to a variable that stands for its greatest value among the partitions that the rest allow. */
export function latest(table: TableDefinition, earlier: readonly PartitionFilter[], value: unknown): PartitionFilter {
  const entries = Object.entries(specOf(value, table));
  const open = entries.filter(([, each]) => each === "latest" || isSpec(each));
  if (open[0] === undefined || open.length > 1 || entries.some(([, each]) => Array.isArray(each))) {
    throw new HqlError('latestPartition takes one key as a range or as "latest", and one value for any other key.');
  }
  const key = keyNamed(table, open[0][0]);
  const bounds = boundsOf(Object.fromEntries(entries.filter(([, each]) => each !== "latest")), table);
  const filters: PartitionFilter[] = [...earlier, { kind: "anyOf", alternatives: [bounds] }];
  const lookup = { table, key, filters };
  const newest = { key, values: [parameter(lookupName(lookup), key.type, lookup)], from: undefined, to: undefined };
  return { kind: "anyOf", alternatives: [[...bounds.filter((each) => each.key !== key), newest]] };
}

/** One value for each key given, in the table's order. */
export function staticPartition(table: TableDefinition, value: unknown): PartitionValue[] {
  const spec = specOf(value ?? {}, table);
  for (const name of Object.keys(spec)) keyNamed(table, name);
  return table.partitions
    .filter((key) => Object.hasOwn(spec, key.name))
    .map((key) => {
      const node = constantFor(key, spec[key.name], table);
      // The emitter checks the value itself against the key's type, once it is known.
      if (fitsInto(node.type, key.type) || (isInteger(node.type) && isInteger(key.type))) return { key, value: node };
      throw ruleError("insert-shape", `${describe(node)} does not fit the key ${key.name}, ${describeType(key.type)}.`);
    });
}
