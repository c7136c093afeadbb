import { Source } from "../source.js";
import { type Variables, variableName } from "../variables.js";
import { exampleValues } from "./examples.js";
import { withoutVariables } from "./resolve/tables.js";

const NAME = String.raw`[\w.\x60]*(?:\$\{[^\s$}]+\}[\w.\x60]*)+`;
const NAMED_BY_VARIABLE = new RegExp(String.raw`\b(use|database|table|view|exists|like)(\s+)(${NAME})`, "gi");
const FORMAT_BY_VARIABLE = /\bstored\s+as\s+\$\{([^\s$}]+)\}/gi;

/**
 * DDL whose table names need no values, for a reader that wants only the columns. A variable with no value takes the
 * one that the file's comments show; else a database is left unnamed, and a table is named after the variable.
 */
export function withNamesFilled(source: Source, variables: Variables): Source {
  if (!source.text.includes("${")) return source;
  const examples = exampleValues(source.text);
  const filled = (word: string, gap: string, name: string): string => {
    const text = name.replace(/\$\{[^\s$}]+\}/g, (use) => {
      const value = variables.get(variableName(use)) ?? examples.get(variableName(use));
      return value !== undefined && /^[\w.]+$/.test(value) ? value : use;
    });
    // A SET with no value does nothing, and leaves the tables after it in the session's database.
    if (/^use$/i.test(word) && text.includes("${")) return `SET${gap}${text}`;
    return (
      word +
      gap +
      withoutVariables(
        text.replace(/^(`?)[^.]*\$\{[^}]*\}[^.`]*(?:`\.`?|\.)/, (all, tick) => (all.endsWith("`.") ? "" : tick)),
      )
    );
  };
  const text = source.text
    .replace(NAMED_BY_VARIABLE, (_, word: string, gap: string, name: string) => filled(word, gap, name))
    .replace(FORMAT_BY_VARIABLE, (clause, variable: string) => (variables.has(variable) ? clause : ""));
  return new Source(source.file, text);
}
