// Every function and operator, over table columns, against one table of expected values for all engines.

import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { typeText } from "../../src/schema/hive-type.js";
import { SUITES } from "../functions/cases/index.js";
import { load, typesOf, valuesOf } from "../functions/observe.js";
import { isRefused, namesOf, nodesOf } from "../functions/queries.js";
import { dialect, testHive } from "./support/hive.js";

const hive = await testHive();

/** A line is a case's name and then its value in each row, the row of NULLs first. */
function expectedOf(suite) {
  const lines = readFileSync(new URL(`../functions/expected/${suite.name}.txt`, import.meta.url), "utf8");
  return new Map([...lines.matchAll(/^(\w+): (.*?)\r?$/gm)].map(([, name, values]) => [name, values.split(" | ")]));
}

// Spark computes with CHAR and VARCHAR as strings.
const asEngineSees = (type) => (dialect === "spark" ? type.replace(/^(var)?char\(\d+\)$/, "string") : type);

describe.each(Object.values(SUITES))("$name", async (suite) => {
  const names = namesOf(suite).filter((name) => !isRefused(suite, name, dialect));
  const expected = expectedOf(suite);
  const each = (value) => Object.fromEntries(names.map((name) => [name, value(name)]));

  test("have the declared types", async () => {
    await load(hive, suite);
    const nodes = nodesOf(suite, true);
    const types = await typesOf(hive, suite, names);
    expect(each((name) => asEngineSees(types.get(name)))).toEqual(
      each((name) => asEngineSees(typeText(nodes.get(name).type))),
    );
  });

  // Guards against NULL are left out for operands that cannot be NULL, so both forms are run.
  test.each([true, false])(
    "give the expected values, and NULL only where declared (NULL inputs: %s)",
    async (nulls) => {
      const values = await valuesOf(hive, suite, names, nulls);
      expect(each((name) => values.get(name))).toEqual(each((name) => expected.get(name)?.slice(nulls ? 0 : 1)));
      const nodes = nodesOf(suite, nulls);
      expect(names.filter((name) => !nodes.get(name).nullable && values.get(name).includes("NULL"))).toEqual([]);
    },
  );
});
