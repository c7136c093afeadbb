// The largest real jobs, through the compiler and the emitter.

import * as library from "typed-hql";
import { fn, from, HqlError, lit, t, table, when } from "typed-hql";
import { expect, test } from "vitest";
import { errorsIn, runModule } from "../support/compiler.js";

const times = (count: number, text: (i: number) => string) => Array.from({ length: count }, (_, i) => text(i));
const PRELUDE = `import { fn, from, type Row, t, table } from "typed-hql";
const wide = table("db.wide", { columns: { ${times(200, (i) => `c${i}: t.bigint`)} } });\n`;
const joins = (method: string, count: number) =>
  `export const query = from(wide.as("first"))${times(count, (i) => `.${method}(wide.as("j${i}"), ({ first, j${i} }) => first.c${i}.eq(j${i}.c0))`).join("\n")}
  .select((s) => ({ first: s.first.c199, ${times(count, (i) => `v${i}: s.j${i}.c1`)} }));
  export const last: Row<typeof query>["v0"] = 1n;`;

const MODULES = {
  "48 left joins": [joins("leftJoin", 48), /LEFT JOIN/g, 48],
  "24 full joins": [joins("fullJoin", 24), /FULL JOIN/g, 24],
  "200 columns": [
    `export const query = from(wide).select(({ wide }) => ({ ${times(200, (i) => `c${i}: fn.abs(wide.c${i})`)} })).insertOverwrite(wide);`,
    / AS c\d+/g,
    200,
  ],
  "50 chained CTEs": [
    `const q0 = from(wide).select(({ wide }) => ({ id: wide.c0, n: wide.c1 }));
    ${times(50, (i) => `const q${i + 1} = from(q${i}.as("s")).where(({ s }) => s.n.gt(${i})).select(({ s }) => (${i % 2 ? "s" : `{ ...s, n: fn.abs(s.n), x${i}: s.id }`}));`).join("\n")}
    export const query = q50;
    export const last: Row<typeof query>["x0"] = 1n;`,
    /\w AS \(/g,
    50,
  ],
} as const;

test("they type-check with no assertion", () => {
  expect(errorsIn(Object.values(MODULES).map(([code]) => PRELUDE + code)).flat()).toEqual([]);
});

test.each(Object.entries(MODULES))("%s emit", (_, [code, pattern, count]) => {
  const { query } = runModule(PRELUDE + code, library) as { query: library.Statement };
  expect(query.toHql({ optimize: false }).match(pattern)).toHaveLength(count);
  expect(query.toHql()).toContain("FROM db.wide");
});

const items = from(table("db.items", { columns: { id: t.int } }).as("i"));
const numbers = (count: number) => Array.from({ length: count }, (_, i) => i);

test.each(["and", "or"] as const)("10,000 terms of %s emit, folded from either side", (method) => {
  for (const fold of [(a, b) => a[method](b), (a, b) => b[method](a)]) {
    const query = items
      .where(({ i }) =>
        numbers(10_000)
          .map((n) => i.id.ne(n))
          .reduce(fold),
      )
      .select(() => ({ one: 1 }));
    expect(query.toHql().match(/i\.id <> /g)).toHaveLength(10_000);
  }
});

test("long lists, CASEs, filters and unions emit", () => {
  const list = items.where(({ i }) => i.id.in(numbers(200_000))).select(() => ({ one: 1 }));
  expect(list.toHql().split(", ")).toHaveLength(200_000);
  const cases = items.select(({ i }) => ({
    n: numbers(10_000).reduce((so, n) => so.when(i.id.eq(n), n), when(i.id.lt(0), -1)),
  }));
  expect(cases.toHql().match(/WHEN/g)).toHaveLength(10_001);
  const filtered = numbers(2_000).reduce((query, n) => query.where(({ i }) => i.id.ne(n)), items);
  expect(
    filtered
      .select(() => ({ one: 1 }))
      .toHql()
      .match(/<>/g),
  ).toHaveLength(2_000);
  const union = numbers(500)
    .map((n) => items.select(({ i }) => ({ id: i.id, n: lit(n) })))
    .reduce((a, b) => a.unionAll(b));
  expect(union.toHql().match(/UNION ALL/g)).toHaveLength(499);
});

test("nesting is emitted up to its limit and refused past it", () => {
  const nested = (depth: number) =>
    items.select(({ i }) => ({ n: numbers(depth).reduce((so) => fn.nvl(so, 0), i.id) }));
  const chained = (depth: number) => numbers(depth).reduce((so) => from(so.as("s")).select(({ s }) => s), nested(0));
  expect(nested(500).toHql()).toContain("i.id");
  expect(chained(499).toHql()).toContain("i.id");
  for (const make of [nested, chained]) {
    expect(() => make(100_000)).toThrow(HqlError);
    expect(() => make(501)).toThrow("nested more than 500 deep");
  }
});
