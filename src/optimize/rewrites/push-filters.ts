import { type Expression, has, type Range, Trait } from "../../plan/expression.js";
import { both, conjuncts } from "../../plan/operators.js";
import {
  isExpansion,
  isJoin,
  type Query,
  type Select,
  type Source,
  type Step,
  select,
  setOperation,
} from "../../plan/query.js";
import { sameType } from "../../schema/hive-type.js";
import { allOf } from "../nodes.js";
import { EVERY_DIALECT, type QueryRewrite, type Surroundings } from "../rewrite.js";
import { hasWindow, mapFreeColumns, outputNamed, soleRange } from "../scope.js";

/** The query with a filter on its output applied to its input instead; `undefined` where that would change rows. */
function filtered(query: Query, term: Expression, surroundings: Surroundings): Query | undefined {
  if (query.kind === "setOperation") {
    if (surroundings.isShared(query)) return undefined;
    const branches = query.branches.map((branch) => filtered(branch, term, surroundings));
    return branches.includes(undefined) ? undefined : setOperation(query.operator, branches as [Query, ...Query[]]);
  }
  if (query.kind !== "select" || query.limit !== undefined || hasWindow(query)) return undefined;
  if (query.groupingSets !== undefined || query.groupBy?.length === 0 || isExpansion(query)) return undefined;
  // Only through plain columns: an expression would be computed twice, and grow with each level.
  let plain = true;
  const inner = mapFreeColumns(term, (node) => {
    const expression = outputNamed(query, node.name)?.expression;
    if (expression?.kind === "column" && sameType(expression.type, node.type)) return expression;
    plain = false;
    return node;
  });
  return plain && !surroundings.isShared(query) ? select({ ...query, where: both(query.where, inner) }) : undefined;
}

/** Moves the terms that read this source alone out of the list, and into the source or the query behind it. */
function absorb(source: Source, terms: Expression[], joined: boolean, surroundings: Surroundings): Source {
  let { relation, filter } = source;
  for (let i = 0; i < terms.length; i++) {
    const term = terms[i] as Expression;
    if (!readsOnly(term, source.range)) continue;
    const deeper = relation.kind === "scan" ? undefined : filtered(relation, term, surroundings);
    if (deeper !== undefined) relation = deeper;
    else if (joined) filter = both(filter, term);
    else continue;
    terms.splice(i--, 1);
  }
  if (relation === source.relation && filter === source.filter) return source;
  return { range: source.range, relation, filter, size: source.size, waivers: source.waivers };
}

function readsOnly(term: Expression, range: Range): boolean {
  return !has(term, Trait.subquery) && soleRange(term) === range;
}

/** A term of ON that reads the joined source alone filters it, unless the join keeps that source's unmatched rows. */
function withOnPushed(step: Step, surroundings: Surroundings): Step {
  if (!isJoin(step) || step.kind === "right" || step.kind === "full") return step;
  if (step.on?.kind !== "operation" || step.on.operator !== "and") return step;
  const terms = step.on.args.slice();
  const source = absorb(step.source, terms, true, surroundings);
  return source === step.source || terms.length === 0 ? step : { ...step, source, on: allOf(terms) };
}

function pushed(query: Select, from: Source, surroundings: Surroundings): Select {
  const terms = conjuncts(query.where).slice();
  let steps: Step[] | undefined;
  // A right or full join pads every source before it with NULLs, which WHERE must still see.
  let padded = false;
  let joined = false;
  for (let i = query.steps.length - 1; i >= 0; i--) {
    let step = withOnPushed(query.steps[i] as Step, surroundings);
    if (!isJoin(step)) continue;
    joined = true;
    if (!padded && step.kind !== "left" && step.kind !== "full") {
      const source = absorb(step.source, terms, true, surroundings);
      if (source !== step.source) step = { ...step, source };
    }
    padded ||= step.kind === "right" || step.kind === "full";
    if (step === query.steps[i]) continue;
    steps ??= query.steps.slice();
    steps[i] = step;
  }
  const first = padded ? from : absorb(from, terms, joined, surroundings);
  if (first === from && steps === undefined) return query;
  return select({ ...query, from: first, steps: steps ?? query.steps, where: allOf(terms) });
}

/** Applies each filter to the one source it reads, before any join, and inside derived tables. */
export const pushFilters: QueryRewrite = {
  name: "push-filters",
  dialects: EVERY_DIALECT,
  needs: Trait.join | Trait.derivedTable,
  apply(query, surroundings) {
    if (query.kind !== "select" || query.from === undefined || has(query, Trait.volatile)) return query;
    const { relation } = query.from;
    const stuck = query.where === undefined || (relation.kind === "select" && hasWindow(relation));
    return stuck && query.steps.length === 0 ? query : pushed(query, query.from, surroundings);
  },
};
