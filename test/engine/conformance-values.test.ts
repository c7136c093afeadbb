// Hostile strings and extreme numbers go through the engine and come back unchanged.

import fc from "fast-check";
import { from, job, lit, t, table } from "typed-hql";
import { expect, test } from "vitest";
import { dialect, testHive } from "./support/hive.js";

const hive = await testHive();
const one = table("cases.one", { columns: { n: t.int } });
await hive.load(one, [{ n: 1 }]);

const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: 20310301, numRuns });

const PIECES = [
  ..."'\"`\\;%_$?/=#:* \t\n\r\u0001\u007f\u0085\u2028é漢😀a0",
  ...["''", "\\\\", "\\'", "\\n", "\\0", "\\101", "\\u0041", "\\%", "\\N", "--", "/*", "*/", "%41", "NULL"],
  ...["${env:HOME}", "${hivevar:v0}", "${", "}", "'; DROP TABLE one; --"],
];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 7 }).map((pieces) => pieces.join(""));

const digits = (whole, places) =>
  fc.bigInt({ min: 1n - 10n ** BigInt(whole + places), max: 10n ** BigInt(whole + places) - 1n }).map((n) => {
    const text = String(n < 0n ? -n : n).padStart(places + 1, "0");
    return `${n < 0n ? "-" : ""}${places === 0 ? text : `${text.slice(0, -places)}.${text.slice(-places)}`}`;
  });

const DOUBLES = [Number.NaN, Infinity, -Infinity, Number.MAX_VALUE, Number.MIN_VALUE, 1e21, 1e-7, 2 ** 53 + 2, -0.1];

/** `count` generated values of each type, after its extremes. */
function values(count) {
  return [
    [t.string, [...(count > 10 ? PIECES : []), "", ...sample(hostile, count * 4)]],
    [t.tinyint, [-128, 127]],
    [t.smallint, [-32768, 32767]],
    [t.int, [-(2 ** 31), 2 ** 31 - 1, ...sample(fc.integer(), count)]],
    [
      t.bigint,
      [-(2n ** 63n), 2n ** 63n - 1n, 2n ** 53n + 1n, ...sample(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), count)],
    ],
    [t.double, [...DOUBLES, ...sample(fc.double(), count).filter((each) => each !== 0)]],
    [t.decimal(38, 0), ["9".repeat(38), `-${"9".repeat(38)}`, ...sample(digits(38, 0), count)]],
    [t.decimal(38, 38), [`0.${"0".repeat(37)}1`, ...sample(digits(0, 38), count)]],
    [t.decimal(20, 6), sample(digits(14, 6), count)],
  ].flatMap(([type, list]) => list.map((value) => ({ type, value })));
}

const named = (list, pick) => Object.fromEntries(list.map((each, i) => [`v${i}`, pick(each)]));

test("as literals", async () => {
  const all = values(25);
  const query = from(one).select(() => named(all, ({ type, value }) => lit(value, type)));
  expect(await hive.query(query)).toEqual([named(all, (each) => each.value)]);
});

test("as values to compare with", async () => {
  const texts = [...new Set([...PIECES, ...sample(hostile, 100)])].map((text, id) => ({ id, text }));
  const stored = table("cases.texts", { columns: { id: t.int, text: t.string } });
  await hive.load(stored, texts);
  const wanted = texts.filter(({ id }) => id % 2 === 0);
  const query = from(stored)
    .where(({ texts }) => texts.text.in(wanted.map(({ text }) => text)))
    .select(({ texts }) => ({ id: texts.id, text: texts.text }))
    .orderBy((r) => [r.id])
    .limit(1000);
  expect(await hive.query(query)).toEqual(wanted);
});

test("as parameters, bound and through a scheduler's variables", async () => {
  const all = [...values(5).filter(({ value }) => value !== ""), { type: t.string, value: " --- " }];
  const declared = named(all, (each) => each.type);
  const params = named(all, (each) => each.value);
  const echoed = table("cases.echoed", { columns: declared, storage: { format: "orc" } });
  const echo = job(declared, (given) => [
    from(one)
      .select(() => ({ ...given }))
      .insertOverwrite(echoed),
  ]);
  const stored = from(echoed).select(({ echoed }) =>
    Object.fromEntries(Object.keys(params).map((v) => [v, echoed[v]])),
  );

  await hive.load(echoed, []);
  await hive.run(echo, params);
  expect(await hive.query(stored)).toEqual([params]);

  await hive.load(echoed, []);
  const options = { dialect, databases: hive.databases };
  for (const [name, text] of Object.entries(echo.variables(params, options))) {
    await hive.execute(`SET hivevar:${name}=${text}`);
  }
  for (const statement of echo
    .toHql(options)
    .split(/;\s*(?:\n|$)/)
    .filter(Boolean))
    await hive.execute(statement);
  expect(await hive.query(stored)).toEqual([params]);
});

test("as partition values", async () => {
  const parts = table("cases.parts", { columns: { n: t.int }, partitionBy: { k: t.string, b: t.bigint } });
  const printable = fc.constantFrom(...PIECES.filter((piece) => /^[ -~]+$/.test(piece)));
  // Spark refuses to look for a partition whose value holds both kinds of quote.
  const text = fc
    .array(printable, { minLength: 7, maxLength: 9 })
    .map((pieces) => `<${pieces.join("")}>`)
    .filter((k) => !(k.includes("'") && k.includes('"')));
  const keys = sample(text, 4).map((k, n) => ({
    n,
    k,
    b: [-(2n ** 63n), 2n ** 63n - 1n, -1n][n % 3],
  }));
  await hive.load(parts, []);
  await hive.run(
    from(one).multiInsert((q) => keys.map(({ n, k, b }) => q.select(() => ({ n })).insertOverwrite(parts, { k, b }))),
  );
  for (const { n, k, b } of keys) {
    const query = from(parts.partition({ k, b })).select(({ parts }) => ({ n: parts.n, k: parts.k, b: parts.b }));
    expect(await hive.query(query)).toEqual([{ n, k, b }]);
  }
});
