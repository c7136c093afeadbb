import type { TokenType } from "chevrotain";
import type { TableName } from "../../base-parser.js";
import type { Lexed } from "../../lexer.js";
import { K, stringOf, T } from "../../tokens.js";
import type {
  Assignments,
  CommonTableSyntax,
  DirectoryTarget,
  FromSyntax,
  InsertSyntax,
  MergeClauseSyntax,
  PartitionSpec,
  PartitionSyntax,
  QuerySyntax,
  StatementSyntax,
  TableTarget,
} from "../syntax.js";
import { QueryGrammar } from "./queries.js";

const DELIMITERS: readonly (readonly [string, readonly TokenType[]])[] = [
  ["fields", [K.FIELDS, K.TERMINATED, K.BY]],
  ["escape", [K.ESCAPED, K.BY]],
  ["items", [K.COLLECTION, K.ITEMS, K.TERMINATED, K.BY]],
  ["mapKeys", [K.MAP, K.KEYS, K.TERMINATED, K.BY]],
  ["lines", [K.LINES, K.TERMINATED, K.BY]],
  ["null", [K.NULL, K.DEFINED, K.AS]],
];

/** The statements that read and write rows, and those that a script needs around them. */
class StatementGrammar extends QueryGrammar {
  constructor() {
    super();
    this.performSelfAnalysis();
  }

  readStatement(lexed: Lexed): StatementSyntax {
    return this.parseWith(lexed, () => this.statement());
  }

  readQuery(lexed: Lexed): QuerySyntax {
    return this.parseWith(lexed, () => this.query());
  }

  readTableName(lexed: Lexed): TableName {
    return this.parseWith(lexed, () => this.tableName());
  }

  private after<Body>(words: readonly TokenType[], body: () => Body): Body {
    for (const word of words) this.CONSUME(word);
    return body();
  }

  private has(index: number, ...words: readonly TokenType[]): boolean {
    return this.clause(index, words, () => true) === true;
  }

  private readonly statement = this.RULE(
    "statement",
    (): StatementSyntax =>
      this.OR<StatementSyntax>({
        ERR_MSG: "a statement such as SELECT or INSERT",
        DEF: [
          { ALT: () => this.SUBRULE(this.delete) },
          { ALT: () => this.SUBRULE(this.update) },
          { ALT: () => this.SUBRULE(this.merge) },
          { ALT: () => this.SUBRULE(this.upkeep) },
          { ALT: () => this.SUBRULE(this.alter) },
          { ALT: () => this.SUBRULE(this.cache) },
          { ALT: () => this.SUBRULE(this.routine) },
          { ALT: () => this.SUBRULE(this.queryOrInsert) },
        ],
      }),
  );

  /** INSERT is reserved, so one anywhere further on makes the statement an insert. */
  private inserts(): boolean {
    for (let at = 1; this.LA(at).image !== ""; at++) if (this.LA(at).tokenType === K.INSERT) return true;
    return false;
  }

  private readonly queryOrInsert = this.RULE("queryOrInsert", (): StatementSyntax => {
    return this.OR<StatementSyntax>([
      { GATE: () => !this.inserts(), ALT: () => ({ kind: "query", query: this.SUBRULE(this.query) }) },
      {
        ALT: () => {
          const tables: CommonTableSyntax[] = this.maybe(1, () => this.SUBRULE(this.commonTables)) ?? [];
          const from = this.clause(2, [K.FROM], () => this.SUBRULE(this.from));
          const inserts: InsertSyntax[] = [];
          this.AT_LEAST_ONE({
            GATE: () => inserts.length === 0 || from !== undefined,
            DEF: () => inserts.push(this.SUBRULE(this.insert, { ARGS: [from] })),
          });
          return { kind: "insert", with: tables, from, inserts };
        },
      },
    ]);
  });

  private readonly insert = this.RULE("insert", (from: FromSyntax | undefined): InsertSyntax => {
    const start = this.CONSUME(K.INSERT).startOffset;
    const overwrite = this.oneOf(1, [K.OVERWRITE, K.INTO]).tokenType === K.OVERWRITE;
    const isDirectory = () => this.ahead(K.LOCAL, K.DIRECTORY) || this.ahead(K.DIRECTORY, T.String);
    const target = this.OR<TableTarget | DirectoryTarget>([
      { GATE: isDirectory, ALT: () => this.SUBRULE(this.directory) },
      {
        ALT: () => {
          this.accept(2, K.TABLE);
          const name = this.SUBRULE(this.tableName);
          const partition = this.partition(3);
          this.refuse(4, K.IF, "IF NOT EXISTS on an insert");
          const columns = this.maybe(5, { GATE: () => !this.opensQuery(), DEF: () => this.SUBRULE(this.nameList) });
          return { kind: "table", overwrite, name, partition, columns: columns ?? [], start, end: this.end() };
        },
      },
    ]);
    const query = this.or(2, [
      { GATE: () => from === undefined, ALT: () => this.SUBRULE(this.query) },
      {
        ALT: (): QuerySyntax => {
          const body = this.SUBRULE(this.select);
          return { kind: "query", with: [], body, tail: this.SUBRULE(this.tail), start: body.start, end: this.end() };
        },
      },
    ]);
    return { target, query, start, end: this.end() };
  });

