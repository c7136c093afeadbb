import type { Export } from "../../plan/commands.js";
import type { Context } from "../context.js";
import { withClause } from "../source.js";
import { printPath } from "./path.js";
import { printFormat } from "./storage.js";

export function printExport({ query, path, local, storage }: Export, context: Context): string {
  const head = `INSERT OVERWRITE ${local ? "LOCAL " : ""}DIRECTORY ${printPath(path, context)}`;
  const body = context.printQuery(query, context);
  return withClause(context) + [head, ...printFormat(storage, context.dialect), body].join("\n");
}
