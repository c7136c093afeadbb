// Which of a query's sources have one row for each row of another, as far as declared keys tell.

import { type Expression, has, type Range, Trait } from "../../plan/expression.js";
import { timeKeys } from "../../plan/partitions.js";
import { isJoin, type Query, type Scan, type Select, type Source } from "../../plan/query.js";
import { sameExpression } from "../../plan/traverse.js";
import { rowTerms } from "../survey.js";

/** A table or an aggregated query among the joined rows. */
export interface Leaf {
  readonly source: Source;
  /** Columns that are unique together; `undefined` if nothing says so. */
  key: readonly Slot[] | undefined;
  readonly slots: Map<string, Slot>;
}

/** One column of one leaf. */
export interface Slot {
  readonly leaf: Leaf;
  readonly name: string;
}

/** The columns that an expression reads, and those of them whose values, and not only whose tests, reach its result. */
export interface Reads {
  readonly all: readonly Slot[];
  readonly values: readonly Slot[];
}

type Scope = Map<Range, (name: string) => Reads>;

/** Past this, a derived table is not looked into. A CTE that is used twice at each level would double the work. */
const MAX_SELECTS = 64;

const NO_READS: Reads = { all: [], values: [] };

function slotOf(leaf: Leaf, written: string): Slot {
  const name = written.toLowerCase();
  if (!leaf.slots.has(name)) leaf.slots.set(name, { leaf, name: written });
  return leaf.slots.get(name) as Slot;
}

function isTest(node: Expression, position: number): boolean {
  if (node.kind === "call") return node.callee.name === "if" && position === 0;
  return node.kind === "operation" && node.operator === "case" && position % 2 === 0 && position < node.args.length - 1;
}

function readsOf(node: Expression, scope: Scope): Reads {
  if (node.kind === "column") return scope.get(node.range)?.(node.name) ?? NO_READS;
  const parts = node.args.map((arg) => readsOf(arg, scope));
  return {
    all: [...new Set(parts.flatMap(({ all }) => all))],
    values: [...new Set(parts.flatMap(({ values }, i) => (isTest(node, i) ? [] : values)))],
  };
}

function scanKey({ table, partitions }: Scan): string[] | undefined {
  const fixed = partitions.flatMap((filter) => {
    if (filter.kind === "span")
      return sameExpression(filter.first, filter.last) ? timeKeys(table, filter.first).map(({ key }) => key) : [];
    const [only = [], ...others] = filter.alternatives;
    return others.length > 0 ? [] : only.filter(({ values }) => values?.length === 1).map(({ key }) => key);
  });
  return table.key && [...table.key, ...table.partitions.filter((key) => !fixed.includes(key)).map(({ name }) => name)];
}

const groupKeys = new WeakMap<Query, string[] | undefined>();

/** The outputs that tell a grouped query's rows apart, less those that follow from the others. */
function groupKey(query: Select): string[] | undefined {
  const keys = query.groupBy ?? (query.distinct ? query.columns.map(({ expression }) => expression) : undefined);
  if (keys === undefined || query.groupingSets !== undefined || query.limit !== undefined) return undefined;
  const rows = new JoinedRows(query);
  if (keys.length > 0 && rows.leaves.some(({ key }) => key === undefined)) return undefined;
  let needed = keys;
  for (const key of keys.toReversed()) {
    const rest = needed.filter((each) => each !== key);
    const { has } = rows.following(rest.flatMap((each) => rows.reads(each).all));
    if (rows.reads(key).all.every(has)) needed = rest;
  }
  const names = needed.map((key) => query.columns.find(({ expression }) => sameExpression(expression, key))?.name);
  return names.every((name) => name !== undefined) ? names : undefined;
}

function keyOf(relation: Scan | Query): string[] | undefined {
  if (relation.kind === "scan") return scanKey(relation);
  if (relation.kind !== "select") return undefined;
  if (!groupKeys.has(relation)) groupKeys.set(relation, groupKey(relation));
  return groupKeys.get(relation);
}

/** Whether a query has one row for each of its joined rows that pass its filters. */
function keepsRows(relation: Scan | Query): relation is Select {
  if (relation.kind !== "select" || relation.groupBy !== undefined || relation.distinct) return false;
  return relation.limit === undefined && !relation.columns.some(({ expression }) => has(expression, Trait.window));
}

/** A select's sources and equalities, with plain derived tables opened up. */
export class JoinedRows {
  readonly leaves: Leaf[] = [];
  /** Where the first list of columns is known, so is the second. */
  private readonly links: (readonly [readonly Slot[], readonly Slot[]])[] = [];
  private readonly scope: Scope;
  private opened = 0;

  constructor(query: Select) {
    this.scope = this.open(query);
  }

  reads(node: Expression): Reads {
    return readsOf(node, this.scope);
  }

  /** What has one value where these columns and leaves do. A leaf with no key gets the benefit of the doubt. */
  following(
    slots: readonly Slot[],
    leaves: readonly Leaf[] = [],
  ): { readonly has: (slot: Slot) => boolean; readonly repeating: readonly Leaf[] } {
    const known = new Set(slots);
    const single = new Set(leaves);
    const has = (slot: Slot): boolean => known.has(slot) || single.has(slot.leaf);
    for (let size = -1; size < known.size + single.size; ) {
      size = known.size + single.size;
      for (const [given, follows] of this.links) if (given.every(has)) for (const slot of follows) known.add(slot);
      for (const leaf of this.leaves) if (leaf.key?.every(has) ?? true) single.add(leaf);
    }
    return { has, repeating: this.leaves.filter((leaf) => !single.has(leaf)) };
  }

  private open(query: Select): Scope {
    this.opened++;
    const scope: Scope = new Map();
    if (query.from !== undefined) this.add(query.from, scope);
    const steps = query.steps.filter((step) => step.kind !== "semi" && step.kind !== "anti");
    for (const step of steps) {
      if (isJoin(step)) this.add(step.source, scope);
      else if (step.kind === "lateral") scope.set(step.range, () => readsOf(step.call, scope));
    }
    for (const term of rowTerms({ ...query, steps })) this.link(term, scope);
    return scope;
  }

  private add(source: Source, scope: Scope): void {
    const { relation, range } = source;
    if (keepsRows(relation) && this.opened < MAX_SELECTS) {
      const inner = this.open(relation);
      const outputs = new Map(relation.columns.map(({ name, expression }) => [name, readsOf(expression, inner)]));
      scope.set(range, (name) => outputs.get(name) ?? NO_READS);
      return;
    }
    const leaf: Leaf = { source, key: undefined, slots: new Map() };
    leaf.key = keyOf(relation)?.map((name) => slotOf(leaf, name));
    this.leaves.push(leaf);
    scope.set(range, (name) => {
      const all = [slotOf(leaf, name)];
      return { all, values: all };
    });
  }

  private link(term: Expression, scope: Scope): void {
    if (term.kind === "operation" && (term.operator === "=" || term.operator === "<=>")) {
      const [left = [], right = []] = term.args.map((side) => readsOf(side, scope).all);
      this.links.push([left, right], [right, left]);
      return;
    }
    // A range of dates, or a subquery, may pick one row in a way that no key shows.
    const read = new Set(readsOf(term, scope).all.map(({ leaf }) => leaf));
    if (read.size > 1 || has(term, Trait.subquery)) for (const leaf of read) leaf.key = undefined;
  }
}
