import { describe, expect, it } from "vitest";
import { outline, read, tablesOf } from "./ddl.js";

const avro = (fields: object[]) => `'avro.schema.literal'='${JSON.stringify({ type: "record", name: "r", fields })}'`;

describe("CREATE TABLE", () => {
  it.each([
    [
      "CREATE EXTERNAL TABLE IF NOT EXISTS `Shop.Orders` (ID INT) PARTITIONED BY (Dt STRING)",
      "shop.orders(id int) by (dt string)",
    ],
    [
      "create table cat.db.t (date date, select int, 7d int, 2020 int, a$b int, `名 字` int)",
      "db.t(date date, select int, 7d int, 2020 int, a$b int, 名 字 int)",
    ],
    [
      "create table t (comment string comment 'x', constraint int, primary int, check int)",
      "t(comment string, constraint int, primary int, check int)",
    ],
    [
      "create table t (a int not null, b int not null disable, c int constraint n not null disable rely)",
      "t(a int!, b int, c int!)",
    ],
    [
      "create table t (a int default -1 check (a > (0)) enable not null, b date default current_date(), c int references u(x) disable)",
      "t(a int!, b date, c int)",
    ],
    [
      "create table t (a int, unique (a) disable, constraint f foreign key (a) references d.u (x) disable novalidate)",
      "t(a int)",
    ],
    [
      "create table t (dt string, a int) using parquet options (path '/x', a.b = true) partitioned by (dt)",
      "t(a int) by (dt string)",
    ],
    ["create table t (a int, dt string) using iceberg partitioned by (dt)", "t(a int) by (dt string)"],
    ["create table t (dt string, a int) using iceberg partitioned by (dt)", "t(dt string, a int)"],
    ["create table t (a int) partitioned by (dt string) stored by iceberg stored as orc", "t(a int) by (dt string)"],
    [
      "create table t (a int) partitioned by (p int) row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
      "t(a string) by (p int)",
    ],
    ["create table t (a int) -- it's;\n stored as orc // why\n location '${dir}'", "t(a int)"],
    [
      `create table t stored as avro tblproperties (${avro([
        { name: "Id", type: ["null", "long"] },
        {
          name: "p",
          type: { type: "record", name: "n.P", fields: [{ name: "e", type: { type: "enum", name: "E" } }] },
        },
        { name: "q", type: { type: "map", values: { type: "array", items: "P" } } },
        { name: "d", type: { type: "bytes", logicalType: "decimal", precision: 9, scale: 2 } },
        { name: "u", type: ["int", "null", "string"] },
      ])})`,
      "t(id bigint, p struct<e:string>, q map<string,array<struct<e:string>>>, d decimal(9,2), u uniontype<int,string>)",
    ],
  ])("%s", (ddl, expected) => {
    expect(tablesOf(ddl).map(outline)).toEqual([expected]);
  });

  it("keeps comments, keys, buckets and skew", () => {
    const [table] =
      tablesOf(`create table t (a bigint comment "it's" ' ok', b int, primary key (a, dt) disable novalidate)
      comment 'x\\;y' partitioned by (dt string) clustered by (A) sorted by (a, b desc) into 4 buckets
      skewed by (a) on (1, '9007199254740993') stored as directories stored as orc`);
    expect(table).toMatchObject({
      columns: [{ comment: "it's ok" }, {}],
      comment: "x;y",
      key: ["a"],
      buckets: { by: ["a"], count: 4, sortedBy: ["a", { desc: "b" }] },
      hotKeys: { a: [1, 9007199254740993n] },
    });
    expect(tablesOf("create table t (a int primary key disable norely)")[0].key).toBeUndefined();
  });

  it.each([
    [
      "stored as orc location '/x' tblproperties ('transactional'='TRUE', 'orc.compress'='ZLIB', 'numRows'='1')",
      { format: "orc", transactional: true, properties: { "orc.compress": "ZLIB" } },
    ],
    [
      "row format delimited fields terminated by '\\001' escaped by '\\\\' null defined as ''",
      { delimiters: { fields: "\x01", escape: "\\", null: "" } },
    ],
    [
      "row format serde 'a.S' with serdeproperties ('input.regex'='.', 'db.password'='p') stored as inputformat 'a.I' outputformat 'a.O'",
      { format: { input: "a.I", output: "a.O" }, serde: { class: "a.S", properties: { "input.regex": "." } } },
    ],
    [
      "stored by 'a.Jdbc' with serdeproperties ('x'='y') tblproperties ('hive.sql.dbcp.password'='p')",
      { handler: "a.Jdbc" },
    ],
    ["using PARQUET", { provider: "parquet" }],
    [
      "using iceberg partitioned by (days(ts), bucket(8, a), a)",
      {
        handler: "iceberg",
        transforms: [
          { transform: "day", column: "ts" },
          { transform: "bucket", column: "a", width: 8 },
          { transform: "identity", column: "a" },
        ],
      },
    ],
    [
      "partitioned by spec (month(ts)) stored by iceberg",
      { handler: "iceberg", transforms: [{ transform: "month", column: "ts" }] },
    ],
  ])("stores %s", (clauses, storage) => {
    expect(tablesOf(`create table t (a int, ts timestamp) ${clauses}`)[0].storage).toEqual(storage);
  });
});

