// Much HQL lives in shell scripts, as strings that are passed to `hive -e`.

import { Source, type Span } from "../source.js";

/** The HQL of a shell script, on its own lines, with everything else blanked out. */
export interface ShellScript {
  readonly source: Source;
  /** Each string of HQL, under the name of the shell variable that holds it. */
  readonly sections: readonly (Span & { readonly name: string })[];
  /** The shell variables that are given one plain value, once. */
  readonly constants: ReadonlyMap<string, string>;
}

const PIECE =
  /(?<=^|\s)#[^\n]*|\\[\s\S]|'[^']*'|(?:\b(\w+)=)?"((?:[^"\\]|\\[\s\S]|"[\w,.%${}-]*")*)"|<<-?[ \t]*(['"]?)(\w+)\3[^\n]*\n([\s\S]*?)\n[ \t]*\4\b/g;
const STARTS_AS_HQL =
  /^(?:\s|--[^\n]*\n)*(?:(?:insert\s+(?:into|overwrite)|with\s+\w+\s+as|select\s[\s\S]*?\bfrom|from\s[\s\S]*?\binsert|load\s+data|msck\s+repair|delete\s+from|merge\s+into|add\s+jar|(?:create|drop|alter|truncate|analyze)\s+(?:\w+\s+)?(?:table|view|function))\b|use\s+\S+\s*;|set\s+[\w.:]+\s*=)/i;
const ASSIGNMENT = /^([ \t]*)(?:export[ \t]+)?(\w+)=(?:(["']?)([\w./:-]+)\3[ \t]*;?[ \t]*(?:#.*)?$)?/gm;

export function isShellScript({ file, text }: Source): boolean {
  return /\.(?:ba)?sh$/i.test(file) || /^#!.*\b(?:ba|z|k)?sh\b/.test(text);
}

const WORD = /\\\r?\n|(?:--(?:\\\r?\n|[^\n])*|'[^']*'|\\\r?[\s\S]|\S)+/g;

/** The shell removes a backslash with its line break. The break moves behind its word, so that lines keep their numbers. */
function withLinesJoined(text: string): string {
  return text.replace(WORD, (word) => {
    let breaks = "";
    const joined = word.replace(/\\(?:(\r?\n)|.)/g, (whole, end?: string) => {
      breaks += end ?? "";
      return end === undefined ? whole : "";
    });
    return joined + breaks;
  });
}

const EXPANSION = /\\([\\"$`])|\$([A-Za-z_]\w*|\d)|\$\(([^()\n]*)\)|`([^`\n]*)`|"/g;

/** What the shell passes on, with `$name` as Hive's `${name}` and a command's output as a variable named after it. */
function expanded(text: string, isQuoted: boolean): string {
  return withLinesJoined(text).replace(
    EXPANSION,
    (whole, escaped?: string, name?: string, command?: string, ticked?: string) => {
      if (whole === '"') return isQuoted ? "" : whole;
      return (
        escaped ??
        `\${${name ?? `output_of_${(command ?? ticked ?? "").replace(/-(?=\d)/g, "minus_").replace(/\W+/g, "_")}`}}`
      );
    },
  );
}

function constantsOf(code: string): Map<string, string> {
  const values = new Map<string, string | undefined>();
  for (const [, indent, name = "", , value] of code.matchAll(ASSIGNMENT)) {
    // An indented assignment is under a condition.
    values.set(name, values.has(name) || indent !== "" ? undefined : value);
  }
  return new Map([...values].flatMap(([name, value]) => (value === undefined ? [] : [[name, value] as const])));
}

export function readShell({ file, text: script }: Source): ShellScript {
  const sections: ShellScript["sections"][number][] = [];
  let text = "";
  let code = "";
  let done = 0;
  for (const match of script.matchAll(PIECE)) {
    const [whole, name = "hql", quoted, verbatim, , document] = match;
    const body = quoted ?? document;
    if (body === undefined) continue;
    const hql = verbatim ? body : expanded(body, quoted !== undefined);
    if (!STARTS_AS_HQL.test(hql)) continue;
    const start = match.index + (quoted === undefined ? whole.indexOf("\n") + 1 : whole.indexOf('"') + 1);
    code += script.slice(done, start);
    text += script.slice(done, start).replace(/[^\n]/g, " ");
    // The quote that ends the string ends its last statement.
    const end = /--[^\n]*$/.test(hql.slice(hql.lastIndexOf("\n") + 1)) ? "\n;" : ";";
    sections.push({ name, start: text.length, end: text.length + hql.length });
    text += hql + end;
    done = start + body.length + (quoted === undefined ? 0 : 1);
  }
  return { source: new Source(file, text), sections, constants: constantsOf(code + script.slice(done)) };
}
