import type { DSLMethodOpts, GrammarAction, IToken, TokenType } from "chevrotain";
import { BaseParser, MAX_NESTING } from "../../base-parser.js";
import { K, T } from "../../tokens.js";
import type { Syntax } from "../syntax.js";

const QUERY_STARTS = new Set([K.SELECT, K.WITH, K.FROM, K.VALUES]);
const AFTER_QUERY = new Set([K.UNION, K.INTERSECT, K.EXCEPT, K.MINUS, K.ORDER, K.LIMIT, T.RParen]);
const PLACEHOLDER = { image: "" } as IToken;

/** The shapes that the grammar's rules are written with. An `index` tells apart two uses of one in a rule. */
export abstract class Combinators extends BaseParser {
  /** Where the next token starts. */
  protected here(): number {
    return this.RECORDING_PHASE ? 0 : this.LA(1).startOffset;
  }

  /** Where the last token read ends. */
  protected end(): number {
    return this.RECORDING_PHASE ? 0 : (this.LA(0).endOffset as number) + 1;
  }

  protected operator(operator: string, args: readonly Syntax[], start: number): Syntax {
    return { kind: "operator", operator, args, start, end: this.end() };
  }

  /** Consumes one of these tokens. */
  protected oneOf(index: number, types: readonly TokenType[]): IToken {
    const alternatives = types.map((type) => ({ ALT: () => this.CONSUME(type) }));
    const token = this.or(index, alternatives);
    return this.RECORDING_PHASE ? PLACEHOLDER : token;
  }

  /** An optional part. While the grammar is recorded it gives nothing, so that no rule computes with a placeholder. */
  protected maybe<Part>(index: number, part: GrammarAction<Part> | DSLMethodOpts<Part>): Part | undefined {
    const result = this.option(index, part);
    return this.RECORDING_PHASE ? undefined : result;
  }

  /** `item, item, …` */
  protected list<Item>(index: number, item: () => Item): Item[] {
    const items = [item()];
    this.many(index, () => {
      this.CONSUME(T.Comma);
      // The grammar is recorded by running it once, and an item's own choices may be recorded only once.
      if (!this.RECORDING_PHASE) items.push(item());
    });
    return items;
  }

  protected bracketed<Inside>(inside: () => Inside): Inside {
    this.CONSUME(T.LParen);
    const result = inside();
    this.CONSUME(T.RParen);
    return result;
  }

  /** What follows these keywords, if the first is next. */
  protected clause<Body>(index: number, words: readonly TokenType[], body: () => Body): Body | undefined {
    if (!this.RECORDING_PHASE && this.LA(1).tokenType !== words[0]) return undefined;
    return this.maybe(index, () => {
      for (const word of words) this.CONSUME(word);
      return body();
    });
  }

  /** Whether the next bracket holds a query: `((SELECT 1) UNION …)` does, and `((SELECT 1) + 2)` does not. */
  protected opensQuery(): boolean {
    let open = 0;
    while (open <= MAX_NESTING && this.LA(open + 1).tokenType === T.LParen) open++;
    if (open === 0 || !QUERY_STARTS.has(this.LA(open + 1).tokenType)) return false;
    for (let at = open + 1, depth = open; open > 1 && this.LA(at).image !== ""; at++) {
      const { tokenType } = this.LA(at);
      if (tokenType === T.LParen) depth++;
      if (tokenType !== T.RParen || --depth >= open) continue;
      if (!AFTER_QUERY.has(this.LA(at + 1).tokenType)) return false;
      open = depth;
    }
    return true;
  }
}
