// What the commands share.

import { traced } from "../../plan/origin.js";
import type { Statement as StatementNode } from "../../plan/statement.js";
import { HqlError, showValue } from "../../schema/error.js";
import { qualifiedName, type TableDefinition } from "../../schema/table-definition.js";
import { definitionOfTable } from "../source-builder.js";
import { type Statement, StatementBuilder } from "../statement.js";

export function statementOf(...nodes: readonly StatementNode[]): Statement {
  return new StatementBuilder(nodes.map(traced)) as never;
}

/** A misspelt option would leave a command doing something other than was meant. */
export function checkOptions(options: object, known: readonly string[], command: string): void {
  if (typeof options !== "object" || options === null) {
    throw new HqlError(`The options of ${command} must be an object, but are ${showValue(options)}.`);
  }
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new HqlError(`${command} has no option ${showValue(unknown)}. Its options: ${known.join(", ")}.`);
}

export function storedTable(value: unknown, command: string): TableDefinition {
  const table = definitionOfTable(value);
  if (table.view) throw new HqlError(`${command} needs a table, but ${qualifiedName(table)} is a view.`);
  return table;
}
