import { type IOrAlt, type IToken, type ParserMethod, type TokenType, tokenMatcher } from "chevrotain";
import { MAX_DEPTH } from "../../../plan/expression.js";
import { ParseError } from "../../diagnostic.js";
import { K, nameOf, spanOf, stringOf, T } from "../../tokens.js";
import { BREAK, type QuerySyntax, type Syntax } from "../syntax.js";
import { Combinators } from "./combinators.js";

const NOT = 3;
const TEST = 4;
const UNARY = 11;
const POSTFIX = 12;

/** Hive's operators, loosest first. */
const LEVELS: readonly (readonly TokenType[])[] = [
  [K.OR],
  [K.AND],
  [],
  [T.Eq, T.NotEq, T.NullSafeEq, T.Lt, T.LtEq, T.Gt, T.GtEq],
  [T.Pipe],
  [T.Ampersand],
  [T.Concat],
  [T.Plus, T.Minus],
  [T.Star, T.Slash, T.Percent, K.DIV],
  [T.Caret],
];
const PATTERN_TESTS = [K.LIKE, K.ILIKE, K.RLIKE, K.REGEXP];
const CALLABLE_WORDS = [...PATTERN_TESTS, K.EXISTS];
const QUERY_OPENERS = [K.SELECT, K.WITH, K.FROM, T.LParen];
const PRECEDENCE: ReadonlyMap<TokenType, number> = new Map([
  ...LEVELS.flatMap((types, level) => types.map((type) => [type, level + 1] as const)),
  ...[K.NOT, K.IN, K.BETWEEN, K.IS, ...PATTERN_TESTS].map((type) => [type, TEST] as const),
  [T.Dot, POSTFIX],
  [T.LBracket, POSTFIX],
]);
const SPELLINGS: Readonly<Record<string, string>> = { "==": "=", "!=": "<>", regexp: "rlike", "!": "not" };
const UNIT = /^(year|month|week|day|hour|minute|second)s?$/i;

function operatorOf(token: IToken): string {
  const text = token.image.toLowerCase();
  return SPELLINGS[text] ?? text;
}

/** Operators and the terms that hold no call. */
export abstract class ExpressionGrammar extends Combinators {
  protected abstract readonly query: ParserMethod<[], QuerySyntax>;
  protected abstract readonly call: ParserMethod<[], Syntax>;
  private terms: IOrAlt<Syntax>[] | undefined;

  protected value(loosest: number = 1): Syntax {
    return this.SUBRULE(this.expression, { ARGS: [loosest] });
  }

  /** An operand that stops before a comparison or IN. */
  protected operand(): Syntax {
    return this.value(TEST + 1);
  }

  protected readonly values = this.RULE("values", (): Syntax[] => this.list(1, () => this.value()));

  protected readonly subquery = this.RULE(
    "subquery",
    (): QuerySyntax => this.bracketed(() => this.SUBRULE(this.query)),
  );

  private readonly expression = this.RULE(
    "expression",
    (loosest: number): Syntax =>
      this.nested(() => {
        let left = this.SUBRULE(this.term);
        let depth = 0;
        if (!this.RECORDING_PHASE && !PRECEDENCE.has(this.LA(1).tokenType)) return left;
        this.MANY({
          GATE: () => (PRECEDENCE.get(this.LA(1).tokenType) ?? 0) >= loosest && !this.endsWithName(),
          DEF: () => {
            left = this.SUBRULE(this.continuation, { ARGS: [left] });
            if (++depth > MAX_DEPTH) {
              throw new ParseError(`This chains more than ${MAX_DEPTH} operators. Split it into steps.`, left);
            }
          },
        });
        return left;
      }),
  );

  /** `SELECT a ilike FROM …` names a column. */
  private endsWithName(): boolean {
    return this.LA(1).tokenType === K.ILIKE && (this.ahead(K.ILIKE, T.Comma) || this.ahead(K.ILIKE, K.FROM));
  }

  private left!: Syntax;
  private continuations: IOrAlt<Syntax>[] | undefined;

