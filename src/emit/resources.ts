import { evaluate } from "../plan/constants.js";
import type { Expression } from "../plan/expression.js";
import { NONE } from "../plan/expression.js";
import { HqlError, showValue } from "../schema/error.js";
import { constantText } from "./constant.js";
import type { Context } from "./context.js";
import { printText } from "./literal.js";
import { quote } from "./names.js";
import type { CompiledStatement } from "./statement.js";

/** ADD JAR and ADD FILE take a bare path, which ends at white space and has no escapes. */
function barePath(path: string): string {
  if (/^[^\s'"`;\\\p{Cc}]+$/u.test(path) && !/\$\{|--/.test(path)) return path;
  throw new HqlError(
    `The path ${showValue(path)} holds a space, a quote, ; or --, which ADD cannot take. Move the file.`,
  );
}

function filePath(file: Expression, { environment }: Context): string {
  const known = evaluate(file, environment.bindings);
  return known === undefined ? constantText(file, environment) : barePath(String(known));
}

/** The statements that register the jars, functions and files which the printed statement uses. */
export function resourceStatements(context: Context): CompiledStatement[] {
  const texts = (context.files ?? []).map((file) => `ADD FILE ${filePath(file, context)}`);
  for (const { name, implementation } of context.functions ?? []) {
    if (implementation === undefined) continue;
    texts.push(...implementation.jars.map((jar) => `ADD JAR ${filePath(jar, context)}`));
    const create = context.dialect.engine === "spark" ? "CREATE OR REPLACE" : "CREATE";
    texts.push(`${create} TEMPORARY FUNCTION ${quote(name)} AS ${printText(implementation.className)}`);
  }
  return [...new Set(texts)].map((hql) => ({ hql, settings: NONE, kind: "resource" }));
}
