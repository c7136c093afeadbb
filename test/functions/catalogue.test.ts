import { describe, expect, test } from "vitest";
import { DIALECTS } from "../../src/dialect/dialects.js";
import { BINDINGS } from "../../src/emit/binding.js";
import { CATALOGUE } from "../../src/functions/catalogue.js";
import { visitExpression } from "../../src/plan/traverse.js";
import { SUITES } from "./cases/index.js";
import { TABLE_CASES } from "./cases/tables.js";
import { isRefused, nodesOf } from "./queries.js";

const cases = Object.values(SUITES).flatMap((suite) =>
  [...nodesOf(suite, true)].map(([name, node]) => ({ suite, name, node })),
);

describe("the conformance cases", () => {
  const used = new Set();
  for (const { node } of cases) visitExpression(node, (each) => used.add(each.callee?.name ?? each.operator));

  test("call every function of the catalogue", () => {
    // `grouping` has a test of its own, and `named_struct` is the operator `struct`.
    const called = new Set([...used, ...Object.keys(TABLE_CASES), "grouping", "named_struct"]);
    expect(Object.keys(CATALOGUE).filter((name) => !called.has(name))).toEqual([]);
  });

  test("use every operator", () => {
    expect(Object.keys(BINDINGS).filter((operator) => !used.has(operator))).toEqual(["grouping"]);
  });

  test.each(Object.keys(DIALECTS))("are refused on %s only where the catalogue says so", (dialect) => {
    const refused = cases.filter(({ suite, name }) => isRefused(suite, name, dialect));
    const lacking = cases.filter(({ node }) => CATALOGUE[node.callee?.name]?.quirks?.lacking?.[0].includes(dialect));
    expect(refused.map(({ name }) => name)).toEqual(lacking.map(({ name }) => name));
  });
});
