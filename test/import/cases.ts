export const DDL = `
CREATE TABLE people (id INT, name STRING, city STRING, code STRING, pay DECIMAL(8,2), born DATE, tags ARRAY<STRING>,
  home STRUCT<zip:STRING, floor:INT>) STORED AS ORC;
CREATE TABLE cities (city STRING, country STRING, low INT, high INT) STORED AS ORC;
CREATE TABLE visits (id BIGINT, page STRING, seconds INT) PARTITIONED BY (dt STRING) STORED AS ORC;
CREATE TABLE totals (label STRING, n INT) PARTITIONED BY (dt STRING) STORED AS ORC;
CREATE TABLE raw.lines (line STRING);
CREATE TABLE t.keys (k STRING);
CREATE TABLE pages (page STRING, n BIGINT) STORED AS ORC;
`;

const person = (id, name, city, code, pay, born, tags) => ({
  id,
  name,
  city,
  code,
  pay,
  born,
  tags,
  home: { zip: code, floor: id },
});

export const ROWS = {
  people: [
    person(1, "Ann", "Oslo", "01", "10.50", "1990-01-31", ["a", "b"]),
    person(2, "Bo", "Oslo", "2", "20.00", "1985-06-01", []),
    person(3, "it's", "Rome", "x", null, null, null),
    person(4, null, null, null, "7.25", "2001-12-24", ["b"]),
  ],
  cities: [
    { city: "Oslo", country: "NO", low: 1, high: 1 },
    { city: "Lima", country: "PE", low: 2, high: 3 },
  ],
  visits: [
    { id: 1n, page: "/", seconds: 5, dt: "2031-02-28" },
    { id: 1n, page: "/a", seconds: 7, dt: "2031-03-01" },
    { id: 2n, page: "/a", seconds: null, dt: "2031-03-01" },
    { id: 9n, page: "/b", seconds: 1, dt: "2031-03-01" },
  ],
  totals: [],
  pages: [],
};

export const VALUES = { day: "2031-03-01", least: "2" };

/** Queries whose meaning an import could easily change. Those that sort give one order only. */
export const QUERIES = {
  conversions: `SELECT id, code = id AS same, code + 1 AS plus_one, if(id > 1, id, 'none') AS mixed, born < '1995-01-01' AS is_old,
    size(tags) AS n, array_contains(tags, 'b') AS b, id IN (1, NULL) AS listed, - id * -2 % 3 AS sums, pay * 2 / 3 AS part,
    CASE city WHEN 'Oslo' THEN 1 END AS oslo, home.zip, tags[0] AS first_tag, name || '!' AS loud, NOT id BETWEEN 2 AND 3 AS edge,
    (id, city) IN ((1, 'Oslo'), (3, 'Lima')) AS paired, born + INTERVAL '1' MONTH AS later, id IS NOT DISTINCT FROM 2 AS two
    FROM people`,
  commaJoin: `SELECT * FROM cities c, visits v, (SELECT id, city FROM people) p
    WHERE (p.id = v.id AND v.seconds > 6 OR p.id = v.id AND v.seconds IS NULL) AND c.city = p.city AND v.dt = '\${day}'`,
  filterInWhere: `SELECT p.id, v.page FROM people p LEFT JOIN visits v ON p.id = v.id WHERE v.dt = '\${day}'`,
  filterInOn: `SELECT p.id, v.page FROM people p LEFT JOIN visits v ON p.id = v.id AND v.dt = date_sub('\${day}', 1)`,
  fullJoin: `SELECT p.id, v.page FROM people p FULL JOIN visits v ON p.id = v.id AND v.dt = '\${day}'`,
  using: "SELECT c.country, p.id FROM people p FULL JOIN cities c USING (city)",
  rangeJoin: "SELECT p.id, c.city FROM people p LEFT JOIN cities c ON p.id BETWEEN c.low AND c.high",
  strictBound: `SELECT page FROM visits WHERE dt < '\${day}' OR (dt = '\${day}' AND id >= \${least})`,
  hiddenSortKey: "SELECT name FROM people ORDER BY id DESC LIMIT 3",
  havingBeforeWindow: `SELECT count(*) AS n, rank() OVER (ORDER BY sum(id)) AS place, upper(city) AS town FROM people
    GROUP BY upper(city) HAVING min(id) <> 3 ORDER BY 2`,
  groupingSets:
    "SELECT city, name, grouping__id AS level, count(*) AS n FROM people GROUP BY city, name GROUPING SETS ((city), ())",
  unionByPosition:
    "SELECT id AS a, low AS b FROM people, cities WHERE id = low UNION ALL SELECT high AS b, 7L AS a FROM cities",
  correlated: `SELECT id FROM people p WHERE NOT EXISTS (SELECT * FROM cities WHERE city = p.city) OR pay > (SELECT avg(pay) FROM people)`,
  lateral: "SELECT id, at, tag FROM people LATERAL VIEW OUTER posexplode(tags) t AS at, tag",
  fromFirst:
    "WITH t AS (SELECT id AS `from`, name FROM people) FROM t SELECT t.`from` + 1, 'a\\'b\\\\' WHERE name LIKE '%\\'%'",
};

/** Scripts that write `totals` and `pages`. */
export const WRITES = {
  multiInsert: `FROM visits v
    INSERT OVERWRITE TABLE totals PARTITION (dt = '\${day}') SELECT id, sum(seconds) WHERE dt = '\${day}' GROUP BY id
    INSERT OVERWRITE TABLE pages SELECT page, seconds WHERE dt < '\${day}'`,
};

