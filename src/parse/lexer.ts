import type { IToken, TokenType } from "chevrotain";
import { ParseError } from "./diagnostic.js";
import { BACKTICKED, BLOCK_COMMENT, LINE_COMMENT, STRING, VARIABLE } from "./patterns.js";
import type { Comment, Statement } from "./script.js";
import { K, KEYWORDS, spanOf, T } from "./tokens.js";
import { type Substitution, substitute, type Variables } from "./variables.js";

/** A statement's tokens, and the comments inside it. Offsets are the file's, even where a variable was filled in. */
export interface Lexed {
  readonly statement: Statement;
  readonly tokens: IToken[];
  readonly comments: readonly Comment[];
}

const SYMBOLS: ReadonlyMap<string, TokenType> = new Map([
  ...Object.entries({ "(": T.LParen, ")": T.RParen, "[": T.LBracket, "]": T.RBracket, ",": T.Comma, ".": T.Dot }),
  ...Object.entries({ ":": T.Colon, "?": T.Question, "=": T.Eq, "==": T.Eq, "<>": T.NotEq, "!=": T.NotEq }),
  ...Object.entries({ "<=>": T.NullSafeEq, "<": T.Lt, "<=": T.LtEq, ">": T.Gt, ">=": T.GtEq, "->": T.Arrow }),
  ...Object.entries({ "+": T.Plus, "-": T.Minus, "*": T.Star, "/": T.Slash, "%": T.Percent, "&": T.Ampersand }),
  ...Object.entries({ "|": T.Pipe, "||": T.Concat, "^": T.Caret, "~": T.Tilde, "!": T.Bang }),
]);

const LETTER = String.raw`[\p{L}\p{N}_]`;
const NUMBER = String.raw`(?:\d+(?:\.\d*)?|(?<![\w\x60)\]}])\.\d+)(?:[eE][+-]?\d+)?(?:[bB][dD]|[lLsSyYdDfF])?(?!${LETTER}|\$)`;
const WORD = String.raw`(?:${LETTER}+|${VARIABLE}|\$)+`;
// One pattern and a keyword lookup, where Chevrotain's lexer would try each keyword in turn.
const TOKEN = new RegExp(
  String.raw`\s*(?:(${NUMBER})|(${WORD})|(${STRING})|(${BACKTICKED})|(${LINE_COMMENT}|${BLOCK_COMMENT})|(<=>|[<>=!]=|<>|\|\||->|\S))`,
  "uy",
);
const NO_VARIABLES: Variables = new Map();

function typeOf(match: RegExpExecArray, image: string): TokenType {
  if (match[2] !== undefined) return image.includes("{") ? T.Variable : (KEYWORDS.get(image.toUpperCase()) ?? T.Word);
  if (match[6] !== undefined) return SYMBOLS.get(image) ?? T.Stray;
  if (match[3] !== undefined) return T.String;
  if (match[4] !== undefined) return T.Backticked;
  return match[1] === undefined ? T.Hint : T.Number;
}

function isClosed({ image, tokenType }: IToken): boolean {
  if (tokenType === T.Hint) return !image.startsWith("/*") || (image.length > 3 && image.endsWith("*/"));
  if (image.length < 2 || image.at(-1) !== image[0]) return false;
  let backslashes = 0;
  while (tokenType === T.String && image.at(-2 - backslashes) === "\\") backslashes++;
  return backslashes % 2 === 0;
}

/** The quote that went wrong is seldom the last one: more often it opens the first string that spans lines. */
function unclosed(last: IToken, before: readonly IToken[]): ParseError {
  const isString = last.tokenType === T.String;
  const token = (isString && before.find((t) => t.tokenType === T.String && t.image.includes("\n"))) || last;
  const what = isString ? "string" : last.tokenType === T.Hint ? "comment" : "name";
  const fix = isString ? String.raw` A quote inside a string is written \'.` : "";
  return new ParseError(`This ${what} is never closed.${fix}`, {
    start: token.startOffset,
    end: token.startOffset + 1,
  });
}

/** Maps rising offsets in the substituted text back to the file. Inside a value, that is its `${name}`. */
function offsetMapper(base: number, edits: Substitution["edits"]): (index: number, last: boolean) => number {
  let next = 0;
  let shift = base;
  return (index, last) => {
    for (let edit = edits[next]; edit !== undefined && index >= edit.from; edit = edits[++next]) {
      if (index < edit.to) return last ? edit.end - 1 : edit.start;
      shift = edit.end - edit.to;
    }
    return index + shift;
  };
}

/** Fills in the known variables and cuts a statement into tokens. Throws {@link ParseError} at an unclosed quote. */
export function tokenize(statement: Statement, variables: Variables = NO_VARIABLES): Lexed {
  const { text, edits } = substitute(statement.text, statement.start, variables);
  const inFile = offsetMapper(statement.start, edits);
  const tokens: IToken[] = [];
  const comments: Comment[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match !== null; match = TOKEN.exec(text)) {
    const image = (match[2] ?? match[6] ?? match[3] ?? match[4] ?? match[1] ?? match[5]) as string;
    const tokenType = typeOf(match, image);
    const token: IToken = {
      image,
      startOffset: inFile(TOKEN.lastIndex - image.length, false),
      endOffset: inFile(TOKEN.lastIndex - 1, true),
      tokenType,
      tokenTypeIdx: tokenType.tokenTypeIdx as number,
    };
    const delimited = tokenType === T.String || tokenType === T.Backticked || tokenType === T.Hint;
    if (delimited && !isClosed(token)) throw unclosed(token, tokens);
    if (tokenType !== T.Hint || (image.startsWith("/*+") && tokens.at(-1)?.tokenType === K.SELECT)) tokens.push(token);
    else comments.push({ ...spanOf(token), text: image });
  }
  return { statement, tokens, comments };
}
