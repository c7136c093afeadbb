import { unsupported } from "../../dialect/dialects.js";
import type { Export } from "../../plan/commands.js";
import { NONE } from "../../plan/expression.js";
import { isExpansion, type Query, select } from "../../plan/query.js";
import { wrap } from "../../plan/reshape.js";
import type { Context } from "../context.js";
import { withClause } from "../source.js";
import { checked, fitsText, outside, textFormatOf } from "./guards.js";
import { printPath } from "./path.js";
import { printFormat, printProvider } from "./storage.js";

/** A sort is one file on Hive, whose one reducer writes it. Spark must be told to gather the rows. */
function printRows(query: Query, context: Context): string {
  // Hive names a table function's columns col0 and so on in an ORC file, which a table then reads as NULL.
  const bare = query.kind === "values" || (query.kind === "select" && isExpansion(query));
  if (bare) return context.printQuery(wrap(query), context);
  if (context.dialect.engine === "hive" || query.kind !== "select" || query.orderBy.length === 0) {
    return context.printQuery(query, context);
  }
  const sorted = select({ ...outside(query), orderBy: NONE, sortBy: query.orderBy, limit: undefined });
  return context.printQuery(sorted, context).replace("SELECT", "SELECT /*+ REPARTITION(1) */");
}

export function printExport({ query, path, local, storage }: Export, context: Context): string {
  const { dialect } = context;
  if (storage.provider !== undefined && dialect.engine === "hive") {
    throw unsupported(`An export USING ${storage.provider}`, dialect, "Give a format and delimiters instead.");
  }
  const head = `INSERT OVERWRITE ${local ? "LOCAL " : ""}DIRECTORY ${printPath(path, context)}`;
  const text = textFormatOf(storage);
  const check = text && fitsText(text, "a text export", context);
  const body = printRows(check ? checked(query, () => check, false) : query, context);
  const format = printProvider(storage, dialect) ?? printFormat(storage, dialect).join("\n");
  return `${withClause(context)}${head}\n${format}\n${body}`;
}
