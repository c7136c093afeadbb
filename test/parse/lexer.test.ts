import { describe, expect, it } from "vitest";
import { BaseParser } from "../../src/parse/base-parser.js";
import { diagnosticAt, formatDiagnostic } from "../../src/parse/diagnostic.js";
import { type Lexed, tokenize } from "../../src/parse/lexer.js";
import { assignmentOf, splitScript } from "../../src/parse/script.js";
import { Source } from "../../src/parse/source.js";
import { spanOf, stringOf } from "../../src/parse/tokens.js";
import { typeText } from "../../src/schema/hive-type.js";

const split = (text: string) => [...splitScript(new Source("a.hql", text))];
const lex = (text: string, variables = {}) => tokenize(split(text)[0], new Map(Object.entries(variables)));
const kinds = (text: string) => lex(text).tokens.map((token) => token.tokenType.name);

describe("splitScript", () => {
  it.each([
    ["select ';'; select \"a;\"", ["select ';'", 'select "a;"']],
    ["-- don't\nselect 1; /* it's; */ select `a;b`;;", ["select 1", "select `a;b`"]],
    ["select 'a\\\\'; select 'b\\';'", ["select 'a\\\\'", "select 'b\\';'"]],
    ["dfs -rm /a/*; set a=it's;\nselect 1", ["dfs -rm /a/*", "set a=it's", "select 1"]],
    ["!connect x\nuse a", ["!connect x", "use a"]],
    ["create table a(x int)\nCREATE TABLE b(x int)", ["create table a(x int)", "CREATE TABLE b(x int)"]],
    ["show\ncreate table a", ["show\ncreate table a"]],
    ["\uFEFFuse a;\r\nuse\r\nb", ["use a", "use\nb"]],
  ])("%j", (text, expected) => {
    expect(split(text).map((statement) => statement.text)).toEqual(expected);
  });

  it("keeps the comments before a statement, and reads SET", () => {
    const [statement] = split("-- one\n/* two */ SET hivevar:day = a=b;");
    expect(statement.comments.map((comment) => comment.text)).toEqual(["-- one", "/* two */"]);
    expect(assignmentOf(statement.text)).toEqual({ key: "hivevar:day", value: "a=b", variable: "day" });
  });
});

describe("tokenize", () => {
  it("tells numbers from names that start with a digit", () => {
    expect(kinds("1.5BD 1e3 .5 7d_users t.1st a$b")).toEqual("Number Number Number Word Word Dot Word Word".split(" "));
  });

  it("keeps a hint only after SELECT", () => {
    expect(kinds("select /*+ MAPJOIN(a) */ x /*+ no */ -- no")).toEqual(["SELECT", "Hint", "Word"]);
  });

  it("fills in known variables and keeps the file's offsets", () => {
    const text = "use ${hivevar:db}.t_${day} x";
    const { tokens } = lex(text, { db: "${env}_shop", env: "test" });
    expect(tokens.map((token) => token.image)).toEqual(["use", "test_shop", ".", "t_${day}", "x"]);
    const written = tokens.map((token) => text.slice(spanOf(token).start, spanOf(token).end));
    expect(written).toEqual(["use", "${hivevar:db}", ".", "t_${day}", "x"]);
    expect(() => lex("use ${a}", { a: "${a}${a}" })).toThrow("refers to itself");
  });

  it("reads Hive's escapes", () => {
    expect(stringOf(lex(String.raw`'it\047s\;\t\u4e2d\%\\'`).tokens[0])).toBe("it's;\t中\\%\\");
  });

  it.each(["a 'b", "a 'b\\'", "a `b\nc", "a /* b", "a /*/"])("refuses the unclosed %j", (text) => {
    expect(() => lex(text)).toThrow("never closed");
  });
});

class TypeParser extends BaseParser {
  constructor() {
    super();
    this.performSelfAnalysis();
  }
  read(lexed: Lexed) {
    return typeText(this.parseWith(lexed, () => this.dataType()));
  }
}

describe("types", () => {
  const parser = new TypeParser();

  it.each([
    ["DECIMAL", "decimal(10,0)"],
    ["double precision", "double"],
    ["timestamp with local time zone", "timestamp with local time zone"],
    ["MAP<STRING, ARRAY<LONG>>", "map<string,array<bigint>>"],
    ["struct<Date:date comment 'x', `a b` varchar(3), 1:int>", "struct<date:date,a b:varchar(3),1:int>"],
  ])("reads %s", (text, expected) => {
    expect(parser.read(lex(text))).toBe(expected);
  });

  it.each([
    ["datetime", "Use TIMESTAMP"],
    ["decimal(39,2)", "from 1 to 38"],
    ["map<int>", "MAP two"],
    ["array<int", 'Expected "," or ">"'],
    ["array<".repeat(5000), "more than 100 levels"],
  ])("refuses a bad type (%#)", (text, message) => {
    expect(() => parser.read(lex(text))).toThrow(message);
  });
});

it("formats a diagnostic with its place and excerpt", () => {
  const diagnostic = diagnosticAt("error", "No.", new Source("a.hql", "x\r\n'中' oops"), { start: 6, end: 10 });
  expect(formatDiagnostic(diagnostic)).toBe("a.hql:2:5: error: No.\n  2 | '中' oops\n    |      ^^^^");
});
