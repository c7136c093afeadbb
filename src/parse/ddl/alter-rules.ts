import type { Name } from "../base-parser.js";
import { K, T } from "../tokens.js";
import { ClauseRules } from "./clause-rules.js";
import type { Alteration, Clauses, Constraint, Placement } from "./syntax.js";

/** Words after `ALTER TABLE name` that start work on data or partitions, and leave the definition as it is. */
const UPKEEP =
  "touch archive unarchive compact concatenate recover exchange update execute write enable disable create rebuild".split(
    " ",
  );

/** What follows `ALTER TABLE name`. */
export abstract class AlterRules extends ClauseRules {
  /** Whether the alteration that starts here leaves the table's definition as it is. */
  protected atUpkeep(): boolean {
    if (this.isWord(1, "partition")) return !this.isWord(2, "column");
    if (this.isWord(1, "set")) return this.isWord(2, "location", "owner", "skewed", "identifier");
    if (this.isWord(1, "add", "drop", "replace")) {
      return this.isWord(2, "if", "branch", "tag") || (this.isWord(2, "partition") && !this.isWord(3, "field"));
    }
    return this.isWord(1, ...UPKEEP) || (this.isWord(1, "not") && this.isWord(2, "stored", "sorted"));
  }

  protected readonly alteration = this.RULE("alteration", (): Alteration => {
    const set = (clauses: Clauses): Alteration => ({ kind: "set", clauses });
    const alteration = this.OR<Alteration>({
      ERR_MSG: "a change such as ADD COLUMNS, CHANGE or RENAME TO",
      DEF: [
        { GATE: () => this.isWord(3, "field"), ALT: () => this.SUBRULE(this.partitionFieldChange) },
        { ALT: () => this.after([K.RENAME], () => this.SUBRULE(this.rename)) },
        { ALT: () => this.SUBRULE(this.addColumns) },
        { ALT: () => this.after([K.DROP], () => this.SUBRULE(this.dropPart)) },
        { ALT: () => this.SUBRULE(this.changeColumn) },
        { ALT: () => set(this.after([K.SET], () => this.SUBRULE(this.setting))) },
        { ALT: () => this.SUBRULE(this.unset) },
        { ALT: () => set({ buckets: this.SUBRULE(this.clusteredBy) }) },
        { ALT: () => set({ skew: this.SUBRULE(this.skewedBy) }) },
        {
          GATE: () => this.isWord(2, "skewed"),
          ALT: () => this.after([K.NOT, K.SKEWED], () => set({ skew: undefined })),
        },
        { ALT: () => this.after([K.NOT, K.CLUSTERED], () => set({ buckets: undefined })) },
        {
          ALT: () => {
            const to = this.after([K.PARTITION, K.COLUMN, T.LParen], () => this.SUBRULE(this.column, { ARGS: [[]] }));
            this.CONSUME(T.RParen);
            return { kind: "change", column: to.name, to };
          },
        },
        {
          GATE: () => this.isWord(1, "convert") && this.isWord(3, "iceberg"),
          ALT: () => {
            this.words(T.Word, K.TO, T.Word);
            this.rest();
            return set({ handler: "iceberg" });
          },
        },
      ],
    });
    this.accept(1, K.CASCADE);
    this.accept(2, K.RESTRICT);
    return alteration;
  });

  private readonly partitionFieldChange = this.RULE("partitionFieldChange", (): Alteration => {
    const verb = this.OR([K.ADD, K.DROP, K.REPLACE].map((word) => ({ ALT: () => this.CONSUME(word) }))).tokenType;
    const field = this.after([K.PARTITION, T.Word], () => this.SUBRULE(this.partitionField));
    const add = this.OPTION(() => this.after([K.WITH], () => this.SUBRULE1(this.partitionField)));
    this.OPTION1(() => this.words(K.AS, T.AnyName));
    return verb === K.ADD ? { kind: "partition field", add: field } : { kind: "partition field", drop: field, add };
  });

  private readonly rename = this.RULE(
    "rename",
    (): Alteration =>
      this.OR<Alteration>([
        { ALT: () => ({ kind: "rename", to: this.after([K.TO], () => this.SUBRULE(this.tableName)) }) },
        {
          ALT: () => ({
            kind: "change",
            column: this.after([K.COLUMN], () => this.SUBRULE(this.columnName)),
            to: { name: this.after([K.TO], () => this.SUBRULE1(this.columnName)) },
          }),
        },
      ]),
  );

