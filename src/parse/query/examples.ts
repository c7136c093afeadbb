import { variableName } from "../variables.js";

const EXAMPLE = /(?:^|\s)(?:-d|--define|--?hivevar|--?hiveconf)[ \t]+([\w.:]+)[ \t]*=[ \t]*["']?([^\s"'\\]+)/g;

/** The values that a script's comments show for its variables, as in `-- hive -f x.hql -d source=shop.orders`. */
export function exampleValues(text: string): Map<string, string> {
  const values = new Map<string, string>();
  for (const [, name = "", value = ""] of text.matchAll(EXAMPLE)) {
    if (!values.has(variableName(name))) values.set(variableName(name), value);
  }
  return values;
}