  private readonly continuation = this.RULE("continuation", (left: Syntax): Syntax => {
    this.left = left ?? { start: 0 };
    // The alternatives are made once: they are the parser's hottest path.
    this.continuations ??= [
      { ALT: () => this.member(this.left) },
      { ALT: () => this.subscript(this.left) },
      { ALT: () => this.junction(1, K.AND, this.left) },
      { ALT: () => this.junction(2, K.OR, this.left) },
      { ALT: () => this.SUBRULE(this.isTest, { ARGS: [this.left] }) },
      { ALT: () => this.SUBRULE(this.wordTest, { ARGS: [this.left] }) },
      ...LEVELS.slice(NOT).flatMap((types) => types.map((type) => ({ ALT: () => this.binary(type, this.left) }))),
    ];
    return this.OR(this.continuations);
  });

  private member(of: Syntax): Syntax {
    this.CONSUME(T.Dot);
    const token = this.oneOf(1, [T.AnyName, T.Star]);
    const [start, end] = [of.start, this.end()];
    return token.tokenType === T.Star
      ? { kind: "star", of, start, end }
      : { kind: "member", of, text: nameOf(token), start, end };
  }

  private subscript(of: Syntax): Syntax {
    this.CONSUME(T.LBracket);
    const key = this.value();
    this.CONSUME(T.RBracket);
    return this.operator("index", [of, key], of.start);
  }

  private junction(index: number, word: TokenType, first: Syntax): Syntax {
    const args = [first];
    this.atLeastOne(index, () => {
      this.CONSUME(word);
      args.push(this.value((PRECEDENCE.get(word) as number) + 1));
    });
    return this.operator(word === K.AND ? "and" : "or", args, first.start);
  }

  private binary(type: TokenType, left: Syntax): Syntax {
    const operator = operatorOf(this.CONSUME(type));
    return this.operator(operator, [left, this.value((PRECEDENCE.get(type) as number) + 1)], left.start);
  }

  private readonly isTest = this.RULE("isTest", (left: Syntax): Syntax => {
    this.CONSUME(K.IS);
    const negated = this.accept(1, K.NOT);
    const word = this.oneOf(1, [K.NULL, K.UNKNOWN, K.TRUE, K.FALSE, K.DISTINCT]);
    const other = this.maybe(2, {
      GATE: () => word.tokenType === K.DISTINCT,
      DEF: () => this.CONSUME(K.FROM) && this.operand(),
    });
    return this.ACTION(() => {
      const what = word.tokenType === K.UNKNOWN ? "null" : operatorOf(word);
      if (what === "null") return this.operator(negated ? "is not null" : "is null", [left], left.start);
      if (what === "distinct" && other === undefined) throw new ParseError("Expected FROM after this.", spanOf(word));
      const same = this.operator("<=>", [left, other ?? { kind: "keyword", text: what, ...spanOf(word) }], left.start);
      return negated === (what === "distinct") ? same : this.operator("not", [same], left.start);
    });
  });

  private readonly wordTest = this.RULE("wordTest", (left: Syntax): Syntax => {
    const start = left?.start;
    const negated = this.accept(1, K.NOT);
    const test = this.OR<Syntax>([
      {
        ALT: () => {
          this.CONSUME(K.BETWEEN);
          const low = this.operand();
          this.CONSUME(K.AND);
          return this.operator("between", [left, low, this.operand()], start);
        },
      },
      { ALT: () => this.CONSUME(K.IN) && this.membership(left, start) },
      {
        ALT: () => {
          const operator = operatorOf(this.oneOf(1, PATTERN_TESTS));
          const quantifier = this.maybe(2, {
            GATE: () => this.LA(2).tokenType === T.LParen,
            DEF: () => this.oneOf(2, [K.ANY, K.SOME, K.ALL]),
          });
          const pattern = this.operand();
          if (quantifier === undefined) return this.operator(operator, [left, pattern], start);
          const patterns = pattern.kind === "operator" && pattern.operator === "tuple" ? pattern.args : [pattern];
          const tests = patterns.map((each) => this.operator(operator, [left, each], start));
          return this.operator(quantifier.tokenType === K.ALL ? "and" : "or", tests, start);
        },
      },
    ]);
    return negated ? this.operator("not", [test], start) : test;
  });

