import { describe, expect, it } from "vitest";
import { readDdl } from "../../src/parse/ddl/read.js";
import { describeQuery } from "../../src/parse/query/describe-query.js";
import { withNamesFilled } from "../../src/parse/query/lenient-ddl.js";
import { Source } from "../../src/parse/source.js";
import { describeType } from "../../src/schema/hive-type.js";
import { DDL } from "./cases.js";
import { emitted, read, tables } from "./imported.js";

function findings(text: string, schema = tables): string[] {
  const { findings, source } = read(text, schema);
  return findings.map(({ rule, span }) => `${rule} at ${source.text.slice(span.start, span.end)}`);
}

function parameters(text: string): string {
  return read(text)
    .parameters.map(({ name, type }) => `${name} ${describeType(type)}`)
    .join(", ");
}

describe("findings", () => {
  it.each([
    ["SELECT p.* FROM people p", "no-select-star at p.*"],
    ["SELECT page FROM visits", "partition-required at visits"],
    ["SELECT id FROM people ORDER BY id", "order-by-needs-limit at SELECT id FROM people"],
    ["SELECT id FROM people, cities", "no-cartesian at , cities"],
    ["SELECT id FROM people WHERE code = id", "type-mismatch at code"],
    ["SELECT id FROM people WHERE name = NULL", "type-mismatch at name = NULL"],
    ["SELECT nmae FROM people", "unknown-column at nmae"],
    ["SELECT home.street FROM people", "unknown-column at home.street"],
    ["SELECT city FROM people p JOIN cities c ON p.city = c.city", "ambiguous-column at city"],
    ["SELECT name, count(*) FROM people GROUP BY city", "not-aggregated at name"],
    ["INSERT INTO pages SELECT name FROM people", "insert-shape at INSERT INTO pages"],
    ["INSERT INTO cities SELECT country, city, low, high FROM cities", "insert-order at country"],
    ["SET hive.exec.dynamic.partition.mode=true", "invalid-setting at SET hive.exec.dynamic.partition.mode=true"],
    ["SELECT mystery(id) FROM people", "unchecked-call at mystery(id)"],
  ])("%s", (text, expected) => expect(findings(text)).toEqual([expected]));

  it("names the OR that keeps a partition key from pruning", () => {
    expect(findings("SELECT page FROM visits WHERE dt = '1' AND id = 1 OR id = 2")).toEqual([
      "partition-required at visits",
      "partition-not-pruned at dt = '1' AND id = 1 OR id = 2",
    ]);
  });

  it.each([
    "SELECT city FROM people p JOIN cities c ON p.city = c.city GROUP BY c.city",
    "SELECT page FROM visits WHERE substr(dt, 1, 7) = '2031-03'",
    "SELECT page FROM (SELECT page, dt FROM visits) v WHERE dt = '1'",
    "SELECT a.page FROM visits a JOIN visits b ON a.id = b.id AND a.dt = b.dt WHERE a.dt = '1'",
    "SELECT page FROM visits WHERE (dt = '1' AND id = 1) OR (dt = '2' AND id = 2)",
    "SELECT * FROM (SELECT id FROM people) p WHERE EXISTS (SELECT * FROM cities WHERE low = id) AND id = '1'",
  ])("finds nothing in %s", (text) => expect(findings(text)).toEqual([]));

  describe("with year, month and day keys", () => {
    const ddl = "CREATE TABLE hits (id INT) PARTITIONED BY (year INT, month INT, day INT)";
    const schema = readDdl([new Source("ddl", ddl)]).tables;
    const found = (test: string) => findings(`SELECT id FROM hits WHERE ${test}`, schema);

    it.each([
      "(year = 2031 AND month = 3 AND day >= 30) OR (year = 2031 AND month = 4 AND day <= 2)",
      "year = 2031 AND (month = 3 AND day >= 30 OR month = 4 OR month = 5 AND day <= 2)",
      "(year = 2030 AND month = 12 AND day > 29) OR year = 2031 OR (year = 2032 AND month = 1 AND day < 3)",
      `(year > 2031 OR year = 2031 AND (month > 3 OR month = 3 AND day >= 30))
        AND (year < 2031 OR year = 2031 AND (month < 4 OR month = 4 AND day <= 2))`,
    ])("a span is a bound: %s", (test) => expect(found(test)).toEqual([]));

    it.each([
      "year = 2031 AND month = 3 AND day = 1 OR year = 2032",
      "year = 2031 AND month = 3 AND day >= 30 OR day <= 2",
      "year = 2031 AND month = 3 AND day >= 30 OR year = 2031 AND id = 1",
      "year = 2030 AND month >= 11 OR year = 2031",
    ])("this is no span of days: %s", (test) => expect(found(test)).toContain("partition-required at hits"));
  });

  it("reports a day that is compared in another format", () => {
    const day = { name: "dt", type: { kind: "string", calendar: "yyyy-MM-dd" }, nullable: false } as const;
    const schema = tables.map((table) => (table.name === "visits" ? { ...table, partitions: [day] } : table));
    expect(findings("SELECT page FROM visits WHERE dt = '20310301'", schema)).toEqual([
      "type-mismatch at dt = '20310301'",
    ]);
  });
});