describe("pasted SHOW CREATE TABLE", () => {
  const shown = (name: string) => [
    `CREATE TABLE \`dw.${name}\`(`,
    "  `a` string COMMENT 'x | y')",
    "ROW FORMAT SERDE",
    "  'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'",
    "WITH SERDEPROPERTIES (",
    "  'colelction.delim'=',', 'serialization.format'='1')",
    "STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.TextInputFormat'",
    "OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat'",
  ];
  const byHand = (name: string) =>
    `create table dw.${name} (a string comment 'x | y') row format delimited collection items terminated by ',' stored as textfile;`;
  const border = "+-----------------+--+";

  it.each([
    ["bare", (name: string) => shown(name)],
    [
      "the Hive CLI",
      (name: string) => [`hive (dw)> show create table ${name};`, "OK", ...shown(name), "Time taken: 0.1 seconds"],
    ],
    [
      "beeline",
      (name: string) => [
        `0: jdbc:hive2://host:10000> show create table ${name};`,
        "INFO  : Compiling command(queryId=it's)",
        ...[border, "|   createtab_stmt   |", border, ...shown(name).map((line) => `| ${line}   |`), border],
        "8 rows selected (0.1 seconds)",
      ],
    ],
  ])("reads %s output like the DDL written by hand", (_, lines) => {
    expect(tablesOf([...lines("one"), ...lines("two")].join("\n"))).toEqual(tablesOf(byHand("one") + byHand("two")));
  });
});

describe("faults", () => {
  it.each([
    ["create table t (a int\n b int)", '2:2 error: Expected "," or ")" after the column, but found "b"'],
    [
      "create table t (a int，b int)",
      '1:22 error: Expected "," or ")" after the column, but found the character "，" (U+FF0C)',
    ],
    ["create table t (a decimal(18,2 ,\n b int)", "1:26 error: This bracket is never closed"],
    ["create table t (a int, A int)", "1:24 error: The table has the column a twice"],
    [
      "create table t (dt int) partitioned by (dt int)",
      "1:41 error: The table has the column dt twice. Name a partition",
    ],
    ["create table t (a int) using orc partitioned by (b)", "1:50 error: The table has no column b"],
    ["create table t (a int) partitioned by (weeks(a))", "1:40 error: This is no partition transform"],
    ["create table t (a int) stored as orcc", "1:34 error: orcc is not a file format"],
    ["create table t (a int comment 'don't',\n b int comment 'x')", "1:37 error: This string is never closed"],
    ["create tabel t (a int)", "1:8 error: Expected TABLE or VIEW"],
    ["x- a comment\nselect 1", '1:1 error: No statement starts with "x"'],
    ["create table t", "1:14 error: This table has no columns"],
    ["create table t (`a.b` int)", '1:14 error: t cannot be typed: the name "a.b"'],
    ["create table t (a struct<x:int,X:int>)", "1:14 error: t cannot be typed: the column a has the field x twice"],
    ["create table ${db}.t (a int)", "1:14 error: A name in ${db}.t holds a variable. Give its value with --var db="],
    [
      "create table t (a int) clustered by (a) into ${N} buckets",
      "1:46 error: This variable has no value. Give its value with --var N=",
    ],
    ["create table t (a ${type})", "1:19 error: This variable has no value"],
    ["select 'a;\ncreate table t (a int);\nselect 'b", "1:8 error: This string runs on"],
    [
      "create table t stored as avro tblproperties ('avro.schema.literal'='{')",
      "1:14 error: The avro.schema.literal of this table is not JSON",
    ],
    [
      `create table t stored as avro tblproperties (${avro([{ name: "next", type: "r" }])})`,
      "1:14 error: The avro.schema.literal of this table refers to itself",
    ],
    ["create table t stored as avro tblproperties ('avro.schema.url'='/x')", "1:14 warning: t is left out"],
    ["create table t like u", "1:21 warning: t is left out: it is LIKE u"],
    [
      "create view d.v (a comment 'x') with schema compensation as select 1",
      "1:13 warning: d.v is left out: its columns come from a query",
    ],
    ["create table t stored as orc as select 1 a", "1:14 warning: t is left out: its columns come from a query"],
  ])("%s", (ddl, expected) => {
    expect(read(ddl)).toMatchObject({ tables: [], notes: [expect.stringContaining(`a.hql:${expected}`)] });
  });
});
