import type { ParserMethod } from "chevrotain";
import type { JoinKind, SetOperator } from "../../../plan/query.js";
import type { Name } from "../../base-parser.js";
import { ParseError } from "../../diagnostic.js";
import { K, spanOf, T } from "../../tokens.js";
import type {
  BodySyntax,
  CommonTableSyntax,
  FromSyntax,
  GroupingSyntax,
  ItemSyntax,
  JoinSyntax,
  LateralSyntax,
  QuerySyntax,
  SelectSyntax,
  SetSyntax,
  Syntax,
  TableSyntax,
  TailSyntax,
  TransformSyntax,
} from "../syntax.js";
import { CallGrammar } from "./calls.js";

export const NO_TAIL: TailSyntax = { orderBy: [], distributeBy: [], sortBy: [], limit: undefined };
/** Beyond what Hive plans in any useful time. */
const MAX_SOURCES = 1000;

function members(set: Syntax): readonly Syntax[] {
  return set.kind === "operator" && set.operator === "tuple" ? set.args : [set];
}

/** SELECT and everything around it. */
export abstract class QueryGrammar extends CallGrammar {
  protected readonly query: ParserMethod<[], QuerySyntax> = this.RULE(
    "query",
    (): QuerySyntax =>
      this.nested(() => {
        const start = this.here();
        const tables = this.maybe(1, () => this.SUBRULE(this.commonTables)) ?? [];
        const body = this.SUBRULE(this.setOperation);
        return { kind: "query", with: tables, body, tail: this.SUBRULE(this.tail), start, end: this.end() };
      }),
  );

  protected readonly commonTables = this.RULE("commonTables", (): CommonTableSyntax[] => {
    this.CONSUME(K.WITH);
    this.refuse(1, K.RECURSIVE, "A recursive CTE", () => this.LA(2).tokenType !== K.AS);
    return this.list(1, () => {
      const name = this.SUBRULE(this.anyName);
      const columns = this.maybe(2, { GATE: () => !this.opensQuery(), DEF: () => this.SUBRULE(this.nameList) }) ?? [];
      this.accept(3, K.AS);
      return { name, columns, query: this.SUBRULE(this.subquery), start: name.start, end: this.end() };
    });
  });

  /** Names a construct that has no place in the plan, which is clearer than a list of expected words. */
  protected refuse(index: number, word: (typeof K)["AS"], construct: string, GATE: () => boolean = () => true): void {
    const token = this.maybe(index, { GATE, DEF: () => this.CONSUME(word) });
    if (token === undefined || this.RECORDING_PHASE) return;
    throw new ParseError(
      `${construct} is not supported. Write it another way, or keep this file as HQL.`,
      spanOf(token),
    );
  }

  private readonly setOperation = this.RULE("setOperation", (): BodySyntax | QuerySyntax => {
    const start = this.here();
    const first = this.SUBRULE(this.branch);
    const rest: SetSyntax["rest"][number][] = [];
    this.MANY(() => {
      const word = this.oneOf(1, [K.UNION, K.INTERSECT, K.EXCEPT, K.MINUS]).image.toUpperCase();
      const all = this.maybe(1, () => this.oneOf(2, [K.ALL, K.DISTINCT]))?.tokenType === K.ALL;
      const operator = `${word === "MINUS" ? "EXCEPT" : word}${all ? " ALL" : ""}` as SetOperator;
      rest.push({ operator, branch: this.SUBRULE(this.branch) });
    });
    return rest.length === 0 ? first : { kind: "set", first, rest, start, end: this.end() };
  });

  private readonly branch = this.RULE("branch", (): BodySyntax | QuerySyntax =>
    this.OR<BodySyntax | QuerySyntax>({
      DEF: [
        { ALT: () => this.SUBRULE(this.select) },
        { ALT: () => this.SUBRULE(this.subquery) },
        { ALT: () => this.SUBRULE(this.rows) },
        {
          ALT: () => {
            const start = this.CONSUME(K.FROM).startOffset;
            const from = this.SUBRULE(this.from);
            return { ...this.SUBRULE(this.select), from, start };
          },
        },
      ],
      ERR_MSG: "SELECT",
    }),
  );

  private readonly rows = this.RULE("rows", (): BodySyntax => {
    const start = this.CONSUME(K.VALUES).startOffset;
    return { kind: "values", rows: this.SUBRULE(this.values), start, end: this.end() };
  });

  protected readonly tail = this.RULE("tail", (): TailSyntax => {
    const orderBy = this.clause(1, [K.ORDER, K.BY], () => this.SUBRULE(this.orderings)) ?? [];
    const cluster = this.clause(2, [K.CLUSTER, K.BY], () => this.SUBRULE(this.keys));
    const distributeBy = this.clause(3, [K.DISTRIBUTE, K.BY], () => this.SUBRULE(this.keys)) ?? cluster ?? [];
    const sortBy = this.clause(4, [K.SORT, K.BY], () => this.SUBRULE(this.orderings));
    const limit = this.clause(5, [K.LIMIT], () => this.value());
    this.refuse(6, K.OFFSET, "A LIMIT with an offset");
    this.refuse(7, T.Comma, "A LIMIT with an offset", () => limit !== undefined);
    return this.ACTION(() => {
      const clustered = cluster?.map((value) => ({ value, descending: false, nullsFirst: undefined }));
      return { orderBy, distributeBy, sortBy: sortBy ?? clustered ?? [], limit };
    });
  });