  private membership(value: Syntax, start: number): Syntax {
    return this.or(3, [
      {
        GATE: () => this.opensQuery(),
        ALT: () => ({
          kind: "subquery",
          form: "in",
          value,
          query: this.SUBRULE(this.subquery),
          start,
          end: this.end(),
        }),
      },
      {
        ALT: () => {
          const list = this.bracketed(() => this.SUBRULE(this.values));
          return this.operator("in", [value].concat(list), start);
        },
      },
    ]);
  }

  private readonly term = this.RULE("term", (): Syntax => {
    const next = (): TokenType => this.LA(2).tokenType;
    const leaf = (kind: "number" | "variable" | "name" | "keyword", type: TokenType) => (): Syntax => {
      const token = this.CONSUME(type);
      return {
        kind,
        text: kind === "keyword" ? operatorOf(token) : nameOf(token),
        start: token.startOffset,
        end: this.end(),
      };
    };
    this.terms ??= [
      { GATE: () => next() === T.Dot && this.LA(4).tokenType === T.LParen, ALT: () => this.SUBRULE(this.call) },
      { GATE: () => next() !== T.LParen && next() !== T.Arrow, ALT: leaf("name", T.Word) },
      { ALT: leaf("number", T.Number) },
      { ALT: () => this.string() },
      { GATE: () => next() !== T.Dot, ALT: leaf("variable", T.Variable) },
      { ALT: () => this.SUBRULE(this.inBrackets) },
      { ALT: () => this.SUBRULE(this.caseExpression) },
      ...[K.NULL, K.TRUE, K.FALSE].map((word) => ({ ALT: leaf("keyword", word) })),
      ...[K.NOT, T.Bang, T.Minus, T.Plus, T.Tilde].map((type) => ({ ALT: () => this.prefixed(type) })),
      { ALT: () => ({ kind: "star", of: undefined, ...spanOf(this.CONSUME(T.Star)) }) },
      { GATE: () => QUERY_OPENERS.includes(this.LA(3).tokenType), ALT: () => this.exists() },
      { GATE: () => next() === T.String, ALT: () => this.typedLiteral(K.DATE) },
      { GATE: () => next() === T.String, ALT: () => this.typedLiteral(K.TIMESTAMP) },
      { GATE: () => this.startsInterval(), ALT: () => this.SUBRULE(this.interval) },
      { GATE: () => next() === T.LParen && this.isCallable(), ALT: () => this.SUBRULE(this.call) },
      { GATE: () => next() === T.Arrow, ALT: () => this.lambda([leaf("name", T.Identifier)()]) },
      { ALT: leaf("name", T.Identifier) },
    ];
    return this.OR({ DEF: this.terms, ERR_MSG: "an expression" });
  });

  private isCallable(): boolean {
    return tokenMatcher(this.LA(1), T.Identifier) || CALLABLE_WORDS.includes(this.LA(1).tokenType);
  }

  protected string(): Syntax {
    const start = this.here();
    return { kind: "string", text: this.SUBRULE(this.quotedText), start, end: this.end() };
  }

  private readonly quotedText = this.RULE("quotedText", (): string => {
    const pieces: string[] = [];
    this.AT_LEAST_ONE(() => {
      const token = this.CONSUME(T.String);
      const guarded = token.image.replace(/\\(?:044|17[35]|u00(?:24|7[bd])|[^$])/gis, (each) =>
        each.length > 2 || /[{}]/.test(each) ? BREAK + each + BREAK : each,
      );
      pieces.push(stringOf(guarded === token.image ? token : { ...token, image: guarded }));
    });
    return pieces.join(BREAK);
  });

