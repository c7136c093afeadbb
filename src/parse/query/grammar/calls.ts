import type { ParserMethod } from "chevrotain";
import type { Frame } from "../../../plan/expression.js";
import { K, nameOf, spanOf, T } from "../../tokens.js";
import type { CallSyntax, OrderingSyntax, Syntax, WindowSyntax } from "../syntax.js";
import { ExpressionGrammar } from "./expressions.js";

const TRIMS: Readonly<Record<string, string>> = { leading: "ltrim", trailing: "rtrim", both: "trim" };
const PARTS: Readonly<Record<string, string>> = { week: "weekofyear", dow: "dayofweek" };

/** Function calls, with their special forms and windows. */
export abstract class CallGrammar extends ExpressionGrammar {
  protected readonly call: ParserMethod<[], Syntax> = this.RULE(
    "call",
    (): Syntax =>
      this.OR([
        { ALT: () => this.SUBRULE(this.cast) },
        { GATE: () => this.LA(4).tokenType === K.FROM, ALT: () => this.SUBRULE(this.extract) },
        { ALT: () => this.SUBRULE(this.plainCall) },
      ]),
  );

  private readonly cast = this.RULE("cast", (): Syntax => {
    const start = this.oneOf(1, [K.CAST, K.TRY_CAST]).startOffset;
    this.CONSUME(T.LParen);
    const value = this.value();
    this.CONSUME(K.AS);
    const type = this.SUBRULE(this.dataType);
    this.CONSUME(T.RParen);
    return { kind: "cast", value, type, start, end: this.end() };
  });

  private readonly extract = this.RULE("extract", (): Syntax => {
    const start = this.CONSUME(K.EXTRACT).startOffset;
    this.CONSUME(T.LParen);
    const part = this.CONSUME(T.AnyName).image.toLowerCase();
    this.CONSUME(K.FROM);
    const args = [this.value()];
    this.CONSUME(T.RParen);
    return {
      kind: "call",
      name: Object.hasOwn(PARTS, part) ? (PARTS[part] as string) : part,
      args,
      start,
      end: this.end(),
    };
  });

  private readonly plainCall = this.RULE("plainCall", (): CallSyntax => {
    const token = this.CONSUME(T.AnyName);
    const unqualified = this.clause(12, [T.Dot], () => this.CONSUME(T.AnyName));
    let name = [token, unqualified].flatMap((part) => (part ? nameOf(part).toLowerCase() : [])).join(".");
    let args: Syntax[] = [];
    this.CONSUME(T.LParen);
    const distinct = this.accept(1, K.DISTINCT);
    this.accept(2, K.ALL);
    this.maybe(3, {
      GATE: () => name === "trim" && this.LA(2).tokenType !== T.RParen,
      DEF: () => {
        name = TRIMS[this.oneOf(1, [K.LEADING, K.TRAILING, K.BOTH]).image.toLowerCase()] ?? name;
      },
    });
    this.maybe(4, {
      GATE: () => !this.ahead(K.FROM),
      DEF: () => {
        args = this.list(1, () => this.argument(name));
      },
    });
    const count = this.clause(6, [K.FROM], () =>
      name.endsWith("trim") ? args.unshift(this.value()) : args.push(this.value()),
    );
    const trimsFrom = count === 2 && name.endsWith("trim");
    this.clause(7, [K.FOR], () => args.push(this.value()));
    let ignoreNulls = this.nullTreatment(8);
    this.CONSUME(T.RParen);
    ignoreNulls = this.nullTreatment(9) || ignoreNulls;
    const filter = this.maybe(10, {
      GATE: () => this.ahead(K.FILTER, T.LParen),
      DEF: () => this.CONSUME(K.FILTER) && this.bracketed(() => this.CONSUME(K.WHERE) && this.value()),
    });
    const over = this.clause(11, [K.OVER], () => this.SUBRULE(this.window));
    if (name === "struct" && args.some((arg) => arg.kind === "operator" && arg.operator === "as")) {
      name = "named_struct";
      args = args.flatMap((arg, i) => {
        if (arg.kind === "operator" && arg.operator === "as") return arg.args;
        return [{ ...arg, kind: "string", text: "text" in arg ? arg.text : `col${i + 1}` }, arg];
      });
    }
    return {
      kind: "call",
      name,
      args,
      distinct,
      ignoreNulls,
      trimsFrom,
      filter,
      over,
      start: token.startOffset,
      end: this.end(),
    };
  });

