import { type CalendarUnit, isHourFormat } from "../schema/calendar.js";
import { HqlError } from "../schema/error.js";
import { calendarOf, INT, isInteger } from "../schema/hive-type.js";
import { type ColumnDefinition, qualifiedName, type TableDefinition } from "../schema/table-definition.js";
import { column, type Expression, type Range } from "./expression.js";
import { FALSE } from "./literal.js";
import { and, between, calendar, cast, compare, inList, or } from "./operators.js";
import type { PartitionBound, PartitionFilter, Scan } from "./query.js";

/** A partition key that holds one part of a time, or, with no unit, a whole day or hour. */
export interface TimeKey {
  readonly key: ColumnDefinition;
  readonly unit: CalendarUnit | undefined;
}

const PART_NAMES: readonly (readonly [CalendarUnit, RegExp])[] = [
  ["year", /^(year|yr|yyyy|y)$/i],
  ["month", /^(month|mon|mo|mm|m)$/i],
  ["day", /^(day|dd|d)$/i],
  ["hour", /^(hour|hr|hh|h)$/i],
];

/** 0 for a key named as a year, up to 3 for an hour, and -1 for any other. */
export function timePart(name: string): number {
  return PART_NAMES.findIndex(([, pattern]) => pattern.test(name));
}

/** The keys that a span from this day or hour covers, coarsest first. */
export function timeKeys(table: TableDefinition, end: Expression): TimeKey[] {
  const format = calendarOf(end.type);
  const whole = table.partitions.find((key) => calendarOf(key.type) !== undefined);
  const parts = PART_NAMES.map(([unit, name]) => {
    const key = table.partitions.find((each) => each !== whole && name.test(each.name));
    // A key named `hour` may be a `t.hour`, which holds the day as well.
    return key && { key, unit: calendarOf(key.type) === undefined ? unit : undefined };
  });
  const hour = format !== undefined && isHourFormat(format) ? parts[3] : undefined;
  const keys = whole === undefined ? parts.slice(0, 3) : [{ key: whole, unit: undefined }];
  if (keys.every((each) => each !== undefined)) return hour === undefined ? keys : [...keys, hour];
  throw new HqlError(
    `${qualifiedName(table)} has no t.day key and no year, month and day keys for a range to span. Use .partition({…}).`,
  );
}

function boundsKey(bounds: readonly PartitionBound[], name: string): boolean {
  for (const { key } of bounds) if (key.name === name) return true;
  return false;
}

function filterBounds(filter: PartitionFilter, name: string, table: TableDefinition): boolean {
  if (filter.kind === "span") return timeKeys(table, filter.first).some(({ key }) => key.name === name);
  for (const bounds of filter.alternatives) if (!boundsKey(bounds, name)) return false;
  return true;
}

/** Whether the scan bounds the key of this name, whichever alternative holds. */
export function isBounded({ partitions, table }: Scan, name: string): boolean {
  for (const filter of partitions) if (filterBounds(filter, name, table)) return true;
  return false;
}

export function readsEveryPartition(scan: Scan): boolean {
  return !scan.table.partitions.some((key) => isBounded(scan, key.name));
}

/** Whether the scan fixes every key to one value. */
export function readsOnePartition({ partitions, table }: Scan): boolean {
  const bounds = partitions.flatMap((each) =>
    each.kind === "anyOf" && each.alternatives.length === 1 ? (each.alternatives[0] ?? []) : [],
  );
  return table.partitions.every((key) => bounds.some((bound) => bound.key === key && bound.values?.length === 1));
}

function boundPredicate({ key, values, from, to }: PartitionBound, range: Range): Expression {
  const value = column(range, key);
  if (values !== undefined)
    return values.length === 1 ? compare("=", value, values[0] as Expression) : inList(value, values);
  if (from !== undefined) return to === undefined ? compare(">=", value, from) : between(value, from, to);
  return to === undefined ? FALSE : compare("<=", value, to);
}

/** Compares the keys with a time as one compares words: a finer key counts only where the coarser ones are equal. */
function spanEdge(keys: readonly TimeKey[], edge: Expression, side: ">" | "<", range: Range): Expression {
  const [{ key, unit }, ...finer] = keys as [TimeKey, ...TimeKey[]];
  // A month held as text may be 3 or 03; as a number it is the same.
  const value = unit === undefined || isInteger(key.type) ? column(range, key) : cast(column(range, key), INT);
  const limit = unit === undefined ? cast(edge, key.type) : calendar({ kind: "part", unit }, edge);
  if (finer.length === 0) return compare(`${side}=`, value, limit);
  return or([compare(side, value, limit), and([compare("=", value, limit), spanEdge(finer, edge, side, range)])]);
}

function filterPredicate(filter: PartitionFilter, table: TableDefinition, range: Range): Expression {
  if (filter.kind === "span") {
    const keys = timeKeys(table, filter.first);
    return and([spanEdge(keys, filter.first, ">", range), spanEdge(keys, filter.last, "<", range)]);
  }
  const allOf = (bounds: readonly PartitionBound[]): Expression =>
    bounds.length === 1
      ? boundPredicate(bounds[0] as PartitionBound, range)
      : and(bounds.map((each) => boundPredicate(each, range)));
  const { alternatives } = filter;
  return alternatives.length === 1 ? allOf(alternatives[0] ?? []) : or(alternatives.map(allOf));
}

/** The scan's partition filters as a predicate on the range. */
export function partitionPredicate(
  { partitions, table }: Pick<Scan, "partitions" | "table">,
  range: Range,
): Expression | undefined {
  if (partitions.length === 0) return undefined;
  if (partitions.length === 1) return filterPredicate(partitions[0] as PartitionFilter, table, range);
  return and(partitions.map((filter) => filterPredicate(filter, table, range)));
}
