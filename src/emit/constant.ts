// Constants that may depend on parameters: folded when those are bound, and otherwise left to a variable.

import { evaluate, variableName } from "../plan/constants.js";
import { type Expression, parameter, type Scalar } from "../plan/expression.js";
import { sameExpression } from "../plan/traverse.js";
import { STRING } from "../schema/hive-type.js";
import { checkName } from "../schema/names.js";
import type { TableDefinition } from "../schema/table-definition.js";
import type { Context, Environment, Variable } from "./context.js";
import { escapeText, printScalar, printType } from "./literal.js";
import { quote } from "./names.js";

function variable(value: Expression, isName: boolean, environment: Environment): string {
  environment.variables ??= new Map();
  const base = variableName(value);
  for (let n = 1; ; n++) {
    const name = n === 1 ? base : `${base}_${n}`;
    const known = environment.variables.get(name);
    if (known !== undefined && (known.isName !== isName || !sameExpression(known.value, value))) continue;
    environment.variables.set(name, { value, isName });
    return `\${hivevar:${name}}`;
  }
}

/** What a scheduler must pass for a variable, so that it stays one value where the script has it. */
export function variableText({ isName }: Variable, value: Scalar): string {
  if (isName) return checkName(value, "database").replaceAll("`", "``");
  // A value may travel in a SET, which has no quotes: there `--` starts a comment, and spaces at the ends are lost.
  return escapeText(Object.is(value, -0) ? "-0.0" : `${value}`)
    .replace(/(?<=-)-/g, "\\055")
    .replace(/^ | $/g, "\\040");
}

/** A constant's text, to go between quotes. */
export function constantText(node: Expression, environment: Environment): string {
  const value = evaluate(node, environment.bindings);
  return value === undefined ? variable(node, false, environment) : escapeText(`${value}`);
}

export function printConstant(node: Expression, { environment, dialect }: Context): string {
  const value = evaluate(node, environment.bindings);
  if (value !== undefined) return printScalar(value, node.type, dialect);
  const text = variable(node, false, environment);
  if (node.type.kind === "string") return `'${text}'`;
  if (node.type.kind === "int" || node.type.kind === "boolean") return text;
  return `CAST('${text}' AS ${printType(node.type, dialect)})`;
}

type DatabaseName = Pick<TableDefinition, "database" | "databaseParameter">;

/** The database that a table is in for this run; `undefined` for the current one, or if an unbound parameter names it. */
export function databaseOf(
  { database, databaseParameter }: DatabaseName,
  environment: Environment,
): string | undefined {
  const bound = databaseParameter === undefined ? undefined : environment.bindings.get(databaseParameter);
  const name =
    databaseParameter === undefined ? database : bound === undefined ? undefined : checkName(bound, "database");
  return name === undefined ? name : (environment.renameDatabase?.(name) ?? name);
}

/** `undefined` for the current database. */
export function printDatabase(name: DatabaseName, { environment }: Context): string | undefined {
  const database = databaseOf(name, environment);
  if (database !== undefined) return quote(database);
  return name.databaseParameter && `\`${variable(parameter(name.databaseParameter, STRING), true, environment)}\``;
}

export function printTableName(table: TableDefinition, context: Context): string {
  const database = printDatabase(table, context);
  if (database !== undefined) return `${database}.${quote(table.name)}`;
  context.bareTables ??= [];
  context.bareTables.push(table.name.toLowerCase());
  return quote(table.name);
}
