import {
  EmbeddedActionsParser,
  EOF,
  type IParserErrorMessageProvider,
  type IToken,
  type TokenType,
  tokenLabel,
  tokenMatcher,
} from "chevrotain";
import type { HiveType, StructField } from "../schema/hive-type.js";
import { ParseError } from "./diagnostic.js";
import type { Lexed } from "./lexer.js";
import type { Span } from "./source.js";
import { K, nameOf, spanOf, stringOf, T, VOCABULARY } from "./tokens.js";
import { scalarType } from "./type-names.js";

/** How deep types, expressions and queries may nest. */
export const MAX_NESTING = 100;

/** A name without its backticks, in the letter case it was written in. It may hold `${…}` that had no value. */
export interface Name extends Span {
  readonly text: string;
}

/** `name`, `db.name` or `catalog.db.name`, in lower case apart from any `${…}`. The catalog is dropped. */
export interface TableName extends Span {
  readonly database: string | undefined;
  readonly name: string;
}

/** A struct's field as DDL gives it. */
export interface CommentedField extends StructField {
  readonly comment?: string;
}

/** Hive keeps names in lower case; the names of variables are case-sensitive. */
export function foldCase(name: string): string {
  if (!name.includes("{")) return name.toLowerCase();
  return name.replace(/\{[^{}]*\}|[^{]+/g, (part) => (part[0] === "{" ? part : part.toLowerCase()));
}

function found(token: IToken): string {
  if (token.tokenType === EOF) return "the statement ends here";
  if (token.tokenType === T.Stray && !/[!-~]/.test(token.image)) {
    const code = (token.image.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, "0");
    return `found the character "${token.image}" (U+${code})`;
  }
  const shown = token.image.length > 40 ? `${token.image.slice(0, 40)}…` : token.image;
  return `found ${token.tokenType === T.String ? shown.replaceAll("\n", " ") : `"${shown}"`}`;
}

function expectation(paths: readonly TokenType[][], actual: IToken, description: string | undefined): string {
  const labels = [...new Set(paths.flatMap((path) => path.slice(0, 1).map(tokenLabel)))];
  const listed = labels.length > 1 ? `${labels.slice(0, -1).join(", ")} or ${labels.at(-1)}` : labels[0];
  return `Expected ${description ?? listed}, but ${found(actual)}.`;
}

const MESSAGES: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected, actual }) => expectation([[expected]], actual, undefined),
  buildNotAllInputParsedMessage: ({ firstRedundant }) => expectation([], firstRedundant, "the end of the statement"),
  buildNoViableAltMessage: ({ expectedPathsPerAlt, actual, customUserDescription }) =>
    expectation(expectedPathsPerAlt.flat(), actual[0] as IToken, customUserDescription),
  buildEarlyExitMessage: ({ expectedIterationPaths, actual, customUserDescription }) =>
    expectation(expectedIterationPaths, actual[0] as IToken, customUserDescription),
};

/**
 * The rules that DDL and queries share. A grammar extends it and calls `performSelfAnalysis` in its constructor.
 *
 * Lookahead is one token and the first alternative that fits wins, so put keywords before names, and look further
 * with a GATE on {@link ahead}. Longer lookahead would multiply by the hundreds of keywords that are also names.
 */
export abstract class BaseParser extends EmbeddedActionsParser {
  private depth = 0;

  constructor() {
    super(VOCABULARY, { maxLookahead: 1, skipValidations: true, errorMessageProvider: MESSAGES });
  }

  /** Runs a rule over a whole statement. Throws {@link ParseError} at the first thing that does not fit. */
  protected parseWith<Result>(lexed: Lexed, rule: () => Result): Result {
    this.input = lexed.tokens;
    this.depth = 0;
    const result = rule();
    const [error] = this.errors;
    if (error === undefined) return result;
    const last = lexed.tokens.at(-1);
    const end = last === undefined ? lexed.statement.end : spanOf(last).end;
    throw new ParseError(error.message, error.token.tokenType === EOF ? { start: end, end } : spanOf(error.token));
  }

  /** Whether the next tokens are of these types or categories. */
  protected ahead(...types: readonly TokenType[]): boolean {
    return types.every((type, index) => tokenMatcher(this.LA(index + 1), type));
  }

  /** Consumes a token if it is next. `index` tells apart two uses of `option` or of the token in one rule. */
  protected accept(index: number, type: TokenType): boolean {
    return this.option(index, () => this.consume(index, type)) !== undefined;
  }

  /** Wraps the body of every rule that can reach itself, so that deep input is refused before the stack runs out. */
  protected nested<Result>(body: () => Result): Result {
    if (this.RECORDING_PHASE) return body();
    if (++this.depth > MAX_NESTING) {
      throw new ParseError(`This is nested more than ${MAX_NESTING} levels deep. Flatten it.`, spanOf(this.LA(0)));
    }
    try {
      return body();
    } finally {
      this.depth--;
    }
  }

  /** A name where nothing else can stand: reserved words and `2020` count. */
  protected readonly anyName = this.RULE("anyName", (): Name => {
    const token = this.OR({
      DEF: [
        { ALT: () => this.CONSUME(T.AnyName) },
        { GATE: () => /^\w+$/.test(this.LA(1).image), ALT: () => this.CONSUME(T.Number) },
      ],
      ERR_MSG: "a name",
    });
    return this.ACTION(() => ({ text: nameOf(token), start: token.startOffset, end: spanOf(token).end }));
  });

