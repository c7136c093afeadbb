import { combine, compile, fn, from, pick, stagedUnion } from "typed-hql";
import { expect, test } from "vitest";
import { other, plain, targets } from "./random/warehouse.js";

const rows = (table) => from(table.as("t")).select(({ t }) => pick(t, "k", "j", "v", "s"));
const join = (kind, options) =>
  from(plain.as("p"))
    [kind](other.as("o"), ({ p, o }) => p.k.eq(o.k), options)
    .select(({ p }) => pick(p, "k"));

test("combine reads only the columns that are aggregated, with no join", () => {
  const hql = combine({ a: rows(plain), b: rows(other) })
    .groupBy("k")
    .aggregate(({ a, b }) => ({ most: fn.max(a.j), names: fn.count(b.s) }))
    .toHql();
  expect(hql.match(/AS \w+_[jvs]\b/g)).toEqual(["AS a_j", "AS b_s", "AS a_j", "AS b_s"]);
  expect(hql).not.toContain("JOIN");
});

test.each([
  [() => combine({ a: rows(plain) }), /two or more queries/],
  [() => combine({ a: rows(plain), b: rows(other) }).groupBy(), /one or more different keys/],
  [() => combine({ a: rows(plain), b: rows(other) }).groupBy("id"), /"id", but a does not select it/],
  [
    () => combine({ a: rows(plain), b: rows(other) }).groupBy("v"),
    /type-mismatch.*bigint in a, but decimal\(6,2\) in b/,
  ],
  [() => join("join", { slices: 1 }), /slices must be a whole number from 2 to 64/],
  [() => join("join", { hotKeys: ["one"] }), /The hot key "one" is not a valid int/],
  [() => join("join", { hotkeys: [1] }), /no option hotkeys.*hotKeys/],
  [() => join("join", { slices: 2, reduceByKeys: true }), /one option/],
  [() => join("fullJoin", { hotKeys: [1] }), /full join has no option hotKeys/],
  [() => join("join", { stream: "x" }), /alias of a source/],
  [() => stagedUnion(rows(plain).insertOverwrite(targets[0]), "stage"), /insert of a union/],
])("refuses bad input %#", (make, message) => {
  expect(make).toThrow(message);
});

test("stream names the source in a hint for Hive alone", () => {
  expect(join("join", { stream: "p" }).toHql()).toContain("SELECT /*+ STREAMTABLE(p) */");
  expect(join("join", { stream: "p" }).toHql({ dialect: "spark" })).not.toContain("/*+");
});

test("stagedUnion writes the target in one statement, after all the branches", () => {
  const { statements } = compile(stagedUnion(rows(plain).unionAll(rows(plain)).insertOverwrite(targets[0]), "stage"));
  expect(statements.map(({ kind }) => kind).join(" ")).toBe("drop createTableAs drop createTableAs insert drop drop");
});
