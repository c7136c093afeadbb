// The one place where the builder meets the optimizer and the emitter.

import { type DialectName, dialectNamed } from "../dialect/dialects.js";
import { stepsFor } from "../emit/commands/steps.js";
import { databaseOf, variableText } from "../emit/constant.js";
import type { Environment } from "../emit/context.js";
import { printScript } from "../emit/script.js";
import { type CompiledStatement, emitStatement } from "../emit/statement.js";
import { optimize, type RewriteName } from "../optimize/index.js";
import { type Bindings, evaluate, parameterValue } from "../plan/constants.js";
import type { Expression, Parameter, PartitionLookup, Scalar } from "../plan/expression.js";
import type { Waiver } from "../plan/rules.js";
import { queriesOf, type Script, tablesWritten } from "../plan/statement.js";
import { tablesRead, waiversOf } from "../plan/summary.js";
import { allScans } from "../plan/traverse.js";
import { HqlError, showValue } from "../schema/error.js";
import { checkName } from "../schema/names.js";
import { qualifiedName, type TableDefinition } from "../schema/table-definition.js";
import type { Job } from "./job.js";
import type { Statement } from "./statement.js";

/**
 * How to write HQL.
 *
 * @example
 * cityRevenue.toHql({ dialect: "spark", params: { day: "2031-03-01" }, databases: { shop: "shop_test" } });
 */
export interface CompileOptions<Params = Readonly<Record<string, unknown>>> {
  /** The default is `hive3`. */
  readonly dialect?: DialectName;
  /** Values for a job's parameters, which are checked and folded in. Those left out become variables. */
  readonly params?: Params;
  /** Database names to replace, as for a test run: by name, or all through a function. */
  readonly databases?: Readonly<Record<string, string>> | ((name: string) => string);
  /** `true` by default. `false` switches every rewrite off, and an object switches single ones. */
  readonly optimize?: boolean | { readonly [Name in RewriteName]?: boolean };
  /** By default a whole number that overflows fails the query. `"wrap"` drops the checks that make Hive do so. */
  readonly overflow?: "fail" | "wrap";
}

/** A `.latestPartition` that must be looked up, and its value passed as the parameter `variable`. */
export interface Lookup extends PartitionLookup {
  readonly variable: string;
}

/** What {@link compile} gives. */
export interface Compiled {
  readonly statements: readonly CompiledStatement[];
  /** The tables read, as `database.table`. */
  readonly reads: readonly string[];
  /** The tables changed, as `database.table`. */
  readonly writes: readonly string[];
  readonly rewrites: readonly RewriteName[];
  readonly waivers: readonly Waiver[];
  /** The `${hivevar:…}` variables left in the text. With none, the statements are ready to run. */
  readonly variables: readonly string[];
  readonly lookups: readonly Lookup[];
}

type AnyOptions = CompileOptions<object>;

/** The plan behind a query, a statement or a job. */
export function scriptOf(value: unknown): Script {
  const script = (value as { script?: Script } | null | undefined)?.script;
  if (script !== undefined) return script;
  throw new HqlError(`Expected a query, a statement or a job, but got ${showValue(value)}.`);
}

type LookupParameter = Parameter & { readonly lookup: PartitionLookup };

export function lookupParameters({ statements }: Script): LookupParameter[] {
  const filters = allScans(statements.flatMap(queriesOf)).flatMap((source) => source.relation.partitions);
  const values = filters
    .flatMap((each) => (each.kind === "anyOf" ? each.alternatives.flat() : []))
    .flatMap((bound) => bound.values ?? []);
  const isLookup = (node: Expression): node is LookupParameter =>
    node.kind === "parameter" && node.lookup !== undefined;
  return [...new Map(values.filter(isLookup).map((each) => [each.name, each])).values()];
}

/** The names that `params` may hold: those declared, and one for each `.latestPartition`. */
export function parameterNames(script: Script): string[] {
  return [...script.parameters, ...lookupParameters(script)].map((each) => each.name);
}

const UNBOUND: Bindings = new Map();

/** Checks the values given for a script's parameters. */
export function bindingsOf(script: Script, params: object | undefined): Bindings {
  if (params === undefined) return UNBOUND;
  if (typeof params !== "object" || params === null) {
    throw new HqlError(`Parameters are given as { name: value }, but got ${showValue(params)}.`);
  }
  const bindings = new Map<string, Scalar>();
  for (const [name, value] of Object.entries(params)) {
    const named = (each: Parameter): boolean => each.name === name;
    const declared = script.parameters.find(named) ?? lookupParameters(script).find(named);
    if (declared === undefined) {
      const known = parameterNames(script).join(", ") || "none";
      throw new HqlError(`There is no parameter ${showValue(name)}. The parameters: ${known}.`);
    }
    bindings.set(name, parameterValue(declared, value));
  }
  return bindings;
}