  /** Spark names a struct's fields with AS. */
  private argument(callee: string): Syntax {
    const value = this.value();
    const alias = this.maybe(5, {
      GATE: () => callee === "struct",
      DEF: () => this.CONSUME(K.AS) && this.CONSUME(T.AnyName),
    });
    if (alias === undefined) return value;
    return this.operator("as", [{ kind: "string", text: nameOf(alias), ...spanOf(alias) }, value], value.start);
  }

  private nullTreatment(index: number): boolean {
    const word = this.maybe(index, {
      GATE: () => this.LA(2).tokenType === K.NULLS,
      DEF: () => [this.oneOf(index, [K.IGNORE, K.RESPECT]), this.CONSUME(K.NULLS)][0],
    });
    return word?.tokenType === K.IGNORE;
  }

  protected readonly orderings = this.RULE("orderings", (): OrderingSyntax[] =>
    this.list(1, () => {
      const value = this.value();
      const direction = this.maybe(1, () => this.oneOf(1, [K.ASC, K.DESC]));
      const nulls = this.clause(2, [K.NULLS], () => this.oneOf(2, [K.FIRST, K.LAST]));
      return { value, descending: direction?.tokenType === K.DESC, nullsFirst: nulls && nulls.tokenType === K.FIRST };
    }),
  );

  /** Hive lets a list of keys stand in brackets. */
  protected readonly keys = this.RULE("keys", (): readonly Syntax[] => {
    const keys = this.SUBRULE(this.values);
    const only = keys.length === 1 ? keys[0] : undefined;
    return only?.kind === "operator" && only.operator === "tuple" ? only.args : keys;
  });

  protected readonly window = this.RULE(
    "window",
    (): WindowSyntax =>
      this.OR([
        { ALT: () => this.bracketed(() => this.SUBRULE(this.windowBody)) },
        { ALT: () => ({ base: this.SUBRULE(this.anyName), partitionBy: [], orderBy: [], frame: undefined }) },
      ]),
  );

  private readonly windowBody = this.RULE("windowBody", (): WindowSyntax => {
    const named = () => this.ahead(T.Word) || this.ahead(T.Backticked);
    const base = this.maybe(1, { GATE: named, DEF: () => this.SUBRULE(this.anyName) });
    const partitionBy = this.maybe(2, () => {
      this.oneOf(1, [K.PARTITION, K.DISTRIBUTE]);
      return this.CONSUME(K.BY) && this.SUBRULE(this.keys);
    });
    const orderBy = this.maybe(3, () => {
      this.oneOf(2, [K.ORDER, K.SORT]);
      return this.CONSUME(K.BY) && this.SUBRULE(this.orderings);
    });
    const frame = this.maybe(4, () => this.SUBRULE(this.frame));
    return { base, partitionBy: partitionBy ?? [], orderBy: orderBy ?? [], frame };
  });

  private readonly frame = this.RULE("frame", (): Frame => {
    const unit = this.oneOf(1, [K.ROWS, K.RANGE]).tokenType === K.ROWS ? "rows" : "range";
    const between = this.accept(1, K.BETWEEN);
    const from = this.SUBRULE(this.frameEdge);
    const to = this.maybe(2, { GATE: () => between, DEF: () => this.CONSUME(K.AND) && this.SUBRULE(this.frameEdge) });
    return { unit, from, to: to ?? 0 };
  });

  private readonly frameEdge = this.RULE("frameEdge", (): number => {
    const size = this.oneOf(1, [K.CURRENT, K.UNBOUNDED, T.Number]);
    const side = this.oneOf(2, [K.ROW, K.PRECEDING, K.FOLLOWING]);
    if (size.tokenType === K.CURRENT) return 0;
    const distance = size.tokenType === K.UNBOUNDED ? Number.POSITIVE_INFINITY : Number.parseFloat(size.image);
    return side.tokenType === K.PRECEDING ? 0 - distance : distance;
  });
}
