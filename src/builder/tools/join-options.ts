import { joinKeys } from "../../plan/checks.js";
import { literal, scalarLiteral } from "../../plan/literal.js";
import { inherit } from "../../plan/origin.js";
import { type Join, type JoinTactic, type Select, sourcesOf } from "../../plan/query.js";
import { waiver } from "../../plan/rules.js";
import { HqlError, showValue } from "../../schema/error.js";
import { isComplex, isFloating } from "../../schema/hive-type.js";
import type { KeyValue } from "../../schema/table-definition.js";

/**
 * How one join is run; choose one. None changes the rows. All but `mapJoin`, `stream` and `noKey` need an inner,
 * left, semi or anti join.
 *
 * @example
 * events.leftJoin(segments.as("s"), ({ e, s }) => e.user_id.eq(s.user_id), { hotKeys: [1, null] });
 */
export interface JoinOptions {
  /** `false` keeps a small source out of memory, for this join. */
  readonly mapJoin?: false;
  /** Values of the first key that hold a large share of the rows so far. Their rows are spread over the reducers. */
  readonly hotKeys?: readonly KeyValue[];
  /** Cuts the source down to the keys that the rows so far have, and map-joins the rest. Both must fit in memory. */
  readonly reduceByKeys?: true;
  /** Cuts both sides into this many slices by key, and map-joins each. A slice of the source must fit in memory. */
  readonly slices?: number;
  /** The alias of the largest source, which reducers stream while they buffer the others. By default it is the last. */
  readonly stream?: string;
  /** Why this join may have no equality between its sides, as a range join has none. Review lists the reason. */
  readonly noKey?: string;
}

/**
 * How a cross join of two large sources is run.
 *
 * @example
 * stores.crossJoin(days.as("d"), "every store needs a row for every day", { reducers: 16 });
 */
export interface CrossJoinOptions {
  /** Splits the rows so far into this many shares, each joined with its own copy of the source. */
  readonly reducers: number;
}

/** Each slice is a scan of both sides and a branch of the text. */
const MAX_SLICES = 64;
const MAX_REDUCERS = 10_000;

function countOf(value: unknown, name: string, max: number): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= 2 && value <= max) return value;
  throw new HqlError(`${name} must be a whole number from 2 to ${max}, but is ${showValue(value)}.`);
}

function tacticOf(join: Join, name: string, value: unknown): JoinTactic {
  const { kind } = join;
  const known =
    kind === "cross" ? ["reducers"] : kind === "right" || kind === "full" ? [] : ["hotKeys", "reduceByKeys", "slices"];
  if (!known.includes(name)) {
    const offered = kind === "cross" ? known : ["mapJoin: false", "stream", ...known];
    throw new HqlError(`This ${kind} join has no option ${name}: ${showValue(value)}. It takes ${offered.join(", ")}.`);
  }
  if (name === "reducers") return { kind: "spread", count: countOf(value, name, MAX_REDUCERS) };
  const keys = joinKeys(join).flatMap(({ left, right }) => [left.type, right.type]);
  const [type] = keys;
  if (type === undefined || keys.some((each) => isComplex(each) || isFloating(each))) {
    throw new HqlError(`${name} needs join keys that compare exactly, such as integers or text.`);
  }
  if (name === "slices") return { kind: "slice", count: countOf(value, name, MAX_SLICES) };
  if (name === "reduceByKeys" && value === true) return { kind: "reduce" };
  if (name === "hotKeys" && Array.isArray(value)) {
    return {
      kind: "salt",
      values: value.map((each) => (each === null ? literal(null, type) : scalarLiteral(each, type, "The hot key"))),
    };
  }
  throw new HqlError(`${name} takes ${name === "hotKeys" ? "a list of values" : "true"}, but got ${showValue(value)}.`);
}

/** The join, to be run as the options say. */
export function withOptions(
  join: Join,
  options: JoinOptions | CrossJoinOptions,
  before: Pick<Select, "from" | "steps">,
): Join {
  const [chosen, second] = Object.entries(options ?? {}).filter(([, value]) => value !== undefined);
  if (chosen === undefined) return join;
  if (second !== undefined) throw new HqlError(`A join takes one option, but got ${chosen[0]} and ${second[0]}.`);
  const [name, value] = chosen;
  if (name === "noKey") {
    const waivers = [...join.source.waivers, waiver("no-cartesian", value)];
    return { ...join, source: inherit(join.source, { ...join.source, waivers }) };
  }
  if (name === "stream") {
    const streamed = [...sourcesOf(before), join.source].find(({ range }) => range.alias === value);
    if (streamed === undefined)
      throw new HqlError(`stream takes the alias of a source so far, but got ${showValue(value)}.`);
    return { ...join, tactic: { kind: "stream", range: streamed.range } };
  }
  return name === "mapJoin" && value === false
    ? { ...join, strategy: "shuffle" }
    : { ...join, tactic: tacticOf(join, name, value) };
}
