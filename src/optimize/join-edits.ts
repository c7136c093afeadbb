// Changes to one join of a select, which the join tactics share.

import { column, type Expression, has, Trait } from "../plan/expression.js";
import {
  columnsOf,
  isJoin,
  type Join,
  type Output,
  output,
  type Query,
  type Select,
  type Source,
  type Step,
  select,
  setOperation,
} from "../plan/query.js";
import { freshName, nestSteps } from "../plan/reshape.js";
import { type Input, namesRead, passThrough } from "./scope.js";

/** A join, with the select that it is in and the rows that come before it. */
export interface JoinSite {
  readonly query: Select;
  readonly at: number;
  readonly join: Join;
  readonly before: Input;
}

/** Offers each join to `change`, the last first, so that a change may add or nest the steps before it. */
export function mapJoins(query: Query, change: (site: JoinSite) => Select | undefined): Query {
  // Every tactic reads some expression or source twice.
  if (query.kind !== "select" || has(query, Trait.volatile)) return query;
  let result = query;
  for (let at = query.steps.length - 1; at >= 0; at--) {
    const join = result.steps[at];
    if (join === undefined || !isJoin(join)) continue;
    const changed = change({
      query: result,
      at,
      join,
      before: { from: result.from, steps: result.steps.slice(0, at) },
    });
    if (changed === undefined) continue;
    // Steps that were nested are met again inside the new derived table.
    if (changed.from !== result.from) return changed;
    result = changed;
  }
  return result;
}

export function withSteps({ query, at }: JoinSite, ...steps: Step[]): Select {
  return select({ ...query, steps: [...query.steps.slice(0, at), ...steps, ...query.steps.slice(at + 1)] });
}

/** The columns of the joined source that the select reads. */
export function columnsRead({ query, join: { source } }: JoinSite): Output[] {
  const names = namesRead(query, source.range);
  return passThrough(
    source.range,
    columnsOf(source.relation).filter((each) => names.has(each.name)),
  );
}

/** The joined source with its rows repeated by `copying`, a join of numbers, and the column that has the number. */
export function copiedSource(
  site: JoinSite,
  copying: Join,
  number: Expression,
): { readonly source: Source; readonly copy: Expression } {
  const { source } = site.join;
  const copy = output(
    freshName("copy_no", new Set(columnsOf(source.relation).map((each) => each.name.toLowerCase()))),
    number,
  );
  const relation = select({ from: source, steps: [copying], columns: [...columnsRead(site), copy] });
  return { source: { ...source, relation, filter: undefined, size: "large" }, copy: column(source.range, copy) };
}

/** Replaces the rows up to and including the join by a UNION ALL of variants of the select that gives them. */
export function asUnion({ query, at }: JoinSite, variants: (joined: Select) => Select[]): Select {
  const nested = nestSteps(query, at + 1);
  const from = nested.from as Source;
  const relation = setOperation("UNION ALL", variants(from.relation as Select) as [Select, ...Select[]]);
  return select({ ...nested, from: { ...from, relation } });
}
