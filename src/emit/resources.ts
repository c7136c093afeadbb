import type { Path } from "../plan/commands.js";
import { NONE } from "../plan/expression.js";
import { HqlError, showValue } from "../schema/error.js";
import { pathText } from "./commands/path.js";
import type { Context } from "./context.js";
import { printText } from "./literal.js";
import { quote } from "./names.js";
import type { CompiledStatement } from "./statement.js";

/** ADD JAR and ADD FILE take a bare path, which ends at white space or a comment. */
function filePath(path: Path, context: Context): string {
  const text = pathText(path, context);
  if (!/\s|--|\/\*/.test(text)) return text;
  throw new HqlError(`The path ${showValue(text)} holds a space, -- or /*, which ADD cannot take. Move the file.`);
}

/** The statements that register the jars, functions and files which the printed statement uses. */
export function resourceStatements(context: Context): CompiledStatement[] {
  const texts = (context.files ?? []).map((file) => `ADD FILE ${filePath(file, context)}`);
  for (const { name, implementation } of context.functions ?? []) {
    if (implementation === undefined) continue;
    texts.push(...implementation.jars.map((jar) => `ADD JAR ${filePath([jar], context)}`));
    const create = context.dialect.engine === "spark" ? "CREATE OR REPLACE" : "CREATE";
    texts.push(`${create} TEMPORARY FUNCTION ${quote(name)} AS ${printText(implementation.className)}`);
  }
  return [...new Set(texts)].map((hql) => ({ hql, settings: NONE, kind: "resource" }));
}
