import { expect, test } from "vitest";
import { inShop, reviewed } from "./project.js";

const O = "(SELECT order_id, user_id, city_id, status, amount FROM orders WHERE dt = '2031-03-01') o";
const L = "(SELECT line_id, order_id, qty FROM lines WHERE dt = '2031-03-01') l";
const U = "(SELECT user_id, tier FROM users WHERE dt = '2031-03-01') u";
const WEEK = "(SELECT user_id, tier, dt FROM users WHERE dt BETWEEN '2031-03-01' AND '2031-03-07') u";
const OL = `${O} JOIN ${L} ON l.order_id = o.order_id`;
const OU = `${O} LEFT JOIN ${U} ON u.user_id = o.user_id`;
const DAY = "PARTITION (dt = '${day}')";
const pattern = (text: string) => `SELECT from_unixtime(id, "${text}") AS x FROM cities`;

/** By rule, scripts that it must report and scripts that it must not. */
const CASES: Record<string, { wrong: string[]; right: string[] }> = {
  "fan-out": {
    wrong: [
      `SELECT sum(o.amount) AS x FROM ${OL}`,
      `SELECT count(o.order_id) AS x FROM ${OL}`,
      `SELECT sum(o.amount) AS x FROM ${L} JOIN ${O} ON l.order_id = o.order_id`,
      `SELECT sum(if(l.qty > 1, o.amount, 0)) AS x FROM ${OL}`,
      `SELECT sum(j.amount) AS x FROM (SELECT o.amount FROM ${OL}) j`,
      `SELECT sum(o.amount) AS x FROM ${O} JOIN ${WEEK} ON u.user_id = o.user_id`,
      `SELECT count(*) AS x FROM ${O} JOIN ${WEEK} ON u.user_id = o.user_id`,
      `SELECT sum(o.amount) AS x FROM ${O} JOIN (SELECT order_id, qty FROM ${L} GROUP BY order_id, qty) g ON g.order_id = o.order_id`,
    ],
    right: [
      `SELECT sum(l.qty) AS x, count(*) AS n, count(DISTINCT o.order_id) AS d, max(o.amount) AS m FROM ${OL}`,
      `SELECT sum(l.qty * o.amount) AS x, sum(CASE WHEN o.status = 'paid' THEN 1 ELSE 0 END) AS n FROM ${OL}`,
      `SELECT sum(o.amount) AS x, count(u.user_id) AS n FROM ${OU}`,
      `SELECT sum(c.id) AS x FROM ${O} LEFT JOIN cities c ON c.id = o.city_id`,
      `SELECT sum(o.amount) AS x FROM ${O} LEFT SEMI JOIN ${L} ON l.order_id = o.order_id`,
      `SELECT u.dt, sum(o.amount) AS x FROM ${O} JOIN ${WEEK} ON u.user_id = o.user_id GROUP BY u.dt`,
      `SELECT sum(o.amount) AS x FROM ${O} JOIN ${WEEK} ON u.user_id = o.user_id AND u.dt = '2031-03-02'`,
      `SELECT sum(o.amount) AS x FROM ${O} JOIN (SELECT order_id FROM ${L} GROUP BY order_id) g ON g.order_id = o.order_id`,
      `SELECT sum(o.amount) AS x FROM ${O} JOIN (SELECT user_id, tier FROM ${U} GROUP BY user_id, tier) g ON g.user_id = o.user_id`,
      `SELECT sum(o.amount) AS x FROM ${O} JOIN (SELECT order_id, row_number() OVER (PARTITION BY order_id ORDER BY line_id) AS n FROM ${L}) r ON r.order_id = o.order_id AND r.n = 1`,
      `SELECT sum(o.amount) AS x FROM ${O} JOIN pairs p ON p.order_id = o.order_id AND p.dt = '2031-03-01'`,
    ],
  },
  "outer-join-filter": {
    wrong: [
      `SELECT o.status FROM ${OU} WHERE u.tier <> 'gold'`,
      `SELECT o.status FROM ${OU} WHERE lower(u.tier) IN ('a', 'b') AND o.amount > 0`,
      `SELECT o.status FROM ${OU} WHERE u.tier = o.status`,
      `SELECT o.status FROM ${O} RIGHT JOIN ${U} ON u.user_id = o.user_id WHERE o.amount > 0`,
      `SELECT o.status FROM ${O} LEFT JOIN users u ON u.user_id = o.user_id WHERE u.dt = '2031-03-01'`,
    ],
    right: [
      `SELECT o.status FROM ${OU} WHERE u.user_id IS NULL`,
      `SELECT o.status FROM ${OU} WHERE u.tier = 'gold' OR o.amount > 0`,
      `SELECT o.status FROM ${OU} WHERE nvl(u.tier, '') <> 'gold'`,
      `SELECT o.status FROM ${OU} AND u.tier = 'gold' WHERE o.amount > 0`,
    ],
  },
  "self-comparison": {
    wrong: [`SELECT o.status FROM ${OU} AND trim(u.tier) = trim(u.tier)`],
    right: [
      "SELECT id FROM cities WHERE 1 = 1 AND rand(id) < rand(id)",
      "SELECT a.id FROM cities a JOIN cities b ON a.id = b.id",
    ],
  },
  "date-pattern": {
    wrong: [
      "yyyy-mm-dd",
      "yyyymmdd",
      "yyyymm",
      "mm/dd/yyyy",
      "dd.mm.yyyy",
      "yyyy年mm月",
      "HH:MM",
      "YYYY-MM-dd",
      "yyyy-MM-DD",
      "yyyy-MM-dd hh:mm",
      "HH:mm:SS",
    ].map(pattern),
    right: [
      "yyyy-MM-dd HH:mm:ss.SSS",
      "yyyyMMddHHmm",
      "yyyyMMddHHmmss",
      "mm:ss",
      "mm",
      "dd/MMM/yyyy:HH:mm:ss Z",
      "dd/MM/yyyy HH:mm",
      "hh:mm a",
      "YYYY-ww",
      "yyyy-DDD",
      "HH:mm dd/MM",
      "yyyy-MM-dd'T'HH:mm",
      "yyyy 'mm'",
    ].map(pattern),
  },
  "unsafe-append": {
    wrong: [
      `INSERT INTO ids ${DAY} SELECT id FROM cities`,
      `INSERT OVERWRITE TABLE ids PARTITION (dt = '2031-03-01') SELECT id FROM cities; INSERT INTO ids ${DAY} SELECT id FROM cities`,
      "CREATE TABLE IF NOT EXISTS log (id int); INSERT INTO log SELECT id FROM cities",
    ],
    right: [
      `INSERT OVERWRITE TABLE ids ${DAY} SELECT id FROM cities; INSERT INTO ids ${DAY} SELECT id FROM cities`,
      `ALTER TABLE ids DROP IF EXISTS ${DAY}; INSERT INTO ids ${DAY} SELECT id FROM cities`,
      "DROP TABLE IF EXISTS log; CREATE TABLE log (id int); INSERT INTO log SELECT id FROM cities",
      `INSERT INTO ids ${DAY} SELECT c.id FROM cities c WHERE NOT EXISTS (SELECT 1 FROM ids i WHERE i.id = c.id AND i.dt = '\${day}')`,
    ],
  },
  "clock-partition": {
    wrong: [
      "SELECT user_id FROM users WHERE dt = from_unixtime(unix_timestamp() - 86400, 'yyyy-MM-dd')",
      "INSERT OVERWRITE TABLE ids PARTITION (dt) SELECT id, date_format(current_date, 'yyyy-MM-dd') AS dt FROM cities",
    ],
    right: [
      "SELECT current_timestamp AS loaded, order_id FROM orders WHERE dt = '${day}' AND `at` < current_timestamp",
      "SELECT user_id FROM users WHERE dt = from_unixtime(unix_timestamp('${day}', 'yyyyMMdd'), 'yyyy-MM-dd')",
    ],
  },
  "every-snapshot": {
    wrong: [`INSERT OVERWRITE TABLE ids ${DAY} SELECT user_id FROM users WHERE dt < '\${day}'`],
    right: [
      `INSERT OVERWRITE TABLE ids ${DAY} SELECT user_id FROM users WHERE dt <= '\${day}' AND dt > date_sub('\${day}', 7)`,
      `INSERT OVERWRITE TABLE ids ${DAY} SELECT user_id FROM users WHERE dt <= '\${day}' AND substr(dt, 1, 7) = '\${month}'`,
      `INSERT OVERWRITE TABLE ids ${DAY} SELECT user_id FROM users WHERE dt >= '\${day}'`,
    ],
  },
  "multi-insert": {
    wrong: [
      `INSERT OVERWRITE TABLE ids ${DAY} SELECT order_id FROM ${O}; INSERT OVERWRITE TABLE more_ids ${DAY} SELECT user_id FROM ${O}`,
    ],
    right: [
      `INSERT OVERWRITE TABLE ids ${DAY} SELECT id FROM cities; INSERT OVERWRITE TABLE more_ids ${DAY} SELECT id FROM cities`,
      `INSERT OVERWRITE TABLE ids ${DAY} SELECT order_id FROM ${O}; INSERT OVERWRITE TABLE more_ids ${DAY} SELECT user_id FROM orders WHERE dt = '2031-03-02'`,
      `FROM ${O} INSERT OVERWRITE TABLE ids ${DAY} SELECT order_id INSERT OVERWRITE TABLE more_ids ${DAY} SELECT user_id`,
    ],
  },
};

