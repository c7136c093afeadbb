import type { IToken } from "chevrotain";
import type { TableName } from "../base-parser.js";
import { ParseError } from "../diagnostic.js";
import type { Lexed } from "../lexer.js";
import { K, T } from "../tokens.js";
import { AlterRules } from "./alter-rules.js";
import type { Clauses, ColumnList, CreateTable, DdlStatement } from "./syntax.js";

const MODIFIERS = [K.EXTERNAL, K.TEMPORARY, K.TEMP, K.GLOBAL, K.TRANSACTIONAL, K.MANAGED, K.MATERIALIZED];
/** What else can be created, altered or dropped. Any other word there is a slip that may hide a table. */
const OTHER_OBJECTS =
  `database schema namespace function macro index role connector remote scheduled resource trigger pool
  catalog procedure variable user application group`.split(/\s+/);

class DdlParser extends AlterRules {
  constructor() {
    super();
    this.performSelfAnalysis();
  }

  read(lexed: Lexed): DdlStatement | undefined {
    return this.parseWith(lexed, () => this.statement(lexed));
  }

  private readonly statement = this.RULE("statement", (lexed: Lexed): DdlStatement | undefined =>
    this.OR<DdlStatement | undefined>([
      { ALT: () => this.SUBRULE(this.create, { ARGS: [lexed] }) },
      { ALT: () => this.after([K.ALTER], () => this.SUBRULE(this.alter, { ARGS: [lexed] })) },
      { ALT: () => this.after([K.DROP], () => this.SUBRULE(this.drop)) },
      { ALT: () => this.after([K.USE], () => this.SUBRULE(this.use)) },
    ]),
  );

  private readonly use = this.RULE("use", (): DdlStatement | undefined => {
    const kind = this.OPTION({
      GATE: () => this.ahead(T.AnyName, T.AnyName) && this.isWord(1, ...OTHER_OBJECTS),
      DEF: () => this.CONSUME(T.AnyName),
    });
    const database = this.SUBRULE(this.tableName);
    return this.ACTION(() => (kind?.image.toLowerCase() === "catalog" ? undefined : { kind: "use", database }));
  });

  /** The modifiers and the word that say what a statement is about; `undefined` unless that is a table or view. */
  private readonly object = this.RULE("object", (): Set<unknown> | undefined => {
    const words = new Set<unknown>();
    this.MANY(() => words.add(this.OR(MODIFIERS.map((word) => ({ ALT: () => this.CONSUME(word) }))).tokenType));
    return this.OR1({
      ERR_MSG: "TABLE or VIEW",
      DEF: [
        { ALT: () => words.add(this.CONSUME(K.TABLE).tokenType) },
        { ALT: () => words.add(this.CONSUME(K.VIEW).tokenType) },
        { GATE: () => this.isWord(1, ...OTHER_OBJECTS), ALT: () => this.after([T.AnyName], () => void this.rest()) },
      ],
    });
  });

  private readonly drop = this.RULE("drop", (): DdlStatement | undefined => {
    const database = this.OPTION({
      GATE: () => this.isWord(1, "database", "schema"),
      DEF: () => this.CONSUME(T.AnyName),
    });
    const object = this.OPTION1({ GATE: () => database === undefined, DEF: () => this.SUBRULE(this.object) });
    if (!this.RECORDING_PHASE && database === undefined && object === undefined) return undefined;
    this.OPTION2(() => this.words(K.IF, K.EXISTS));
    const name = this.SUBRULE(this.tableName);
    this.MANY(() => this.OR([K.PURGE, K.CASCADE, K.RESTRICT].map((word) => ({ ALT: () => this.CONSUME(word) }))));
    return database === undefined ? { kind: "drop", table: name } : { kind: "drop database", database: name };
  });

  private readonly alter = this.RULE("alter", (lexed: Lexed): DdlStatement | undefined => {
    if (this.SUBRULE(this.object) === undefined) return undefined;
    this.OPTION(() => this.words(K.IF, K.EXISTS));
    const table = this.SUBRULE(this.tableName);
    if (!this.RECORDING_PHASE && this.atUpkeep()) return void this.rest();
    return this.OR<DdlStatement>({
      ERR_MSG: "a change such as ADD COLUMNS, CHANGE or RENAME TO",
      DEF: [
        {
          ALT: () => {
            const tokens = this.after([K.AS], () => this.rest());
            return { ...blank(table), view: true, orReplace: true, query: { ...lexed, tokens } };
          },
        },
        { ALT: () => ({ kind: "alter", table, alteration: this.SUBRULE(this.alteration) }) },
      ],
    });
  });

