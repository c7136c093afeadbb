import { call } from "../../plan/calls.js";
import { type Call, type Expression, has, NONE, Trait } from "../../plan/expression.js";
import { TRUE } from "../../plan/literal.js";
import { and, both, caseWhen, compare, or, widen } from "../../plan/operators.js";
import {
  type Output,
  type Query,
  type Select,
  type SetOperation,
  type Source,
  select,
  setOperation,
} from "../../plan/query.js";
import { hasTail } from "../../plan/reshape.js";
import { sameExpression } from "../../plan/traverse.js";
import { isComplex } from "../../schema/hive-type.js";
import { copies, count, int, NO_ROWS, onlyIf, Projection } from "../nodes.js";
import { EVERY_DIALECT, type QueryRewrite } from "../rewrite.js";
import { groupAlike, moved, sameRows } from "../scans.js";
import { hasWindow, outputNamed } from "../scope.js";
import { aggregatesOf, canStage, isBuiltIn, overGroups } from "../stages.js";

type Branch = Select & { readonly from: Source; readonly groupBy: readonly Expression[] };

/** These skip NULLs, so a row can be hidden from them by making its operand NULL. */
const SKIPS_NULL: readonly string[] = ["count", "sum", "min", "max", "avg"];

function isFoldable(query: Query): query is Branch {
  if (query.kind !== "select" || query.from?.size !== "large" || query.steps.length > 0 || !canStage(query))
    return false;
  if (query.distinct || hasTail(query) || hasWindow(query) || query.columns.some((each) => isComplex(each.type)))
    return false;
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

/** One aggregation computes the measures of every branch; each of its rows is then repeated once for each branch. */
function folded(branches: readonly [Branch, ...Branch[]], union: SetOperation): Select {
  const [{ from, groupBy }] = branches;
  const stage = new Projection("measures");
  const { view, number } = copies(int(branches.length - 1), "branch");
  const parts = branches.map((branch, i) => {
    const here = (node: Expression): Expression => moved(node, branch.from, from);
    const filter = branch.where && here(branch.where);
    const measure = (node: Expression): Expression => {
      const { callee, args, type, nullable } = here(node) as Call;
      return stage.add(
        call(callee, filter === undefined ? args : [onlyIf(filter, args[0] ?? TRUE)], type, nullable),
        `${callee.name}_${i + 1}`,
      );
    };
    const redirect = overGroups(branch, (key) => stage.add(here(key)), measure);
    // A branch has a group only where one of its own rows fell.
    const hasRows = groupBy.length > 0 && filter !== undefined ? compare(">", measure(count()), NO_ROWS) : undefined;
    const present = both(hasRows, branch.having && redirect(branch.having));
    return { branch, filter, redirect, present, chosen: compare("=", number, int(i)) };
  });
  const columns = union.columns.map(({ name, type, nullable }) => {
    const cases = parts.map(
      ({ branch, redirect, chosen }) =>
        [chosen, widen(redirect((outputNamed(branch, name) as Output).expression), type)] as const,
    );
    const [, first] = cases[0] as (typeof cases)[number];
    const expression = cases.every(([, value]) => sameExpression(value, first))
      ? first
      : widen(caseWhen(cases, undefined), type);
    return { name, type, nullable, expression };
  });
  const filters = parts.flatMap(({ filter }) => filter ?? []);
  const where = filters.length === parts.length ? or(filters) : undefined;
  const kept = parts.some((part) => part.present)
    ? or(parts.map(({ chosen, present }) => and([chosen, ...(present ? [present] : NONE)])))
    : undefined;
  return select({
    from: stage.source(select({ from, where, groupBy, columns: stage.columns })),
    steps: [view],
    where: kept,
    columns,
  });
}

/** A UNION ALL of aggregates over one source, under the same keys, reads that source once. */
export const foldUnion: QueryRewrite = {
  name: "fold-union",
  dialects: EVERY_DIALECT,
  needs: Trait.setOperation,
  apply(query) {
    if (query.kind !== "setOperation" || query.operator !== "UNION ALL" || !has(query, Trait.grouping)) return query;
    const groups = groupAlike(query.branches.filter(isFoldable), sameGroups).filter((group) => group.length > 1);
    if (groups.length === 0) return query;
    const taken = new Set<Query>(groups.flat());
    const rest = query.branches.filter((branch) => !taken.has(branch));
    const branches = [...groups.map((group) => folded(group, query)), ...rest] as [Query, ...Query[]];
    return branches.length === 1 ? branches[0] : setOperation("UNION ALL", branches);
  },
};