/** Everything else that a script can hold. These are imported, type-checked and emitted, but not run. */
export const SCRIPTS = {
  staging: `SET hive.exec.parallel=true; SET hivevar:top=10; USE \${db};
    DROP TABLE IF EXISTS stage; CREATE TABLE stage AS SELECT DISTINCT page, NULL AS note FROM default.pages LIMIT \${top};
    CREATE VIEW shown (p) AS SELECT page FROM stage;
    CREATE EXTERNAL TABLE landed (line STRING) PARTITIONED BY (y INT, m INT) LOCATION '/in/\${source}';
    ALTER TABLE landed ADD IF NOT EXISTS PARTITION (y = \${year}, m = 1) LOCATION '/in/1';
    ALTER TABLE landed DROP PARTITION (y = 1999); ALTER TABLE landed SET TBLPROPERTIES ('by' = '\${source}');
    LOAD DATA INPATH '\${file}' OVERWRITE INTO TABLE landed PARTITION (y = 1, m = 2); MSCK REPAIR TABLE landed;
    ANALYZE TABLE stage COMPUTE STATISTICS; TRUNCATE TABLE stage;
    INSERT OVERWRITE DIRECTORY '/out/\${year}' ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' SELECT * FROM shown;`,
  functions: `ADD JAR \${jar}; CREATE TEMPORARY FUNCTION geo AS 'a.Geo'; CREATE TEMPORARY FUNCTION spread AS 'a.Spread';
    CREATE TEMPORARY FUNCTION parts AS 'a.Parts'; CREATE TEMPORARY MACRO twice(x INT) x * 2;
    WITH g AS (SELECT id, geo(name) AS place, twice(id) AS d, part FROM people LATERAL VIEW parts(name) p AS part)
    SELECT a.place.country, spread(a.d) AS s FROM g a JOIN g b ON a.id = b.id WHERE a.place.extra['k'] > 1 GROUP BY a.place.country;`,
  spark: `CREATE TEMPORARY VIEW rows AS SELECT explode(array(1, 2)) AS n;
    INSERT OVERWRITE DIRECTORY '\${out}' USING csv OPTIONS (sep '\\t') SELECT /*+ COALESCE(1), BROADCAST(p) */ n,
      transform(tags, x -> upper(x)) AS loud, make_date(2031, n, 1) AS day, count(*) FILTER (WHERE id > 1) OVER w AS c,
      struct(id AS a, name) AS s, coalesce(tags, array()) AS t
    FROM rows JOIN people p ON n = id WINDOW w AS (PARTITION BY city) QUALIFY row_number() OVER (ORDER BY n) = 1`,
  changes: `CREATE TABLE stock (id INT, n INT) STORED AS ORC TBLPROPERTIES ('transactional' = 'true');
    INSERT INTO stock (n, id) VALUES (1, 2), (3, NULL); UPDATE stock SET n = n + '1' WHERE id = \${id}; DELETE FROM stock;
    DELETE FROM pages WHERE page = '\${page}';
    MERGE INTO stock s USING people p ON s.id = p.id WHEN MATCHED AND p.pay > 0 THEN UPDATE SET n = p.pay
      WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (p.id, 0);`,
  script: `ADD FILE runs.py; INSERT OVERWRITE TABLE totals PARTITION (dt) SELECT * FROM (
    SELECT TRANSFORM (id, name) USING 'python3 runs.py' AS label, n, dt FROM (SELECT id, name FROM people CLUSTER BY id) s) t;
    INSERT INTO totals PARTITION (dt = '\${year}-\${month}') SELECT name, \${year} FROM people;`,
  swap: `USE \${db}; CREATE TABLE next_\${run} AS SELECT page FROM default.pages;
    ALTER TABLE next_\${run} RENAME TO live_\${run}; SELECT page FROM live_\${run}`,
  retention: "ALTER TABLE visits DROP IF EXISTS PARTITION (dt >= '${month}-01', dt < '${day}'), PARTITION (dt = 'x')",
  sample: "SELECT name FROM people TABLESAMPLE (BUCKET 1 OUT OF 8 ON id, city)",
  mergedColumn: "SELECT *, upper(city) AS town FROM people FULL JOIN cities USING (city)",
  databaseNames: "SELECT mystery(line) AS m, CAST(k AS INT) AS n FROM raw.lines JOIN t.keys ON line = k",
  dynamicBranches: `FROM people INSERT OVERWRITE TABLE totals PARTITION (dt) SELECT name, id, city WHERE city < 'P'
    INSERT OVERWRITE TABLE totals PARTITION (dt) SELECT name, id, city WHERE city >= 'P'`,
  generators: `SELECT pos, a FROM (SELECT 1) one LATERAL VIEW posexplode(array('x')) p LATERAL VIEW inline(array(named_struct('a', 1))) i
    WHERE val LIKE 'x' AND a + 1 > 0`,
  awkwardNames: `SELECT fn.id AS \`__proto__\`, t.city AS \`a b\`, r.id AS \`2020\`, '\${class}' AS c, "*/ \\u2028 \` $" AS odd
    FROM people fn JOIN cities t ON fn.city = t.city JOIN (SELECT id FROM people) r ON r.id = fn.id
    WHERE fn.id IN (SELECT id FROM people fn) -- @ts-nocheck \u2028 throw new Error()`,
};