describe("a statement that cannot be read", () => {
  it.each([
    ["SELECT id FROM people WHERE", "Expected an expression, but the statement ends here."],
    ["SELECT id FROM peple", "The schema has no table peple. Did you mean people?"],
    ["SELECT id FROM ${t}", "The table ${t} is not known. Name it with --var t=…."],
    ["SELECT id FROM people LIMIT ${n}", "Give the variable a value with --var."],
    ["SELECT * FROM people PIVOT (sum(id) FOR city IN ('a'))", "PIVOT is not supported."],
    ["SELECT id FROM people UNION ALL SELECT 1, 2", "This side of the UNION ALL has 2 columns, but the first has 1."],
    ["SELECT id FROM people TABLESAMPLE (BUCKET 1 OUT OF 2 ON rand())", "A sample on anything but scalar columns"],
    ["SELECT id FROM people TABLESAMPLE (BUCKET 1 OUT OF 2 ON nmae)", "The table has no column nmae."],
    ["SELECT id FROM people TABLESAMPLE (BUCKET 1 OUT OF 2)", "people has no buckets."],
    ["SELECT id FROM people TABLESAMPLE (BUCKET 3 OUT OF 2 ON id)", "There is no bucket 3 out of 2."],
    ["WITH p AS (SELECT id FROM people) SELECT id FROM p TABLESAMPLE (BUCKET 1 OUT OF 2 ON id)", "A sample of a query"],
    ["SELECT r.* FROM people LATERAL VIEW parts(name) r", "Only the class of parts knows its columns."],
    ["!echo a > /x", "A shell command is not HQL."],
    ["dfs -rm /x", "A dfs command is not HQL."],
  ])("%s", (text, message) => {
    const { unreadable, statements } = read(`${text};\nSELECT id FROM people`);
    expect(unreadable.map((each) => each.message)).toEqual([expect.stringContaining(message)]);
    expect(statements).toHaveLength(1);
  });
});

it("keeps the spelling of a TRIM whose arguments engines order differently", () => {
  expect(emitted("SELECT trim(LEADING '0' FROM code) FROM people")).toContain("trim(LEADING '0' FROM people.code)");
});

it("samples on the columns that are named, or else on the table's buckets", () => {
  const schema = readDdl([
    new Source("ddl", "CREATE TABLE t (a STRING, b STRING) CLUSTERED BY (b) INTO 4 BUCKETS"),
  ]).tables;
  const sample = (on: string) => emitted(`SELECT a FROM t TABLESAMPLE (BUCKET 1 OUT OF 4 ${on})`, "hive4", schema);
  expect(sample("ON a, B")).toContain("concat_ws(',', coalesce(t.a, ''), coalesce(t.b, ''))");
  expect(sample("")).toContain("crc32(CAST(coalesce(t.b, '') AS binary))");
});

it.each(["exit", "QUIT", "!exit", "!quit"])("leaves out what follows %s", (exit) => {
  const { statements, unreadable, notes } = read(`!echo start;\nSELECT id FROM people;\n${exit};\nDROP TABLE people;`);
  expect([statements.map(({ plan }) => plan.kind), unreadable]).toEqual([["fetch"], []]);
  expect(notes.at(-1)?.text).toContain("the script exits before it");
});

