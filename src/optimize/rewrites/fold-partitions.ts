import { type Bindings, evaluate } from "../../plan/constants.js";
import { type Expression, Trait } from "../../plan/expression.js";
import { literal } from "../../plan/literal.js";
import { calendar, cast } from "../../plan/operators.js";
import { type TimeKey, timeKeys } from "../../plan/partitions.js";
import type { PartitionBound, PartitionFilter } from "../../plan/query.js";
import { mapList, mapSources } from "../../plan/traverse.js";
import { calendarOf, INT, isInteger } from "../../schema/hive-type.js";
import type { TableDefinition } from "../../schema/table-definition.js";
import { EVERY_DIALECT, type QueryRewrite } from "../rewrite.js";

type Value = string | number;

/** One key's value at each end of the span. */
interface Ends {
  readonly key: TimeKey["key"];
  readonly first: Value;
  readonly last: Value;
}

function bound(
  { key }: Ends,
  sides: { readonly is?: Value; readonly from?: Value; readonly to?: Value },
): PartitionBound {
  const node = (value: Value | undefined): Expression | undefined =>
    value === undefined ? undefined : literal(value, calendarOf(key.type) === undefined ? INT : key.type);
  const exact = node(sides.is);
  return { key, values: exact && [exact], from: node(sides.from), to: node(sides.to) };
}

/** The alternatives for the times from the first end on, or up to the last. Every key here holds a number. */
function beyond([ends, ...finer]: readonly Ends[], end: "first" | "last"): PartitionBound[][] {
  if (ends === undefined) return [[]];
  const edge = ends[end] as number;
  const side = (value: number): PartitionBound => bound(ends, end === "first" ? { from: value } : { to: value });
  if (finer.length === 0) return [[side(edge)]];
  return [
    ...beyond(finer, end).map((rest) => [bound(ends, { is: edge }), ...rest]),
    [side(end === "first" ? edge + 1 : edge - 1)],
  ];
}

function between([ends, ...finer]: readonly Ends[]): PartitionBound[][] | undefined {
  if (ends === undefined) return [[]];
  const { first, last } = ends;
  const at = (value: Value, rests: PartitionBound[][]): PartitionBound[][] =>
    rests.map((rest) => [bound(ends, { is: value }), ...rest]);
  if (first === last) {
    const rests = between(finer);
    return rests && at(first, rests);
  }
  if (finer.length === 0 || first > last) return [[bound(ends, { from: first, to: last })]];
  // The days strictly between two whole-day keys have no inclusive bounds in arithmetic this simple.
  if (calendarOf(ends.key.type) !== undefined) return undefined;
  const [from, to] = [(first as number) + 1, (last as number) - 1];
  const middle = from <= to ? [[bound(ends, { from, to })]] : [];
  return [...at(first, beyond(finer, "first")), ...middle, ...at(last, beyond(finer, "last"))];
}

function foldedSpan(filter: PartitionFilter, table: TableDefinition, bindings: Bindings): PartitionFilter {
  if (filter.kind !== "span") return filter;
  const all: Ends[] = [];
  for (const { key, unit } of timeKeys(table, filter.first)) {
    // As text, a month may be 3 or 03, so it has to be compared as a number.
    if (unit !== undefined && !isInteger(key.type)) return filter;
    const [first, last] = [filter.first, filter.last].map((end) =>
      evaluate(unit === undefined ? cast(end, key.type) : calendar({ kind: "part", unit }, end), bindings),
    );
    if (first === undefined || last === undefined) return filter;
    all.push({ key, first: first as Value, last: last as Value });
  }
  const alternatives = between(all);
  return alternatives === undefined ? filter : { kind: "anyOf", alternatives };
}

/** A span over year, month, day and hour keys whose ends are known becomes the few plain ranges that it covers. */
export const foldPartitions: QueryRewrite = {
  name: "fold-partitions",
  dialects: EVERY_DIALECT,
  needs: Trait.partitionSpan,
  apply(query, { bindings }) {
    if (query.kind !== "select") return query;
    return mapSources(query, (source) => {
      const { relation } = source;
      if (relation.kind !== "scan") return source;
      const partitions = mapList(relation.partitions, (filter) => foldedSpan(filter, relation.table, bindings));
      return partitions === relation.partitions ? source : { ...source, relation: { ...relation, partitions } };
    });
  },
};
