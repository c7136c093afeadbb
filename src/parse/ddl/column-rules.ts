import { EOF, type IToken } from "chevrotain";
import { BaseParser, foldCase, type Name } from "../base-parser.js";
import { ParseError } from "../diagnostic.js";
import { K, spanOf, T } from "../tokens.js";
import type { ColumnList, ColumnSpec, Constraint } from "./syntax.js";

const CONSTRAINT_STATES = [K.ENABLE, K.DISABLE, K.VALIDATE, K.NOVALIDATE, K.RELY, K.NORELY, K.ENFORCED];

/** Columns and constraints. */
export abstract class ColumnRules extends BaseParser {
  /** Whether the token so many places ahead is one of these lower-case words, keyword or not. */
  protected isWord(distance: number, ...words: readonly string[]): boolean {
    return words.includes(this.LA(distance).image.toLowerCase());
  }

  /** Passes over the rest of the statement and returns it. */
  protected rest(): IToken[] {
    const tokens: IToken[] = [];
    for (; !this.RECORDING_PHASE && this.LA(1).tokenType !== EOF; this.SKIP_TOKEN()) tokens.push(this.LA(1));
    return tokens;
  }

  /** Brackets whose content does not matter to a schema. */
  protected readonly bracketed = this.RULE("bracketed", (): void => {
    const open = this.CONSUME(T.LParen);
    this.ACTION(() => {
      for (let depth = 1; depth > 0; this.SKIP_TOKEN()) {
        const { tokenType } = this.LA(1);
        if (tokenType === EOF) throw new ParseError("This bracket is never closed.", spanOf(open));
        depth += tokenType === T.LParen ? 1 : tokenType === T.RParen ? -1 : 0;
      }
    });
  });

  protected readonly columnName = this.RULE("columnName", (): Name => {
    const name = this.SUBRULE(this.anyName);
    return this.ACTION(() => ({ text: foldCase(name.text), start: name.start, end: name.end }));
  });

  protected readonly columnNames = this.RULE("columnNames", (): Name[] => {
    const names = this.SUBRULE(this.nameList);
    return this.ACTION(() => names.map((name) => ({ ...name, text: foldCase(name.text) })));
  });

  /** The content of a table's brackets. */
  protected readonly tableElements = this.RULE("tableElements", (): ColumnList => {
    const list: ColumnList = { columns: [], constraints: [] };
    this.AT_LEAST_ONE_SEP({
      SEP: T.Comma,
      ERR_MSG: "a column's name",
      DEF: () => {
        this.ACTION(() => this.refuseStrayComma());
        this.OR({
          ERR_MSG: "a column's name",
          DEF: [
            { GATE: () => this.atConstraint(), ALT: () => this.SUBRULE(this.constraint, { ARGS: [list.constraints] }) },
            { ALT: () => list.columns.push(this.SUBRULE(this.column, { ARGS: [list.constraints] })) },
          ],
        });
      },
    });
    return list;
  });

  /** Closes a list of columns, where the usual slip is a missing comma. */
  protected readonly endOfColumns = this.RULE("endOfColumns", (): void => {
    this.OR({ DEF: [{ ALT: () => this.CONSUME(T.RParen) }], ERR_MSG: '"," or ")" after the column' });
  });

  protected readonly column = this.RULE("column", (constraints: Constraint[]): ColumnSpec => {
    const name = this.SUBRULE(this.columnName);
    const type = this.SUBRULE(this.dataType);
    let comment: string | undefined;
    this.MANY(() =>
      this.OR([
        { ALT: () => (comment = this.SUBRULE(this.comment)) },
        { ALT: () => this.CONSUME(K.NULL) },
        { ALT: () => this.SUBRULE(this.generated) },
        { ALT: () => [this.CONSUME(K.COLLATE), this.SUBRULE(this.anyName)] },
        { ALT: () => this.SUBRULE(this.constraint, { ARGS: [constraints, name] }) },
      ]),
    );
    return { name, type, comment };
  });

