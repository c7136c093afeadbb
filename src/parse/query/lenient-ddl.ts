import { Source } from "../source.js";
import { type Variables, variablesIn } from "../variables.js";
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
  const filled = (word: string, name: string): string => {
    let text = name;
    for (const { name: variable, index, length } of variablesIn(name).reverse()) {
      const value = variables.get(variable) ?? examples.get(variable);
      const isDatabase = /^(use|database)$/i.test(word) || /^`?\./.test(name.slice(index + length));
      const plain = value !== undefined && /^[\w.]+$/.test(value) ? value : isDatabase ? "default" : undefined;
      if (plain !== undefined) text = text.slice(0, index) + plain + text.slice(index + length);
    }
    return withoutVariables(text);
  };
  const text = source.text
    .replace(NAMED_BY_VARIABLE, (_, word: string, gap: string, name: string) => word + gap + filled(word, name))
    .replace(FORMAT_BY_VARIABLE, (clause, variable: string) => (variables.has(variable) ? clause : ""));
  return new Source(source.file, text);
}
