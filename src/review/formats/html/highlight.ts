import { RESERVED_WORDS } from "../../../dialect/reserved-words.js";
import { BACKTICKED, BLOCK_COMMENT, LINE_COMMENT, STRING, VARIABLE } from "../../../parse/patterns.js";
import { html, type Markup } from "./markup.js";

const TOKEN = new RegExp(
  `(?<comment>${LINE_COMMENT}|${BLOCK_COMMENT})|(?<string>${STRING})|(?<variable>${VARIABLE})|${BACKTICKED}|` +
    String.raw`(?<number>\d[\w.]*)|\.\w+|(?<word>\w+)`,
  "g",
);

/** Keywords that are legal as names, and so are not among the reserved words. */
const OTHER_KEYWORDS =
  /^(?:overwrite|asc|desc|nulls|first|last|sets|reset|add|jar|temporary|directory|stored|matched)$/;

function classOf({ groups = {}, input, index, 0: text }: RegExpExecArray): string | undefined {
  const word = groups.word?.toLowerCase();
  if (word === undefined) return ["comment", "string", "variable", "number"].find((kind) => groups[kind] !== undefined);
  if (RESERVED_WORDS.has(word) || OTHER_KEYWORDS.test(word)) return "keyword";
  return input[index + text.length] === "(" ? "function" : undefined;
}

export function highlighted(hql: string): Markup {
  const parts: (Markup | string)[] = [];
  let done = 0;
  for (const token of hql.matchAll(TOKEN)) {
    const kind = classOf(token);
    if (kind === undefined) continue;
    parts.push(hql.slice(done, token.index), html`<i class="${kind}">${token[0]}</i>`);
    done = token.index + token[0].length;
  }
  return html`<pre class="hql">${parts}${hql.slice(done)}</pre>`;
}

const DIFF_CLASSES: Readonly<Record<string, string>> = { "+": "plus", "-": "minus", "@": "comment" };

export function highlightedDiff(diff: string): Markup {
  const lines = diff.split("\n").map((line) => html`<i class="line ${DIFF_CLASSES[line.charAt(0)]}">${line}\n</i>`);
  return html`<pre class="diff">${lines}</pre>`;
}
