// Each row of the manual's table of practices compiles, and gives the HQL that the row shows.

import { readFileSync } from "node:fs";
import * as library from "typed-hql";
import { expect, test } from "vitest";
import { errorsIn, ROOT, runModule } from "./support/compiler.js";

const page = readFileSync(`${ROOT}docs/practices.md`, "utf8").replaceAll("\r\n", "\n");
const prelude = /```ts\n(.*?)```/s.exec(page)?.[1];
const rows = [...page.matchAll(/^\| (\d+) +\| .*? \| (`+) ?(.*?) ?\2 +\| `(.*?)` +\|/gm)].map(
  ([, number, , code, hql]) => ({ number: Number(number), code, hql }),
);

test("all 34 are there, and compile", () => {
  expect(rows.map(({ number }) => number)).toEqual(Array.from({ length: 34 }, (_, i) => i + 1));
  expect(errorsIn([`${prelude}${rows.map(({ code }) => `${code};\n`).join("")}`])).toEqual([[]]);
});

test.each(rows)("practice $number gives its HQL", ({ code, hql }) => {
  const { written } = runModule(`${prelude}export const written = ${code};`, library);
  const counted = (each) => ("semiJoin" in each ? each.aggregate(() => ({ n: library.fn.count() })) : each);
  const script = library.job({}, () => [written].flat().map(counted)).toHql();
  const pieces = hql.split("…").map((piece) => piece.trim().replace(/[^\w ]/g, "\\$&"));
  expect(script.replace(/\s+/g, " ")).toMatch(new RegExp(pieces.join(".*")));
});