  protected readonly select = this.RULE("select", (): SelectSyntax => {
    const word = this.oneOf(1, [K.SELECT, K.MAP, K.REDUCE]);
    const hint = this.maybe(1, () => this.CONSUME(T.Hint))?.image;
    const distinct = this.maybe(2, () => this.oneOf(2, [K.DISTINCT, K.ALL]))?.tokenType === K.DISTINCT;
    let items = this.list(1, () => this.SUBRULE(this.item));
    const transform = this.maybe(3, () => this.SUBRULE(this.transform));
    const [only] = items;
    if (transform !== undefined && only?.value?.kind === "call" && only.value.name === "transform") {
      items = only.value.args.map((value) => ({ value, aliases: [], start: value.start, end: value.end }));
    }
    const from = this.clause(4, [K.FROM], () => this.SUBRULE(this.from));
    const laterals: LateralSyntax[] = [];
    this.many(2, () => laterals.push(this.SUBRULE(this.lateralView)));
    const where = this.clause(5, [K.WHERE], () => this.value());
    const grouping = this.clause(6, [K.GROUP, K.BY], () => this.SUBRULE(this.grouping));
    const having = this.clause(7, [K.HAVING], () => this.value());
    const named = () => [this.SUBRULE(this.anyName), this.CONSUME(K.AS) && this.SUBRULE(this.window)] as const;
    const windows = this.clause(8, [K.WINDOW], () => this.list(3, named)) ?? [];
    const qualify = this.clause(9, [K.QUALIFY], () => this.value());
    const [start, end] = [word.startOffset, this.end()];
    return {
      kind: "select",
      hint,
      distinct,
      items,
      transform,
      from,
      laterals,
      where,
      grouping,
      having,
      windows,
      qualify,
      start,
      end,
    };
  });

  private readonly item = this.RULE("item", (): ItemSyntax => {
    const start = this.here();
    const value = this.value();
    const aliases = this.OR<Name[]>([
      {
        ALT: () =>
          this.CONSUME(K.AS) &&
          this.or(1, [{ ALT: () => this.SUBRULE(this.nameList) }, { ALT: () => [this.SUBRULE(this.anyName)] }]),
      },
      { GATE: () => this.hasAlias(), ALT: () => [this.SUBRULE(this.anyName)] },
      { ALT: () => [] },
    ]);
    return { value, aliases, start, end: this.end() };
  });

  private hasAlias(): boolean {
    if (this.ahead(K.ROW, K.FORMAT)) return false;
    return this.ahead(T.BareAlias) || this.ahead(T.Identifier, T.Comma) || this.ahead(T.Identifier, K.FROM);
  }

  private readonly transform = this.RULE("transform", (): TransformSyntax => {
    const start = this.CONSUME(K.USING).startOffset;
    const command = this.SUBRULE(this.stringLiteral);
    const columns = this.clause(1, [K.AS], () => {
      const open = this.accept(2, T.LParen);
      const typed = this.list(1, () => ({
        name: this.SUBRULE(this.anyName),
        type: this.maybe(3, { GATE: () => this.ahead(T.BareAlias), DEF: () => this.SUBRULE(this.dataType) }),
      }));
      this.maybe(4, { GATE: () => open, DEF: () => this.CONSUME(T.RParen) });
      return typed;
    });
    this.refuse(5, K.ROW, "A row format on TRANSFORM");
    return { command, columns: columns ?? [], start, end: this.end() };
  });

  private readonly grouping = this.RULE("grouping", (): GroupingSyntax => {
    const plain = () => !this.ahead(K.GROUPING, K.SETS);
    const keys = this.maybe(1, { GATE: plain, DEF: () => this.SUBRULE(this.keys) }) ?? [];
    const word = this.clause(2, [K.WITH], () => this.oneOf(1, [K.ROLLUP, K.CUBE]));
    const sets = this.clause(3, [K.GROUPING, K.SETS], () =>
      this.bracketed(() => this.list(1, () => this.SUBRULE(this.groupingSet))),
    );
    return this.ACTION(() => {
      const [only] = keys;
      if (keys.length === 1 && only?.kind === "call" && (only.name === "rollup" || only.name === "cube")) {
        return { keys: only.args, sets: only.name };
      }
      return { keys, sets: word === undefined ? sets : word.tokenType === K.CUBE ? "cube" : "rollup" };
    });
  });

  private readonly groupingSet = this.RULE("groupingSet", (): readonly Syntax[] =>
    this.OR([
      { GATE: () => this.ahead(T.LParen, T.RParen), ALT: () => this.bracketed(() => []) },
      { ALT: () => members(this.value()) },
    ]),
  );

