import { compile, fn, from, job, presets, siteSettings, t, table } from "typed-hql";
import { expect, test } from "vitest";
import { typedKeys, typedSetting } from "../../../src/dialect/settings/typed.js";
import { dialect, testHive } from "../support/hive.js";

const hive = await testHive();
const visits = table("lab.visits", { columns: { a: t.int.notNull(), b: t.int }, partitionBy: { k: t.int } });
const rows = [1, 2, 3].map((a) => ({ a, b: 1, k: 1 }));
await hive.load(visits, rows);
const SAMPLES = { boolean: true, int: 2, long: 2, float: 0.5, size: 1024, time: 60, text: "default" };

test("the engine takes every typed setting that its dialect is sent", async () => {
  const every = Object.fromEntries(
    typedKeys().map((key) => {
      const kind = typedSetting(key)?.kind ?? "text";
      return [key, typeof kind === "string" ? SAMPLES[kind] : kind[0]];
    }),
  );
  const query = from(visits.partition({ k: 1 })).select(({ visits }) => ({ a: visits.a }));
  const sent = compile(query.withSettings(every), { dialect }).statements[0]?.settings ?? [];
  expect(sent.length).toBeGreaterThan(15);
  const other = await testHive();
  for (const { key, value } of sent) {
    if (key.startsWith("spark."))
      expect(JSON.stringify((await other.execute(`SET ${key}`)).rows)).not.toContain("<undefined>");
    await other.execute(`SET ${key}=${value}`);
    await other.execute(`RESET ${key}`);
  }
});

test("a waived scan with two distinct counts runs under every preset at once", async () => {
  const counts = from(visits.allPartitions("a test")).aggregate(({ visits }) => ({
    a: fn.count(visits.a).distinct(),
    b: fn.count(visits.b).distinct(),
  }));
  const tuned = job({}, () => [counts]).withSettings(
    ...[presets.mergeSmallFiles(), presets.splits(1 << 26), presets.reducers({ nodes: 3 }), presets.skew()],
    ...[presets.reuseJvms(), presets.strict(), siteSettings({ "acme.team": "data platform" })],
  );
  const [ran] = (await hive.run(tuned, {}, { optimize: false })).statements;
  expect(ran?.refusedSettings).toEqual([]);
  expect(ran?.rows).toEqual([{ a: 3n, b: 1n }]);
});
