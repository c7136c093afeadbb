import type { Setting } from "../dialect/setting.js";
import { NONE } from "../plan/expression.js";
import type { Query } from "../plan/query.js";
import type { Statement } from "../plan/statement.js";
import type { ColumnDefinition } from "../schema/table-definition.js";
import { printCommand } from "./commands/index.js";
import { Context, type Environment, type Hindsight } from "./context.js";
import { printInsert, printMultiInsert } from "./insert.js";
import { printQuery } from "./query.js";
import { resourceStatements } from "./resources.js";
import { usedTwice, withClause } from "./source.js";

/** One statement for the server. */
export interface CompiledStatement {
  /** The text, with no terminator. */
  readonly hql: string;
  /** To set before it and to reset after it. */
  readonly settings: readonly Setting[];
  /** What it does. `resource` adds a jar, a file or a function to the session. */
  readonly kind: Statement["kind"] | "resource";
  /** A query's result columns. */
  readonly columns?: readonly ColumnDefinition[];
}

function printStatement(statement: Statement, context: Context): string {
  let body: string;
  if (statement.kind === "fetch") body = printQuery(statement.query, context);
  else if (statement.kind === "insert") body = printInsert(statement, context);
  else if (statement.kind === "multiInsert") body = printMultiInsert(statement, context);
  else return printCommand(statement, context);
  return withClause(context) + body;
}

/** What a second printing must do differently, if anything. It is rare, and cheaper than looking ahead each time. */
function hindsightOf({
  branches = [],
  ctes,
  cteNames,
  bareTables = [],
  stopsCostOptimizer,
  needsCostOptimizer,
}: Context): Hindsight | undefined {
  const withoutCostOptimizer = stopsCostOptimizer && needsCostOptimizer;
  const hidesTable = cteNames !== undefined && bareTables.some((name) => cteNames.has(name));
  if (branches.length === 0 && !hidesTable && !withoutCostOptimizer) return undefined;
  const seen = new Set<Query>();
  const repeated = branches.filter((branch) => ctes?.has(branch) || seen.size === seen.add(branch).size);
  for (const branch of repeated) usedTwice(branch, "in a union");
  if (repeated.length === 0 && !hidesTable && !withoutCostOptimizer) return undefined;
  return { shared: new Set(repeated), tableNames: bareTables, withoutCostOptimizer };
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
  const settings = mergedSettings(statement.settings, context);
  const { kind } = statement;
  const compiled =
    kind === "fetch" ? { hql, settings, kind, columns: statement.query.columns } : { hql, settings, kind };
  return context.functions === undefined && context.files === undefined
    ? [compiled]
    : [...resourceStatements(context), compiled];
}

/** A statement's own settings win over those that only tune its text, and lose to those that its rows depend on. */
function mergedSettings(own: readonly Setting[] | undefined, context: Context): readonly Setting[] {
  const needed = context.settings ?? NONE;
  if (own === undefined) return needed;
  const merged = new Map(needed.map((each) => [each.key, each]));
  for (const each of own)
    if (!needed.some(({ key, required }) => required && key === each.key)) merged.set(each.key, each);
  return [...merged.values()];
}
