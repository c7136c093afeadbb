// npm run fuzz -- [--engine E] [--from SEED] [--count N] [--seconds N], or [--engine E] SEED…
// Counts only the cases whose HQL the optimizer changes, and prints the seed to go on from.

import { isDeepStrictEqual, parseArgs } from "node:util";
import { startLocalHive } from "../../../src/testing/index.js";
import { bothSides, loadWarehouse, randomCase } from "./differential.js";

const text = (value) => ({ type: "string", default: value });
const { values: flags, positionals: seeds } = parseArgs({
  allowPositionals: true,
  options: { engine: text("spark"), from: text("0"), count: text("2000"), seconds: text("Infinity") },
});

const deadline = Date.now() + Number(flags.seconds) * 1000;
const tally = { ran: 0, equal: 0, withRows: 0, jobs: 0, different: [], failed: [], next: Number(flags.from) };

async function check(hive, each) {
  tally.ran++;
  tally.jobs += Number(each.isJob);
  try {
    const { naive, optimized } = await bothSides(hive, each);
    tally.withRows += Number(naive.length > 0);
    if (isDeepStrictEqual(naive, optimized)) tally.equal++;
    else tally.different.push(each.seed);
  } catch (error) {
    tally.failed.push(each.seed);
    console.error(`Seed ${each.seed}: ${error.message.slice(0, 300)}`);
  }
}

const hive = await startLocalHive({ engine: flags.engine });
try {
  await loadWarehouse(hive);
  for (const seed of seeds) await check(hive, randomCase(Number(seed), hive.dialect));
  while (seeds.length === 0 && tally.ran < Number(flags.count) && Date.now() < deadline) {
    const each = randomCase(tally.next++, hive.dialect);
    if (each.changed) await check(hive, each);
    if (each.changed && tally.ran % 100 === 0) console.error(JSON.stringify(tally));
  }
} finally {
  await hive.close();
}
console.log(JSON.stringify(tally));
process.exitCode = tally.different.length + tally.failed.length > 0 ? 1 : 0;
