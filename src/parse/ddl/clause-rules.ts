import type { TokenType } from "chevrotain";
import type { Buckets, PartitionTransform } from "../../schema/table-definition.js";
import type { Name } from "../base-parser.js";
import { ParseError } from "../diagnostic.js";
import { K, spanOf, stringOf, T } from "../tokens.js";
import { ColumnRules } from "./column-rules.js";
import { formatNamed } from "./storage.js";
import type { Clauses, ColumnSpec, Constraint, PartitionField, Properties } from "./syntax.js";

const TRANSFORM = /^(identity|bucket|truncate|year|month|day|hour)s?$/;
const DELIMITERS: Readonly<Record<string, readonly TokenType[]>> = {
  fields: [K.FIELDS, K.TERMINATED, K.BY],
  escape: [K.ESCAPED, K.BY],
  items: [K.COLLECTION, K.ITEMS, K.TERMINATED, K.BY],
  mapKeys: [K.MAP, K.KEYS, K.TERMINATED, K.BY],
  lines: [K.LINES, K.TERMINATED, K.BY],
  null: [K.NULL, K.DEFINED, K.AS],
};

/** What follows a table's columns. Spark takes these clauses in any order, so this grammar does too. */
export abstract class ClauseRules extends ColumnRules {
  protected words(...words: readonly TokenType[]): void {
    for (const word of words) this.CONSUME(word);
  }

  protected readonly clause = this.RULE("clause", (constraints: Constraint[]): Clauses => {
    return this.OR<Clauses>([
      { ALT: () => ({ comment: this.SUBRULE(this.comment) }) },
      { ALT: () => this.SUBRULE(this.partitionedBy, { ARGS: [constraints] }) },
      { ALT: () => ({ buckets: this.SUBRULE(this.clusteredBy) }) },
      { ALT: () => ({ skew: this.SUBRULE(this.skewedBy) }) },
      { ALT: () => this.SUBRULE(this.rowFormat) },
      { ALT: () => this.SUBRULE(this.stored) },
      {
        ALT: () => this.after([K.WITH, K.SERDEPROPERTIES], () => ({ serdeProperties: this.SUBRULE(this.properties) })),
      },
      { ALT: () => this.after([K.TBLPROPERTIES], () => ({ properties: this.SUBRULE1(this.properties) })) },
      { ALT: () => this.after([K.USING], () => ({ provider: this.SUBRULE(this.tableName).name })) },
      { ALT: () => this.after([K.OPTIONS], () => ({ serdeProperties: this.SUBRULE2(this.properties) })) },
      { ALT: () => this.SUBRULE(this.clauseWithoutEffect) },
    ]);
  });

  /** Keywords, then whatever `read` reads. */
  protected after<Result>(words: readonly TokenType[], read: () => Result): Result {
    this.words(...words);
    return read();
  }

