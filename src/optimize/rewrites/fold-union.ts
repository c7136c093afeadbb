import { call } from "../../plan/calls.js";
import { type Call, column, type Expression, has, Trait } from "../../plan/expression.js";
import { TRUE } from "../../plan/literal.js";
import { both, compare, widen } from "../../plan/operators.js";
import { Projection } from "../../plan/projection.js";
import {
  derived,
  type Output,
  type Query,
  type Select,
  type SetOperation,
  type Source,
  select,
  setOperation,
} from "../../plan/query.js";
import { freshName, hasTail } from "../../plan/reshape.js";
import { sameExpression } from "../../plan/traverse.js";
import { BOOLEAN, isComplex } from "../../schema/hive-type.js";
import { count, eitherOf, expanded, int, NO_ROWS, onlyIf } from "../nodes.js";
import { EVERY_DIALECT, type QueryRewrite } from "../rewrite.js";
import { moved, sameRows } from "../scans.js";
import { hasWindow, outputNamed, passThrough } from "../scope.js";
import { aggregatesOf, canStage, isBuiltIn, overGroups } from "../stages.js";

type Branch = Select & { readonly from: Source; readonly groupBy: readonly Expression[] };

/** These skip NULLs, so a row can be hidden from them by making its operand NULL. */
const SKIPS_NULL: readonly string[] = ["count", "sum", "min", "max", "avg"];

/** `stack` wants one exact type down each column, which Hive does not keep for these. */
function stacks({ type }: Output): boolean {
  return !isComplex(type) && !("length" in type) && type.kind !== "void";
}

function isFoldable(query: Query): query is Branch {
  if (query.kind !== "select" || query.from?.size !== "large" || query.steps.length > 0 || !canStage(query))
    return false;
  if (query.distinct || hasTail(query) || hasWindow(query) || !query.columns.every(stacks)) return false;
  if (query.groupBy?.some((key) => !has(key, Trait.row))) return false;
  const aggregates = aggregatesOf(query);
  const plain = (node: Expression): boolean =>
    isBuiltIn(node, SKIPS_NULL) &&
    !node.distinct &&
    node.args.length <= 1 &&
    !node.args.some((arg) => isComplex(arg.type));
  return aggregates.length > 0 && aggregates.every(plain);
}

function sameGroups(a: Branch, b: Branch): boolean {
  if (!sameRows(a.from, b.from) || a.groupBy.length !== b.groupBy.length) return false;
  return a.groupBy.every((key, i) => sameExpression(key, moved(b.groupBy[i] as Expression, b.from, a.from)));
}

/** Bounds both the width of one aggregation and the search for a branch's like. */
const REACH = 64;

function alikeBranches(branches: readonly Branch[]): [Branch, ...Branch[]][] {
  const groups: [Branch, ...Branch[]][] = [];
  for (const branch of branches) {
    const group = groups.slice(-REACH).find((each) => each.length < REACH && sameGroups(each[0], branch));
    if (group === undefined) groups.push([branch]);
    else group.push(branch);
  }
  return groups;
}

/** A branch's output row over the shared aggregation, and whether the branch has that row. */
function rowOf(branch: Branch, from: Source, union: SetOperation, stage: Projection): Expression[] {
  const here = (node: Expression): Expression => moved(node, branch.from, from);
  const filter = branch.where && here(branch.where);
  const measure = (node: Expression): Expression => {
    const { callee, args, type, nullable } = here(node) as Call;
    return stage.add(
      call(callee, filter === undefined ? args : [onlyIf(filter, args[0] ?? TRUE)], type, nullable),
      `${callee.name}_value`,
    );
  };
  const redirect = overGroups(branch, (key) => stage.add(here(key)), measure);
  const values = union.columns.map(({ name, type }) =>
    widen(redirect((outputNamed(branch, name) as Output).expression), type),
  );
  // A branch has a group only where one of its own rows fell.
  const hasRows =
    branch.groupBy.length > 0 && filter !== undefined ? compare(">", measure(count()), NO_ROWS) : undefined;
  return [...values, both(hasRows, branch.having && redirect(branch.having)) ?? TRUE];
}

/** One aggregation computes the measures of every branch, and `stack` turns each of its rows into one for each branch. */
function folded(branches: readonly [Branch, ...Branch[]], union: SetOperation): Select {
  const [{ from, groupBy }] = branches;
  const stage = new Projection("measures");
  const rows = branches.map((branch) => rowOf(branch, from, union, stage));
  const filters = branches.flatMap((branch) => (branch.where ? moved(branch.where, branch.from, from) : []));
  const where = filters.length === branches.length ? eitherOf(filters) : undefined;

  const name = freshName("present", new Set(union.columns.map((each) => each.name.toLowerCase())));
  const present = { name, type: BOOLEAN, nullable: true };
  const always = rows.every((row) => row.at(-1) === TRUE);
  const columns = always ? union.columns : [...union.columns, present];
  const cells = rows.flatMap((row) => row.slice(0, columns.length));
  const measures = stage.source(select({ from, where, groupBy, columns: stage.columns }));
  const stacked = derived(expanded("stack", [int(rows.length), ...cells], columns, measures), "branches");
  const { range } = stacked;
  return select({
    from: stacked,
    where: always ? undefined : column(range, present),
    columns: passThrough(range, union.columns),
  });
}

/** A UNION ALL of aggregates over one source, under the same keys, reads that source once. */
export const foldUnion: QueryRewrite = {
  name: "fold-union",
  dialects: EVERY_DIALECT,
  needs: Trait.setOperation,
  apply(query) {
    if (query.kind !== "setOperation" || query.operator !== "UNION ALL" || !has(query, Trait.grouping)) return query;
    const groups = alikeBranches(query.branches.filter(isFoldable)).filter((group) => group.length > 1);
    if (groups.length === 0) return query;
    const taken = new Set<Query>(groups.flat());
    const rest = query.branches.filter((branch) => !taken.has(branch));
    const branches = [...groups.map((group) => folded(group, query)), ...rest] as [Query, ...Query[]];
    return branches.length === 1 ? branches[0] : setOperation("UNION ALL", branches);
  },
};
