import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { placesOf } from "../../codegen/import/import-hql.js";
import { printJobFile } from "../../codegen/import/job-file.js";
import { QUERIES, SCRIPTS, WRITES } from "./cases.js";
import { emitted, read, tables } from "./imported.js";

const SAMPLES = Object.values({ ...QUERIES, ...WRITES, ...SCRIPTS });
const any = fc.constantFrom;

/** Fills a template's gaps from arbitraries. */
function hql(parts: TemplateStringsArray, ...gaps: fc.Arbitrary<string>[]): fc.Arbitrary<string> {
  return fc.tuple(...gaps).map((values) => String.raw(parts, ...values));
}

const quoted = fc
  .string({ unit: any(..."a'\"\\;$`%_-\n é{}"), maxLength: 5 })
  .map(
    (text) =>
      `'${[...text].map((c) => (/[\\'$]/.test(c) ? `\\${c.charCodeAt(0).toString(8).padStart(3, "0")}` : c)).join("")}'`,
  );

const { number, text, test } = fc.letrec<{ number: string; text: string; test: string }>((tie) => {
  const oneOf = (...choices: fc.Arbitrary<string>[]) => fc.oneof({ maxDepth: 3, depthIdentifier: "hql" }, ...choices);
  return {
    number: oneOf(
      any("p.id", "p.pay", "p.home.floor", "1", "-2", "0.5", "3000000000", "1e3"),
      hql`(${tie("number")} ${any("+", "-", "*")} ${tie("number")})`,
      hql`CASE WHEN ${tie("test")} THEN ${tie("number")} ELSE ${tie("number")} END`,
      hql`${any("abs", "- ")}(${tie("number")})`,
      hql`length(${tie("text")})`,
    ),
    text: oneOf(
      fc.oneof(any("p.name", "p.code"), quoted),
      hql`${any("concat", "coalesce")}(${tie("text")}, ${tie("text")})`,
      hql`upper(${tie("text")})`,
      hql`if(${tie("test")}, ${tie("text")}, p.id)`,
    ),
    test: oneOf(
      any("p.id IS NULL", "p.city IN ('a', 'b')", "p.born < '2000-01-01'", "true"),
      hql`${tie("number")} ${any("=", "<>", "<", ">=", "<=>")} ${tie("number")}`,
      hql`${tie("text")} ${any("=", ">")} ${tie("text")}`,
      hql`${tie("number")} ${any("", "NOT")} BETWEEN ${tie("number")} AND ${tie("number")}`,
      hql`(${tie("test")} ${any("AND", "OR")} ${tie("test")})`,
      hql`NOT (${tie("test")})`,
    ),
  };
});

const source = any(
  "people p",
  "people p, cities c WHERE p.city = c.city AND",
  "people p LEFT JOIN visits v ON v.id = p.id AND v.dt = '1'",
  "people p FULL JOIN cities c ON c.city = p.city",
  "people p LEFT SEMI JOIN cities c ON c.city = p.city",
  "people p LATERAL VIEW explode(p.tags) t AS tag",
  "(SELECT * FROM people LIMIT 5) p",
).map((from) => (from.endsWith("AND") ? from : `${from} WHERE`));
const select = fc.oneof(
  hql`SELECT ${any("", "DISTINCT")} ${text} AS a, ${number} AS b FROM ${source} ${test}`,
  hql`SELECT p.city AS a, ${any("max", "count", "sum")}(${number}) AS b FROM ${source} ${test} GROUP BY p.city ${any("", "HAVING count(*) > 1")}`,
  hql`SELECT p.name AS a, rank() OVER (PARTITION BY p.city ORDER BY p.id DESC) AS b FROM ${source} ${test}`,
);
const statement = fc.oneof(
  hql`${select} ${any("", "ORDER BY b DESC, a LIMIT 3", "DISTRIBUTE BY a SORT BY b")}`,
  hql`${select} UNION ${any("", "ALL")} ${select}`,
  hql`WITH w AS (${select}) SELECT x.a, y.b FROM w x JOIN w y ON x.a = y.a`,
  hql`INSERT OVERWRITE TABLE pages SELECT a, count(b) FROM (${select}) s GROUP BY a`,
);

