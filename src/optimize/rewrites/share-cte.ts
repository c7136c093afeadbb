import { type Expression, has, isOperation, Trait } from "../../plan/expression.js";
import { conjuncts } from "../../plan/operators.js";
import { inputSize, type Query, type Select, type Source, sourcesOf } from "../../plan/query.js";
import { hasTail } from "../../plan/reshape.js";
import type { Insert, Statement } from "../../plan/statement.js";
import { allQueries, mapChildQueries } from "../../plan/traverse.js";
import { HIVE, type Switchable } from "../rewrite.js";
import { freeColumns, namesRead, outputNamed, sharedUnder, soleRange } from "../scope.js";
import { isStorable, type Staged, staged } from "../staging.js";
import { narrowed } from "./prune-columns.js";

/** Spark reuses the shuffle by itself. */
export const SHARE_CTE: Switchable = { name: "share-cte", dialects: HIVE };

interface Reader {
  readonly query: Select;
  readonly source: Source;
}

/** Hive would apply such a filter before the grouping, where it may skip most of the work. */
function filtersKeys({ query, source }: Reader, shared: Select): boolean {
  const onKeys = (term: Expression): boolean =>
    freeColumns(term).every(
      ({ name }) => !has(outputNamed(shared, name)?.expression ?? term, Trait.aggregate | Trait.window),
    );
  return [...conjuncts(source.filter), ...conjuncts(query.where)].some(
    (term) => soleRange(term) === source.range && !isOperation(term, "isNotNull") && onKeys(term),
  );
}

function isCostly(query: Query): query is Select {
  if (query.kind !== "select" || (query.groupBy === undefined && !query.distinct) || hasTail(query)) return false;
  return inputSize(query) === "large" && !has(query, Trait.volatile) && isStorable(query);
}

/**
 * Hive computes a CTE anew for each reader, and its setting to store one crashes Hive 4 on MapReduce. So an insert
 * first puts each grouping of large input that it reads twice into a temporary table. `undefined` if there is none.
 */
export function shareCte(insert: Insert & Pick<Statement, "settings">): Statement[] | undefined {
  const root = insert.query;
  if (!has(root, Trait.grouping | Trait.distinct) || !has(root, Trait.join | Trait.setOperation)) return undefined;
  const shared = sharedUnder(root);
  if (shared.size === 0) return undefined;
  const queries = allQueries([root]);
  const readers = new Map<object, Reader[]>([...shared].map((query) => [query, []]));
  for (const query of queries) {
    if (query.kind === "select")
      for (const source of sourcesOf(query)) readers.get(source.relation)?.push({ query, source });
  }
  const branches = new Set(
    queries.flatMap((query) =>
      query.kind === "setOperation" ? query.branches : query.kind === "transform" ? query.input : [],
    ),
  );
  const stages: Staged[] = [];
  const done = new Map<Query, Query>();
  for (const query of queries) {
    let result = mapChildQueries(query, (child) => done.get(child) as Query);
    const own = readers.get(query);
    if (own !== undefined && isCostly(query) && !own.some((reader) => filtersKeys(reader, query))) {
      const names = own.flatMap((reader) => [...namesRead(reader.query, reader.source.range)]);
      if (names.length > 0 && !branches.has(query))
        result = narrowed(result, new Set(names.map((name) => name.toLowerCase())), () => false);
      const name = `typed_hql_shared_${stages.length + 1}`;
      const stage = staged(result, { name, beside: insert.table, temporary: true, settings: insert.settings });
      stages.push(stage);
      result = stage.read;
    }
    done.set(query, result);
  }
  if (stages.length === 0) return undefined;
  return [
    ...stages.flatMap(({ create }) => create),
    { ...insert, query: done.get(root) as Query },
    ...stages.map(({ drop }) => drop),
  ];
}