describe("variables", () => {
  it.each([
    [
      "SELECT id FROM people WHERE name = '${a}' AND id = ${b} AND pay > ${c} AND city = ${d}",
      "a string, b int, c decimal(8,2), d string",
    ],
    ["SELECT page FROM visits WHERE dt = date_add('${hivevar:day}', -1)", "day string (yyyy-MM-dd)"],
    ["SELECT lpad('${m}', 2, '0') FROM people WHERE id = ${m}", "m int"],
    ["SELECT '${m}' FROM people WHERE id = ${m}", "m int, m_text string"],
    ["SELECT '\\044{a}', '$' '{b}', '{{2}}', '{{ ds }}'", "ds string"],
    ["SET x = '${x}'; SET y = 1; SELECT ${x}, ${hiveconf:y}", "x string"],
  ])("%s", (text, expected) => expect(parameters(text).split(", ").sort()).toEqual(expected.split(", ")));

  it("takes a table from the usage comment, or from the variable's name", () => {
    const text = "-- hive -f job.hql -d source=hr.people\nSELECT id FROM ${source} JOIN ${cities_table} c ON low = id";
    expect(emitted(text)).toMatch(/FROM hr\.people.*JOIN cities/s);
    expect(read(text).notes).toHaveLength(2);
  });

  it("fixes a variable that cannot be a parameter at the value that the usage comment shows", () => {
    const text = "-- -d top=3 -d t=people\nSELECT ${t}.id FROM ${t} LIMIT ${top}";
    expect(emitted(text)).toMatch(/LIMIT 3$/);
    expect(read(text).notes[0]?.text).toContain("${top} is fixed at 3");
  });

  it("finds a table whose name holds a variable, when another script creates it", () => {
    const ddl = withNamesFilled(new Source("ddl", "CREATE TABLE work.log_${run} (a INT)"), new Map());
    const schema = readDdl([ddl]).tables;
    expect(emitted("USE work; SELECT a FROM log_${hivevar:run}", "hive4", schema)).toContain("FROM work.log_run");
    expect(findings("SELECT a FROM work.log_${run}", schema)).toEqual(["assumed-table at work.log_${run}"]);
    expect(read("SELECT a FROM work.log_${day}", schema).unreadable).toHaveLength(1);
  });

  it("tries each definition of a table that the DDL defines twice", () => {
    const files = ["CREATE TABLE ${db}.t (a INT)", "USE ${db}; CREATE TABLE t (a INT, b INT)"];
    const schema = readDdl(
      files.map((text) => withNamesFilled(new Source("ddl", text), new Map())),
      { keepRivals: true },
    ).tables;
    expect(emitted("SELECT b FROM t", "hive4", schema)).toMatch(/FROM t AS t$/);
    expect(read("SELECT c FROM t", schema).unreadable).toHaveLength(1);
  });
});

it("reads the HQL of a shell script, on its own lines", () => {
  const script = read(
    `#!/bin/bash\nDB=hr # it's fixed\nif true; then\n  day=$1\nfi\none="\nSELECT id FROM $DB.people WHERE name = \\"$day\\""\necho "select one"\nhive <<EOF\nSELECT nope FROM people\nEOF\n`,
    tables,
    "job.sh",
  );
  expect(script.statements.map(({ section }) => section)).toEqual(["one"]);
  expect(script.parameters.map(({ name }) => name)).toEqual(["day"]);
  expect(script.unreadable.map(({ span }) => script.source.position(span.start))).toEqual([{ line: 10, column: 8 }]);
});

it("follows the shell's quoting, and takes a command's output for a parameter", () => {
  const script = read(
    `hive -e "SELECT repeat("7", id) FROM people WHERE name = '$(date -d '-1 day' +%F)'"`,
    tables,
    "job.sh",
  );
  expect(script.unreadable).toEqual([]);
  expect(script.parameters.map(({ name }) => name)).toEqual(["output_of_date_d_minus_1_day_F"]);
});

it.each(["\n", "\r\n"])("joins the lines that a shell continues with a backslash and %j", (end) => {
  const lines = [
    'hive -e "\\',
    "SELECT na\\",
    "me FROM \\",
    "people WHERE city = 'Os\\",
    "lo' -- a \\",
    "comment",
    '; SELECT nope FROM people"',
  ];
  const script = read(lines.join(end), tables, "job.sh");
  expect(script.source.text.replace(/\s+/g, " ")).toContain(
    "SELECT name FROM people WHERE city = 'Oslo' -- a comment ;",
  );
  expect(script.statements).toHaveLength(1);
  expect(script.unreadable.map(({ span }) => script.source.position(span.start))).toEqual([{ line: 7, column: 10 }]);
});

describe("views and CREATE TABLE AS in DDL", () => {
  const typed = (text: string) => readDdl([new Source("ddl", text + DDL)], { describeQuery });

  it("get their columns from their queries, even before the tables are defined", () => {
    const { tables: all, diagnostics } = typed(`
      CREATE VIEW pay (town, total) AS SELECT city, sum(pay) FROM people GROUP BY city;
      CREATE TABLE top WITH w AS (SELECT 1) SELECT p.*, total / 2 AS half, NULL AS note FROM pay p;`);
    const columns = (name: string) =>
      all.find((table) => table.name === name)?.columns.map(({ name, type }) => `${name} ${describeType(type)}`);
    expect(diagnostics).toEqual([]);
    expect(columns("top")).toEqual(["town string", "total decimal(18,2)", "half decimal(22,6)", "note string"]);
  });

  it("are left out where a type could only be guessed", () => {
    const { diagnostics } = typed("CREATE VIEW v AS SELECT mystery(id) AS m FROM people;");
    expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringContaining("Wrap it in a CAST.")]);
  });
});
