// From what the builder made to the statements that are sent.

import {
  bindingsOf,
  type CompileOptions,
  compileScript,
  type Lookup,
  lookupParameters,
  scriptOf,
} from "../builder/compile.js";
import { dialectNamed } from "../dialect/dialects.js";
import type { Setting } from "../dialect/setting.js";
import { quote } from "../emit/names.js";
import type { CompiledStatement } from "../emit/statement.js";
import type { Scalar } from "../plan/expression.js";
import { type Script, type Statement, tablesWritten } from "../plan/statement.js";
import { HqlError } from "../schema/error.js";
import { describeType } from "../schema/hive-type.js";
import { qualifiedName } from "../schema/table-definition.js";
import type { Call } from "./calls.js";
import type { DeclaredColumn } from "./decode/rows.js";
import { fetchable } from "./fetchable.js";
import { latestValue } from "./latest-partition.js";
import { collect, type Sendable } from "./statement.js";

export type Compiling = CompileOptions<object>;

export interface Prepared extends Sendable {
  readonly kind: CompiledStatement["kind"];
  readonly checks?: CompiledStatement["checks"];
}

/** Statements whose `.latestPartition`s can all be looked up before the first of them runs. */
export interface Stage {
  /** With the lookups still as variables. */
  readonly statements: readonly Prepared[];
  /** Looks them up, and gives the statements with the values filled in. */
  resolve(call: Call): Promise<{ statements: readonly Prepared[]; latest: Record<string, Scalar> }>;
}

/** A job that writes a table and then reads its latest partition means the one that it has just written. */
function splitAtFreshLookups(script: Script): Script[] {
  if (script.statements.length < 2) return [script];
  const groups: Statement[][] = [[]];
  const parameters = [...script.parameters];
  const written = new Set<string>();
  for (const statement of script.statements) {
    const lookups = lookupParameters({ ...script, statements: [statement] });
    if (lookups.some(({ lookup }) => written.has(qualifiedName(lookup.table).toLowerCase()))) {
      groups.push([]);
      written.clear();
    }
    groups.at(-1)?.push(statement);
    parameters.push(...lookups);
    for (const table of tablesWritten(statement)) written.add(qualifiedName(table).toLowerCase());
  }
  return groups.length === 1 ? [script] : groups.map((statements) => ({ parameters, statements }));
}

async function partitionLines({ table }: Lookup, call: Call): Promise<string[]> {
  const name = table.database === undefined ? quote(table.name) : `${quote(table.database)}.${quote(table.name)}`;
  const { rows } = await collect(
    { lease: call.lease, signal: call.signal },
    { hql: `SHOW PARTITIONS ${name}`, settings: [] },
  );
  return rows.map((row) => String(Object.values(row)[0]));
}

/** A call's settings win over those that tune a statement, and lose to those that its rows depend on. */
function withExtra(own: readonly Setting[], extra: readonly Setting[]): Setting[] {
  const ranked = [...own, ...extra, ...own.filter(({ required }) => required)];
  return [...new Map(ranked.map((setting) => [setting.key, setting])).values()];
}

function stageOf(original: Script, options: Compiling, extra: readonly Setting[]): Stage {
  const dialect = dialectNamed(options.dialect);
  const results: DeclaredColumn[][] = [];
  const fetching = original.statements.map((statement) => {
    if (statement.kind !== "fetch") return statement;
    const { query, columns } = fetchable(statement.query, dialect);
    results.push(columns);
    return query === statement.query ? statement : { ...statement, query };
  });
  const script = { ...original, statements: fetching };
  const withColumns = (statements: readonly CompiledStatement[]): Prepared[] => {
    let queries = 0;
    return statements.map(({ kind, hql, settings, checks }) => ({
      kind,
      checks,
      hql,
      settings: withExtra(settings, extra),
      columns: kind === "fetch" ? results[queries++] : undefined,
    }));
  };
  const { statements, lookups, variables } = compileScript(script, options);
  const unbound = variables.filter((name) => !lookups.some(({ variable }) => variable === name));
  if (unbound.length > 0)
    throw new HqlError(`${unbound.join(", ")} comes from a job's parameter. Run the job, with its parameters.`);
  const unresolved = withColumns(statements);
  return {
    statements: unresolved,
    async resolve(call) {
      const latest: Record<string, Scalar> = {};
      if (lookups.length === 0) return { statements: unresolved, latest };
      // One lookup may be bounded by another, which then comes first.
      for (const lookup of lookups) {
        const bindings = bindingsOf(script, { ...options.params, ...latest });
        latest[lookup.variable] = latestValue(lookup, await partitionLines(lookup, call), bindings);
      }
      const params = { ...options.params, ...latest };
      return { statements: withColumns(compileScript(script, { ...options, params }).statements), latest };
    },
  };
}

/** Compiles everything, so that a mistake in the last statement is found before the first one runs. */
export function prepare(what: unknown, options: Compiling, settings: readonly Setting[]): Stage[] {
  const script = scriptOf(what);
  const bindings = bindingsOf(script, options.params);
  const missing = script.parameters.filter(({ name }) => !bindings.has(name));
  if (missing.length > 0) {
    const names = missing.map(({ name, type }) => `${name}, of type ${describeType(type)}`).join("; ");
    throw new HqlError(`The job needs a value for ${names}. Give it among the parameters, or as --param name=value.`);
  }
  return splitAtFreshLookups(script).map((each) => stageOf(each, options, settings));
}
