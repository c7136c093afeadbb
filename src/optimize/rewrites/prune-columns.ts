import { has, Trait } from "../../plan/expression.js";
import { isExpansion, type Output, type Query, type Select, select, setOperation } from "../../plan/query.js";
import { mapSources, visitExpression } from "../../plan/traverse.js";
import { EVERY_DIALECT, type QueryRewrite } from "../rewrite.js";
import { namesRead } from "../scope.js";

function sortedOn({ orderBy, sortBy, distributeBy }: Select): Set<string> {
  const names = new Set<string>();
  for (const key of [...orderBy, ...sortBy].map((each) => each.expression).concat(distributeBy)) {
    visitExpression(key, (node) => node.kind === "output" && names.add(node.name));
  }
  return names;
}

/** The query with only the columns of these lower-case names, and any that its own rows depend on. */
export function narrowed(query: Query, wanted: ReadonlySet<string>, isShared: (query: Query) => boolean): Query {
  if (isShared(query)) return query;
  if (query.kind === "setOperation" && query.operator === "UNION ALL") {
    const branches = query.branches.map((branch) => narrowed(branch, wanted, isShared));
    const exact = branches.every((branch) => branch.columns.length === wanted.size);
    return exact ? setOperation(query.operator, branches as [Query, ...Query[]]) : query;
  }
  if (query.kind !== "select" || query.distinct || isExpansion(query)) return query;
  const sorted = sortedOn(query);
  const columns = query.columns.filter((each) => wanted.has(each.name.toLowerCase()) || sorted.has(each.name));
  // With no GROUP BY, it takes an aggregate to make the one row.
  const aggregates = (each: Output): boolean => has(each.expression, Trait.aggregate);
  if (query.groupBy?.length === 0 && !columns.some(aggregates)) return query;
  return columns.length === query.columns.length ? query : select({ ...query, columns });
}

/** Drops the columns of a derived table that nothing reads. */
export const pruneColumns: QueryRewrite = {
  name: "prune-columns",
  dialects: EVERY_DIALECT,
  needs: Trait.derivedTable,
  apply(query, surroundings) {
    // Raw text, which counts as volatile, may name a column that the plan knows nothing of.
    if (query.kind !== "select" || has(query, Trait.volatile)) return query;
    return mapSources(query, (source) => {
      if (source.relation.kind === "scan") return source;
      const { columns } = source.relation;
      const read = namesRead(query, source.range);
      if (read.size === columns.length) return source;
      const names = read.size > 0 ? [...read] : columns.slice(0, 1).map((each) => each.name);
      const relation = narrowed(source.relation, new Set(names.map((name) => name.toLowerCase())), (each) =>
        surroundings.isShared(each),
      );
      return relation === source.relation ? source : { ...source, relation };
    });
  },
};