  private readonly clauseWithoutEffect = this.RULE("clauseWithoutEffect", (): Clauses => {
    const orderedBy = (): void => {
      this.CONSUME(K.WRITE);
      this.MANY({ GATE: () => this.isWord(1, "locally", "ordered"), DEF: () => this.CONSUME(T.Word) });
      this.CONSUME1(K.BY);
      this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF: () => this.SUBRULE(this.sortKey) });
    };
    this.OR([
      {
        ALT: () =>
          this.after([K.LOCATION], () =>
            this.OR1([T.String, T.Variable].map((type) => ({ ALT: () => this.CONSUME(type) }))),
          ),
      },
      { ALT: () => this.after([K.CLUSTER, K.BY], () => this.SUBRULE(this.bracketed)) },
      { ALT: orderedBy },
    ]);
    return {};
  });

  private readonly partitionedBy = this.RULE("partitionedBy", (constraints: Constraint[]): Clauses => {
    this.CONSUME(K.PARTITIONED);
    this.OR([{ ALT: () => this.CONSUME(K.BY) }, { ALT: () => this.CONSUME(K.ON) }]);
    this.accept(1, K.SPEC);
    return this.SUBRULE(this.partitionList, { ARGS: [constraints] });
  });

  protected readonly partitionList = this.RULE("partitionList", (constraints: Constraint[]): Clauses => {
    const partitionColumns: ColumnSpec[] = [];
    const partitionFields: PartitionField[] = [];
    this.CONSUME(T.LParen);
    this.AT_LEAST_ONE_SEP({
      SEP: T.Comma,
      ERR_MSG: "a partition column",
      DEF: () =>
        this.OR({
          ERR_MSG: "a partition column",
          DEF: [
            {
              GATE: () => this.isWord(2, ",", ")", "("),
              ALT: () => partitionFields.push(this.SUBRULE(this.partitionField)),
            },
            { ALT: () => partitionColumns.push(this.SUBRULE(this.column, { ARGS: [constraints] })) },
          ],
        }),
    });
    this.SUBRULE(this.endOfColumns);
    return { partitionColumns, partitionFields };
  });

  /** `dt`, `days(ts)`, `bucket(16, id)` or `truncate(name, 4)` */
  protected readonly partitionField = this.RULE("partitionField", (): PartitionField => {
    const head = this.SUBRULE(this.columnName);
    const given = this.OPTION(() => this.SUBRULE(this.columnNames));
    return this.ACTION(() => {
      if (given === undefined) return { transform: "identity", column: head };
      const transform = TRANSFORM.exec(
        head.text === "date" ? "day" : head.text,
      )?.[1] as PartitionTransform["transform"];
      const width = given.find((name) => given.length > 1 && /^\d+$/.test(name.text));
      const column = given.find((name) => name !== width) as Name;
      const sized = transform === "bucket" || transform === "truncate";
      if (transform !== undefined && given.length === (sized ? 2 : 1) && sized === (width !== undefined)) {
        return { transform, column, ...(width && { width: Number(width.text) }) };
      }
      const known = "years, months, days or hours of a column, bucket(n, column) or truncate(n, column)";
      throw new ParseError(`This is no partition transform. Use ${known}.`, head);
    });
  });

  private readonly sortKey = this.RULE("sortKey", (): string | { desc: string } => {
    const { text } = this.SUBRULE(this.columnName);
    this.accept(1, K.ASC);
    const descending = this.accept(2, K.DESC);
    this.OPTION(() => this.words(K.NULLS, T.AnyName));
    return descending ? { desc: text } : text;
  });

  protected readonly clusteredBy = this.RULE("clusteredBy", (): Buckets => {
    const sortedBy: (string | { desc: string })[] = [];
    const by = this.after([K.CLUSTERED, K.BY], () => this.SUBRULE(this.columnNames));
    this.OPTION(() => {
      this.words(K.SORTED, K.BY, T.LParen);
      this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF: () => sortedBy.push(this.SUBRULE(this.sortKey)) });
      this.CONSUME(T.RParen);
    });
    const count = this.after([K.INTO], () => this.CONSUME(T.Number));
    this.CONSUME(K.BUCKETS);
    return this.ACTION(() => {
      if (!/^0*[1-9]\d{0,8}$/.test(count.image))
        throw new ParseError("Give a whole number of buckets, from 1.", spanOf(count));
      return { by: by.map((name) => name.text), count: Number(count.image), ...(sortedBy.length > 0 && { sortedBy }) };
    });
  });

  protected readonly skewedBy = this.RULE("skewedBy", (): Clauses["skew"] => {
    const values: string[] = [];
    const columns = this.after([K.SKEWED, K.BY], () => this.SUBRULE(this.columnNames));
    this.words(K.ON, T.LParen);
    this.AT_LEAST_ONE_SEP({
      SEP: T.Comma,
      DEF: () => {
        const bracketed = this.accept(1, T.LParen);
        values.push(this.SUBRULE(this.constant));
        this.MANY({ GATE: () => bracketed, DEF: () => this.after([T.Comma], () => this.SUBRULE1(this.constant)) });
        this.OPTION({ GATE: () => bracketed, DEF: () => this.CONSUME1(T.RParen) });
      },
    });
    this.CONSUME(T.RParen);
    this.OPTION2({ GATE: () => this.isWord(3, "directories"), DEF: () => this.words(K.STORED, K.AS, K.DIRECTORIES) });
    return this.ACTION(() => (columns.length === 1 ? { column: (columns[0] as Name).text, values } : undefined));
  });

  /** A string, a number or a dotted word, as text. */
  private readonly constant = this.RULE("constant", (): string =>
    this.OR({
      ERR_MSG: "a quoted string",
      DEF: [
        { ALT: () => this.SUBRULE(this.stringLiteral) },
        { ALT: () => (this.accept(1, T.Minus) ? "-" : "") + this.CONSUME(T.Number).image },
        {
          ALT: () => {
            const parts: string[] = [];
            this.AT_LEAST_ONE_SEP({ SEP: T.Dot, DEF: () => parts.push(this.CONSUME(T.AnyName).image) });
            return parts.join(".");
          },
        },
      ],
    }),
  );

  /** `('key' = 'value', …)`. Spark may leave out the quotes and the equals sign, and UNSET the value. */
  protected readonly properties = this.RULE("properties", (): Properties => {
    const properties = new Map<string, string>();
    this.CONSUME(T.LParen);
    this.MANY_SEP({
      SEP: T.Comma,
      DEF: () => {
        const key = this.OR({
          ERR_MSG: "a property's name in quotes",
          DEF: [
            {
              ALT: () => {
                const token = this.CONSUME(T.String);
                return this.ACTION(() => stringOf(token));
              },
            },
            { ALT: () => this.SUBRULE(this.constant) },
          ],
        });
        this.accept(1, T.Eq);
        properties.set(key, this.OPTION(() => this.SUBRULE1(this.constant)) ?? "");
      },
    });
    this.OR1({ DEF: [{ ALT: () => this.CONSUME(T.RParen) }], ERR_MSG: '"," or ")" after the property' });
    return properties;
  });

  private readonly rowFormat = this.RULE("rowFormat", (): Clauses => {
    this.words(K.ROW, K.FORMAT);
    return this.OR<Clauses>([
      { ALT: () => ({ serde: this.after([K.SERDE], () => this.SUBRULE(this.stringLiteral)) }) },
      {
        ALT: () => {
          const delimiters: Record<string, string> = {};
          const alternatives = Object.entries(DELIMITERS).map(([name, words], index) => ({
            ALT: (): void => {
              delimiters[name] = this.after(words, () => this.subrule(index + 1, this.stringLiteral));
            },
          }));
          this.CONSUME(K.DELIMITED);
          this.MANY(() => this.OR1(alternatives));
          return { delimiters };
        },
      },
    ]);
  });

  private readonly stored = this.RULE("stored", (): Clauses => {
    this.CONSUME(K.STORED);
    return this.OR<Clauses>([
      { ALT: () => ({ format: this.after([K.AS], () => this.SUBRULE(this.fileFormat)) }) },
      { ALT: () => ({ handler: this.after([K.BY], () => this.SUBRULE(this.constant)) }) },
    ]);
  });

  protected readonly fileFormat = this.RULE(
    "fileFormat",
    (): NonNullable<Clauses["format"]> =>
      this.OR({
        ERR_MSG: "a file format such as ORC",
        DEF: [
          {
            ALT: () => ({
              input: this.after([K.INPUTFORMAT], () => this.SUBRULE(this.stringLiteral)),
              output: this.after([K.OUTPUTFORMAT], () => this.SUBRULE1(this.stringLiteral)),
            }),
          },
          // A format left to a variable does not keep the columns from being known.
          { ALT: () => this.CONSUME(T.Variable).image },
          {
            ALT: () => {
              const word = this.SUBRULE(this.columnName);
              if (this.RECORDING_PHASE || formatNamed(word.text)) return word.text;
              throw new ParseError(
                `${word.text} is not a file format. Use one such as ORC, PARQUET or TEXTFILE.`,
                word,
              );
            },
          },
        ],
      }),
  );
}
