import fc from "fast-check";
import { expect, it } from "vitest";
import { printSchema } from "../../codegen/schema/print.js";
import { readDdl } from "../../src/parse/ddl/read.js";
import { NON_RESERVED, RESERVED } from "../../src/parse/keywords.js";
import { MAX_STATEMENT_LENGTH } from "../../src/parse/script.js";
import { Source } from "../../src/parse/source.js";
import { read, tablesOf } from "./ddl.js";

const SCRIPT = `set hivevar:n = 4 ;
use shop ;
create external table if not exists orders ( id bigint not null comment '1;2' , amount decimal ( 12 , 2 ) ,
tags map < string , array < struct < a : int , \`b\` : char ( 3 ) > > > , constraint pk primary key ( id ) disable )
partitioned by ( dt string ) clustered by ( id ) sorted by ( id desc ) into \${n} buckets skewed by ( id ) on ( 1 , 2 )
row format delimited fields terminated by ',' stored as textfile tblproperties ( '1' = '2' ) ;
alter table orders change column amount total double after id ;
alter table orders add columns ( note string ) ;
create table copy like orders ;
alter table copy rename to kept ;
create table ice ( ts timestamp , k int ) using iceberg partitioned by ( days ( ts ) , bucket ( 4 , k ) ) ;
drop table if exists gone`;
const WORDS = SCRIPT.split(/\s+/);
const RUNS = { seed: 20310301, numRuns: Number(process.env.FUZZ_RUNS ?? 1500) };

it("reads a script alike whatever its line endings, letter case, blank lines and comments", () => {
  const clean = tablesOf(SCRIPT);
  const gap = fc.constantFrom(" ", "\r\n", "\r\n\r\n", "\t", "\r", "\u00A0", " -- it's; `\r\n", ' /* "; */ ');
  const styles = fc.array(fc.tuple(gap, fc.boolean()), { minLength: WORDS.length, maxLength: WORDS.length });
  fc.assert(
    fc.property(styles, (style) => {
      // A SET's value is plain text, and a variable's name is case-sensitive.
      const words = WORDS.map((word, at) =>
        at < 5 ? `${word} ` : (style[at][1] && word[0] !== "$" ? word.toUpperCase() : word) + style[at][0],
      );
      expect(tablesOf(`\uFEFF${words.join("")}`)).toEqual(clean);
    }),
    { ...RUNS, numRuns: 100 },
  );
});

it("answers a damaged script with tables that print and diagnostics that point into it", () => {
  const piece = fc.oneof(
    fc.constantFrom(...WORDS, ...RESERVED, ...NON_RESERVED),
    fc.constantFrom(
      ..."'\"`\\;()<>,.\n\0",
      "/*",
      "--",
      "${",
      "${x}",
      "{{",
      "__proto__",
      "constructor",
      "1e999",
      "``",
      "",
    ),
    fc.string({ unit: "binary", maxLength: 4 }),
  );
  const edits = fc.array(fc.tuple(fc.nat(WORDS.length), fc.nat(3), piece), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(edits, (changes) => {
      const words = [...WORDS];
      for (const [at, removed, added] of changes) words.splice(at, removed, added);
      const source = new Source("a.hql", words.join(" "));
      const { tables, diagnostics } = readDdl([source]);
      expect(printSchema(tables).has("index.ts")).toBe(true);
      for (const { line = 0, column = 0 } of diagnostics) {
        expect(column).toBeGreaterThan(0);
        expect(column).toBeLessThanOrEqual(source.lineText(line).length + 1);
      }
    }),
    RUNS,
  );
});

it.each(["(", "'\\", "`", "`a", "/*", "${", "{{", "${a}", "\n ", "\ncreate ", "1", "a.", "array<", "show ", ". "])(
  "gets through 200,000 characters of %j",
  (unit) => {
    const { notes } = read(`create table t (a ${unit.repeat(200_000 / unit.length)}`);
    expect(notes[0]).toContain("error");
  },
);

it("refuses a statement past the limit", () => {
  expect(read(`create table t (${"a int, ".repeat(MAX_STATEMENT_LENGTH / 6)}`).notes).toEqual([
    expect.stringContaining("longer than"),
  ]);
});

it("stops reading a file that is all faults", () => {
  const { notes } = read("x;".repeat(100_000));
  expect([notes.length, notes.at(-1)]).toEqual([201, expect.stringContaining("not read, after 200 faults")]);
});
