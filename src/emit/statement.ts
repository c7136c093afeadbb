import { NOT_STRICT } from "../dialect/needs.js";
import type { Setting } from "../dialect/setting.js";
import { settingsFor } from "../dialect/settings/typed.js";
import { has, NONE, Trait } from "../plan/expression.js";
import type { Query } from "../plan/query.js";
import { followsInnerSort } from "../plan/reshape.js";
import { queriesOf, type Statement } from "../plan/statement.js";
import type { ColumnDefinition } from "../schema/table-definition.js";
import { printCommand } from "./commands/index.js";
import { Context, type Environment, type Hindsight } from "./context.js";
import { printInsert, printMultiInsert } from "./insert.js";
import { guardJoins } from "./join-guards.js";
import { printQuery } from "./query.js";
import { resourceStatements } from "./resources.js";
import { keepInnerSort, usedTwice, withClause } from "./source.js";

const SPREAD_GROUPS = "hive.groupby.skewindata";

/** One statement for the server. */
export interface CompiledStatement {
  /** The text, with no terminator. */
  readonly hql: string;
  /** To set before it and to reset after it. */
  readonly settings: readonly Setting[];
  /** What it does. `resource` adds a jar, a file or a function to the session. */
  readonly kind: Statement["kind"] | "resource";
  /** The faults in the data for which it fails on purpose. Hive's own error does not name them. */
  readonly checks?: readonly string[];
  /** A query's result columns. */
  readonly columns?: readonly ColumnDefinition[];
}

function printStatement(statement: Statement, context: Context): string {
  if ("query" in statement && followsInnerSort(statement.query)) keepInnerSort(context);
  // The server reads a plain select itself, where a failed `enforce_constraint` would come back with no message.
  const inTasks = statement.kind !== "fetch" || has(statement.query, Trait.grouping | Trait.join | Trait.distinct);
  context.vectorized = inTasks && context.dialect.name !== "hive2" && statement.kind !== "createView";
  let body: string;
  if (statement.kind === "fetch") body = printQuery(statement.query, context);
  else if (statement.kind === "insert") body = printInsert(statement, context);
  else if (statement.kind === "multiInsert") body = printMultiInsert(statement, context);
  else return printCommand(statement, context);
  return withClause(context) + body;
}

/** What a second printing must do differently, if anything. It is rare, and cheaper than looking ahead each time. */
function hindsightOf({ branches = [], ctes, cteNames, bareTables = [] }: Context): Hindsight | undefined {
  const hidesTable = cteNames !== undefined && bareTables.some((name) => cteNames.has(name));
  if (branches.length === 0 && !hidesTable) return undefined;
  const seen = new Set<Query>();
  const repeated = branches.filter((branch) => ctes?.has(branch) || seen.size === seen.add(branch).size);
  for (const branch of repeated) usedTwice(branch, "in a union");
  if (repeated.length === 0 && !hidesTable) return undefined;
  return { shared: new Set(repeated), tableNames: bareTables };
}

/** The statement, after any that register what it uses. */
export function emitStatement(statement: Statement, environment: Environment): CompiledStatement[] {
  let context = new Context(environment, printQuery, undefined);
  let hql = printStatement(statement, context);
  const hindsight = hindsightOf(context);
  if (hindsight !== undefined) {
    context = new Context(environment, printQuery, hindsight);
    hql = printStatement(statement, context);
  }
  guardJoins(statement, context);
  const settings = mergedSettings(statement, context);
  const { kind } = statement;
  let compiled: CompiledStatement =
    kind === "fetch" ? { hql, settings, kind, columns: statement.query.columns } : { hql, settings, kind };
  if (context.failures !== undefined) compiled = { ...compiled, checks: [...new Set(context.failures)] };
  return context.functions === undefined && context.files === undefined
    ? [compiled]
    : [...resourceStatements(context), compiled];
}

/**
 * A statement's own settings win over those that only tune its text. They lose to those that its rows depend on, and
 * to the leave from strict mode that a waiver brings.
 */
function mergedSettings(statement: Statement, context: Context): readonly Setting[] {
  const needed = context.settings ?? NONE;
  if (statement.settings === undefined) return needed;
  const merged = new Map(needed.map((each) => [each.key, each]));
  for (const each of settingsFor(statement.settings, context.dialect.name)) {
    const need = merged.get(each.key);
    if (need === undefined || (!need.required && need.key !== NOT_STRICT.key)) merged.set(each.key, each);
  }
  // Hive refuses to spread a group-by that has several DISTINCTs.
  const distincts = queriesOf(statement).some((query) => has(query, Trait.distinctAggregate));
  if (distincts && merged.get(SPREAD_GROUPS)?.value === "true") merged.delete(SPREAD_GROUPS);
  return [...merged.values()];
}
