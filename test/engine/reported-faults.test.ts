// Faults that users of other query builders have reported. Those about joins, sorting and grouping sets are among
// the shapes in queries.test.ts; a refused SET is in the client's tests, and Iceberg in the spark folder.

import { fn, from, job, lit, pick, t, table } from "typed-hql";
import { beforeAll, expect, test } from "vitest";
import { splitScript } from "../../src/parse/script.js";
import { Source } from "../../src/parse/source.js";
import { dialect, testHive } from "./support/hive.js";
import { sorted } from "./support/rows.js";

const hive = await testHive();
const day = t.day("yyyy-MM-dd");
const notes = table("app.notes", { columns: { id: t.int, body: t.string, at: t.timestamp }, partitionBy: { dt: day } });
const copies = table("app.copies", { columns: { id: t.int }, partitionBy: { dt: day } });
const others = table("app.others", { columns: { id: t.int } });
const n = from(notes.partition({ dt: "2024-02-29" }).as("n"));
const HOSTILE = "it's; ${env:HOME} -- \\";

beforeAll(async () => {
  await hive.load(notes, [
    { id: 1, body: "42", at: "2024-02-28 23:59:59", dt: "2024-02-29" },
    { id: 2, body: "a;", at: "2024-02-29 00:00:00", dt: "2024-02-29" },
    { id: 4, body: HOSTILE, at: "2024-02-29 12:00:00", dt: "2024-02-29" },
  ]);
  await hive.load(copies, []);
  await hive.load(others, []);
});

/** Runs a script one statement at a time, as beeline does. */
async function runScript(text: string): Promise<void> {
  for (const statement of splitScript(new Source("script.hql", text))) await hive.execute(statement.text);
}

const idsIn = async (source) =>
  (await hive.query(from(source.as("s")).select(({ s }) => pick(s, "id")))).map(({ id }) => id).sort();

test("quotes, backslashes and semicolons stay inside their literals, and keys are the type's", async () => {
  const query = n.select(({ n }) => ({
    id: n.id,
    digits: n.body.rlike("^\\d+$"),
    ends: n.body.like("%;"),
    quote: lit("it's"),
  }));
  expect(query.toHql({ dialect })).not.toContain(";");
  expect(sorted(await hive.query(query))).toEqual(
    sorted([
      { id: 1, digits: true, ends: false, quote: "it's" },
      { id: 2, digits: false, ends: true, quote: "it's" },
      { id: 4, digits: false, ends: false, quote: "it's" },
    ]),
  );
});

test("an average for each computed day", async () => {
  const query = n.groupBy(({ n }) => ({ day: fn.to_date(n.at) })).aggregate(({ n }) => ({ mean: fn.avg(n.id) }));
  expect(sorted(await hive.query(query))).toEqual([
    { day: "2024-02-28", mean: 1 },
    { day: "2024-02-29", mean: 3 },
  ]);
});

test("DISTRIBUTE BY applies to a whole union, whose generated alias starts with a letter", async () => {
  const half = (id: number) => n.where(({ n }) => n.id.eq(id)).select(({ n }) => pick(n, "id"));
  const query = half(4)
    .unionAll(half(1))
    .distributeBy((r) => r.id.mod(1))
    .sortBy((r) => r.id);
  expect(query.toHql({ dialect, optimize: false })).toMatch(
    /\)\nSELECT [a-z]\w*\.id AS id\nFROM [a-z]\w*\nDISTRIBUTE BY/,
  );
  expect(await hive.query(query)).toEqual([{ id: 1 }, { id: 4 }]);
});

test("one CTE feeds two inserts, in a script with a comment that holds a quote", async () => {
  const both = from(
    n
      .select(({ n }) => pick(n, "id"))
      .distinct()
      .as("ids"),
  ).multiInsert((q) => [
    q.select(({ ids }) => ids).insertOverwrite(copies, { dt: "2024-03-01" }),
    q
      .where(({ ids }) => ids.id.gt(1))
      .select(({ ids }) => ids)
      .insertOverwrite(others),
  ]);
  const more = n
    .where(({ n }) => n.id.eq(1))
    .select(() => ({ id: lit(9) }))
    .insertInto(others);
  await runScript(`-- don't stop here\n${job({}, () => [both, more]).toHql({ dialect, databases: hive.databases })}`);
  expect(await idsIn(copies.partition({ dt: "2024-03-01" }))).toEqual([1, 2, 4]);
  expect(await idsIn(others)).toEqual([2, 4, 9]);
});

test("a scheduler's script runs with its variables, and leaves no setting behind", async () => {
  const copy = job({ day, body: t.string, shift: t.int }, ({ day, body, shift }) => [
    from(notes.partition({ dt: day.minusDays(2) }).as("n"))
      .where(({ n }) => n.body.eq(body))
      .select(({ n }) => ({ id: n.id.sub(shift), dt: day }))
      .insertOverwrite(copies),
  ]);
  const options = { dialect, databases: hive.databases };
  const script = copy.toHql(options);
  const keys = [...script.matchAll(/^SET ([^=]+)=/gm)].map(([, key]) => key);
  const current = () => Promise.all(keys.map(async (key) => (await hive.execute(`SET ${key}`)).rows));
  const before = await current();
  for (const [name, value] of Object.entries(
    copy.variables({ day: "2024-03-02", body: HOSTILE, shift: -3 }, options),
  )) {
    await hive.execute(`SET hivevar:${name}=${value}`);
  }
  await runScript(script);
  expect(await idsIn(copies.partition({ dt: "2024-03-02" }))).toEqual([7]);
  expect(keys).toContain("hive.exec.dynamic.partition.mode");
  expect(await current()).toEqual(before);
});
