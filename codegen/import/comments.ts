import type { Comment } from "../../src/parse/script.js";
import type { Span } from "../../src/parse/source.js";
import { type Code, NEWLINE } from "./code.js";

interface Slot extends Span {
  readonly code: Code[];
}

/** A comment's text as `//` lines that can neither end early nor instruct the compiler. */
export function commentLines(text: string): string[] {
  const body = text.startsWith("/*")
    ? text
        .slice(2, -2)
        .replace(/^[ \t]*\*+ ?/gm, "")
        .trim()
    : text.replace(/^--+ ?/, "");
  const lines = body
    .split("\n")
    .map((line) => line.replace(/[\p{Cc}\p{Cs}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu, " "));
  return lines.map((line) => `// ${line.replace(/@(?=ts-|jsx)/g, "\\@")}`.trimEnd());
}

/** Places in the TypeScript that stand for places in the HQL, so that each comment stays with what it was about. */
export class CommentSlots {
  private readonly slots: Slot[] = [];

  constructor(
    private readonly text: string,
    private readonly comments: readonly Comment[],
  ) {}

  /** Code that is empty until {@link fill}, and then holds the comments of this span, each with its line break. */
  slot(span: Span | undefined): Code {
    const code: Code[] = [];
    if (span !== undefined && this.comments.length > 0) this.slots.push({ start: span.start, end: span.end, code });
    return code;
  }

  /** Whether a comment stands just before this span, or on the line where it ends. */
  hasCommentNear(span: Span | undefined): boolean {
    if (span === undefined || this.comments.length === 0) return false;
    const before = this.text.slice(Math.max(0, span.start - 300), span.start);
    return (
      /(?:--[^\n]*\n|\*\/)[\s,]*$/.test(before) || /^[ \t,]*(?:--|\/\*)/.test(this.text.slice(span.end, span.end + 300))
    );
  }

  /** Gives each comment to a slot, and returns those that come after the last. */
  fill(): Comment[] {
    const slots = this.slots.toSorted((a, b) => a.start - b.start || b.end - a.end);
    const open: Slot[] = [];
    const left: Comment[] = [];
    let next = 0;
    let ended: Slot | undefined;
    const close = (at: number): void => {
      while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= at) {
        const slot = open.pop() as Slot;
        if (ended === undefined || slot.end > ended.end) ended = slot;
      }
    };
    for (const comment of this.comments) {
      for (; next < slots.length && (slots[next] as Slot).start <= comment.start; next++) {
        close((slots[next] as Slot).start);
        open.push(slots[next] as Slot);
      }
      close(comment.start);
      const [around, following] = [open.at(-1), slots[next]];
      const trails =
        ended !== undefined &&
        comment.start - ended.end < 300 &&
        !this.text.slice(ended.end, comment.start).includes("\n");
      const owner = trails
        ? ended
        : around !== undefined && (following === undefined || following.start >= around.end)
          ? around
          : following;
      if (owner === undefined) left.push(comment);
      else for (const line of commentLines(comment.text)) owner.code.push(line, NEWLINE);
    }
    return left;
  }
}