  private readonly addColumns = this.RULE("addColumns", (): Alteration => {
    const verb = this.OR([K.ADD, K.REPLACE].map((word) => ({ ALT: () => this.CONSUME(word) }))).tokenType;
    this.OPTION({
      GATE: () => !this.atConstraint(),
      DEF: () => this.OR1([K.COLUMNS, K.COLUMN].map((word) => ({ ALT: () => this.CONSUME(word) }))),
    });
    const bracketed = this.accept(1, T.LParen);
    const list = this.SUBRULE(this.tableElements);
    const placement = this.OPTION2(() => this.SUBRULE(this.placement));
    this.OR2([
      { GATE: () => bracketed, ALT: () => this.SUBRULE(this.endOfColumns) },
      { GATE: () => !bracketed, ALT: () => {} },
    ]);
    return {
      kind: verb === K.ADD ? "add" : "replace",
      columns: list.columns,
      constraints: list.constraints,
      placement,
    };
  });

  private readonly dropPart = this.RULE(
    "dropPart",
    (): Alteration =>
      this.OR<Alteration>([
        {
          ALT: () => ({
            kind: "drop constraint",
            name: this.after([K.CONSTRAINT], () => this.SUBRULE(this.columnName)).text,
          }),
        },
        {
          ALT: () => {
            const names: Name[] = [];
            this.OR1([K.COLUMNS, K.COLUMN].map((word) => ({ ALT: () => this.CONSUME(word) })));
            this.OPTION(() => this.words(K.IF, K.EXISTS));
            this.accept(1, T.LParen);
            this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF: () => names.push(this.SUBRULE1(this.columnName)) });
            this.accept(2, T.RParen);
            return { kind: "drop columns", names };
          },
        },
      ]),
  );

  /** Hive's `CHANGE old new type`, and Spark's `ALTER COLUMN name` with one change. */
  private readonly changeColumn = this.RULE("changeColumn", (): Alteration => {
    const verb = this.OR([K.CHANGE, K.ALTER].map((word) => ({ ALT: () => this.CONSUME(word) }))).tokenType;
    this.accept(1, K.COLUMN);
    const column = this.SUBRULE(this.columnName);
    const constraints: Constraint[] = [];
    const change = { kind: "change", column, to: {}, constraints } as const;
    // In Hive's form, `type` and `comment` are likely new names.
    const spark = (): boolean => verb === K.ALTER || this.LA(2).tokenType === T.String || this.isWord(2, "not");
    return this.OR1<Alteration>([
      {
        GATE: spark,
        ALT: () => ({ ...change, to: { type: this.after([K.TYPE], () => this.SUBRULE(this.dataType)) } }),
      },
      { GATE: spark, ALT: () => ({ ...change, to: { comment: this.SUBRULE(this.comment) } }) },
      { GATE: spark, ALT: () => this.after([K.DROP, K.NOT, K.NULL], () => ({ ...change, nullable: true })) },
      {
        GATE: spark,
        ALT: () => this.after([K.SET], () => this.SUBRULE(this.constraint, { ARGS: [constraints, column] }) ?? change),
      },
      { GATE: spark, ALT: () => ({ ...change, placement: this.SUBRULE(this.placement) }) },
      {
        ALT: () => ({
          ...change,
          to: this.SUBRULE(this.column, { ARGS: [constraints] }),
          placement: this.OPTION(() => this.SUBRULE1(this.placement)),
        }),
      },
    ]);
  });

  private readonly placement = this.RULE(
    "placement",
    (): Placement =>
      this.OR<Placement>([
        { ALT: () => this.after([K.FIRST], () => "first") },
        { ALT: () => ({ after: this.after([K.AFTER], () => this.SUBRULE(this.columnName)) }) },
      ]),
  );

  private readonly setting = this.RULE(
    "setting",
    (): Clauses =>
      this.OR<Clauses>([
        { ALT: () => ({ properties: this.after([K.TBLPROPERTIES], () => this.SUBRULE(this.properties)) }) },
        { ALT: () => ({ serdeProperties: this.after([K.SERDEPROPERTIES], () => this.SUBRULE1(this.properties)) }) },
        {
          ALT: () => ({
            format: this.after([K.FILEFORMAT], () => this.SUBRULE(this.fileFormat)),
            serde: this.OPTION(() => this.after([K.SERDE], () => this.SUBRULE(this.stringLiteral))),
          }),
        },
        {
          ALT: () => ({
            serde: this.after([K.SERDE], () => this.SUBRULE1(this.stringLiteral)),
            serdeProperties: this.OPTION1(() =>
              this.after([K.WITH, K.SERDEPROPERTIES], () => this.SUBRULE2(this.properties)),
            ),
          }),
        },
        { ALT: () => this.after([K.PARTITION, K.SPEC], () => this.SUBRULE(this.partitionList, { ARGS: [[]] })) },
      ]),
  );

  private readonly unset = this.RULE("unset", (): Alteration => {
    this.CONSUME(K.UNSET);
    this.OR([K.TBLPROPERTIES, K.SERDEPROPERTIES].map((word) => ({ ALT: () => this.CONSUME(word) })));
    this.OPTION(() => this.words(K.IF, K.EXISTS));
    const properties = this.SUBRULE(this.properties);
    return this.ACTION(() => ({ kind: "unset", keys: [...properties.keys()] }));
  });
}
