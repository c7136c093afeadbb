import type { Setting } from "../dialect/setting.js";
import { has, NONE, Trait } from "../plan/expression.js";
import { columnsOf, type Query, type Select, type Source, select } from "../plan/query.js";
import type { MultiInsert, Statement } from "../plan/statement.js";
import { mapChildQueries, mapList } from "../plan/traverse.js";
import { HqlError, showValue } from "../schema/error.js";
import { isOn, type OptimizeContext, type QueryRewrite, type RewriteName, type Surroundings } from "./rewrite.js";
import { bucketMapJoin } from "./rewrites/bucket-map-join.js";
import { distinctToGroupBy } from "./rewrites/distinct-to-group-by.js";
import { foldPartitions } from "./rewrites/fold-partitions.js";
import { foldUnion } from "./rewrites/fold-union.js";
import { mapJoin } from "./rewrites/map-join.js";
import { MERGE_INSERTS, mergeInserts } from "./rewrites/merge-inserts.js";
import { orderJoins } from "./rewrites/order-joins.js";
import { parallelCrossJoin } from "./rewrites/parallel-cross-join.js";
import { partitionRanges } from "./rewrites/partition-ranges.js";
import { pruneColumns } from "./rewrites/prune-columns.js";
import { pushFilters } from "./rewrites/push-filters.js";
import { reduceDimension } from "./rewrites/reduce-dimension.js";
import { saltJoin } from "./rewrites/salt-join.js";
import { SHARE_CTE, shareCte } from "./rewrites/share-cte.js";
import { skipNullKeys } from "./rewrites/skip-null-keys.js";
import { sliceJoin } from "./rewrites/slice-join.js";
import { splitNullKeys } from "./rewrites/split-null-keys.js";
import { neededSubqueryJoins, subqueryToJoin } from "./rewrites/subquery-to-join.js";
import { twoStageDistinct } from "./rewrites/two-stage-distinct.js";
import { twoStageGroupBy } from "./rewrites/two-stage-group-by.js";
import { isCorrelated, NESTED, namesRead, passThrough, sharedUnder } from "./scope.js";

export type { OptimizeContext, RewriteName, Switches } from "./rewrite.js";

/** In the order in which they run on each query. */
const QUERY_REWRITES: readonly QueryRewrite[] = [
  subqueryToJoin,
  foldUnion,
  foldPartitions,
  pushFilters,
  partitionRanges,
  distinctToGroupBy,
  twoStageGroupBy,
  twoStageDistinct,
  orderJoins,
  reduceDimension,
  parallelCrossJoin,
  sliceJoin,
  splitNullKeys,
  saltJoin,
  mapJoin,
  bucketMapJoin,
  skipNullKeys,
  pruneColumns,
];

export const REWRITE_NAMES: readonly RewriteName[] = [MERGE_INSERTS, ...QUERY_REWRITES, SHARE_CTE].map(
  (each) => each.name,
);

const ANY_NEED = QUERY_REWRITES.reduce((all, each) => all | each.needs, 0);

const defaults = new Map<string, readonly QueryRewrite[]>();

function chosenRewrites(context: OptimizeContext): readonly QueryRewrite[] {
  let chosen = context.switches === true ? defaults.get(context.dialect.name) : undefined;
  if (chosen === undefined) {
    chosen = QUERY_REWRITES.filter((each) => isOn(each, context));
    if (!isOn(subqueryToJoin, context)) chosen = [neededSubqueryJoins, ...chosen];
    if (context.switches === true) defaults.set(context.dialect.name, chosen);
  }
  return chosen;
}

/** Rewrites the query of one statement, from the top down. */
class Pass implements Surroundings {
  readonly dialect: OptimizeContext["dialect"];
  readonly switches: OptimizeContext["switches"];
  readonly bindings: OptimizeContext["bindings"];
  settings: readonly Setting[] = NONE;
  private readonly rewrites: readonly QueryRewrite[];
  private shared: Set<Query> | undefined;
  private done: Map<Query, Query> | undefined;

  constructor(
    context: OptimizeContext,
    private readonly root: Query,
    private readonly applied: RewriteName[],
  ) {
    this.dialect = context.dialect;
    this.switches = context.switches;
    this.bindings = context.bindings;
    this.rewrites = chosenRewrites(context);
  }

  isShared(query: Query): boolean {
    this.shared ??= sharedUnder(this.root);
    return this.shared.has(query);
  }

  tune(name: RewriteName, settings: readonly Setting[]): void {
    this.note(name);
    this.settings = [...this.settings, ...settings.filter((each) => !this.settings.includes(each))];
  }