  private partition(index: number): PartitionSyntax {
    return this.maybe(index, () => this.SUBRULE(this.partitionSpec)) ?? [];
  }

  private readonly partitionSpec = this.RULE("partitionSpec", (): PartitionSyntax => {
    const entry = () => ({ key: this.SUBRULE(this.anyName), value: this.clause(1, [T.Eq], () => this.value()) });
    return this.after([K.PARTITION], () => this.bracketed(() => this.list(1, entry)));
  });

  private readonly directory = this.RULE("directory", (): DirectoryTarget => {
    const start = this.here();
    const local = this.accept(1, K.LOCAL);
    const path = this.after([K.DIRECTORY], () => this.string());
    const delimiters: Record<string, string> = {};
    this.clause(2, [K.ROW, K.FORMAT], () => {
      this.refuse(3, K.SERDE, "A directory written through a SerDe");
      this.CONSUME(K.DELIMITED);
      DELIMITERS.forEach(([name, words], i) => {
        this.clause(10 + i, words, () => {
          delimiters[name] = this.SUBRULE(this.stringLiteral);
        });
      });
    });
    const format = this.clause(4, [K.STORED, K.AS], () => this.SUBRULE(this.anyName))?.text?.toLowerCase();
    const provider = this.clause(5, [K.USING], () => this.SUBRULE(this.anyName))?.text?.toLowerCase();
    const options = this.clause(6, [K.OPTIONS], () =>
      this.bracketed(() => this.list(1, () => this.SUBRULE(this.property))),
    );
    return {
      kind: "directory",
      local,
      path,
      format,
      provider,
      options: new Map(options),
      delimiters,
      start,
      end: this.end(),
    };
  });

  private readonly property = this.RULE("property", (): readonly [string, string] => {
    const word = (index: number): string => {
      const token = this.oneOf(index, [T.String, T.Number, T.AnyName]);
      return token.tokenType === T.String ? stringOf(token) : token.image;
    };
    const key = word(1);
    this.accept(1, T.Eq);
    return [key, word(2)];
  });

  private readonly assignments = this.RULE("assignments", (): Assignments => {
    this.CONSUME(K.SET);
    return this.list(1, () => {
      const first = this.SUBRULE(this.anyName);
      const column = this.clause(1, [T.Dot], () => this.SUBRULE(this.anyName)) ?? first;
      return { column, value: this.after([T.Eq], () => this.value()) };
    });
  });

  private readonly delete = this.RULE("delete", (): StatementSyntax => {
    const table = this.after([K.DELETE, K.FROM], () => this.SUBRULE(this.table));
    return { kind: "delete", table, where: this.clause(1, [K.WHERE], () => this.value()) };
  });

  private readonly update = this.RULE("update", (): StatementSyntax => {
    const table = this.after([K.UPDATE], () => this.SUBRULE(this.table));
    const assignments = this.SUBRULE(this.assignments);
    return { kind: "update", table, assignments, where: this.clause(1, [K.WHERE], () => this.value()) };
  });

  private readonly merge = this.RULE("merge", (): StatementSyntax => {
    const table = this.after([K.MERGE, K.INTO], () => this.SUBRULE(this.table));
    const using = this.after([K.USING], () => this.SUBRULE(this.table));
    const on = this.after([K.ON], () => this.value());
    const clauses: MergeClauseSyntax[] = [];
    this.AT_LEAST_ONE(() => clauses.push(this.SUBRULE(this.mergeClause)));
    return { kind: "merge", table, using, on, clauses };
  });

  private readonly mergeClause = this.RULE("mergeClause", (): MergeClauseSyntax => {
    const start = this.CONSUME(K.WHEN).startOffset;
    const matched = !this.accept(1, K.NOT);
    this.CONSUME(K.MATCHED);
    const condition = this.clause(2, [K.AND], () => this.value());
    this.CONSUME(K.THEN);
    const action = this.OR<Pick<MergeClauseSyntax, "action"> & Partial<MergeClauseSyntax>>([
      { GATE: () => matched, ALT: () => this.after([K.DELETE], () => ({ action: "delete" })) },
      {
        GATE: () => matched,
        ALT: () => this.after([K.UPDATE], () => ({ action: "update", assignments: this.SUBRULE(this.assignments) })),
      },
      {
        GATE: () => !matched,
        ALT: () => {
          const columns = this.after([K.INSERT], () => this.maybe(3, () => this.SUBRULE(this.nameList))) ?? [];
          const values = this.after([K.VALUES], () => this.bracketed(() => this.SUBRULE(this.values)));
          return { action: "insert", columns, values };
        },
      },
    ]);
    return { condition, assignments: [], columns: [], values: [], ...action, start, end: this.end() };
  });

