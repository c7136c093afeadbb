// Queries built and rendered a second, with the libraries taking turns so that all meet the same noise.

import { CASES } from "./peers/cases.js";
import { cases as drizzle } from "./peers/drizzle.js";
import { cases as knex } from "./peers/knex.js";
import { cases as kysely } from "./peers/kysely.js";
import { cases as ours } from "./peers/typed-hql.js";
import { median, OURS, report } from "./report.js";

const LIBRARIES = Object.entries({ [OURS]: ours, knex, kysely, drizzle });
const ROUNDS = 11;
const TURN_MS = 60;

/** Counts CPU time, garbage collection included, so that other work on the machine matters little. */
function perSecond(build: (n: number) => string): number {
  const end = performance.now() + TURN_MS;
  const start = process.cpuUsage();
  let count = 0;
  do {
    // JavaScript joins strings lazily; measuring the bytes makes each library pay for its text, as a driver would.
    for (let i = 0; i < 20; i++) if (Buffer.byteLength(build(count++)) === 0) throw new Error("Nothing was built.");
  } while (performance.now() < end);
  const { user, system } = process.cpuUsage(start);
  return (count / (user + system)) * 1e6;
}

const turns = new Map<string, number[]>();
for (let round = -4; round < ROUNDS; round++) {
  for (const measure of CASES) {
    for (const [name, cases] of LIBRARIES) {
      const rate = perSecond(cases[measure]);
      if (round >= 0) turns.set(name + measure, [...(turns.get(name + measure) ?? []), rate]);
    }
  }
}

report(
  "Build + emit, queries a second",
  CASES.map((measure, i) => ({
    measure,
    figures: Object.fromEntries(LIBRARIES.map(([name]) => [name, median(turns.get(name + measure) ?? [])])),
    better: "higher",
    target: i < 3 ? 2 : 1,
  })),
);
