import { createToken, type IToken, Lexer, type TokenType } from "chevrotain";
import { CLAUSE_WORDS, type Keyword, NON_RESERVED, RESERVED } from "./keywords.js";
import type { Span } from "./source.js";

/** Every token type, for a parser's constructor. */
export const VOCABULARY: TokenType[] = [];

function token(name: string, label: string, categories: TokenType[] = []): TokenType {
  const type = createToken({ name, label, categories, pattern: Lexer.NA });
  VOCABULARY.push(type);
  return type;
}

/** Any word or backticked name, reserved or not: for places where only a name can stand. */
const AnyName = token("AnyName", "a name");
/** A name that can start an expression: anything but a reserved word. */
const Identifier = token("Identifier", "a name", [AnyName]);
/** A name that can be an alias without AS: an identifier that starts no clause. */
const BareAlias = token("BareAlias", "a name", [Identifier]);

/** Token types other than keywords. */
export const T = {
  AnyName,
  Identifier,
  BareAlias,
  /** A word that is no keyword. */
  Word: token("Word", "a name", [BareAlias]),
  Backticked: token("Backticked", "a name", [BareAlias]),
  /** `${name}` with no known value, alone or as part of a word: `orders_${day}`. */
  Variable: token("Variable", "a variable", [BareAlias]),
  String: token("String", "a quoted string"),
  /** Unsigned, with its suffix if any: `1`, `1.5`, `1e3`, `1L`, `1.5BD`. */
  Number: token("Number", "a number"),
  /** A hint comment right after SELECT. Anywhere else it is a comment. */
  Hint: token("Hint", "a hint"),
  /** A character that HQL has no use for. No rule accepts it. */
  Stray: token("Stray", "a stray character"),
  LParen: token("LParen", '"("'),
  RParen: token("RParen", '")"'),
  LBracket: token("LBracket", '"["'),
  RBracket: token("RBracket", '"]"'),
  Comma: token("Comma", '","'),
  Dot: token("Dot", '"."'),
  Colon: token("Colon", '":"'),
  Question: token("Question", '"?"'),
  /** `=` or `==` */
  Eq: token("Eq", '"="'),
  /** `<>` or `!=` */
  NotEq: token("NotEq", '"<>"'),
  NullSafeEq: token("NullSafeEq", '"<=>"'),
  Lt: token("Lt", '"<"'),
  LtEq: token("LtEq", '"<="'),
  Gt: token("Gt", '">"'),
  GtEq: token("GtEq", '">="'),
  Plus: token("Plus", '"+"'),
  Minus: token("Minus", '"-"'),
  Star: token("Star", '"*"'),
  Slash: token("Slash", '"/"'),
  Percent: token("Percent", '"%"'),
  Ampersand: token("Ampersand", '"&"'),
  Pipe: token("Pipe", '"|"'),
  Concat: token("Concat", '"||"'),
  Caret: token("Caret", '"^"'),
  Tilde: token("Tilde", '"~"'),
  Bang: token("Bang", '"!"'),
  Arrow: token("Arrow", '"->"'),
} as const;

function keywords(words: readonly Keyword[], category: TokenType): [Keyword, TokenType][] {
  // Given to createToken, the category would be indexed anew for each keyword; a parser's constructor does it once.
  return words.map((word) => [word, Object.assign(token(word, word), { CATEGORIES: [category] })]);
}

export const KEYWORDS: ReadonlyMap<string, TokenType> = new Map([
  ...keywords(RESERVED, AnyName),
  ...keywords(CLAUSE_WORDS, Identifier),
  ...keywords(NON_RESERVED, BareAlias),
]);

/** Keyword token types: `K.SELECT`. */
export const K = Object.fromEntries(KEYWORDS) as Readonly<Record<Keyword, TokenType>>;

/** Where a token, or a run of tokens, stands in its file. */
export function spanOf(first: IToken, last: IToken = first): Span {
  return { start: first.startOffset, end: (last.endOffset as number) + 1 };
}

/** The name that a name token spells, in the letter case it was written in. */
export function nameOf(name: IToken): string {
  return name.tokenType === T.Backticked ? name.image.slice(1, -1).replaceAll("``", "`") : name.image;
}

const ESCAPE = /\\(?:u([\da-fA-F]{4})|([01][0-7]{2})|(.))/gs;
// `\%` and `\_` keep their backslash, for LIKE.
const ESCAPED: Readonly<Record<string, string>> = {
  0: "\0",
  b: "\b",
  n: "\n",
  r: "\r",
  t: "\t",
  Z: "\x1a",
  "%": "\\%",
  _: "\\_",
};

/** The value of a string token, by Hive's escapes. */
export function stringOf(string: IToken): string {
  const body = string.image.slice(1, -1);
  if (!body.includes("\\")) return body;
  return body.replace(ESCAPE, (_, hex: string | undefined, octal: string | undefined, other: string) => {
    if (hex !== undefined) return String.fromCharCode(Number.parseInt(hex, 16));
    return octal === undefined ? (ESCAPED[other] ?? other) : String.fromCharCode(Number.parseInt(octal, 8));
  });
}