  private readonly upkeep = this.RULE("upkeep", (): StatementSyntax => {
    const table = (index: number) => ({ name: this.SUBRULE(this.tableName), partition: this.partition(index) });
    return this.OR<StatementSyntax>([
      {
        ALT: () => {
          this.after([K.TRUNCATE], () => this.accept(1, K.TABLE));
          return { kind: "truncate", ...table(2) };
        },
      },
      { ALT: () => this.after([K.MSCK, K.REPAIR, K.TABLE], () => ({ kind: "repair", ...table(3) })) },
      {
        ALT: () => {
          const target = this.after([K.ANALYZE, K.TABLE], () => table(4));
          const columns = this.after([K.COMPUTE, K.STATISTICS], () => this.has(5, K.FOR, K.COLUMNS));
          return { kind: "analyze", ...target, columns };
        },
      },
      {
        ALT: () => {
          const local = this.after([K.LOAD, K.DATA], () => this.accept(6, K.LOCAL));
          const path = this.after([K.INPATH], () => this.string());
          const overwrite = this.accept(7, K.OVERWRITE);
          return { kind: "load", local, path, overwrite, ...this.after([K.INTO, K.TABLE], () => table(8)) };
        },
      },
    ]);
  });

  private readonly alter = this.RULE("alter", (): StatementSyntax => {
    const name = this.after([K.ALTER, K.TABLE], () => this.SUBRULE(this.tableName));
    const adds = this.oneOf(1, [K.ADD, K.DROP]).tokenType === K.ADD;
    this.clause(1, [K.IF], () => [this.accept(2, K.NOT), this.CONSUME(K.EXISTS)]);
    const specs: PartitionSpec[] = [];
    this.AT_LEAST_ONE(() => {
      const partition = this.SUBRULE(this.partitionSpec);
      specs.push({ partition, location: this.clause(3, [K.LOCATION], () => this.string()) });
      this.accept(4, T.Comma);
    });
    return { kind: adds ? "add partitions" : "drop partitions", name, specs };
  });

  private readonly cache = this.RULE("cache", (): StatementSyntax => {
    this.after([K.CACHE], () => this.maybe(1, () => this.CONSUME(T.Word)));
    const name = this.after([K.TABLE], () => this.SUBRULE(this.tableName));
    this.clause(2, [K.OPTIONS], () => this.bracketed(() => this.list(1, () => this.SUBRULE(this.property))));
    this.accept(3, K.AS);
    return { kind: "cache", name, query: this.maybe(4, () => this.SUBRULE(this.query)) };
  });

  private readonly routine = this.RULE("routine", (): StatementSyntax => {
    this.after([K.CREATE], () => this.has(1, K.OR, K.REPLACE));
    this.accept(2, K.TEMPORARY);
    const named = (): string => {
      this.has(3, K.IF, K.NOT, K.EXISTS);
      return this.SUBRULE(this.tableName).name;
    };
    const isMacro = this.oneOf(1, [K.FUNCTION, K.MACRO]).tokenType === K.MACRO;
    const name = named();
    return this.OR<StatementSyntax>([
      {
        GATE: () => !isMacro,
        ALT: () => {
          const className = this.after([K.AS], () => this.SUBRULE(this.stringLiteral));
          const jar = () => this.after([K.JAR], () => this.SUBRULE(this.stringLiteral));
          return { kind: "function", name, className, jars: this.clause(4, [K.USING], () => this.list(1, jar)) ?? [] };
        },
      },
      {
        ALT: () => {
          const field = () => ({
            name: this.SUBRULE(this.anyName).text?.toLowerCase(),
            type: this.SUBRULE(this.dataType),
          });
          const parameters = this.bracketed(() => this.maybe(5, () => this.list(2, field))) ?? [];
          return { kind: "macro", name, parameters, body: this.value() };
        },
      },
    ]);
  });
}

let grammar: StatementGrammar | undefined;

/** Throws `ParseError` at the first thing that does not fit. */
export function parseStatement(lexed: Lexed): StatementSyntax {
  grammar ??= new StatementGrammar();
  return grammar.readStatement(lexed);
}

export function parseTableName(lexed: Lexed): TableName {
  grammar ??= new StatementGrammar();
  return grammar.readTableName(lexed);
}

export function parseQuery(lexed: Lexed): QuerySyntax {
  grammar ??= new StatementGrammar();
  return grammar.readQuery(lexed);
}
