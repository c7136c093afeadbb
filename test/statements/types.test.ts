import { beforeAll, expect, test } from "vitest";
import { errorsIn } from "../support/compiler.js";

const PRELUDE = `
import { addPartition, appendByOverwrite, createTableAs, deleteFrom, dropPartition, exportTo, from, job, loadData, mergeInto,
  path, type Row, t, table, truncate, update, upsert, values } from "typed-hql";
const columns = { id: t.int.notNull(), price: t.decimal(6, 2) };
const plain = table("db.plain", { columns });
const parts = table("db.parts", { columns, partitionBy: { dt: t.string, hr: t.int } });
const rows = values(columns, [{ id: 1, price: null }]);
const partition = { dt: "a", hr: 1 };
declare const maybe: string | undefined;
`;
const merge = (actions: string) =>
  `mergeInto(plain.as("p"), rows.as("c"), { on: ({ p, c }) => p.id.eq(c.id), ${actions} })`;

const SOUND = [
  "[truncate(plain), truncate(parts, partition), dropPartition(parts, { dt: 'a' }, { every: ['hr'] })]",
  "[upsert(plain, rows, { key: ['id'] }), upsert(parts, rows, { partition, nulls: 'keep' }), loadData('/a', plain)]",
  "appendByOverwrite(parts, rows, { partition, replacing: (old) => old.id.eq(1) })",
  "update(plain, { set: () => ({ price: '9.99' }), where: ({ plain }) => plain.id.eq(1) })",
  merge("update: ({ c }) => ({ price: c.price }), insert: ({ c }) => ({ id: c.id, price: null })"),
  merge("deleteWhen: ({ c }) => c.price.isNull()"),
  "from(createTableAs('db.x', rows).table).select(({ x }) => ({ id: x.id, price: x.price })).insertOverwrite(plain)",
  "job({ n: t.int }, ({ n }) => [exportTo(path`/a/${n}`, values(columns, [{ id: n, price: 1 }]))])",
  "((tuned = rows.withSettings({ 'hive.exec.parallel': true })) => ({ id: 1, price: null }) satisfies Row<typeof tuned>)()",
];
const REFUSED = [
  ["dropPartition(parts, { dt: maybe, hr: 1 })", "undefined"],
  ["dropPartition(parts, { dt: 'a' })", "hr"],
  ["truncate(parts)", "arguments"],
  ["addPartition(parts, { dt: 'a' })", "hr"],
  ["upsert(parts, rows)", "arguments"],
  ["upsert(plain, values({ id: t.int }, []))", "insert-shape"],
  ["deleteFrom(plain)", "arguments"],
  ["deleteFrom(parts, 'all rows')", "partition-required"],
  ["update(plain, { set: () => ({ id: null }), where: 'all rows' })", "insert-shape"],
  ["update(plain, { set: () => ({ cost: 1 }), where: 'all rows' })", "cost is extra"],
  [merge("insert: ({ c }) => ({ id: c.id })"), "price is missing"],
  ["values(columns, [{ id: null, price: null }])", "null"],
  ["exportTo(path`/a/${maybe}`, rows)", "undefined"],
  ["rows.withSettings({ 'hive.exec.paralel': true })", "hive.exec.paralel"],
  ["rows.withSettings({ 'hive.exec.dynamic.partition.mode': true })", "not assignable"],
];

const messages = new Map<string, string>();

beforeAll(() => {
  const all = [...SOUND, ...REFUSED.map(([code]) => code)];
  for (const [i, found] of errorsIn(all.map((code) => `${PRELUDE}export const result = ${code};`)).entries()) {
    messages.set(all[i], found.map(({ message }) => message).join("\n"));
  }
});

test.each(SOUND)("takes %s", (code) => expect(messages.get(code)).toBe(""));

test.each(REFUSED)("refuses %s", (code, words) => expect(messages.get(code)).toContain(words));