  /** `(a, b)` */
  protected readonly nameList = this.RULE("nameList", (): Name[] => {
    const names: Name[] = [];
    this.CONSUME(T.LParen);
    this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF: () => names.push(this.SUBRULE(this.anyName)), ERR_MSG: "a name" });
    this.CONSUME(T.RParen);
    return names;
  });

  protected readonly tableName = this.RULE("tableName", (): TableName => {
    const names: Name[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: T.Dot, DEF: () => names.push(this.SUBRULE(this.anyName)), ERR_MSG: "a table's name" });
    return this.ACTION(() => {
      const span = { start: (names[0] as Name).start, end: (names.at(-1) as Name).end };
      // Hive prints `db.table` inside one pair of backticks. A dot in a variable's name separates nothing.
      const parts = names.flatMap((name) => foldCase(name.text).match(/(?:\{[^{}]*\}|[^.])+/g) ?? [""]);
      if (parts.length > 3)
        throw new ParseError("A table's name has at most three parts: catalog.database.table.", span);
      return { database: parts.at(-2), name: parts.at(-1) as string, ...span };
    });
  });

  /** One string, or several in a row, which Hive joins. */
  protected readonly stringLiteral = this.RULE("stringLiteral", (): string => {
    let value = "";
    this.AT_LEAST_ONE(() => {
      const token = this.CONSUME(T.String);
      value += this.ACTION(() => stringOf(token));
    });
    return value;
  });

  /** `COMMENT 'text'` */
  protected readonly comment = this.RULE("comment", (): string => {
    this.CONSUME(K.COMMENT);
    return this.SUBRULE(this.stringLiteral);
  });

  /** Any Hive or Spark type. Struct fields come back in lower case, as Hive returns them. */
  protected readonly dataType = this.RULE(
    "dataType",
    (): HiveType =>
      this.OR({
        DEF: [
          { GATE: () => this.LA(2).tokenType === T.Lt, ALT: () => this.SUBRULE(this.complexType) },
          { ALT: () => this.SUBRULE(this.scalarType) },
        ],
        ERR_MSG: "a type",
      }),
  );

  private readonly scalarType = this.RULE("scalarType", (): HiveType => {
    const token = this.CONSUME(T.AnyName);
    const sizes: number[] = [];
    let name = token.image;
    this.OPTION(() => {
      const open = this.CONSUME(T.LParen);
      sizes.push(Number(this.CONSUME(T.Number).image));
      this.MANY({
        GATE: () => this.ahead(T.Comma, T.Number),
        DEF: () => [this.CONSUME(T.Comma), sizes.push(Number(this.CONSUME1(T.Number).image))],
      });
      if (!this.accept(3, T.RParen)) throw new ParseError("This bracket is never closed.", spanOf(open));
    });
    this.accept(1, K.PRECISION);
    this.OPTION2({
      GATE: () => token.tokenType === K.TIMESTAMP,
      DEF: () => {
        for (const word of [K.WITH, K.LOCAL, K.TIME, K.ZONE]) this.CONSUME(word);
        name = "timestamp_ltz";
      },
    });
    return this.ACTION(() => scalarType(name, sizes, spanOf(token, this.LA(0))));
  });

  private readonly complexType = this.RULE("complexType", (): HiveType => {
    const kind = this.OR([K.ARRAY, K.MAP, K.STRUCT, K.UNIONTYPE].map((word) => ({ ALT: () => this.CONSUME(word) })));
    const members: HiveType[] = [];
    const fields: CommentedField[] = [];
    this.CONSUME(T.Lt);
    this.nested(() =>
      this.AT_LEAST_ONE_SEP({
        SEP: T.Comma,
        DEF: () =>
          this.OR1([
            { GATE: () => kind.tokenType === K.STRUCT, ALT: () => fields.push(this.SUBRULE(this.structField)) },
            { ALT: () => members.push(this.SUBRULE(this.dataType)) },
          ]),
      }),
    );
    this.CONSUME(T.Gt, { ERR_MSG: `Expected "," or ">" here.` });
    return this.ACTION((): HiveType => {
      const [first, second] = members as [HiveType, HiveType];
      if (kind.tokenType === K.STRUCT) return { kind: "struct", fields };
      if (kind.tokenType === K.UNIONTYPE) return { kind: "uniontype", members };
      if (kind.tokenType === K.ARRAY && members.length === 1) return { kind: "array", element: first };
      if (kind.tokenType === K.MAP && members.length === 2) return { kind: "map", key: first, value: second };
      throw new ParseError("ARRAY takes one type and MAP two: ARRAY<INT>, MAP<STRING, INT>.", spanOf(kind, this.LA(0)));
    });
  });

  private readonly structField = this.RULE("structField", (): CommentedField => {
    const name = this.SUBRULE(this.anyName);
    this.accept(1, T.Colon);
    const type = this.SUBRULE(this.dataType);
    this.OPTION2(() => {
      this.CONSUME(K.NOT);
      this.CONSUME(K.NULL);
    });
    const comment = this.OPTION3(() => this.SUBRULE(this.comment));
    return this.ACTION(() => ({ name: foldCase(name.text), type, ...(comment ? { comment } : {}) }));
  });
}
