import { describe, expect, it } from "vitest";
import type { DescribeQuery } from "../../src/parse/ddl/catalog.js";
import { ParseError } from "../../src/parse/diagnostic.js";
import { outline, read, tablesOf } from "./ddl.js";

describe("a script", () => {
  it.each([
    [
      "use a; create table t (x int); use b; create table t (y int); create table a.u like t",
      ["a.t(x int)", "b.t(y int)", "a.u(y int)"],
    ],
    ["create database d\nuse d;\ncreate table t (\nuse int\n)", ["d.t(use int)"]],
    ["create table t (x int); drop table t purge; create table t (y int)", ["t(y int)"]],
    ["create table t (x int); create or replace table t (y int) using delta", ["t(y int)"]],
    ["create table a.t (x int); create table b.t (x int); drop database if exists a cascade", ["b.t(x int)"]],
    ["create temporary table s (x int); create table t like s; drop table s", ["t(x int)"]],
    ["create table tmp_${day} (x int); insert into tmp_${day} values (1); drop table tmp_${day}", []],
    ["set hivevar:db=a; set t=b_${db}; create table ${hivevar:db}.${hiveconf:t} (x int)", ["a.b_a(x int)"]],
    [
      "create database d comment 'x'; add jar /a/*.jar; create temporary function f as 'F'; msck repair table t; drop function f",
      [],
    ],
    [
      "create table t (x int); create table u like t; alter table t add columns (y int)",
      ["t(x int, y int)", "u(x int)"],
    ],
    ["use d; create table t (x int); alter table t rename to u; create table t (y int)", ["d.u(x int)", "d.t(y int)"]],
    ["alter table t add columns (y int); drop table t; create table t (x int)", ["t(x int)"]],
  ])("%s", (script, expected) => {
    expect(tablesOf(script).map(outline)).toEqual(expected);
  });
});

describe("ALTER TABLE", () => {
  const altered = (...changes: string[]) =>
    read(
      `create table t (a int comment 'A', b int not null) partitioned by (dt string);\n${changes.map((c) => `alter table t ${c};`).join("")}`,
    );

  it.each([
    ["add columns (c string comment 'x', d int) cascade", "a int, b int!, c string, d int"],
    ["add column c string after a", "a int, c string, b int!"],
    ["add columns (b int)", "a int, b int!"],
    ["replace columns (b bigint, z int)", "b bigint!, z int"],
    ["change b type bigint first", "type bigint!, a int"],
    ["change column a comment string after b restrict", "b int!, comment string"],
    ["change column a a int constraint n not null enable", "a int!, b int!"],
    ["rename column b to c", "a int, c int!"],
    ["alter column a type bigint", "a bigint, b int!"],
    ["alter column a set not null", "a int!, b int!"],
    ["alter column b drop not null", "a int, b int"],
    ["alter column b first", "b int!, a int"],
    ["drop columns (b)", "a int"],
    ["add if not exists partition (dt='1') location '/x'", "a int, b int!"],
    ["partition (dt='1') change a a string", "a int, b int!"],
    ["drop partition (dt < '1')", "a int, b int!"],
    ["set location '/x'", "a int, b int!"],
  ])("%s", (change, columns) => {
    expect(altered(change)).toMatchObject({ outlines: [`t(${columns}) by (dt string)`], notes: [] });
  });

  it("follows a renamed column into keys and buckets, and keeps its comment", () => {
    const { tables } = altered(
      "add constraint pk primary key (a) disable novalidate",
      "clustered by (a) into 2 buckets",
      "change a id bigint",
      "set fileformat orc",
      "set tblproperties ('comment'='T', 'EXTERNAL'='TRUE')",
      "partition column (dt int)",
    );
    expect(tables[0]).toMatchObject({
      columns: [{ name: "id", comment: "A" }, {}],
      partitions: [{ type: { kind: "int" } }],
      key: ["id"],
      buckets: { by: ["id"] },
      comment: "T",
      storage: { format: "orc", external: true },
    });
    expect(altered("add constraint pk primary key (a) disable", "drop constraint pk").tables[0].key).toBeUndefined();
  });

  it("changes an Iceberg table's partitioning", () => {
    const [table] = tablesOf(`create table t (a int, ts timestamp) using iceberg partitioned by (days(ts));
      alter table t replace partition field days(ts) with hours(ts); alter table t write ordered by a`);
    expect(table.storage?.transforms).toEqual([{ transform: "hour", column: "ts" }]);
  });

  it.each([
    ["change c d int", "2:22 error: The table has no column c"],
    ["change a b int", "2:24 error: The table already has a column b"],
    ["add columns (a string)", "2:13 error: The table has the column a twice"],
    ["modify a string", "2:15 error: Expected a change such as"],
  ])("refuses %s", (change, note) => {
    expect(altered(change).notes).toEqual([expect.stringContaining(note)]);
  });
});