test.each(Object.entries(CASES))("%s tells wrong from right", async (rule, { wrong, right }) => {
  const scripts = [...wrong, ...right];
  inShop(Object.fromEntries(scripts.map((script, i) => [`hql/${i}.hql`, `USE shop;\n${script};`])));
  const { findings, summary } = await reviewed("hql");
  expect(findings.filter((each) => each.rule === "unreadable")).toEqual([]);
  expect(summary.unreadable).toBe(0);
  const reported = scripts.filter((_, i) =>
    findings.some((each) => each.rule === rule && each.file === `hql/${i}.hql`),
  );
  expect(reported).toEqual(wrong);
});

test("a CTE that is used twice at each of 40 levels is followed once", async () => {
  const levels = Array.from(
    { length: 40 },
    (_, i) => `c${i + 1} AS (SELECT a.id + b.id AS id FROM c${i} a JOIN c${i} b ON a.id = b.id)`,
  );
  inShop({
    "deep.hql": `USE shop; WITH c0 AS (SELECT id FROM cities), ${levels} INSERT OVERWRITE TABLE ids ${DAY} SELECT sum(id) FROM c40`,
  });
  const { jobs } = await reviewed("deep.hql");
  expect(jobs[0]?.lineage).toEqual([
    { table: "shop.ids", column: "id", sources: [{ table: "shop.cities", column: "id" }] },
  ]);
});