function renamer(databases: NonNullable<CompileOptions["databases"]>): (name: string) => string {
  if (typeof databases === "function") return (name) => checkName(databases(name), "database");
  const renames = new Map(
    Object.entries(databases).map(([name, to]) => [name.toLowerCase(), checkName(to, "database")]),
  );
  return (name) => renames.get(name.toLowerCase()) ?? name;
}

function wrapsOverflow(option: unknown = "fail"): boolean {
  if (option === "fail" || option === "wrap") return option === "wrap";
  throw new HqlError(`The option overflow must be "fail" or "wrap", but is ${showValue(option)}.`);
}

function environmentOf(script: Script, options: AnyOptions | undefined): Environment {
  if (typeof options === "string") {
    throw new HqlError(`Options are an object, such as { dialect: "spark" }, but got ${showValue(options)}.`);
  }
  return {
    dialect: dialectNamed(options?.dialect),
    bindings: bindingsOf(script, options?.params),
    renameDatabase: options?.databases && renamer(options.databases),
    wrapsOverflow: wrapsOverflow(options?.overflow),
    variables: undefined,
  };
}

interface Emitted {
  readonly statements: readonly CompiledStatement[];
  readonly rewrites: readonly RewriteName[];
  readonly environment: Environment;
}

function emit(script: Script, options: AnyOptions | undefined, oneStatement: boolean = false): Emitted {
  const environment = environmentOf(script, options);
  const { dialect, bindings } = environment;
  const { statements, rewrites } = optimize(script.statements, {
    dialect,
    bindings,
    switches: options?.optimize ?? true,
    oneStatement,
  });
  const steps = stepsFor(statements, dialect);
  const only = steps.length === 1 ? steps[0] : undefined;
  const emitted = only ? emitStatement(only, environment) : steps.flatMap((each) => emitStatement(each, environment));
  return { statements: emitted, rewrites, environment };
}

export function toHql(script: Script, options: AnyOptions | undefined): string {
  const { statements } = emit(script, options, true);
  const last = statements.at(-1);
  if (last === undefined || statements.length > 1) {
    throw new HqlError(
      `This takes ${statements.length} statements, and toHql gives one. Use .toScript() or compile().`,
    );
  }
  for (const { key, value, required } of last.settings) {
    if (required)
      throw new HqlError(
        `The result depends on SET ${key}=${value}, which toHql cannot give. Use .toScript() or compile().`,
      );
  }
  return last.hql;
}

export function toScript(script: Script, options: AnyOptions | undefined): string {
  return printScript(emit(script, options).statements);
}

export function variablesOf(script: Script, params: object, options: AnyOptions | undefined): Record<string, string> {
  // The bound script is made only for its checks, which the variables must pass too.
  const { bindings } = emit(script, { ...options, params }).environment;
  const { variables = [] } = emit(script, { ...options, params: undefined }).environment;
  const entries = [...variables].map(([name, variable]) => {
    const value = evaluate(variable.value, bindings);
    if (value !== undefined) return [name, variableText(variable, value)];
    const lookup = variable.value.kind === "parameter" && variable.value.lookup;
    const hint = lookup
      ? ` It is the newest ${lookup.key.name} in SHOW PARTITIONS ${qualifiedName(lookup.table)}.`
      : "";
    throw new HqlError(`The variable ${name} needs a parameter that was not given.${hint}`);
  });
  return Object.fromEntries(entries);
}

export function compileScript(script: Script, options: AnyOptions | undefined): Compiled {
  const { statements, rewrites, environment } = emit(script, options);
  const renamed = (table: TableDefinition): TableDefinition => ({
    ...table,
    database: databaseOf(table, environment) ?? table.database,
  });
  const names = (tables: readonly TableDefinition[]): string[] => [
    ...new Set(tables.map((each) => qualifiedName(renamed(each)))),
  ];
  return {
    statements,
    reads: names(script.statements.flatMap(tablesRead)),
    writes: names(script.statements.flatMap(tablesWritten)),
    rewrites,
    waivers: waiversOf(script.statements),
    variables: [...(environment.variables?.keys() ?? [])],
    lookups: lookupParameters(script)
      .filter(({ name }) => !environment.bindings.has(name))
      .map(({ name, lookup }) => ({ ...lookup, table: renamed(lookup.table), variable: name })),
  };
}

/**
 * The statements for a query, a statement or a job, with what they read and write and how they were rewritten.
 *
 * @example
 * const { statements, reads, rewrites } = compile(cityRevenue, { params: { day: "2031-03-01" } });
 */
export function compile<Params = Readonly<Record<string, unknown>>>(
  what: Statement | Job<Params>,
  options?: CompileOptions<NoInfer<Params>>,
): Compiled {
  return compileScript(scriptOf(what), options as AnyOptions | undefined);
}
