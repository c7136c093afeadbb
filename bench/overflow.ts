// What the overflow checks cost on Hive: `npm run bench -- overflow [rows in millions]`.

import { fn, from, t, table } from "typed-hql";
import { startLocalHive } from "typed-hql/testing";

const millions = Number(process.argv[2] ?? 4);
const ROUNDS = 3;

const lines = table("bench.lines", { columns: { k: t.int, qty: t.int, cents: t.bigint } });
const source = from(lines.as("l"));
const QUERIES = {
  "max(int * int)": source.aggregate(({ l }) => ({ n: fn.max(l.qty.mul(l.k)) })),
  "sum(bigint)": source.aggregate(({ l }) => ({ n: fn.sum(l.cents) })),
  "sum(bigint * int) by key": source
    .groupBy(({ l }) => ({ k: l.k }))
    .aggregate(({ l }) => ({ n: fn.sum(l.cents.mul(l.qty)) })),
};

const hive = await startLocalHive();
try {
  await hive.load(lines, []);
  await hive.execute(
    `INSERT INTO ${hive.database("bench")}.lines SELECT a.i % 100, b.i % 17, a.i * 7919L + b.i FROM (SELECT 1) one
     LATERAL VIEW posexplode(split(space(1999), ' ')) a AS i, x
     LATERAL VIEW posexplode(split(space(${millions * 500 - 1}), ' ')) b AS i, x`,
  );
  for (const [name, query] of Object.entries(QUERIES)) {
    const best = { wrap: Infinity, fail: Infinity };
    for (let round = 0; round < ROUNDS; round++) {
      for (const overflow of ["wrap", "fail"] as const) {
        const start = performance.now();
        await hive.execute(query.toHql({ dialect: hive.dialect, databases: hive.databases, overflow }));
        best[overflow] = Math.min(best[overflow], performance.now() - start);
      }
    }
    const ratio = (best.fail / best.wrap).toFixed(2);
    console.log(`${name}: ${best.wrap.toFixed(0)} ms unchecked, ${best.fail.toFixed(0)} ms checked, ${ratio}x`);
  }
} finally {
  await hive.close();
}
