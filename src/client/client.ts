import type { Job } from "../builder/job.js";
import type { Row } from "../builder/outputs.js";
import type { Statement } from "../builder/statement.js";
import { type DialectName, dialectNamed } from "../dialect/dialects.js";
import { HqlError, showValue } from "../schema/error.js";
import { type Call, Calls } from "./calls.js";
import type { AnyRow } from "./decode/rows.js";
import { locator } from "./discovery.js";
import type { CallOptions, ConnectOptions, QueryOptions } from "./options.js";
import { SessionPool } from "./pool.js";
import { type Prepared, prepare, type Stage } from "./prepare.js";
import { type RunOptions, type RunReport, runStages } from "./run.js";
import { isSpark, type ServerInfo } from "./session.js";
import { callSettings } from "./settings.js";
import { allRows, collect, type Result, rowBatches } from "./statement.js";
import { checkCount } from "./waiting.js";

type Selecting = Statement & { readonly "~columns": unknown };

/** The parameters may be left out if there are none. */
type RunArguments<Params> = keyof Params extends never
  ? [params?: Params, options?: RunOptions]
  : [params: Params, options?: RunOptions];

/** A connection to HiveServer2 or Spark's Thrift server. Keep one for the life of a service; calls may overlap. */
export interface HiveClient {
  /** The dialect that queries are written in: the server's, unless `connect` was told another. */
  readonly dialect: DialectName;
  readonly server: ServerInfo;
  /**
   * All the rows of a query.
   * @example const rows = await hive.query(revenueByCity);
   */
  query<Q extends Selecting>(query: Q, options?: QueryOptions): Promise<Row<Q>[]>;
  /**
   * The rows of a query, fetched as they are read. Leaving the loop cancels the query.
   * @example for await (const row of hive.stream(allOrders)) await send(row);
   */
  stream<Q extends Selecting>(query: Q, options?: QueryOptions): AsyncGenerator<Row<Q>, void>;
  /**
   * Runs a job, or one statement, and reports on each statement. If one fails, it throws a `JobError`.
   * @example await hive.run(cityRevenue, { day: "2031-03-01" });
   */
  run<Params = Record<never, never>>(
    job: Job<Params> | Statement,
    ...rest: RunArguments<NoInfer<Params>>
  ): Promise<RunReport>;
  /**
   * The server's plan for each statement, under the settings that it would run with.
   * @example console.log(await hive.explain(cityRevenue, { params: { day: "2031-03-01" } }));
   */
  explain<Params>(what: Job<Params> | Statement, options?: ExplainOptions<NoInfer<Params>>): Promise<string>;
  /**
   * Runs one statement given as text. USE, SET, ADD JAR and temporary functions hold for the whole client.
   * @example const { rows } = await hive.execute("SHOW TABLES IN shop");
   */
  execute(hql: string, options?: CallOptions): Promise<Result>;
  /**
   * Cancels the calls that are still running, and closes the sessions.
   * @example await hive.close();
   */
  close(): Promise<void>;
}

/** What `explain` takes. */
export interface ExplainOptions<Params = object> extends QueryOptions {
  readonly params?: Params;
}

function dialectOf(server: ServerInfo): DialectName {
  if (isSpark(server)) return "spark";
  const major = Number.parseInt(server.version, 10);
  if (major <= 2) return "hive2";
  return major >= 4 ? "hive4" : "hive3";
}

async function* queryBatches(call: Call, [stage, ...more]: readonly Stage[]): AsyncGenerator<AnyRow[], void> {
  const kinds = stage?.statements.map(({ kind }) => kind).filter((kind) => kind !== "resource");
  if (stage === undefined || more.length > 0 || kinds?.join() !== "fetch") {
    throw new HqlError("query and stream take one query. Give an insert or a job to run.");
  }
  for (const statement of (await stage.resolve(call)).statements) {
    if (statement.kind === "fetch") yield* rowBatches(call, statement);
    else await collect(call, statement);
  }
}

async function planOf(call: Call, { kind, hql, settings }: Prepared): Promise<string[]> {
  const { rows } = await collect(call, { hql: kind === "resource" ? hql : `EXPLAIN ${hql}`, settings });
  return kind === "resource" ? [] : [rows.map((row) => Object.values(row)[0]).join("\n")];
}

/**
 * Connects and logs in, so that a wrong address or password shows at once.
 *
 * @example
 * const hive = await connect({ url: "jdbc:hive2://hive.example.com:10000/shop;ssl=true", user: "etl", password });
 * const rows = await hive.query(revenueByCity);
 * await hive.close();
 */
export async function connect(options: ConnectOptions): Promise<HiveClient> {
  const pool = new SessionPool(locator(options), checkCount(options.maxSessions ?? 8, "maxSessions"));
  const calls = new Calls(pool, options.timeout);
  const chosen = options.dialect && dialectNamed(options.dialect).name;
  const server = await calls.run({ signal: options.signal }, async ({ lease }) => lease.session.server);
  const dialect = chosen ?? dialectOf(server);
  const stagesOf = (what: unknown, given: Omit<QueryOptions, "onProgress">, params?: unknown): Stage[] => {
    const { databases = options.databases, optimize = options.optimize, overflow = options.overflow } = given;
    return prepare(
      what,
      { dialect, databases, optimize, overflow, params: params as object | undefined },
      callSettings(given.settings),
    );
  };
  async function* batchesOf(call: Call, query: unknown, given: QueryOptions): AsyncGenerator<AnyRow[], void> {
    yield* queryBatches(call, stagesOf(query, given));
  }

  // The decoder checks each row against the query's columns, which is what makes the casts to Row true.
  return {
    dialect,
    server,
    query: (query, given = {}) =>
      calls.run(given, (call) => allRows(batchesOf(call, query, given))) as Promise<never[]>,
    stream: (query, given = {}) =>
      calls.stream(given, (call) => batchesOf(call, query, given)) as AsyncGenerator<never, void>,
    async run(job, ...[params, given = {}]) {
      const stages = stagesOf(job, given, params);
      return calls.run({ ...given, onProgress: undefined }, (call) => runStages(call, stages, given));
    },
    explain: (what, given = {}) =>
      calls.run(given, async (call) => {
        const plans: string[] = [];
        // EXPLAIN creates no table, so no statement may read one that the optimizer would add.
        const switches = given.optimize ?? options.optimize ?? true;
        const optimize = switches && { ...(switches !== true && switches), "share-cte": false };
        for (const stage of stagesOf(what, { ...given, optimize }, given.params)) {
          for (const statement of (await stage.resolve(call)).statements)
            plans.push(...(await planOf(call, statement)));
        }
        return plans.join("\n\n");
      }),
    execute: (text, given = {}) =>
      calls.run(given, async (call) => {
        if (typeof text !== "string")
          throw new HqlError(`execute takes HQL as text, not ${showValue(text)}. Use query or run.`);
        const hql = text.trimEnd().replace(/;$/, "");
        const result = await collect(call, { hql, settings: callSettings(given.settings) });
        pool.remember(hql, call.lease);
        return result;
      }),
    close: () => calls.close(),
  };
}
