// TypeScript as groups that stay on one line if they fit, and otherwise break as Prettier and Biome break them.

export type Code = string | readonly Code[] | Group | Indent | Break | Unbroken;

interface Group {
  readonly group: Code;
}

interface Indent {
  readonly indent: Code;
}

/** Code that stays on one line however long it is, as inside a template literal. */
interface Unbroken {
  readonly line: Code;
}

/** `flat` on one line; else `broken` and a new line. With no `flat` it breaks every group around it. */
interface Break {
  readonly flat: string | undefined;
  readonly broken: string;
}

const WIDTH = 120;

export const SPACE: Code = { flat: " ", broken: "" };
export const NEWLINE: Code = { flat: undefined, broken: "" };
const SOFT: Code = { flat: "", broken: "" };

export function joined(items: readonly Code[], separator: Code): Code[] {
  return items.flatMap((item, i) => (i === 0 ? [item] : [separator, item]));
}

export function indented(code: Code): Code {
  return { indent: code };
}

function enclosed(open: string, items: readonly Code[], close: string, padding: string): Code {
  if (items.length === 0) return open + close;
  const inside = [{ flat: padding, broken: "" }, joined(items, [",", SPACE])];
  return { group: [open, indented(inside), { flat: padding, broken: "," }, close] };
}

export function array(items: readonly Code[]): Code {
  return enclosed("[", items, "]", "");
}

export function object(members: readonly Code[]): Code {
  return enclosed("{", members, "}", " ");
}

export function call(name: Code, ...args: readonly Code[]): Code {
  return [name, enclosed("(", args, ")", "")];
}

/** A call whose last argument is an object or an array, which breaks inside its own brackets. */
export function hugging(name: Code, ...args: readonly Code[]): Code {
  return [name, "(", joined(args, ", "), ")"];
}

/** A call whose one argument is a function that gives an expression. */
export function callback(name: string, parameters: string, body: Code): Code {
  return { group: [`${name}((${parameters}) =>`, indented([SPACE, body]), { flat: "", broken: "," }, ")"] };
}

/** Method calls, each on a line of its own if they do not fit on one, or if there are `most` or more. */
export function chain(head: Code, links: readonly Code[], most: number = Number.POSITIVE_INFINITY): Code {
  if (links.length === 0) return head;
  if (links.length === 1 && most === Number.POSITIVE_INFINITY) return [head, links];
  return { group: [head, indented(links.map((link) => [links.length < most ? SOFT : NEWLINE, link]))] };
}

type Pending = readonly [code: Code, depth: number, flat: boolean];

function isList(code: Code): code is readonly Code[] {
  return Array.isArray(code);
}

/** Whether a group fits on the line, with what follows it up to the next place where a line can break. */
function fits(group: Code, rest: readonly Pending[], room: number): boolean {
  const stack: (readonly [Code, boolean])[] = [[group, true]];
  let left = room;
  for (let next = rest.length - 1; left >= 0; ) {
    const after = stack.length === 0 ? rest[next--] : undefined;
    const [code, flat] = stack.pop() ?? (after === undefined ? [NEWLINE, false] : [after[0], after[2]]);
    if (typeof code === "string") left -= code.length;
    else if (isList(code))
      for (let i = Math.min(code.length, 4 * WIDTH) - 1; i >= 0; i--) stack.push([code[i] as Code, flat]);
    else if ("group" in code) stack.push([code.group, flat]);
    else if ("indent" in code) stack.push([code.indent, flat]);
    else if ("line" in code) stack.push([code.line, true]);
    else if (!flat) return left >= code.broken.length;
    else if (code.flat === undefined) return false;
    else left -= code.flat.length;
  }
  return false;
}

export function fitsOneLine(code: Code): boolean {
  return fits(code, [], WIDTH - 2);
}

export function layOut(root: Code, taken: number = 0): string {
  const stack: Pending[] = [[root, 0, false]];
  const lines: string[] = [];
  let line = "";
  for (let top = stack.pop(); top !== undefined; top = stack.pop()) {
    const [code, depth, flat] = top;
    if (typeof code === "string") line += code;
    else if (isList(code)) for (let i = code.length - 1; i >= 0; i--) stack.push([code[i] as Code, depth, flat]);
    else if ("indent" in code) stack.push([code.indent, depth + 1, flat]);
    else if ("line" in code) stack.push([code.line, depth, true]);
    else if ("group" in code) {
      const room = WIDTH - line.length - (lines.length === 0 ? taken : 0);
      stack.push([code.group, depth, flat || fits(code.group, stack, room)]);
    } else if (flat && code.flat !== undefined) line += code.flat;
    else {
      lines.push((line + code.broken).trimEnd());
      line = "  ".repeat(depth);
    }
  }
  return [...lines, line].join("\n");
}