  protected readonly from: ParserMethod<[], FromSyntax> = this.RULE("from", (): FromSyntax => {
    // Brackets around the leading joins change nothing.
    const head = this.OR<FromSyntax>([
      {
        GATE: () => !this.opensQuery(),
        ALT: () => this.nested(() => this.bracketed(() => this.SUBRULE(this.from))),
      },
      { ALT: () => ({ first: this.SUBRULE(this.table), steps: [] }) },
    ]);
    const steps = this.RECORDING_PHASE ? [] : [...head.steps];
    this.MANY(() => {
      const step = this.or(1, [{ ALT: () => this.SUBRULE(this.lateralView) }, { ALT: () => this.SUBRULE(this.join) }]);
      if (steps.push(step) >= MAX_SOURCES) {
        throw new ParseError(`This FROM has more than ${MAX_SOURCES} sources. Split the query.`, step);
      }
    });
    this.refuse(1, K.PIVOT, "PIVOT");
    this.refuse(2, K.UNPIVOT, "UNPIVOT");
    this.refuse(3, K.NATURAL, "NATURAL JOIN");
    return { first: head.first, steps };
  });

  protected readonly table = this.RULE("table", (): TableSyntax => {
    const start = this.here();
    const relation = this.OR<TableSyntax["relation"]>({
      DEF: [
        { ALT: () => ({ query: this.SUBRULE(this.subquery) }) },
        {
          GATE: () => this.LA(2).tokenType === T.LParen,
          ALT: () => ({
            query: { kind: "query", with: [], body: this.SUBRULE(this.rows), tail: NO_TAIL, start, end: this.end() },
          }),
        },
        {
          GATE: () => this.ahead(T.Identifier) || this.LA(2).tokenType === T.Dot,
          ALT: () => ({ name: this.SUBRULE(this.tableName) }),
        },
      ],
      ERR_MSG: "a table or a subquery",
    });
    const sample = this.clause(1, [K.TABLESAMPLE], () => this.bracketed(() => this.SUBRULE(this.sample)));
    const aliased = () => this.ahead(T.BareAlias) && !this.startsScript();
    const alias =
      this.clause(2, [K.AS], () => this.SUBRULE(this.anyName)) ??
      this.maybe(3, { GATE: aliased, DEF: () => this.SUBRULE(this.anyName) });
    const columns = this.maybe(4, { GATE: () => alias !== undefined, DEF: () => this.SUBRULE(this.nameList) }) ?? [];
    return { kind: "table", relation, alias, columns, sample, start, end: this.end() };
  });

  /** `FROM t MAP a, b USING 'script'` */
  private startsScript(): boolean {
    return this.ahead(K.MAP, T.BareAlias) || this.ahead(K.REDUCE, T.BareAlias);
  }

  private readonly sample = this.RULE("sample", (): TableSyntax["sample"] => {
    this.refuse(1, T.Number, "A sample by size");
    this.CONSUME(K.BUCKET);
    const bucket = Number(this.CONSUME(T.Number).image);
    this.CONSUME(K.OUT);
    this.CONSUME(K.OF);
    const of = Number(this.CONSUME(T.Number).image);
    return { bucket, of, on: this.clause(2, [K.ON], () => this.SUBRULE(this.values)) ?? [] };
  });

  private readonly join = this.RULE("join", (): JoinSyntax => {
    const start = this.here();
    const join = this.OR<JoinKind>([
      { ALT: () => this.CONSUME(T.Comma) && "inner" },
      {
        ALT: () => {
          const side = this.maybe(1, () => this.oneOf(1, [K.INNER, K.CROSS, K.LEFT, K.RIGHT, K.FULL]));
          const kind = this.maybe(2, () => this.oneOf(2, [K.SEMI, K.ANTI]));
          this.accept(3, K.OUTER);
          this.CONSUME(K.JOIN);
          return ((kind ?? side)?.image.toLowerCase() ?? "inner") as JoinKind;
        },
      },
    ]);
    this.refuse(6, T.LParen, "A join in brackets after another source", () => !this.opensQuery());
    const table = this.SUBRULE(this.table);
    const on = this.clause(4, [K.ON], () => this.value());
    const using = this.maybe(5, {
      GATE: () => this.ahead(K.USING, T.LParen),
      DEF: () => this.CONSUME(K.USING) && this.SUBRULE(this.nameList),
    });
    return { kind: "join", join, table, on, using, start, end: this.end() };
  });

  protected readonly lateralView = this.RULE("lateralView", (): LateralSyntax => {
    const start = this.CONSUME(K.LATERAL).startOffset;
    this.CONSUME(K.VIEW);
    const outer = this.accept(1, K.OUTER);
    const call = this.SUBRULE(this.call);
    const alias = this.maybe(2, { GATE: () => this.ahead(T.BareAlias), DEF: () => this.SUBRULE(this.anyName) });
    const columns = this.clause(3, [K.AS], () => this.list(1, () => this.SUBRULE(this.anyName))) ?? [];
    return { kind: "lateral", outer, call, alias, columns, start, end: this.end() };
  });
}
