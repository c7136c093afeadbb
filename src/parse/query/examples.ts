import type { Span } from "../source.js";
import { type Variables, variableName } from "../variables.js";

const EXAMPLE = /(?:^|\s)(?:-d|--define|--?hivevar|--?hiveconf)[ \t]+([\w.:]+)[ \t]*=[ \t]*["']?((?:[^\s"'\\]|\\\w)+)/g;
/** Places that take no parameter. */
const FIXED_PLACE = /\b(?:(?:terminated|escaped)\s+by\s*["']|limit\s+|stored\s+as\s+)(\$\{[^\s$}]+\})/gi;

/** The values that a script's comments show for its variables, as in `-- hive -f x.hql -d source=shop.orders`. */
export function exampleValues(text: string): Map<string, string> {
  const values = new Map<string, string>();
  for (const [, name = "", value = ""] of text.matchAll(EXAMPLE)) {
    if (!values.has(variableName(name))) values.set(variableName(name), value);
  }
  return values;
}

/** The variables that cannot become parameters, as a LIMIT or a delimiter cannot, with the values that comments show. */
export function fixedByExample(text: string, given: Variables): { name: string; value: string; span: Span }[] {
  const uses = text.includes("${") ? [...text.matchAll(FIXED_PLACE)] : [];
  const examples = uses.length === 0 ? undefined : exampleValues(text);
  return uses.flatMap(({ index, 0: whole, 1: variable = "" }) => {
    const name = variableName(variable);
    const value = given.has(name) ? undefined : examples?.get(name);
    return value === undefined ? [] : [{ name, value, span: { start: index, end: index + whole.length } }];
  });
}
