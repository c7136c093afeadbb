import { compile, job, presets, siteSettings, t, values } from "typed-hql";
import { expect, test } from "vitest";
import { hiveKinds, settingProblem } from "../../src/dialect/settings/check.js";
import { typedKeys, typedSetting } from "../../src/dialect/settings/typed.js";

const query = values({ n: t.int }, [{ n: 1 }]);
const sent = (what, dialect = "hive3") =>
  compile(what, { dialect }).statements.map(({ settings }) => settings.map(({ key, value }) => `${key}=${value}`));

test("each typed key of Hive's is in just the versions that have it, and takes what they take", () => {
  for (const key of typedKeys().filter((each) => each.startsWith("hive."))) {
    const { kind, dialects } = typedSetting(key);
    const facts = hiveKinds(key) ?? new Map();
    expect([key, ...[...facts.keys()].sort()]).toEqual([key, ...dialects.filter((name) => name !== "spark")]);
    for (const [name, theirs] of facts) {
      if (typeof kind === "string") expect([key, theirs]).toEqual([key, kind]);
      else for (const choice of kind) expect(settingProblem(key, choice, name)).toBeUndefined();
    }
  }
});

test("a key that a dialect lacks is mapped or left out", () => {
  const tuned = query.withSettings(
    { "hive.strict.checks.large.query": true, "mapreduce.job.reduces": 4 },
    siteSettings({ "acme.team": "a b" }, { dialects: ["hive2"] }),
  );
  expect(sent(tuned, "hive2")).toEqual([
    ["hive.strict.checks.large.query=true", "mapreduce.job.reduces=4", "acme.team=a b"],
  ]);
  expect(sent(tuned, "hive4")).toEqual([
    [
      "hive.strict.checks.no.partition.filter=true",
      "hive.strict.checks.orderby.no.limit=true",
      "mapreduce.job.reduces=4",
    ],
  ]);
  expect(sent(tuned, "spark")).toEqual([["spark.sql.shuffle.partitions=4"]]);
});

test("a statement's settings win over its job's, and a later value over an earlier one", () => {
  const queue = (name: string) => ({ "tez.queue.name": name });
  const both = job({}, () => [query, query.withSettings(queue("own"))])
    .withSettings(queue("first"))
    .withSettings(queue("second"));
  expect(sent(both)).toEqual([["tez.queue.name=second"], ["tez.queue.name=own"]]);
  expect(both.toHql()).toMatch(/^SET tez.queue.name=second;\n.*RESET tez.queue.name;\n$/s);
});

test("toHql leaves tuning out, and will not lose a setting that matters", () => {
  expect(query.withSettings(presets.mergeSmallFiles()).toHql()).toBe(query.toHql());
  expect(() => query.withSettings({ "hive.exec.compress.output": true }).toHql()).toThrow("toScript");
  expect(() => query.withSettings(siteSettings({ a: 1 }, { required: true })).toHql()).toThrow("toScript");
});

test("reducers stay under what the cluster runs at once", () => {
  expect(presets.reducers({ nodes: 10, tasksPerNode: 4 })["hive.exec.reducers.max"]).toBe(38);
  expect(() => presets.reducers({ count: 0 })).toThrow("above 0");
});

test.each(["a;DROP TABLE b", "a\nb", "${env:HOME}", "a -- b", "it's", '"', "a\\", " a", Number.NaN, undefined, {}])(
  "the value %j cannot be sent",
  (value) => {
    expect(() => query.withSettings({ "tez.queue.name": value })).toThrow("tez.queue.name");
    expect(() => siteSettings({ "acme.team": value })).toThrow("acme.team");
  },
);

test.each([
  [() => query.withSettings({ "hive.exec.paralel": true }), "not a typed setting"],
  [() => query.withSettings({ "hive.exec.reducers.max": 1.5 }), "a whole number"],
  [() => query.withSettings({ "hive.exec.reducers.max": 2 ** 31 }), "below 2^31"],
  [() => siteSettings({ "a=b": 1 }), "not the name of a setting"],
  [() => siteSettings({ "hivevar:day": 1 }), "not the name of a setting"],
])("%s is refused", (make, message) => expect(make).toThrow(message));

test.each([
  ["hive.exec.dynamic.partition.mode", "true", undefined, "one of"],
  ["hive.mapjoin.cache.numrows", "25000", undefined, "No version of Hive"],
  ["hive.merge.size.per.task", "256*1000*1000", undefined, "a whole number"],
  ["hive.strict.checks.large.query", "false", "hive4", "It exists in hive2"],
  ["hive.execution.engine", "spark", "hive4", "one of"],
  ["mapreduce.job.reduces", "many", undefined, "a whole number"],
])("SET %s=%s is invalid", (key, value, dialect, message) =>
  expect(settingProblem(key, value, dialect)).toContain(message),
);

test.each([
  ["hive.exec.dynamic.partition.mode", "NonStrict"],
  ["hive.execution.engine", "spark"],
  ["hive.exec.scratchdir", "/tmp/a"],
  ["hive.exec.reducers.max", "${n}"],
  ["mapred.anything", "x"],
])("SET %s=%s is valid", (key, value) => expect(settingProblem(key, value)).toBeUndefined());