  /** A constraint of the table, or of `column`. */
  protected readonly constraint = this.RULE("constraint", (found: Constraint[], column?: Name): void => {
    let kind: Constraint["kind"] | undefined;
    let columns = column === undefined ? [] : [column];
    const name = this.OPTION(() => {
      this.CONSUME(K.CONSTRAINT);
      return this.SUBRULE(this.columnName).text;
    });
    this.OR([
      {
        ALT: () => {
          for (const word of [K.NOT, K.NULL]) this.CONSUME(word);
          kind = "not null";
        },
      },
      {
        ALT: () => {
          for (const word of [K.PRIMARY, K.KEY]) this.CONSUME(word);
          columns = this.OPTION1(() => this.SUBRULE(this.columnNames)) ?? columns;
          kind = "primary key";
        },
      },
      { ALT: () => [this.CONSUME(K.UNIQUE), this.OPTION2(() => this.SUBRULE(this.nameList))] },
      { ALT: () => [this.CONSUME(K.CHECK), this.SUBRULE(this.bracketed)] },
      { ALT: () => [this.CONSUME(K.DEFAULT), this.SUBRULE(this.defaultValue)] },
      { ALT: () => this.SUBRULE(this.foreignKey) },
    ]);
    const states = new Set<unknown>();
    this.MANY({
      GATE: () => !this.ahead(K.NOT, K.NULL),
      DEF: () => {
        if (this.accept(3, K.NOT)) states.add(K.DISABLE);
        states.add(this.OR1(CONSTRAINT_STATES.map((word) => ({ ALT: () => this.CONSUME(word) }))).tokenType);
      },
    });
    this.ACTION(() => {
      // Hive enforces no primary key, so DISABLE is its normal state; NORELY is how its author disowns it.
      const trusted = states.has(K.RELY) || !states.has(kind === "not null" ? K.DISABLE : K.NORELY);
      if (kind !== undefined && trusted) found.push({ kind, name, columns });
    });
  });

  /** Spark's `GENERATED ALWAYS AS (…)` and `GENERATED BY DEFAULT AS IDENTITY`. */
  private readonly generated = this.RULE("generated", (): void => {
    this.CONSUME(K.GENERATED);
    this.AT_LEAST_ONE({ GATE: () => !this.ahead(K.AS), DEF: () => this.CONSUME(T.AnyName) });
    this.CONSUME(K.AS);
    this.OPTION({ GATE: () => this.isWord(1, "identity"), DEF: () => this.CONSUME(T.Word) });
    this.OPTION1(() => this.SUBRULE(this.bracketed));
  });

  private readonly foreignKey = this.RULE("foreignKey", (): void => {
    this.OPTION(() => [this.CONSUME(K.FOREIGN), this.CONSUME(K.KEY), this.SUBRULE(this.nameList)]);
    this.CONSUME(K.REFERENCES);
    this.SUBRULE(this.tableName);
    this.OPTION1(() => this.SUBRULE1(this.nameList));
  });

  /** A literal, a typed literal, a call or a cast. */
  private readonly defaultValue = this.RULE("defaultValue", (): void => {
    this.accept(1, T.Minus);
    this.OR([
      { ALT: () => this.CONSUME(T.Number) },
      { ALT: () => this.CONSUME(T.String) },
      {
        ALT: () => [this.CONSUME(T.AnyName), this.accept(2, T.String), this.OPTION(() => this.SUBRULE(this.bracketed))],
      },
      { ALT: () => this.SUBRULE1(this.bracketed) },
    ]);
  });

  protected atConstraint(): boolean {
    const { tokenType } = this.LA(1);
    if (tokenType === K.CONSTRAINT) return this.isWord(3, "primary", "foreign", "unique", "check");
    if (tokenType === K.PRIMARY || tokenType === K.FOREIGN) return this.isWord(2, "key");
    return (tokenType === K.UNIQUE || tokenType === K.CHECK) && this.isWord(2, "(");
  }

  private refuseStrayComma(): void {
    const { tokenType } = this.LA(1);
    if (tokenType !== T.RParen && tokenType !== T.Comma) return;
    throw new ParseError("No column follows this comma. Remove it.", spanOf(this.LA(0)));
  }
}
