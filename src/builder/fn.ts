import { CATALOGUE, type Catalogue } from "../functions/catalogue.js";
import { applyFunction, type BuiltIn, builtIn } from "../functions/resolve.js";
import { keyOf, memberOf } from "../functions/results.js";
import type { Expression } from "../plan/expression.js";
import { HqlError, showValue } from "../schema/error.js";
import type { HiveType } from "../schema/hive-type.js";
import { isIndexLike, ownNames } from "../schema/names.js";
import { nodeBeside, nodesAlike } from "./alternatives.js";
import { hasRows, refuseName } from "./callback.js";
import { ExprBuilder, expr, nodeOf } from "./expr-builder.js";
import type { Signature } from "./fn-signatures.js";

/** The type of {@link fn}. */
export type Functions = { readonly [Name in keyof Catalogue]: Signature<Catalogue[Name]> };

type Reader = (values: readonly unknown[]) => Expression[];

const asGiven: Reader = (values) => values.map((value) => nodeOf(value));

function seeking(member: (type: HiveType) => HiveType): Reader {
  return (values) => values.map((value) => nodeBeside(value, member(nodeOf(values[0]).type)));
}

const fields: Reader = ([record, ...extra]) => {
  if (typeof record !== "object" || record === null || record instanceof ExprBuilder || extra.length > 0) {
    throw new HqlError(`named_struct takes one object, such as { id: o.id }, but got ${showValue(record)}.`);
  }
  const names = ownNames(record, "named_struct's argument");
  const moved = names.find(isIndexLike);
  if (moved !== undefined) throw new HqlError(`JavaScript moves the key ${moved} to the front. Rename the field.`);
  return asGiven(names.flatMap((name) => [name, (record as Record<string, unknown>)[name]]));
};

/** Every `width`th value is an alternative to the others. */
function inColumns(values: readonly unknown[], width: number): Expression[] {
  const columns = Array.from({ length: width }, (_, column) =>
    nodesAlike(values.filter((_, i) => i % width === column)),
  );
  return values.map((_, i) => columns[i % width]?.[Math.floor(i / width)] as Expression);
}

const entries: Reader = (values) => inColumns(values, 2);

const rows: Reader = (lists) => {
  const width = (lists[0] as unknown[] | undefined)?.length;
  if (lists.every((row) => Array.isArray(row) && row.length === width))
    return [nodeOf(lists.length), ...inColumns(lists.flat(), width ?? 0)];
  throw new HqlError('stack takes one list for each row, all of one length: stack(["a", 1], ["b", 2]).');
};

/** How the arguments become operands, for the shapes where that is not one by one. */
const READERS: Readonly<Record<string, Reader>> = {
  if: (values) => [...asGiven(values.slice(0, 1)), ...nodesAlike(values.slice(1))],
  coalesce: nodesAlike,
  nvl: nodesAlike,
  nullif: nodesAlike,
  extreme: nodesAlike,
  array: nodesAlike,
  pmod: nodesAlike,
  neighbour: (values) => nodesAlike(values).map((node, i) => (i === 1 ? nodeOf(values[1]) : node)),
  contains: seeking(memberOf),
  remove: seeking(memberOf),
  containsKey: seeking(keyOf),
  map: entries,
  namedStruct: fields,
  stack: rows,
};

function caller(name: string): (...values: unknown[]) => ExprBuilder {
  let found: BuiltIn | undefined;
  let read = asGiven;
  return (...values) => {
    if (found === undefined) {
      found = builtIn(name) as BuiltIn;
      read = ("shape" in found.entry && READERS[found.entry.shape]) || asGiven;
    }
    const { kind } = found.entry;
    if (name === "count") for (const value of values) refuseName(value, name);
    else if (kind === "aggregate" || kind === "window") refuseName(values[0], name);
    return expr(applyFunction(found, read(values), hasRows()));
  };
}

/**
 * Hive's built-in functions, under Hive's names. Each gives the same rows on every dialect, or is refused there.
 *
 * @example
 * query.aggregate(({ o }) => ({ buyers: fn.count(o.user_id).distinct(), revenue: fn.coalesce(fn.sum(o.amount), 0) }));
 */
export const fn: Functions = Object.fromEntries(Object.keys(CATALOGUE).map((name) => [name, caller(name)])) as never;
