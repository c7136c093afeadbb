import { ParseError } from "./diagnostic.js";
import { VARIABLE } from "./patterns.js";

/** Values by {@link variableName}. */
export type Variables = ReadonlyMap<string, string>;

/** One `${name}` in a text. */
export interface VariableUse {
  readonly name: string;
  readonly index: number;
  readonly length: number;
}

const ANY_VARIABLE = new RegExp(VARIABLE, "g");
/** Hive's own limit, `hive.variable.substitute.depth`. */
const MAX_DEPTH = 40;
const MAX_GROWTH = 4_000_000;

/** `${hivevar:day}`, `${hiveconf:day}`, `${day}`, `{{ day }}` and `hivevar:day` all name `day`. */
export function variableName(text: string): string {
  return text
    .replace(/^(?:\$\{|\{\{)|\}\}?$/g, "")
    .trim()
    .replace(/^(?:hivevar|hiveconf):/, "");
}

export function variablesIn(text: string): VariableUse[] {
  if (!text.includes("{")) return [];
  return Array.from(text.matchAll(ANY_VARIABLE), (match) => ({
    name: variableName(match[0]),
    index: match.index,
    length: match[0].length,
  }));
}

/** A statement's text with the known variables filled in. */
export interface Substitution {
  readonly text: string;
  /** Where each value stands in `text`, and where its `${name}` stands in the file. In order. */
  readonly edits: readonly { from: number; to: number; start: number; end: number }[];
}

/** Fills in variables as Hive does: as text, inside strings and names too. Unknown ones stay. */
export function substitute(text: string, offset: number, variables: Variables): Substitution {
  if (variables.size === 0) return { text, edits: [] };
  const edits: { from: number; to: number; start: number; end: number }[] = [];
  let result = "";
  let copied = 0;
  let growth = 0;
  for (const use of variablesIn(text)) {
    if (!variables.has(use.name)) continue;
    const span = { start: offset + use.index, end: offset + use.index + use.length };
    const expand = (name: string, depth: number): string | undefined => {
      const value = variables.get(name);
      growth += value?.length ?? 0;
      if (depth > MAX_DEPTH || growth > MAX_GROWTH) {
        throw new ParseError(
          `The variable ${use.name} refers to itself or grows too large. Give it a plain value.`,
          span,
        );
      }
      return value?.replace(ANY_VARIABLE, (inner) => expand(variableName(inner), depth + 1) ?? inner);
    };
    result += text.slice(copied, use.index);
    const from = result.length;
    result += expand(use.name, 0);
    edits.push({ from, to: result.length, ...span });
    copied = use.index + use.length;
  }
  return { text: result + text.slice(copied), edits };
}