it("emits the same text after reading what it emitted", () => {
  fc.assert(
    fc.property(statement, (written) => {
      const once = emitted(written);
      expect(emitted(once)).toBe(once);
    }),
    { seed: 8, numRuns: 400 },
  );
});

it("reads a file with CRLF and a BOM like a clean one", () => {
  for (const sample of SAMPLES) {
    const print = (text: string) => printJobFile(read(text), placesOf(tables), "./schema/index.js");
    expect(print(`\uFEFF${sample.replaceAll("\n", "\r\n")}`)).toBe(print(sample));
  }
});

it("answers a damaged script with jobs that print, or with messages that point into it", () => {
  const tokens = SAMPLES.map((sample) => sample.match(/\$\{\w+\}|'[^']*'|\w+|\S/g) ?? []);
  const edit = fc.record({
    at: fc.nat(),
    drop: fc.nat(2),
    put: fc.array(any(...new Set(tokens.flat())), { maxLength: 2 }),
  });
  fc.assert(
    fc.property(any(...tokens), fc.array(edit, { minLength: 1, maxLength: 2 }), (sample, edits) => {
      const damaged = edits
        .reduce((all, { at, drop, put }) => all.toSpliced(at % all.length, drop, ...put), [...sample])
        .join(" ");
      const script = read(damaged);
      for (const { span } of [...script.unreadable, ...script.findings]) {
        expect(span.start).toBeGreaterThanOrEqual(0);
        expect(span.end).toBeLessThanOrEqual(damaged.length);
      }
      if (script.unreadable.length === 0) printJobFile(script, placesOf(tables), "./schema/index.js");
    }),
    { seed: 8, numRuns: 3000 },
  );
});

describe("limits", () => {
  const repeated = (count: number, each: (i: number) => string, glue: string) =>
    Array.from({ length: count }, (_, i) => each(i)).join(glue);

  it.each([
    ["brackets", `SELECT ${"(".repeat(50_000)}1${")".repeat(50_000)}`, "nested more than 100"],
    ["subqueries", `SELECT 1 FROM ${"(SELECT 1 FROM ".repeat(5000)}`, "nested more than 100"],
    ["prefixes", `SELECT ${"NOT ".repeat(50_000)}true`, "nested more than 100"],
    ["operators", `SELECT ${repeated(50_000, () => "1", "+")}`, "more than 500 operators"],
    ["sources", `SELECT 1 FROM ${repeated(5000, (i) => `people p${i}`, ",")}`, "more than 1000 sources"],
    [
      "chained CTEs",
      `WITH t0 AS (SELECT 1 a), ${repeated(2000, (i) => `t${i + 1} AS (SELECT a FROM t${i})`, ",")} SELECT a FROM t2000`,
      "nested more than 500",
    ],
    ["aliases that double", `SELECT 1 AS a0, ${repeated(60, (i) => `a${i} + a${i} AS a${i + 1}`, ",")}`, "grows"],
    [
      "macros that double",
      `CREATE TEMPORARY MACRO m(x INT) x + x; SELECT ${"m(".repeat(60)}1${")".repeat(60)}`,
      "grows",
    ],
    [
      "CASE subjects that double",
      `SELECT ${"CASE ".repeat(60)}1${" WHEN 1 THEN 1 WHEN 2 THEN 2 END".repeat(60)}`,
      "grows",
    ],
  ])("refuses too many %s", (_, text, message) => {
    expect(read(text).unreadable.map((each) => each.message)).toEqual([expect.stringContaining(message)]);
  });

  it.each([
    ["an IN list", `SELECT id FROM people WHERE id IN (${repeated(20_000, String, ",")})`],
    ["an OR", `SELECT id FROM people WHERE ${repeated(5000, (i) => `id = ${i}`, " OR ")}`],
    ["a union", repeated(1000, (i) => `SELECT ${i} AS n FROM people`, " UNION ALL ")],
    ["a select list", `SELECT ${repeated(5000, () => "id", ",")} FROM people`],
  ])("imports %s far longer than real ones", (_, text) => {
    const script = read(text);
    expect(script.unreadable).toEqual([]);
    expect(printJobFile(script, placesOf(tables), "./schema/index.js")).toContain("export const job2 = job(");
  });
});