describe("several files", () => {
  const [x, y] = ["create table t (x int);", "create table t (y int);"];

  it("start afresh, and may refer to later ones", () => {
    const files = {
      a: "use d; alter table t add columns (y int); create table u like t",
      b: "create table d.t (x int); create table v (z int)",
    };
    expect(tablesOf(files).map(outline)).toEqual(["d.u(x int, y int)", "d.t(x int, y int)", "v(z int)"]);
  });

  it("may repeat a definition", () => {
    expect(tablesOf({ a: x, b: `drop table t; ${x}`, c: "CREATE TABLE default.T (X INT COMMENT 'x')" })).toHaveLength(
      1,
    );
  });

  it.each([
    [{ a: x, b: y }, "a:1:14 error: t is also defined at b:1:14, and column 1 is x int here and y int there"],
    [{ a: x, b: `drop table if exists t;\n${y}` }, "b:2:14 error: t is also defined at a:1:14"],
    [{ a: x, b: `drop table t;\n${y}`, c: `drop table t;\n${y}` }, "b:2:14 error: t is also defined at a:1:14"],
    [{ v1: x, v2: `drop table t;\n${y}` }, "v2:2:14 warning: t replaces the definition at v1:1:14"],
    [{ a: x, b: "drop table t" }, "b:1:12 warning: t is left out: it is created at a:1:14 and dropped here"],
    [{ a: "alter table u add columns (y int)" }, "a:1:13 warning: No file creates u"],
  ])("report %j", (files, note) => {
    expect(read(files).notes).toEqual([expect.stringContaining(note)]);
  });

  it("each get one error for a variable with no value, and no conflict", () => {
    const { notes } = read({ a: `use \${db}; ${x} create table u (x int)`, b: `use \${db}; drop table t; ${y}` });
    expect(notes).toEqual([expect.stringMatching(/^a:.*--var db=/), expect.stringMatching(/^b:.*--var db=/)]);
  });

  it("leave MySQL's DDL out, its DROP included", () => {
    const mysql =
      "# dump\nDROP TABLE IF EXISTS `t`;\nCREATE TABLE `t` (`id` int(11) NOT NULL AUTO_INCREMENT) ENGINE=InnoDB;";
    expect(read({ a: "create table t (x int comment 'auto_increment')", b: mysql })).toMatchObject({
      outlines: ["t(x int)"],
      notes: [expect.stringMatching(/^b warning: .*MySQL/)],
    });
  });

  it("say nothing about tables that are not selected", () => {
    const files = {
      a: `${x} create view v as select 1; create table tmp_\${n} (x int); create table keep (x int)`,
      b: y,
    };
    expect(tablesOf(files, { select: ({ name }) => name === "keep" }).map(outline)).toEqual(["keep(x int)"]);
  });

  it("type a view through describeQuery, once the tables it reads are known", () => {
    const describeQuery: DescribeQuery = ({ tokens, statement }, database, find) => {
      const table = find(database, tokens.at(-1)?.image ?? "");
      if (table === undefined) throw new ParseError("No such table.", statement);
      return table.columns;
    };
    const files = {
      a: "use d; create view v (n) as select * from t; create view loop as select * from loop",
      b: `use d; ${x}`,
    };
    expect(read(files, { describeQuery })).toMatchObject({
      outlines: ["d.v(n int)", "d.t(x int)"],
      tables: [{ view: true }, {}],
      notes: [expect.stringContaining("d.loop is left out: its query could not be typed. No such table.")],
    });
  });
});