  private readonly create = this.RULE("create", (lexed: Lexed): CreateTable | undefined => {
    this.CONSUME(K.CREATE);
    const orReplace = this.OPTION(() => this.after([K.OR, K.REPLACE], () => true)) === true;
    const words = this.SUBRULE(this.object);
    if (words === undefined) return undefined;
    const view = this.ACTION(() => words.has(K.VIEW));
    const ifNotExists = this.OPTION1(() => this.after([K.IF, K.NOT, K.EXISTS], () => true)) === true;
    const table = this.SUBRULE(this.tableName);
    const viewColumns = this.OPTION2({ GATE: () => view, DEF: () => this.SUBRULE(this.viewColumns) }) ?? [];
    const list: ColumnList = this.OPTION3(() => this.SUBRULE(this.columnList)) ?? { columns: [], constraints: [] };
    const clauses: Clauses = {};
    let like: TableName | undefined;
    // Spark lets the AS before a query go.
    const atQuery = (): boolean =>
      list.columns.length === 0 && (this.ahead(K.SELECT) || this.ahead(K.WITH, T.AnyName, K.AS));
    this.MANY({
      GATE: () => !atQuery(),
      DEF: () =>
        this.OR([
          { ALT: () => (like = this.after([K.LIKE], () => this.SUBRULE1(this.tableName))) },
          { GATE: () => view, ALT: () => this.SUBRULE(this.viewOption) },
          { ALT: () => Object.assign(clauses, this.SUBRULE(this.clause, { ARGS: [list.constraints] })) },
        ]),
    });
    const tokens: IToken[] | undefined =
      this.RECORDING_PHASE || !atQuery() ? this.OPTION4(() => this.after([K.AS], () => this.rest())) : this.rest();
    return this.ACTION(() => {
      if (tokens?.length === 0) throw new ParseError("A query must follow AS.", table);
      if (words.has(K.TRANSACTIONAL)) clauses.properties = new Map(clauses.properties).set("transactional", "true");
      const temporary = words.has(K.TEMPORARY) || words.has(K.TEMP);
      const flags = { view, temporary, orReplace, ifNotExists, external: words.has(K.EXTERNAL) };
      return { ...blank(table), ...flags, ...list, clauses, like, viewColumns, query: tokens && { ...lexed, tokens } };
    });
  });

  private readonly columnList = this.RULE("columnList", (): ColumnList => {
    const list = this.after([T.LParen], () => this.SUBRULE(this.tableElements));
    this.SUBRULE(this.endOfColumns);
    return list;
  });

  private readonly viewColumns = this.RULE("viewColumns", (): CreateTable["viewColumns"] => {
    const columns: CreateTable["viewColumns"][number][] = [];
    this.CONSUME(T.LParen);
    this.AT_LEAST_ONE_SEP({
      SEP: T.Comma,
      DEF: () =>
        columns.push({ name: this.SUBRULE(this.columnName), comment: this.OPTION(() => this.SUBRULE(this.comment)) }),
    });
    this.SUBRULE(this.endOfColumns);
    return columns;
  });

  /** Spark's `WITH SCHEMA …`, and the options of a materialized view. */
  private readonly viewOption = this.RULE("viewOption", (): void => {
    this.OR([
      { ALT: () => [this.words(K.WITH, K.SCHEMA), this.accept(1, K.TYPE), this.CONSUME(T.Word)] },
      { ALT: () => this.words(K.DISABLE, T.Word) },
      {
        ALT: () => {
          this.OR1([K.DISTRIBUTED, K.SORTED].map((word) => ({ ALT: () => this.CONSUME(word) })));
          this.after([K.ON], () => this.SUBRULE(this.bracketed));
        },
      },
    ]);
  });
}

function blank(table: TableName): CreateTable {
  const flags = { view: false, temporary: false, external: false, orReplace: false, ifNotExists: false };
  return {
    kind: "create",
    table,
    ...flags,
    columns: [],
    constraints: [],
    clauses: {},
    like: undefined,
    viewColumns: [],
    query: undefined,
  };
}

let parser: DdlParser | undefined;

/**
 * Reads a CREATE, ALTER, DROP or USE. Gives `undefined` for one that defines no table or view, such as CREATE FUNCTION
 * or ADD PARTITION. Throws {@link ParseError}.
 */
export function parseDdl(lexed: Lexed): DdlStatement | undefined {
  parser ??= new DdlParser();
  return parser.read(lexed);
}
