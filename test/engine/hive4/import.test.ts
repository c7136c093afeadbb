import { expect, it } from "vitest";
import { TableBuilder } from "../../../src/builder/source-builder.js";
import { loadJobs } from "../../../src/config/jobs.js";
import { compile } from "../../../src/index.js";
import { inProject } from "../../cli/run.js";
import { QUERIES, ROWS, VALUES, WRITES } from "../../import/cases.js";
import { importedFiles, read, tables } from "../../import/imported.js";
import { testHive } from "../support/hive.js";

const hive = await testHive();
for (const table of tables.filter(({ name }) => name in ROWS)) {
  await hive.load(new TableBuilder(table) as never, ROWS[table.name]);
}

async function rowsOf(hql: string, settings = {}): Promise<string[]> {
  const { rows } = await hive.execute(hql, { settings });
  return rows.map((row) => Object.values(row).map(String).join("|"));
}

function original(text: string): Promise<string[]> {
  // Hive 4 sorts NULL last by default, and earlier versions and typed-hql first.
  const settings = { "hive.default.nulls.last": false, "hive.strict.checks.type.safety": false };
  return rowsOf(
    text.replace(/\$\{(\w+)\}/g, (_, name) => VALUES[name]),
    settings,
  );
}

async function imported(name: string, text: string): Promise<string[]> {
  inProject(importedFiles({ [name]: text }));
  const { jobs } = await loadJobs([`${name}.ts`]);
  const params = Object.fromEntries(read(text).parameters.map(({ name }) => [name, VALUES[name]]));
  const [{ hql, settings }] = compile(jobs[0].job, { dialect: "hive4", params }).statements;
  return rowsOf(hql, Object.fromEntries(settings.map(({ key, value }) => [key, value])));
}

it.each(Object.entries(QUERIES))("gives the original's rows: %s", async (name, text) => {
  const inOrder = (rows: string[]) => (/ORDER BY \w+( DESC LIMIT \d)?$/.test(text) ? rows : rows.toSorted());
  const expected = inOrder(await original(text));
  expect(expected).not.toEqual([]);
  expect(inOrder(await imported(name, text))).toEqual(expected);
});

it("writes by position, from the partitions that each branch of a multi-insert needs", async () => {
  await imported("multiInsert", WRITES.multiInsert);
  expect((await rowsOf("SELECT * FROM totals")).sort()).toEqual([
    "1|7|2031-03-01",
    "2|null|2031-03-01",
    "9|1|2031-03-01",
  ]);
  expect(await rowsOf("SELECT * FROM pages")).toEqual(["/|5"]);
});

it("drops a range of partitions whose end is built from a variable", async () => {
  for (const dt of ["a-1", "a-2", "a-3"]) await hive.execute(`ALTER TABLE totals ADD PARTITION (dt = '${dt}')`);
  await imported("retention", "ALTER TABLE totals DROP PARTITION (dt >= 'a', dt <= 'a-${least}')");
  expect((await rowsOf("SHOW PARTITIONS totals")).filter((name) => name.startsWith("dt=a"))).toEqual(["dt=a-3"]);
});