  private prefixed(type: TokenType): Syntax {
    const token = this.CONSUME(type);
    const logical = type === K.NOT || type === T.Bang;
    const value = this.value(logical ? NOT : UNARY);
    const span = { start: token.startOffset, end: this.end() };
    if (type === T.Plus) return value;
    if (type !== T.Minus) return this.operator(operatorOf(token), [value], span.start);
    const signed = value.kind === "number" && !value.text.startsWith("-");
    return signed ? { kind: "number", text: `-${value.text}`, ...span } : this.operator("negate", [value], span.start);
  }

  private exists(): Syntax {
    const start = this.CONSUME(K.EXISTS).startOffset;
    return { kind: "subquery", form: "exists", query: this.SUBRULE(this.subquery), start, end: this.end() };
  }

  private typedLiteral(word: TokenType): Syntax {
    const start = this.CONSUME(word).startOffset;
    const type = { kind: word === K.DATE ? "date" : "timestamp" } as const;
    return { kind: "cast", value: this.string(), type, start, end: this.end() };
  }

  private lambda(parameters: readonly Syntax[]): Syntax {
    this.CONSUME(T.Arrow);
    return { kind: "lambda", parameters, body: this.value(), start: parameters[0]?.start ?? 0, end: this.end() };
  }

  private startsInterval(): boolean {
    return (
      [T.String, T.Number, T.LParen, T.Variable].includes(this.LA(2).tokenType) ||
      this.ahead(K.INTERVAL, T.Minus, T.Number)
    );
  }

  private readonly interval = this.RULE("interval", (): Syntax => {
    const start = this.CONSUME(K.INTERVAL).startOffset;
    const amount = this.value(UNARY);
    const unit = this.OPTION({ GATE: () => UNIT.test(this.LA(1).image), DEF: () => this.CONSUME(T.Word) });
    return { kind: "interval", amount, unit: unit?.image ?? "", start, end: this.end() };
  });

  /** Hive lets `+ 14 days` stand for an interval, inside brackets. */
  private withUnit(value: Syntax, unit: IToken): Syntax {
    const last = value.kind === "operator" && "+-".includes(value.operator) ? value.args[1] : undefined;
    const interval: Syntax = { kind: "interval", amount: last ?? value, unit: unit.image, ...spanOf(unit) };
    return last && value.kind === "operator" ? { ...value, args: [value.args[0] as Syntax, interval] } : interval;
  }

  private readonly inBrackets = this.RULE("inBrackets", (): Syntax => {
    const start = this.here();
    return this.OR<Syntax>([
      {
        GATE: () => this.opensQuery(),
        ALT: () => ({ kind: "subquery", form: "scalar", query: this.SUBRULE(this.subquery), start, end: this.end() }),
      },
      {
        ALT: () => {
          this.CONSUME(T.LParen);
          const items = this.list(1, () => this.value());
          const unit = this.maybe(1, { GATE: () => UNIT.test(this.LA(1).image), DEF: () => this.CONSUME(T.Word) });
          this.CONSUME(T.RParen);
          const lambda = this.maybe(2, () => this.lambda(items));
          if (lambda !== undefined) return lambda;
          if (items.length > 1) return this.operator("tuple", items, start);
          return unit === undefined ? (items[0] as Syntax) : this.withUnit(items[0] as Syntax, unit);
        },
      },
    ]);
  });

  private readonly caseExpression = this.RULE("caseExpression", (): Syntax => {
    const start = this.CONSUME(K.CASE).startOffset;
    const subject = this.maybe(1, { GATE: () => !this.ahead(K.WHEN), DEF: () => this.value() });
    const branches: [Syntax, Syntax][] = [];
    this.AT_LEAST_ONE(() => {
      this.CONSUME(K.WHEN);
      const condition = this.value();
      this.CONSUME(K.THEN);
      branches.push([condition, this.value()]);
    });
    const otherwise = this.clause(2, [K.ELSE], () => this.value());
    this.CONSUME(K.END);
    return { kind: "case", subject, branches, otherwise, start, end: this.end() };
  });
}