  run(): Query {
    return this.visit(this.root);
  }

  private note(name: RewriteName): void {
    if (!this.applied.includes(name)) this.applied.push(name);
  }

  private visit(original: Query): Query {
    let query = original;
    // A subquery that is left for the engine must keep the shape in which it reads the query around it.
    if (!has(this.root, Trait.subquery) || !isCorrelated(query)) {
      for (const rewrite of this.rewrites) {
        if ((query.traits & rewrite.needs) === 0) continue;
        const next = rewrite.apply(query, this);
        if (next === query) continue;
        query = next;
        this.note(rewrite.name);
        if (rewrite.repeats) this.shared = sharedUnder(query, this.shared ?? sharedUnder(this.root));
      }
    }
    return has(query, NESTED) ? mapChildQueries(query, (child) => this.visitOnce(child)) : query;
  }

  private visitOnce(query: Query): Query {
    if (!has(query, ANY_NEED)) return query;
    this.done ??= new Map();
    let result = this.done.get(query);
    if (result === undefined) {
      result = this.visit(query);
      this.done.set(query, result);
    }
    return result;
  }
}

function withSettings(statement: Statement, added: readonly Setting[]): Statement {
  if (added.length === 0) return statement;
  const own = statement.settings ?? NONE;
  return { ...statement, settings: [...added.filter(({ key }) => !own.some((each) => each.key === key)), ...own] };
}

/** A branch allows no join and no derived table, so only the source is rewritten, as a select of what they all read. */
function optimizeSource(statement: MultiInsert, context: OptimizeContext, applied: RewriteName[]): Statement {
  const { source } = statement;
  const read = statement.branches.map((branch) => namesRead(branch.query, source.range));
  const columns = columnsOf(source.relation).filter((each) => read.some((names) => names.has(each.name)));
  const pass = new Pass(context, select({ from: source, columns: passThrough(source.range, columns) }), applied);
  const from = (pass.run() as Select).from as Source;
  const branches = statement.branches.map((branch) => ({ ...branch, query: select({ ...branch.query, from }) }));
  return withSettings(from === source ? statement : { ...statement, source: from, branches }, pass.settings);
}

function optimizeStatement(statement: Statement, context: OptimizeContext, applied: RewriteName[]): Statement {
  if (statement.kind === "multiInsert") return optimizeSource(statement, context, applied);
  if (!("query" in statement) || !has(statement.query, context.switches === false ? Trait.subquery : ANY_NEED))
    return statement;
  const pass = new Pass(context, statement.query, applied);
  const query = pass.run();
  return withSettings(query === statement.query ? statement : { ...statement, query }, pass.settings);
}

function checkSwitches({ switches }: OptimizeContext): void {
  if (typeof switches === "boolean") return;
  const isRecord = typeof switches === "object" && switches !== null;
  if (!isRecord)
    throw new HqlError(`optimize must be true, false or a record of rewrites, but is ${showValue(switches)}.`);
  for (const [name, on] of Object.entries(switches)) {
    if (!REWRITE_NAMES.includes(name as RewriteName)) {
      throw new HqlError(`There is no rewrite ${showValue(name)}. Use ${REWRITE_NAMES.join(", ")}.`);
    }
    if (on !== undefined && typeof on !== "boolean")
      throw new HqlError(`The switch for ${name} must be true or false, but is ${showValue(on)}.`);
  }
}

export interface Optimized {
  readonly statements: readonly Statement[];
  /** Those that changed something, in the order in which they first did. */
  readonly rewrites: readonly RewriteName[];
}

/** Rewrites statements into ones that give the same rows. Even switched off, it replaces subqueries that would fail. */
export function optimize(given: readonly Statement[], context: OptimizeContext): Optimized {
  checkSwitches(context);
  const merged = given.length > 1 && isOn(MERGE_INSERTS, context) ? mergeInserts(given, context.bindings) : given;
  const rewrites: RewriteName[] = merged === given ? [] : [MERGE_INSERTS.name];
  const statements = mapList(merged, (statement) => optimizeStatement(statement, context, rewrites));
  // On Spark a temporary table is only a view, so there is nothing to gain even on request.
  if (context.oneStatement || context.dialect.engine === "spark" || !isOn(SHARE_CTE, context))
    return { statements, rewrites };
  const staged = statements.flatMap((each) => (each.kind === "insert" && shareCte(each)) || each);
  return staged.length === statements.length
    ? { statements, rewrites }
    : { statements: staged, rewrites: [...rewrites, SHARE_CTE.name] };
}
