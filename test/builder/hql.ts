import { type CompileOptions, compile, type Statement } from "typed-hql";

/** A statement's text on one line. */
export function hqlOf(statement: Statement, options?: CompileOptions): string {
  return compile(statement, options)
    .statements.map(({ hql }) => hql.replace(/\s+/g, " "))
    .join("; ");
}
